//! Plays seeded 4x4 games with an evaluation of its own: `expectimax [GAMES]`.

use std::error::Error;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use slideroll::tiles::{Expectimax, FixedBoard, Game, SpawnOdds, TileBoard};

/// Lower than any board that this player lives to see.
const LOSS: f64 = -1e6;

/// Likes lines that slope one way and have pairs, and dislikes holding many large tiles.
fn line_value(exponents: &[u8]) -> f32 {
    let weights: Vec<f32> = exponents.iter().map(|&exponent| f32::from(exponent).powi(3)).collect();
    let climb = |sign: f32| {
        weights.windows(2).map(|pair| (sign * (pair[1] - pair[0])).max(0.0)).sum::<f32>()
    };
    let tiles: Vec<u8> = exponents.iter().copied().filter(|&exponent| exponent != 0).collect();
    let pairs = tiles.windows(2).filter(|pair| pair[0] == pair[1]).count();
    20.0 * (2 * pairs) as f32
        - 20.0 * tiles.len() as f32
        - 4.0 * climb(1.0).min(climb(-1.0))
        - weights.iter().sum::<f32>()
}

fn main() -> Result<(), Box<dyn Error>> {
    let games: u64 = std::env::args().nth(1).map_or(Ok(100), |games| games.parse())?;
    // `with_heuristic` takes any function of the whole board instead.
    let mut player = Expectimax::with_line_heuristic(line_value, LOSS);
    player.depth(2);
    let mut wins = 0;
    for seed in 0..games {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut game = Game::start(FixedBoard::<4, 4>::new(), SpawnOdds::default(), rng);
        while let Some(direction) = player.best_move(game.board())?.best {
            game.step(direction, rng)?;
        }
        println!("game {seed}: tile {}, score {}", game.board().largest_tile(), game.score());
        wins += u64::from(game.board().largest_tile() >= 2048);
    }
    println!("reached 2048 in {wins} of {games} games");
    Ok(())
}
