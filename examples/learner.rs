//! Trains an n-tuple network for 4x4, then searches with it: `learner [TRAINING_GAMES] [SEARCHED_GAMES]`.

use std::error::Error;
use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use slideroll::tiles::network::{Network, Trainer};
use slideroll::tiles::{FixedBoard, Game, Player, SpawnOdds};

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |place, default| std::env::args().nth(place).map_or(Ok(default), |n| n.parse());
    let (training_games, searched_games): (u64, u64) = (argument(1, 10_000)?, argument(2, 100)?);

    let mut network = Network::new(4, 4)?;
    Trainer::new()
        .games(training_games)
        .on_progress(1000, |report| {
            println!("{} games: mean score {:.0}", report.games, report.mean_score)
        })
        .train(&mut network)?;

    let (mut player, rng, mut total) = (Player::new(), &mut Random::seed_from_u64(1), 0);
    player.network(Arc::new(network)).depth(1);
    for _ in 0..searched_games {
        let mut game = Game::start(FixedBoard::<4, 4>::new(), SpawnOdds::default(), rng);
        while let Some(direction) = player.best_move(game.board())?.best {
            game.step(direction, rng)?;
        }
        total += game.score();
    }
    if let Some(mean) = total.checked_div(searched_games) {
        println!("looking past one spawn: mean score {mean}");
    }
    Ok(())
}
