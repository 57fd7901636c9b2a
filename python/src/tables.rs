//! Exact tables.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;
use slideroll::tiles::tablebase::{
    self, BuildError, FileError, Formation, Misfit, ProbeError, TableBuilder,
};

use slideroll::text::Options;
use slideroll::tiles::{Board, Limits, Player, TileBoard};

use crate::answers::{Answer, AnswerArrays, MOVE, NO_ANSWER, STOPPED, answer, write_answers};
use crate::boards::{BoardArray, Boards, odds_of};
use crate::errors::{memory_error, os_error, try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread};
use crate::tiles::duration;

pub fn file_error(path: &Path, error: FileError) -> PyErr {
    match error {
        FileError::Io(cause) => os_error(path, cause),
        _ => value_error(format_args!("{}: {error}", path.display())),
    }
}

pub fn build_error(error: BuildError) -> PyErr {
    match error {
        BuildError::TooLarge { .. } | BuildError::OutOfMemory { .. } => memory_error(error),
        _ => value_error(error),
    }
}

#[pyclass(frozen, module = "slideroll._native")]
#[derive(Clone)]
pub struct Table {
    pub table: Arc<tablebase::Table>,
    /// Empty unless it was opened.
    pub path: PathBuf,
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
            builder.threads(threads).cancel_flag(cancel);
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

    /// The rows of tiles of each board in a text.
    fn read(&self, text: &str) -> PyResult<Vec<Vec<Vec<u64>>>> {
        let input = Options::default().add_table(&self.table).read_positions(text.as_bytes());
        Ok(input.map_err(value_error)?.cases.iter().map(Board::to_rows).collect())
    }

    fn odds(&self) -> Vec<(u64, f64)> {
        self.table.formation().odds().tiles().collect()
    }

    fn probe(
        &self,
        array: BoardArray<'_>,
        time_limit: Option<f64>,
        memory: Option<usize>,
        mut advice: AnswerArrays<'_>,
    ) -> PyResult<()> {
        let (py, boards) = (array.py(), Boards::of(&array)?);
        let mut answers = try_collect((0..boards.count()).map(|_| NO_ANSWER))?;
        // Boards that take a search or any working out wait for a thread, so that Ctrl-C ends that.
        let (mut at_once, mut slow) = (Limits::default(), Vec::new());
        at_once.nodes = Some(0);
        for_each(py, boards.count(), |index| {
            let board: Board = boards.get(index)?;
            match self.probe_one(&board, &at_once, None)? {
                Some(answer) => answers[index] = answer,
                None => slow.push((index, board)),
            }
            Ok(())
        })?;
        if !slow.is_empty() {
            let table = self.clone();
            answers = on_a_thread(py, move |cancel| {
                let (mut limits, mut search) = (Limits::default(), Player::new());
                search.odds(table.table.formation().odds()).cancel_flag(cancel.clone());
                (limits.time, limits.memory) = (duration(time_limit), memory);
                limits.cancel = Some(cancel.clone());
                for (index, board) in slow.iter().take_while(|_| !cancel.load(Relaxed)) {
                    let answer = table.probe_one(board, &limits, Some(&mut search))?;
                    answers[*index] = answer.unwrap_or(NO_ANSWER);
                }
                Ok(answers)
            })?;
        }
        write_answers(&mut advice, 0, answers)
    }
}

impl Table {
    /// The values are always the table's. Where they name no move, `search` does; without one, such
    /// a board has no answer yet.
    fn probe_one(
        &self,
        board: &Board,
        limits: &Limits,
        search: Option<&mut Player>,
    ) -> PyResult<Option<Answer>> {
        let mut found = NO_ANSWER;
        match self.table.probe_within(board, limits) {
            Ok(probe) if probe.has_hope() => return Ok(Some(answer(&probe.into()))),
            Ok(probe) => found = answer(&probe.into()),
            Err(error @ ProbeError::Misfit(Misfit::Shape)) => return Err(value_error(error)),
            Err(ProbeError::Misfit(_)) => return Ok(Some(NO_ANSWER)),
            Err(ProbeError::File(cause)) => return Err(file_error(&self.path, cause)),
            Err(_) => found.0[STOPPED] = 1,
        }
        let Some(search) = search else { return Ok(None) };
        found.0[MOVE] = answer(&search.best_move(board).map_err(value_error)?).0[MOVE];
        Ok(Some(found))
    }
}
