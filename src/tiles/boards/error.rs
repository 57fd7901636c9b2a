use crate::Cell;

/// Why a board could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// This kind of board cannot have that shape.
    #[error("this kind of board cannot have {rows} rows and {columns} columns")]
    Shape {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        columns: usize,
    },
    /// A row differs in length from the first.
    #[error("row {row} (from 0) differs in length from the first")]
    Ragged {
        /// The row, from 0.
        row: usize,
    },
    /// A cell is off the board.
    #[error("row {}, column {} (from 0) is off the board", .0.row, .0.column)]
    OffBoard(Cell),
    /// A number is neither 0 nor a power of two.
    #[error("{0} is not a power of two")]
    NotPowerOfTwo(u64),
    /// This kind of board has no room for the tile: see the limits of each board.
    #[error("this board cannot hold a tile of {0}")]
    TileOutOfRange(u64),
    /// A word of a drawing is neither a number nor a dot.
    #[error("row {}, column {} (from 0) is neither a tile nor a dot", .0.row, .0.column)]
    NotATile(Cell),
    /// A slice of exponents is not as long as the board has cells.
    #[error("{found} exponents do not match {cells} cells")]
    Length {
        /// The cells of the board.
        cells: usize,
        /// The length of the slice.
        found: usize,
    },
    /// This kind of board has no room for a tile with this exponent.
    #[error("this board cannot hold an exponent of {exponent}, in cell {index} (from 0)")]
    ExponentOutOfRange {
        /// The cell's place in reading order.
        index: usize,
        /// The exponent.
        exponent: u8,
    },
    /// A tile of 1 has no exponent, since 0 stands for an empty cell.
    #[error("the tile of 1 in row {}, column {} (from 0) has no exponent", .0.row, .0.column)]
    NoExponent(Cell),
}

/// Two tiles of 32768 would merge on a [`SmallBoard`](super::SmallBoard). Convert it to a
/// [`FixedBoard`](super::FixedBoard) and make the move there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("32768 + 32768 does not fit a small board")]
#[non_exhaustive]
pub struct OverflowError;
