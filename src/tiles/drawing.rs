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
