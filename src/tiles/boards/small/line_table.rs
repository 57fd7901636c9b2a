use std::fmt;
use std::ops::Add;

use super::SmallBoard;
use crate::tiles::rows::nibbles::tables::LINES;
use crate::tiles::rows::nibbles::word::{columns, rows};
use crate::tiles::rows::packed::boxed;

/// Your own function of a line, worked out once for every line and then summed over a board's
/// rows and columns in eight look-ups, as expectimax heuristics do.
///
/// ```
/// use slideroll::tiles::{LineTable, SmallBoard};
///
/// let equal_neighbours = LineTable::new(|exponents| {
///     exponents.windows(2).filter(|pair| pair[0] != 0 && pair[0] == pair[1]).count()
/// });
/// let board: SmallBoard<2, 3> = "2 2 8
///                                2 . 8".parse()?;
/// assert_eq!(equal_neighbours.sum(board), 3);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
#[derive(Clone)]
pub struct LineTable<T, const ROWS: usize = 4, const COLUMNS: usize = 4> {
    rows: Box<[T; LINES]>,
    /// Only a rectangle's columns need a table of their own.
    columns: Option<Box<[T; LINES]>>,
}

impl<T: Copy + Add<Output = T>, const ROWS: usize, const COLUMNS: usize>
    LineTable<T, ROWS, COLUMNS>
{
    /// Tabulates `value`, which gets the **exponents** of a row from the left or of a column from
    /// the top: 0 for an empty cell, 1 for a 2, up to 15.
    pub fn new(mut value: impl FnMut(&[u8]) -> T) -> Self {
        let () = SmallBoard::<ROWS, COLUMNS>::SHAPE_FITS;
        let mut table = |cells: usize| {
            let values: Vec<T> = (0..1usize << (4 * cells))
                .map(|line| value(&[0, 4, 8, 12].map(|shift| (line >> shift & 15) as u8)[..cells]))
                .collect();
            boxed(values.repeat(LINES / values.len()))
        };
        Self { rows: table(COLUMNS), columns: (ROWS != COLUMNS).then(|| table(ROWS)) }
    }

    /// The sum over every row and every column. It adds with `T`'s own `+`, so an integer type
    /// must have room for eight values.
    #[inline]
    pub fn sum(&self, board: SmallBoard<ROWS, COLUMNS>) -> T {
        let total = |table: &[T; LINES], lines: &[usize]| {
            lines[1..].iter().fold(table[lines[0]], |sum, &line| sum + table[line])
        };
        let for_columns = self.columns.as_ref().filter(|_| ROWS != COLUMNS).unwrap_or(&self.rows);
        total(&self.rows, &rows(board.to_raw())[..ROWS])
            + total(for_columns, &columns(board.to_raw())[..COLUMNS])
    }
}

impl<T, const ROWS: usize, const COLUMNS: usize> fmt::Debug for LineTable<T, ROWS, COLUMNS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "LineTable<{ROWS}, {COLUMNS}>")
    }
}
