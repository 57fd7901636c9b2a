//! The flags that choose a problem, for `check` and `generate`.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use slideroll::dice::Die;

use crate::dice::format::Format;
use crate::judge::practice::{Rules, Shape};
use crate::shared::exit::Failure;
use crate::shared::notation;
use crate::tiles::DEFAULT_MOVES;

/// As many as a file may hold.
pub const CASES: RangeInclusive<i64> = 1..=slideroll::text::MAX_CASES as i64;

#[derive(Args)]
pub struct Practice {
    /// The puzzle
    pub puzzle: Puzzle,
    /// For tiles: the most moves [default: 5]
    #[arg(long, value_name = "K")]
    pub moves: Option<u8>,
    /// For dice: whose version of the problem [default: baekjoon]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// For dice: the faces at the start [default: 1,2,3,5,4,6, or for codetree 1,5,3,2,4,6]
    #[arg(long, value_name = notation::FACES, value_parser = notation::parse_die)]
    pub die: Option<Die>,
    /// The same seed gives the same inputs [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Puzzle {
    /// The largest tile in K moves
    Tiles,
    /// The rolling die's score
    Dice,
    /// Baekjoon's number for tiles in 5 moves
    #[value(name = "12100")]
    TilesInFive,
    /// Baekjoon's number for tiles in 10 moves
    #[value(name = "12094")]
    TilesInTen,
    /// Baekjoon's number for dice
    #[value(name = "23288")]
    BaekjoonDice,
}

pub fn rules(arguments: &Practice) -> Result<Rules, Failure> {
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
pub fn shape(size: Option<(usize, usize)>, rules: Rules) -> Result<Option<Shape>, Failure> {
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
