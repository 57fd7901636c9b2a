//! The forms that a case can have. Each reads a whole block, or refuses it.

pub(super) mod clean;
pub(super) mod frame;
pub(super) mod headed;
pub(super) mod hex;
pub(super) mod json;
pub(super) mod list;
pub(super) mod row;
pub(super) mod run;
pub(super) mod slashes;
pub(super) mod table;

use super::ReadError;
use super::ReadErrorKind::BadShape;
use super::error::{Position, Result};
use super::reader::Reader;
use crate::support::plural::counted;
use crate::tiles::Board;

const MOST_CELLS: usize = Board::MAX_SIDE * Board::MAX_SIDE;
/// Nobody plays on a wider board, so a longer line is likelier a whole board than a row.
const WIDEST_LIKELY_ROW: usize = 8;

fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|&side| side > 0 && side * side == cells)
}

fn ragged(start: Position, found: usize, columns: usize) -> ReadError {
    let cause = format!("this row has {}, but another has {columns}", counted(found, "cell"));
    ReadError::new(BadShape, start, cause)
}

/// Refuses a board that starts right under other numbers.
fn check_apart(reader: &Reader, start: Position) -> Result<()> {
    let is_first = reader.cases.count == 0 && reader.run.is_empty();
    if is_first || reader.lines.last_taken + 1 != start.line {
        Ok(())
    } else {
        Err(unseparated(start))
    }
}

fn unseparated(start: Position) -> ReadError {
    let cause =
        "this line could be part of the board above, or a new one: put a blank line between boards";
    ReadError::new(BadShape, start, cause)
}
