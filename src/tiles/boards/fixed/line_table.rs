use std::fmt;

use super::FixedBoard;
use crate::tiles::boards::line_values::LineValues;

/// Your own function of a line, summed over a [`FixedBoard`]'s rows and columns in one look-up a
/// line, as [`LineTable`](crate::tiles::LineTable) does for a small board.
///
/// Lines of up to four tiles up to 131072 are all worked out by the first sum, in 1 MiB. There are too many
/// of the others, so each is worked out when it is met, and kept in a cache of 2 MiB that threads
/// share. The function must therefore always give the same value for the same line.
///
/// ```
/// use slideroll::tiles::{FixedBoard, FixedLineTable};
///
/// let equal_neighbours = FixedLineTable::new(|exponents| {
///     exponents.windows(2).filter(|pair| pair[0] != 0 && pair[0] == pair[1]).count() as f32
/// });
/// let board: FixedBoard<2, 5> = "2 2 65536 . .
///                                2 . 65536 . 4".parse()?;
/// assert_eq!(equal_neighbours.sum(board), 3.0);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
pub struct FixedLineTable<const ROWS: usize = 4, const COLUMNS: usize = 4>(LineValues);

impl<const ROWS: usize, const COLUMNS: usize> FixedLineTable<ROWS, COLUMNS> {
    /// Takes `value`, which gets the **exponents** of a row from the left or of a column from the
    /// top: 0 for an empty cell, 1 for a 2.
    pub fn new(value: impl Fn(&[u8]) -> f32 + Send + Sync + 'static) -> Self {
        let () = FixedBoard::<ROWS, COLUMNS>::SHAPE_FITS;
        Self(LineValues::new(value))
    }

    /// The sum over every row and every column.
    #[inline(always)]
    pub fn sum(&self, board: FixedBoard<ROWS, COLUMNS>) -> f32 {
        self.0.sum::<ROWS, COLUMNS>(&self.0, board.byte_rows())
    }
}

impl<const ROWS: usize, const COLUMNS: usize> fmt::Debug for FixedLineTable<ROWS, COLUMNS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "FixedLineTable<{ROWS}, {COLUMNS}>")
    }
}
