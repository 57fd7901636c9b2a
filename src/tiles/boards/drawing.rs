//! Boards as text: a line a row, with a dot for an empty cell.

use std::fmt;

use super::{BoardError, TileBoard};
use crate::Cell;

pub(super) fn draw(board: &impl TileBoard, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let width = board.largest_tile().checked_ilog10().unwrap_or(0) as usize + 1;
    for (cell, tile) in board.cells() {
        match cell {
            Cell { row: 0, column: 0 } => {}
            Cell { column: 0, .. } => formatter.write_str("\n")?,
            _ => formatter.write_str(" ")?,
        }
        match tile {
            0 => write!(formatter, "{:>width$}", ".")?,
            _ => write!(formatter, "{tile:>width$}")?,
        }
    }
    Ok(())
}

pub(super) fn parse<B: TileBoard>(drawing: &str) -> Result<B, BoardError> {
    let lines = drawing.split(['\n', '\r', '/']).filter(|line| !line.trim().is_empty());
    let rows = lines.enumerate().map(|(row, line)| {
        let tiles = line.split_whitespace().enumerate().map(|(column, word)| match word {
            "." => Ok(0),
            _ => word.parse().map_err(|_| BoardError::NotATile(Cell::new(row, column))),
        });
        tiles.collect::<Result<Vec<u64>, _>>()
    });
    B::from_rows(&rows.collect::<Result<Vec<_>, _>>()?)
}

/// Implements `Display`, `Debug` and `FromStr` for a kind of board.
macro_rules! drawn_as_text {
    ($board:ident $(<$($side:ident),*>)?) => {
        impl $(<$(const $side: usize),*>)? std::fmt::Display for $board $(<$($side),*>)? {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::tiles::boards::drawing::draw(self, formatter)
            }
        }

        impl $(<$(const $side: usize),*>)? std::fmt::Debug for $board $(<$($side),*>)? {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}({:?})", stringify!($board), self.to_rows())
            }
        }

        impl $(<$(const $side: usize),*>)? std::str::FromStr for $board $(<$($side),*>)? {
            type Err = BoardError;

            fn from_str(drawing: &str) -> Result<Self, BoardError> {
                $crate::tiles::boards::drawing::parse(drawing)
            }
        }
    };
}
pub(super) use drawn_as_text;
