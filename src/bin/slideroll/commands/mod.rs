//! One file a command.

#[cfg(unix)]
pub mod check;
pub mod dice;
pub mod generate;
pub mod hint;
pub mod selfplay;
pub mod tiles;

use std::num::NonZeroUsize;

use slideroll::dice::Die;

use crate::arguments::{DEFAULT_MOVES, Practice, Puzzle};
use crate::console;
use crate::exit::Failure;
use crate::practice::{self, Problem};

fn threads(wanted: Option<NonZeroUsize>) -> usize {
    wanted.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// A new seed is printed, so that the run can be repeated.
fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = practice::fresh_seed();
        console::say(format_args!("seed {seed}"));
        seed
    })
}

fn problem(arguments: &Practice) -> Result<Box<dyn Problem>, Failure> {
    match (arguments.puzzle, arguments.moves, arguments.die) {
        (Puzzle::Tiles, moves, None) => {
            Ok(Box::new(practice::tiles::Tiles::new(moves.unwrap_or(DEFAULT_MOVES))))
        }
        (Puzzle::Dice, None, die) => {
            Ok(Box::new(practice::dice::Dice::new(die.unwrap_or(Die::STANDARD))))
        }
        (Puzzle::Tiles, _, Some(_)) => Err(Failure::new("--die is for dice, not tiles")),
        (Puzzle::Dice, Some(_), _) => Err(Failure::new("--moves is for tiles, not dice")),
    }
}
