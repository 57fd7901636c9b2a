use std::fmt;

use once_cell::race::OnceBox;

use super::FixedBoard;
use super::line_cache::LineCache;
use crate::tiles::byte_rows::whole_lines::{SHORT, SHORT_LARGEST, SHORT_SLOTS, short_slot};
use crate::tiles::byte_rows::{all_at_most, for_each_line, transposed};
use crate::tiles::packed::boxed;

type LineValue = dyn Fn(&[u8]) -> f32 + Send + Sync;

/// Your own function of a line, summed over a [`FixedBoard`]'s rows and columns in one look-up a
/// line, as [`LineTable`](crate::tiles::LineTable) does for a small board.
///
/// Lines of up to four tiles up to 131072 are worked out in advance, in 1 MiB. There are too many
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
pub struct FixedLineTable<const ROWS: usize = 4, const COLUMNS: usize = 4> {
    value: Box<LineValue>,
    rows: Values,
    /// Only a rectangle's columns need values of their own.
    columns: Option<Values>,
}

impl<const ROWS: usize, const COLUMNS: usize> FixedLineTable<ROWS, COLUMNS> {
    /// Takes `value`, which gets the **exponents** of a row from the left or of a column from the
    /// top: 0 for an empty cell, 1 for a 2.
    pub fn new(value: impl Fn(&[u8]) -> f32 + Send + Sync + 'static) -> Self {
        let () = FixedBoard::<ROWS, COLUMNS>::SHAPE_FITS;
        Self {
            rows: Values::new(COLUMNS, &value),
            columns: (ROWS != COLUMNS).then(|| Values::new(ROWS, &value)),
            value: Box::new(value),
        }
    }

    /// The sum over every row and every column.
    #[inline(always)]
    pub fn sum(&self, board: FixedBoard<ROWS, COLUMNS>) -> f32 {
        let rows = board.words();
        let is_small = all_at_most(&rows, SHORT_LARGEST);
        let for_columns = self.columns.as_ref().filter(|_| ROWS != COLUMNS).unwrap_or(&self.rows);
        self.rows.sum::<ROWS, COLUMNS>(rows, is_small, &*self.value)
            + for_columns.sum::<COLUMNS, ROWS>(transposed(rows), is_small, &*self.value)
    }
}

/// The values of the lines of one length.
struct Values {
    short: Option<Box<[f32; SHORT_SLOTS]>>,
    others: OnceBox<LineCache>,
}

impl Values {
    fn new(cells: usize, value: &LineValue) -> Self {
        let short = (cells <= SHORT).then(|| {
            let mut table = boxed(vec![0.0; SHORT_SLOTS]);
            for_each_line(cells, SHORT_LARGEST, |line| {
                table[short_slot(line)] = compute(value, line, cells);
            });
            table
        });
        Self { short, others: OnceBox::new() }
    }

    #[inline(always)]
    fn sum<const LINES: usize, const CELLS: usize>(
        &self,
        lines: [u64; LINES],
        is_small: bool,
        value: &LineValue,
    ) -> f32 {
        // Adding to -0 changes no float, so the first addition is compiled away.
        let mut sum = -0.0;
        if let Some(table) = self.short.as_ref().filter(|_| CELLS <= SHORT && is_small) {
            for line in lines {
                sum += table[short_slot(line)];
            }
        } else {
            let cache = self.others.get_or_init(|| Box::new(LineCache::new()));
            for line in lines {
                sum += cache.get::<CELLS>(line, || compute(value, line, CELLS));
            }
        }
        sum
    }
}

#[cold]
fn compute(value: &LineValue, line: u64, cells: usize) -> f32 {
    value(&line.to_le_bytes()[..cells])
}

impl<const ROWS: usize, const COLUMNS: usize> fmt::Debug for FixedLineTable<ROWS, COLUMNS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "FixedLineTable<{ROWS}, {COLUMNS}>")
    }
}
