//! Solves the real game on a small board: `solve_small ROWS COLUMNS`.
//!
//! A state has the player to move, and an afterstate follows a legal slide. Both are counted up to
//! symmetry. 3x3 takes about 3 GB.

use std::collections::HashMap;
use std::error::Error;

use slideroll::tiles::{OverflowError, SmallBoard, SpawnOdds, TileBoard};

/// The score still to come under the best play, for each canonical board.
#[derive(Default)]
struct Values<B> {
    states: HashMap<B, f64>,
    afterstates: HashMap<B, f64>,
}

impl<B: TileBoard> Values<B> {
    fn of_state(&mut self, board: &B) -> Result<f64, OverflowError> {
        let (board, _) = board.canonical();
        if let Some(&value) = self.states.get(&board) {
            return Ok(value);
        }
        let mut value: f64 = 0.0;
        for slide in board.slides()?.iter().filter(|slide| slide.moved) {
            value = value.max(slide.reward as f64 + self.of_afterstate(&slide.board)?);
        }
        self.states.insert(board, value);
        Ok(value)
    }

    fn of_afterstate(&mut self, board: &B) -> Result<f64, OverflowError> {
        let (board, _) = board.canonical();
        if let Some(&value) = self.afterstates.get(&board) {
            return Ok(value);
        }
        let value = over_spawns(&board, |state| self.of_state(state))?;
        self.afterstates.insert(board, value);
        Ok(value)
    }
}

fn over_spawns<B: TileBoard>(
    board: &B,
    mut value: impl FnMut(&B) -> Result<f64, OverflowError>,
) -> Result<f64, OverflowError> {
    board
        .spawns(SpawnOdds::default())
        .map(|spawn| Ok(spawn.probability * value(&spawn.board)?))
        .sum()
}

fn solve<const ROWS: usize, const COLUMNS: usize>() -> Result<(), OverflowError> {
    let mut values = Values::default();
    let empty = SmallBoard::<ROWS, COLUMNS>::new();
    let score =
        over_spawns(&empty, |one_tile| over_spawns(one_tile, |start| values.of_state(start)))?;
    println!(
        "{} states, {} afterstates, expected score {score:.6}",
        values.states.len(),
        values.afterstates.len()
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let sides: Result<Vec<usize>, _> = std::env::args().skip(1).map(|side| side.parse()).collect();
    let mut sides = sides.unwrap_or_default();
    // A board and its transpose are the same game.
    sides.sort_unstable();
    let solve = match sides[..] {
        [1, 2] => solve::<1, 2>,
        [1, 3] => solve::<1, 3>,
        [1, 4] => solve::<1, 4>,
        [2, 2] => solve::<2, 2>,
        [2, 3] => solve::<2, 3>,
        [2, 4] => solve::<2, 4>,
        [3, 3] => solve::<3, 3>,
        _ => {
            return Err(
                "usage: solve_small ROWS COLUMNS, with sides up to 4 and 2 to 9 cells".into()
            );
        }
    };
    Ok(solve()?)
}
