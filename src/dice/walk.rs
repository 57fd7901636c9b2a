//! The walk, one roll at a time.

use std::cmp::Ordering;

use super::{Die, Face, Grid, GridError, Regions};
use crate::{Cell, Direction};

/// All that decides the rest of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// Where the die is.
    pub cell: Cell,
    /// Where it tries to roll next.
    pub heading: Direction,
    /// What it shows.
    pub die: Die,
}

impl Default for Pose {
    /// The puzzle's start: the standard die on the top-left cell, heading east.
    fn default() -> Self {
        Self { cell: Cell::new(0, 0), heading: Direction::Right, die: Die::STANDARD }
    }
}

/// One roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step {
    /// The way the die went, after any reversal at the edge.
    pub rolled: Direction,
    /// The die afterwards, with its heading already turned.
    pub pose: Pose,
    /// The number of the cell that it reached.
    pub number: u8,
    /// The size of that cell's region.
    pub region_size: usize,
    /// `number` times `region_size`.
    pub points: u64,
}

/// Why a walk cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WalkError {
    /// With one row or one column, a reversal would lead off the grid too.
    #[error("a walk needs at least 2 rows and 2 columns")]
    TooNarrow,
    /// The starting cell is off the grid.
    #[error("row {}, column {} (from 0) is off the grid", .0.row, .0.column)]
    OffGrid(Cell),
    /// The system refused the memory for the grid's regions.
    #[error("{}", GridError::OutOfMemory)]
    OutOfMemory,
}

/// A die's endless walk over a labelled grid.
///
/// ```
/// use slideroll::Cell;
/// use slideroll::dice::{Grid, Pose, Walk};
///
/// let grid = Grid::from_rows(&[
///     [1, 2, 2],
///     [5, 2, 6],
/// ])?;
/// let walk = Walk::new(&grid, Pose::default())?;
///
/// let first = walk.steps().next().unwrap();
/// assert_eq!((first.pose.cell, first.points), (Cell::new(0, 1), 2 * 3));
///
/// let by_steps: u64 = walk.steps().take(1000).map(|step| step.points).sum();
/// assert_eq!(walk.after(1000).score, by_steps.into());
/// assert!(walk.after(u64::MAX).score > u64::MAX.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    grid: &'a Grid,
    regions: Regions,
    start: Pose,
}

impl<'a> Walk<'a> {
    /// Labels the grid and sets the die down. The starting cell does not score.
    ///
    /// # Errors
    ///
    /// If a side of the grid is under 2, `start` is off the grid, or the system refuses the memory.
    pub fn new(grid: &'a Grid, start: Pose) -> Result<Self, WalkError> {
        Self::check_shape(grid.rows(), grid.columns())?;
        let start = on_grid(grid, start)?;
        let regions = Regions::try_new(grid).map_err(|_| WalkError::OutOfMemory)?;
        Ok(Self { start, grid, regions })
    }

    pub(crate) fn check_shape(rows: usize, columns: usize) -> Result<(), WalkError> {
        if rows.min(columns) < 2 { Err(WalkError::TooNarrow) } else { Ok(()) }
    }

    /// The pose before the first roll.
    pub fn start(&self) -> Pose {
        self.start
    }

    /// Sets the die down again, without labelling again.
    ///
    /// # Errors
    ///
    /// If `start` is off the grid. The walk is then unchanged.
    pub fn set_start(&mut self, start: Pose) -> Result<(), WalkError> {
        self.start = on_grid(self.grid, start)?;
        Ok(())
    }

    /// The grid.
    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The grid's regions.
    pub fn regions(&self) -> &Regions {
        &self.regions
    }

    /// The rolls from the start, without end.
    pub fn steps(&self) -> Steps<'_> {
        Steps { walk: self, pose: self.start }
    }

    #[inline(always)]
    pub(super) fn step_from(&self, Pose { cell, heading, die }: Pose) -> Step {
        let next = |heading| {
            Some((heading, cell.neighbour(heading, self.grid.rows(), self.grid.columns())?))
        };
        let (rolled, cell) =
            next(heading).or_else(|| next(heading.opposite())).expect("both sides are at least 2");
        // Indexing the copy just made would wait on its stores. The start's values are the same.
        let die = self.start.die.oriented(die.orientation().roll(rolled));
        let bottom = self.start.die.value_at(die.orientation(), Face::Bottom);
        let index = cell.row * self.grid.columns() + cell.column;
        let (number, region_size) =
            (self.grid.as_slice()[index], self.regions.size_at_index(index));
        let heading = match bottom.cmp(&number) {
            Ordering::Greater => rolled.clockwise(),
            Ordering::Less => rolled.anticlockwise(),
            Ordering::Equal => rolled,
        };
        let points = u64::from(number) * region_size as u64;
        Step { rolled, pose: Pose { cell, heading, die }, number, region_size, points }
    }
}

fn on_grid(grid: &Grid, pose: Pose) -> Result<Pose, WalkError> {
    grid.get(pose.cell).map(|_| pose).ok_or(WalkError::OffGrid(pose.cell))
}

/// The rolls of a [`Walk`]. It never ends.
#[derive(Clone, Debug)]
pub struct Steps<'a> {
    walk: &'a Walk<'a>,
    pose: Pose,
}

impl Iterator for Steps<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        let step = self.walk.step_from(self.pose);
        self.pose = step.pose;
        Some(step)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl std::iter::FusedIterator for Steps<'_> {}
