//! The rolling die, and the regions of its grid.

use numpy::{Element, PyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use slideroll::Cell;
use slideroll::dice::{Connectivity, Die, Grid, GridError, Pose, Regions, Walk, WalkError};

use crate::errors::{memory_error, try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread};

/// Any work on a grid this small takes a few milliseconds at most, and needs no thread.
const QUICK_CELLS: usize = 1 << 10;

/// The faces, the row and column, and the heading.
type Start = ([u8; 6], (usize, usize), String);

fn grid_of(numbers: &PyReadonlyArray2<'_, u8>) -> PyResult<Grid> {
    let (rows, columns) = numbers.as_array().dim();
    Grid::from_vec(rows, columns, try_collect(numbers.as_slice()?.iter().copied())?)
        .map_err(value_error)
}

fn pose_of((faces, (row, column), heading): Start) -> PyResult<Pose> {
    let heading = heading.parse().map_err(|error| value_error(format_args!("heading: {error}")))?;
    Ok(Pose { cell: Cell::new(row, column), heading, die: Die::new(faces) })
}

fn walk_error(error: WalkError) -> PyErr {
    match error {
        WalkError::OutOfMemory => memory_error(error),
        _ => value_error(error),
    }
}

fn run<T: Send + 'static>(
    py: Python<'_>,
    cells: usize,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if cells <= QUICK_CELLS { work() } else { on_a_thread(py, |_| work()) }
}

#[pyfunction]
pub fn dice_score(numbers: PyReadonlyArray2<'_, u8>, rolls: u64, start: Start) -> PyResult<u128> {
    let pose = pose_of(start)?;
    let grid = grid_of(&numbers)?;
    run(numbers.py(), grid.as_slice().len(), move || {
        Ok(Walk::new(&grid, pose).map_err(walk_error)?.after(rolls).score)
    })
}

/// Writes a row for each roll: its cell, its direction, its points, then the six faces. Returns the
/// heading after the last.
#[pyfunction]
pub fn dice_steps(
    numbers: PyReadonlyArray2<'_, u8>,
    start: Start,
    mut table: PyReadwriteArray2<'_, i64>,
) -> PyResult<usize> {
    let (py, grid, pose) = (numbers.py(), grid_of(&numbers)?, pose_of(start)?);
    let walk = py.detach(|| Walk::new(&grid, pose)).map_err(walk_error)?;
    let (table, _) = table.as_slice_mut()?.as_chunks_mut::<10>();
    let (count, mut rows) = (table.len(), table.iter_mut().zip(walk.steps()));
    let mut heading = pose.heading;
    for_each(py, count, |_| {
        if let Some(([row, column, rolled, points, faces @ ..], step)) = rows.next() {
            (*row, *column) = (step.pose.cell.row as i64, step.pose.cell.column as i64);
            (*rolled, *points) = (step.rolled.index() as i64, step.points.cast_signed());
            *faces = step.pose.die.faces().map(i64::from);
            heading = step.pose.heading;
        }
        Ok(())
    })?;
    Ok(heading.index())
}

/// Equality needs no sign, so the Python half views each integer dtype as one of these.
#[derive(FromPyObject)]
pub enum Values<'py> {
    One(PyReadonlyArray2<'py, u8>),
    Two(PyReadonlyArray2<'py, u16>),
    Four(PyReadonlyArray2<'py, u32>),
    Eight(PyReadonlyArray2<'py, u64>),
}

fn grid_error(error: GridError) -> PyErr {
    if error == GridError::OutOfMemory { memory_error(error) } else { value_error(error) }
}

fn regions_of<T: Element + Copy + PartialEq + 'static>(
    array: &PyReadonlyArray2<'_, T>,
    connectivity: Connectivity,
) -> PyResult<Regions> {
    let (rows, columns) = array.as_array().dim();
    let values = try_collect(array.as_slice()?.iter().copied())?;
    run(array.py(), values.len(), move || {
        Regions::of_values(rows, columns, &values, connectivity).map_err(grid_error)
    })
}

/// Writes the labels, and returns the sizes.
#[pyfunction]
pub fn label_regions<'py>(
    values: Values<'py>,
    corners: bool,
    mut labels: PyReadwriteArray1<'py, u32>,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let (py, connectivity) =
        (labels.py(), if corners { Connectivity::Eight } else { Connectivity::Four });
    let regions = match &values {
        Values::One(numbers) if !corners => {
            let grid = grid_of(numbers)?;
            run(py, grid.as_slice().len(), move || Regions::try_new(&grid).map_err(grid_error))
        }
        Values::One(array) => regions_of(array, connectivity),
        Values::Two(array) => regions_of(array, connectivity),
        Values::Four(array) => regions_of(array, connectivity),
        Values::Eight(array) => regions_of(array, connectivity),
    }?;
    let labels = labels.as_slice_mut()?;
    let sizes = py.detach(|| {
        regions.write_labels(labels).map_err(value_error)?;
        // A grid has at most 2^28 cells.
        try_collect(regions.sizes().map(|size| size as u32))
    });
    Ok(PyArray1::from_vec(py, sizes?))
}
