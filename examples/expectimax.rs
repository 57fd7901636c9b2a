//! Plays seeded 4x4 games by expectimax: `expectimax [GAMES]`.

use std::error::Error;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use slideroll::tiles::{LineTable, OverflowError, Slide, SmallBoard, SpawnOdds, TileBoard};

/// With this few empty cells, the player looks past three spawns instead of two.
const CROWDED: usize = 2;
/// Less likely boards are judged as they stand.
const UNLIKELY: f64 = 0.002;
const DEAD: f64 = -1e6;

/// Likes lines that slope one way and have pairs, and dislikes holding many large tiles.
fn line_value(exponents: &[u8]) -> f64 {
    let weights: Vec<f64> = exponents.iter().map(|&exponent| f64::from(exponent).powi(3)).collect();
    let climb = |sign: f64| {
        weights.windows(2).map(|pair| (sign * (pair[1] - pair[0])).max(0.0)).sum::<f64>()
    };
    let tiles: Vec<u8> = exponents.iter().copied().filter(|&exponent| exponent != 0).collect();
    let pairs = tiles.windows(2).filter(|pair| pair[0] == pair[1]).count();
    20.0 * (2 * pairs) as f64
        - 20.0 * tiles.len() as f64
        - 4.0 * climb(1.0).min(climb(-1.0))
        - weights.iter().sum::<f64>()
}

struct Player(LineTable<f64>);

impl Player {
    /// The best move and its value, unless the game is over.
    fn choose(
        &self,
        board: SmallBoard,
        depth: u32,
        chance: f64,
    ) -> Result<Option<(Slide<SmallBoard>, f64)>, OverflowError> {
        let mut best = None;
        for slide in board.slides()?.into_iter().filter(|slide| slide.moved) {
            let value = self.expect(slide.board, depth, chance)?;
            if best.is_none_or(|(_, best)| value > best) {
                best = Some((slide, value));
            }
        }
        Ok(best)
    }

    fn expect(
        &self,
        afterstate: SmallBoard,
        depth: u32,
        chance: f64,
    ) -> Result<f64, OverflowError> {
        if depth == 0 || chance < UNLIKELY {
            return Ok(self.0.sum(afterstate));
        }
        let outcomes = afterstate.spawns(SpawnOdds::default()).map(|spawn| {
            let reply = self.choose(spawn.board, depth - 1, chance * spawn.probability)?;
            Ok(spawn.probability * reply.map_or(DEAD, |(_, value)| value))
        });
        outcomes.sum()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let games: u64 = std::env::args().nth(1).map_or(Ok(100), |games| games.parse())?;
    let player = Player(LineTable::new(line_value));
    let mut wins = 0;
    for seed in 0..games {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut spawn =
            |board: SmallBoard| board.spawn(SpawnOdds::default(), &mut rng).unwrap_or(board);
        let one_tile = spawn(SmallBoard::new());
        let (mut board, mut score) = (spawn(one_tile), 0);
        while let Some((slide, _)) =
            player.choose(board, 2 + u32::from(board.empty_count() <= CROWDED), 1.0)?
        {
            board = spawn(slide.board);
            score += slide.reward;
        }
        println!("game {seed}: tile {}, score {score}", board.largest_tile());
        wins += u64::from(board.largest_tile() >= 2048);
    }
    println!("reached 2048 in {wins} of {games} games");
    Ok(())
}
