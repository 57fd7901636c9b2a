//! Exact tables.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use slideroll::tiles::Board;
use slideroll::tiles::tablebase::{
    self, BuildError, FileError, Formation, ProbeError, TableBuilder,
};

use crate::boards::{AdviceArrays, BoardArray, Boards, answer, odds_of, write_answers};
use crate::errors::{memory_error, try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread, threads_or_cores};

pub fn file_error(path: &Path, error: FileError) -> PyErr {
    let message = format!("{}: {error}", path.display());
    match error {
        // PyO3 picks the subclass of `OSError` by the kind.
        FileError::Io(cause) => io::Error::new(cause.kind(), message).into(),
        _ => value_error(message),
    }
}

pub fn build_error(error: BuildError) -> PyErr {
    match error {
        BuildError::TooLarge { .. } | BuildError::OutOfMemory { .. } => memory_error(error),
        _ => value_error(error),
    }
}

#[pyclass(frozen, module = "slideroll._native")]
pub struct Table {
    table: Arc<tablebase::Table>,
    /// Empty unless it was opened.
    path: PathBuf,
}

#[pymethods]
impl Table {
    #[staticmethod]
    fn build(
        py: Python<'_>,
        drawing: &str,
        goal: Option<u64>,
        max_sum: Option<u64>,
        weights: Vec<(u64, f64)>,
        threads: usize,
        memory: Option<usize>,
    ) -> PyResult<Self> {
        let formation = drawing.parse::<Formation>().map_err(value_error)?;
        let mut formation = formation.with_odds(odds_of(&weights)?);
        if let Some(sum) = max_sum {
            formation = formation.with_max_sum(sum);
        }
        if let Some(tile) = goal {
            formation = formation
                .with_goal(tile)
                .map_err(|error| value_error(format_args!("goal: {error}")))?;
        }
        on_a_thread(py, move |cancel| {
            let mut builder = TableBuilder::new();
            builder.threads(threads_or_cores(threads)).cancel_flag(cancel);
            if let Some(bytes) = memory {
                builder.memory_limit(bytes);
            }
            let table = builder.build(&formation).map_err(build_error)?;
            Ok(Self { table: Arc::new(table), path: PathBuf::new() })
        })
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        let table = tablebase::Table::open(&path).map_err(|error| file_error(&path, error))?;
        Ok(Self { table: Arc::new(table), path })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let table = self.table.clone();
        on_a_thread(py, move |cancel| {
            table.save_unless_cancelled(&path, &cancel).map_err(|error| file_error(&path, error))
        })
    }

    /// The drawing, the goal and the value of the start.
    fn describe(&self) -> (String, Option<u64>, Option<f64>) {
        let formation = self.table.formation();
        (formation.to_string(), formation.goal(), self.table.start_value())
    }

    fn probe(&self, array: BoardArray<'_>, mut advice: AdviceArrays<'_>) -> PyResult<()> {
        let boards = Boards::of(&array)?;
        let mut answers = try_collect((0..boards.count()).map(|_| answer(None, [None; 4], true)))?;
        for_each(array.py(), boards.count(), |index| {
            let probe =
                self.table.probe(&boards.get::<Board>(index)?).map_err(|error| match error {
                    ProbeError::File(cause) => file_error(&self.path, cause),
                    ProbeError::OutOfMemory => memory_error(error),
                    _ => boards.error(index, &[], error),
                })?;
            answers[index] = answer(probe.best, probe.values, true);
            Ok(())
        })?;
        write_answers(&mut advice, 0, answers)
    }
}
