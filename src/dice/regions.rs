use std::fmt;

use super::grid::try_collect;
use super::runs::{Cells, Runs, equal_bytes, equal_values};
use super::union_find::UnionFind;
use super::{Grid, GridError};
use crate::Cell;

/// Which cells touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Connectivity {
    /// Those that share a side, as for the die.
    #[default]
    Four,
    /// Those that share a side or a corner.
    Eight,
}

/// The connected regions of equal numbers in a grid, or of [any values](Self::of_values).
///
/// Labels count from 0, in reading order of each region's first cell. Labelling takes time close
/// to linear and at most 6.2 bytes a cell; every look-up then takes constant time.
///
/// ```
/// use slideroll::Cell;
/// use slideroll::dice::{Grid, Regions};
///
/// let regions = Regions::new(&Grid::from_rows(&[
///     [7, 3, 7],
///     [7, 7, 7],
///     [3, 3, 5],
/// ])?);
/// assert_eq!(regions.labels().collect::<Vec<_>>(), [
///     0, 1, 0,
///     0, 0, 0,
///     2, 2, 3,
/// ]);
/// assert_eq!(regions.sizes().collect::<Vec<_>>(), [5, 1, 2, 1]);
/// assert_eq!(regions.size_at(Cell::new(0, 2)), Some(5));
/// # Ok::<(), slideroll::dice::GridError>(())
/// ```
#[derive(Clone)]
pub struct Regions {
    rows: usize,
    columns: usize,
    runs: Runs,
    /// By run.
    labels: Vec<u32>,
    sizes: Sizes,
}

impl Regions {
    /// Labels a grid.
    ///
    /// # Panics
    ///
    /// If the system refuses the memory, which [`try_new`](Self::try_new) returns as an error.
    pub fn new(grid: &Grid) -> Self {
        Self::try_new(grid).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Labels a grid.
    ///
    /// # Errors
    ///
    /// [`GridError::OutOfMemory`], if the system refuses the memory.
    pub fn try_new(grid: &Grid) -> Result<Self, GridError> {
        let numbers = grid.as_slice();
        let equal_to_earlier = |first, distance| equal_bytes(numbers, first, distance);
        let cells = Cells { count: numbers.len(), columns: grid.columns(), equal_to_earlier };
        Self::of(&cells, Connectivity::Four)
    }

    /// Labels any values that compare, given in reading order. A value that differs from itself,
    /// as NaN does, is a region of its own.
    ///
    /// ```
    /// use slideroll::dice::{Connectivity, Regions};
    ///
    /// let values = ["land", "sea",
    ///               "sea", "land"];
    /// assert_eq!(Regions::of_values(2, 2, &values, Connectivity::Four)?.count(), 4);
    /// assert_eq!(Regions::of_values(2, 2, &values, Connectivity::Eight)?.count(), 2);
    /// # Ok::<(), slideroll::dice::GridError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the shape is outside a [`Grid`]'s limits, the values do not fill it exactly, or the system
    /// refuses the memory.
    pub fn of_values<T: PartialEq>(
        rows: usize,
        columns: usize,
        values: &[T],
        connectivity: Connectivity,
    ) -> Result<Self, GridError> {
        let count = Grid::cell_count(rows, columns)?;
        if values.len() != count {
            return Err(GridError::Length { expected: count, found: values.len() });
        }
        let equal_to_earlier = |first, distance| equal_values(values, first, distance);
        Self::of(&Cells { count, columns, equal_to_earlier }, connectivity)
    }

    fn of(
        cells: &Cells<impl Fn(usize, usize) -> usize>,
        connectivity: Connectivity,
    ) -> Result<Self, GridError> {
        let runs = Runs::of(cells)?;
        let mut sets = UnionFind::new(runs.count())?;
        runs.for_each_link(cells, |run, above| sets.join(run, above));
        if connectivity == Connectivity::Eight {
            runs.for_each_corner(cells, |run, above| sets.join(run, above));
        }

        let count = sets.count();
        let mut sizes =
            Sizes { small: try_collect(count, std::iter::repeat_n(0, count))?, large: Vec::new() };
        let labels = sets.into_labels();
        let mut run = 0;
        runs.for_each_length(|length| {
            sizes.add(labels[run] as usize, length);
            run += 1;
        });
        Ok(Self { rows: cells.count / cells.columns, columns: cells.columns, runs, labels, sizes })
    }

    /// The number of regions.
    pub fn count(&self) -> usize {
        self.sizes.small.len()
    }

    /// The label of a cell's region, or `None` off the grid.
    #[inline]
    pub fn label_at(&self, cell: Cell) -> Option<usize> {
        cell.index_within(self.rows, self.columns).map(|index| self.label_at_index(index))
    }

    /// The number of cells in a cell's region, or `None` off the grid.
    #[inline]
    pub fn size_at(&self, cell: Cell) -> Option<usize> {
        self.size(self.label_at(cell)?)
    }

    /// The number of cells in a region, or `None` if no region has that label.
    #[inline]
    pub fn size(&self, label: usize) -> Option<usize> {
        (label < self.count()).then(|| self.sizes.get(label))
    }

    /// Each cell's label, in reading order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = usize> {
        let mut runs_begun = 0;
        self.runs.starts().map(move |starts| {
            runs_begun += usize::from(starts);
            self.labels[runs_begun - 1] as usize
        })
    }

    /// Writes each cell's label, in reading order. Unlike collecting
    /// [`labels`](Self::labels), it fills a buffer that the caller owns.
    ///
    /// # Errors
    ///
    /// Unless the slice is as long as the grid has cells.
    pub fn write_labels(&self, labels: &mut [u32]) -> Result<(), GridError> {
        let (expected, found) = (self.rows * self.columns, labels.len());
        if found != expected {
            return Err(GridError::Length { expected, found });
        }
        self.runs.spread(&self.labels, labels);
        Ok(())
    }

    /// Each region's size, by label.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.count()).map(|label| self.sizes.get(label))
    }

    #[inline]
    fn label_at_index(&self, index: usize) -> usize {
        self.labels[self.runs.containing(index) as usize] as usize
    }

    #[inline]
    pub(super) fn size_at_index(&self, index: usize) -> usize {
        self.sizes.get(self.label_at_index(index))
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Regions").field("count", &self.count()).finish_non_exhaustive()
    }
}

/// Two bytes a region, because a checkerboard has as many regions as cells. From `LARGE` on, an
/// entry of `small` is a place in `large` instead.
#[derive(Clone)]
struct Sizes {
    small: Vec<u16>,
    large: Vec<u32>,
}

const LARGE: u16 = 1 << 15;
const _: () = assert!(Grid::MAX_CELLS / LARGE as usize <= LARGE as usize, "every place fits");

impl Sizes {
    #[inline]
    fn add(&mut self, label: usize, cells: u32) {
        let entry = &mut self.small[label];
        let size = u32::from(*entry) + cells;
        if size < u32::from(LARGE) {
            *entry = size as u16;
        } else if let Some(place) = entry.checked_sub(LARGE) {
            self.large[usize::from(place)] += cells;
        } else {
            *entry = LARGE + self.large.len() as u16;
            self.large.push(size);
        }
    }

    #[inline]
    fn get(&self, label: usize) -> usize {
        match self.small[label].checked_sub(LARGE) {
            None => self.small[label].into(),
            Some(place) => self.large[usize::from(place)] as usize,
        }
    }
}
