//! One file a command.

pub mod check;
pub mod dice;
pub mod generate;
pub mod hint;
pub mod selfplay;
pub mod table;
pub mod tiles;

use crate::arguments::{DEFAULT_MOVES, Practice, Puzzle};
use crate::exit::Failure;
use crate::practice::{Rules, Shape};
use crate::{console, random};

/// A new seed is printed, so that the run can be repeated.
fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = random::fresh_seed();
        console::say(format_args!("seed {seed}"));
        seed
    })
}

fn rules(arguments: &Practice) -> Result<Rules, Failure> {
    let Practice { puzzle, moves, format, die, .. } = *arguments;
    let usual_moves = match puzzle {
        Puzzle::Tiles | Puzzle::TilesInFive => DEFAULT_MOVES,
        Puzzle::TilesInTen => 10,
        Puzzle::Dice | Puzzle::BaekjoonDice if moves.is_some() => {
            return Err(Failure::new("--moves is for tiles, not dice"));
        }
        Puzzle::Dice | Puzzle::BaekjoonDice => {
            let format = format.unwrap_or_default();
            return Ok(Rules::Dice { format, die: die.unwrap_or(format.die()) });
        }
    };
    match (die, format) {
        (Some(_), _) => Err(Failure::new("--die is for dice, not tiles")),
        (_, Some(_)) => Err(Failure::new("--format is for dice, not tiles")),
        _ => Ok(Rules::Tiles { moves: moves.unwrap_or(usual_moves) }),
    }
}

/// The value of `--size`, if the problem allows it.
fn shape(size: Option<(usize, usize)>, rules: Rules) -> Result<Option<Shape>, Failure> {
    let Some((rows, columns)) = size else { return Ok(None) };
    let sizes = rules.sizes();
    let (least, most) = (sizes.shortest_side, sizes.largest.rows);
    if rows.min(columns) < least || rows.max(columns) > most {
        return Err(Failure::new(format_args!("--size: the sides are {least} to {most}")));
    }
    if sizes.are_square && rows != columns {
        return Err(Failure::new("--size: the inputs of this problem are square"));
    }
    Ok(Some(Shape { rows, columns }))
}
