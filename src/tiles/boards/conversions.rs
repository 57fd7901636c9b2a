//! From each kind of board to the others.

use super::tile::bit_length;
use super::tile_board::{Private, Sealed};
use super::{Board, BoardError, FixedBoard, SmallBoard, TileBoard};
use crate::Cell;
use crate::tiles::rows::bytes::MAX_SIDE;

/// The general board with the tiles of one of up to 8x8.
fn generalized(board: &impl TileBoard) -> Board {
    let mut lengths = [0; MAX_SIDE * MAX_SIDE];
    for (length, (_, tile)) in lengths.iter_mut().zip(board.cells()) {
        *length = bit_length(tile);
    }
    let (rows, columns) = (board.rows(), board.columns());
    Board::from_bit_lengths(rows, columns, &lengths[..rows * columns])
}

/// The tiles of `board` on `empty`.
fn copied<B: TileBoard>(board: &impl TileBoard, empty: B) -> Result<B, BoardError> {
    let (rows, columns) = (board.rows(), board.columns());
    if (rows, columns) != (empty.rows(), empty.columns()) {
        return Err(BoardError::Shape { rows, columns });
    }
    board.cells().try_fold(empty, |copy, (cell, tile)| copy.with_tile(cell, tile))
}

impl<const ROWS: usize, const COLUMNS: usize> From<SmallBoard<ROWS, COLUMNS>> for Board {
    /// Loses nothing.
    fn from(small: SmallBoard<ROWS, COLUMNS>) -> Self {
        generalized(&small)
    }
}

impl<const ROWS: usize, const COLUMNS: usize> From<FixedBoard<ROWS, COLUMNS>> for Board {
    /// Loses nothing.
    fn from(fixed: FixedBoard<ROWS, COLUMNS>) -> Self {
        generalized(&fixed)
    }
}

impl<const ROWS: usize, const COLUMNS: usize> From<SmallBoard<ROWS, COLUMNS>>
    for FixedBoard<ROWS, COLUMNS>
{
    /// Loses nothing, and lets a game go on past 32768.
    fn from(small: SmallBoard<ROWS, COLUMNS>) -> Self {
        Cell::all(ROWS, COLUMNS)
            .fold(Self::new(), |fixed, cell| fixed.with_spawned(cell, small.nibble(cell), Private))
    }
}

impl<const ROWS: usize, const COLUMNS: usize> TryFrom<&Board> for SmallBoard<ROWS, COLUMNS> {
    type Error = BoardError;

    /// Fails if the shape differs, or a tile is 1 or past 32768.
    fn try_from(board: &Board) -> Result<Self, BoardError> {
        copied(board, Self::new())
    }
}

impl<const ROWS: usize, const COLUMNS: usize> TryFrom<&Board> for FixedBoard<ROWS, COLUMNS> {
    type Error = BoardError;

    /// Fails if the shape differs, or a tile is 1.
    fn try_from(board: &Board) -> Result<Self, BoardError> {
        copied(board, Self::new())
    }
}

impl<const ROWS: usize, const COLUMNS: usize> TryFrom<FixedBoard<ROWS, COLUMNS>>
    for SmallBoard<ROWS, COLUMNS>
{
    type Error = BoardError;

    /// Fails if a tile is past 32768.
    fn try_from(fixed: FixedBoard<ROWS, COLUMNS>) -> Result<Self, BoardError> {
        copied(&fixed, Self::new())
    }
}
