use crate::Cell;

/// A rectangle of numbers from 0 to 255, with 1 to [`Grid::MAX_CELLS`] cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    rows: usize,
    columns: usize,
    numbers: Vec<u8>,
}

/// Why a grid could not be built or labelled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would have no cell, or more than [`Grid::MAX_CELLS`].
    #[error("a grid has 1 to 2^28 cells, not {rows} rows of {columns}")]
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
    /// The numbers do not fill the shape exactly.
    #[error("the grid has {expected} cells, but {found} numbers were given")]
    Length {
        /// Rows times columns.
        expected: usize,
        /// The numbers given.
        found: usize,
    },
    /// The system refused the memory for the grid's regions.
    #[error("there is not enough memory to label the grid")]
    OutOfMemory,
}

impl Grid {
    /// The most cells: 2<sup>28</sup>.
    pub const MAX_CELLS: usize = 1 << 28;

    /// A grid that takes over these numbers, which are in reading order.
    ///
    /// # Errors
    ///
    /// If the shape is outside the limits, or the numbers do not fill it exactly.
    pub fn from_vec(rows: usize, columns: usize, numbers: Vec<u8>) -> Result<Self, GridError> {
        match Self::cell_count(rows, columns)? {
            expected if expected == numbers.len() => Ok(Self { rows, columns, numbers }),
            expected => Err(GridError::Length { expected, found: numbers.len() }),
        }
    }

    /// A grid with these rows.
    ///
    /// # Errors
    ///
    /// If the shape is outside the limits, or the rows differ in length.
    pub fn from_rows<R: AsRef<[u8]>>(rows: &[R]) -> Result<Self, GridError> {
        let columns = crate::cell::common_length(rows).map_err(|row| GridError::Ragged { row })?;
        let mut numbers = Vec::with_capacity(Self::cell_count(rows.len(), columns)?);
        rows.iter().for_each(|row| numbers.extend_from_slice(row.as_ref()));
        Self::from_vec(rows.len(), columns, numbers)
    }

    pub(crate) fn cell_count(rows: usize, columns: usize) -> Result<usize, GridError> {
        let cells = rows.checked_mul(columns).filter(|cells| (1..=Self::MAX_CELLS).contains(cells));
        cells.ok_or(GridError::Shape { rows, columns })
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number in a cell, or `None` off the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<u8> {
        cell.index_within(self.rows, self.columns).map(|index| self.numbers[index])
    }

    /// The numbers in reading order.
    #[inline]
    pub fn as_slice(&self) -> &[u8] {
        &self.numbers
    }

    /// The numbers as [`from_rows`](Self::from_rows) takes them.
    pub fn to_rows(&self) -> Vec<Vec<u8>> {
        self.numbers.chunks_exact(self.columns).map(<[u8]>::to_vec).collect()
    }
}

/// Collects `count` items, or fails if the system refuses the memory.
pub(super) fn try_collect<T>(
    count: usize,
    items: impl Iterator<Item = T>,
) -> Result<Vec<T>, GridError> {
    let mut collected = Vec::new();
    collected.try_reserve_exact(count).map_err(|_| GridError::OutOfMemory)?;
    collected.extend(items);
    debug_assert_eq!(collected.len(), count);
    Ok(collected)
}
