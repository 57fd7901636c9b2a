use crate::Direction;

/// A place on a board or grid, counted from 0 at the top left. Cells sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// Rows above this cell.
    pub row: usize,
    /// Columns to the left of this cell.
    pub column: usize,
}

impl Cell {
    /// The cell at `row` and `column`.
    #[inline]
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The next cell in `direction`, if it lies on a grid of `rows` by `columns`.
    ///
    /// ```
    /// use slideroll::{Cell, Direction};
    ///
    /// assert_eq!(Cell::new(0, 0).neighbour(Direction::Down, 2, 2), Some(Cell::new(1, 0)));
    /// assert_eq!(Cell::new(0, 0).neighbour(Direction::Up, 2, 2), None);
    /// ```
    #[inline]
    pub fn neighbour(self, direction: Direction, rows: usize, columns: usize) -> Option<Self> {
        let Self { row, column } = self;
        let next = match direction {
            Direction::Left => Self::new(row, column.checked_sub(1)?),
            Direction::Up => Self::new(row.checked_sub(1)?, column),
            Direction::Right => Self::new(row, column.checked_add(1)?),
            Direction::Down => Self::new(row.checked_add(1)?, column),
        };
        next.is_within(rows, columns).then_some(next)
    }

    #[inline]
    pub(crate) const fn is_within(self, rows: usize, columns: usize) -> bool {
        self.row < rows && self.column < columns
    }

    /// This cell's place in reading order, if it is on the grid.
    #[inline]
    pub(crate) fn index_within(self, rows: usize, columns: usize) -> Option<usize> {
        self.is_within(rows, columns).then(|| self.row * columns + self.column)
    }

    /// Every cell of a grid, in reading order.
    pub(crate) fn all(rows: usize, columns: usize) -> impl Iterator<Item = Self> {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| Self::new(row, column)))
    }
}

/// The length that all rows share, or the index of the first that differs.
pub(crate) fn common_length<T>(rows: &[impl AsRef<[T]>]) -> Result<usize, usize> {
    let length = rows.first().map_or(0, |row| row.as_ref().len());
    rows.iter().position(|row| row.as_ref().len() != length).map_or(Ok(length), Err)
}
