//! The rolling die, and the regions of its grid.

use numpy::{PyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use slideroll::Cell;
use slideroll::dice::{Die, Grid, Pose, Regions, Walk, WalkError};

use crate::errors::value_error;
use crate::interrupt::{for_each, on_a_thread};

/// Any work on a grid this small takes a few milliseconds at most, and needs no thread.
const QUICK_CELLS: usize = 1 << 10;

/// The faces, the row and column, and the heading.
type Start = ([u8; 6], (usize, usize), String);

fn grid_of(numbers: &PyReadonlyArray2<'_, u8>) -> PyResult<Grid> {
    let (rows, columns) = numbers.as_array().dim();
    Grid::from_vec(rows, columns, numbers.as_slice()?.to_vec()).map_err(value_error)
}

fn pose_of((faces, (row, column), heading): Start) -> PyResult<Pose> {
    let heading = heading.parse().map_err(|error| value_error(format_args!("heading: {error}")))?;
    Ok(Pose { cell: Cell::new(row, column), heading, die: Die::new(faces) })
}

fn walk_error(error: WalkError) -> PyErr {
    match error {
        WalkError::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

fn with_grid<T: Send + 'static>(
    numbers: &PyReadonlyArray2<'_, u8>,
    work: impl FnOnce(&Grid) -> T + Send + 'static,
) -> PyResult<T> {
    match grid_of(numbers)? {
        grid if grid.as_slice().len() <= QUICK_CELLS => Ok(work(&grid)),
        grid => on_a_thread(numbers.py(), move |_| work(&grid)),
    }
}

#[pyfunction]
pub fn dice_score(numbers: PyReadonlyArray2<'_, u8>, rolls: u64, start: Start) -> PyResult<u128> {
    let pose = pose_of(start)?;
    with_grid(&numbers, move |grid| {
        Ok(Walk::new(grid, pose).map_err(walk_error)?.after(rolls).score)
    })?
}

/// Writes a row for each roll: its cell, its direction, its points, then the six faces.
#[pyfunction]
pub fn dice_steps(
    numbers: PyReadonlyArray2<'_, u8>,
    start: Start,
    mut table: PyReadwriteArray2<'_, i64>,
) -> PyResult<()> {
    let (py, grid, pose) = (numbers.py(), grid_of(&numbers)?, pose_of(start)?);
    let walk = py.detach(|| Walk::new(&grid, pose)).map_err(walk_error)?;
    let (table, _) = table.as_slice_mut()?.as_chunks_mut::<10>();
    let (count, mut rows) = (table.len(), table.iter_mut().zip(walk.steps()));
    for_each(py, count, |_| {
        if let Some(([row, column, rolled, points, faces @ ..], step)) = rows.next() {
            (*row, *column) = (step.pose.cell.row as i64, step.pose.cell.column as i64);
            (*rolled, *points) = (step.rolled.index() as i64, step.points.cast_signed());
            *faces = step.pose.die.faces().map(i64::from);
        }
        Ok(())
    })
}

/// Writes the labels, and returns the sizes.
#[pyfunction]
pub fn label_regions<'py>(
    numbers: PyReadonlyArray2<'py, u8>,
    mut labels: PyReadwriteArray1<'py, u32>,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let regions = with_grid(&numbers, Regions::try_new)?
        .map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    let (py, labels) = (numbers.py(), labels.as_slice_mut()?);
    let sizes = py.detach(|| {
        // A grid has at most 2^28 cells.
        regions.write_labels(labels).map(|()| regions.sizes().map(|size| size as u32).collect())
    });
    Ok(PyArray1::from_vec(py, sizes.map_err(value_error)?))
}
