//! The library's player on a batch of boards, and its endgame tables.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread;

use pyo3::prelude::*;
use slideroll::tiles::tablebase::TableBuilder;
use slideroll::tiles::{self, Board, EndgameError, Player};

use crate::boards::{AdviceArrays, BoardArray, Boards, answer, odds_of, write_answers};
use crate::errors::{try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread, threads_or_cores};
use crate::tables::{build_error, file_error};

fn endgame_error(error: EndgameError) -> PyErr {
    match error {
        EndgameError::File { path, cause, .. } => file_error(&path, cause),
        EndgameError::Build(cause) => build_error(cause),
        _ => value_error(error),
    }
}

/// The tables in a folder, which are built if need be.
#[pyclass(frozen, module = "slideroll._native")]
pub struct Endgames(Arc<tiles::Endgames>);

#[pymethods]
impl Endgames {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        on_a_thread(py, move |cancel| {
            let (mut builder, name) = (TableBuilder::new(), folder.display().to_string());
            builder.threads(threads_or_cores(0)).cancel_flag(cancel);
            let announce = move |bytes: u64| {
                eprintln!(
                    "slideroll: building {} MB of endgame tables in {name}",
                    bytes / 1_000_000
                );
            };
            let tables = tiles::Endgames::open_or_build(folder, builder, announce);
            Ok(Self(Arc::new(tables.map_err(endgame_error)?)))
        })
    }

    #[staticmethod]
    fn serve(shape: (usize, usize), weights: Vec<(u64, f64)>) -> PyResult<bool> {
        Ok(tiles::Endgames::serve(shape.0, shape.1, odds_of(&weights)?))
    }
}

pub fn new_player(effort: Option<u64>) -> Player {
    let mut player = Player::new();
    if let Some(nodes) = effort {
        player.effort(nodes);
    }
    player
}

#[pyfunction]
pub fn hints(
    array: BoardArray<'_>,
    effort: Option<u64>,
    weights: Vec<(u64, f64)>,
    endgames: Option<&Endgames>,
    threads: usize,
    mut advice: AdviceArrays<'_>,
) -> PyResult<()> {
    let (py, given, odds) = (array.py(), Boards::of(&array)?, odds_of(&weights)?);
    for_each(py, given.count(), |index| given.get::<Board>(index).map(drop))?;
    let (Boards { rows, columns, .. }, leading) = (given, given.leading.to_vec());
    let exponents = try_collect(given.exponents.iter().copied())?;
    let mut answers = try_collect((0..given.count()).map(|_| answer(None, [None; 4])))?;
    let endgames = endgames.map(|tables| tables.0.clone());

    let answers = on_a_thread(py, move |cancel| {
        let boards = Boards { leading: &leading, rows, columns, exponents: &exponents };
        let waiting = Mutex::new(answers.iter_mut().enumerate());
        let next = || waiting.lock().ok()?.next().filter(|_| !cancel.load(Relaxed));
        let work = || -> PyResult<()> {
            let mut player = new_player(effort);
            player.odds(odds).cancel_flag(cancel.clone());
            if let Some(tables) = &endgames {
                player.endgames(tables.clone());
            }
            while let Some((index, place)) = next() {
                let hint = player.best_move(&boards.get::<Board>(index)?).map_err(endgame_error)?;
                *place = answer(hint.best, hint.values);
            }
            Ok(())
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> =
                (1..threads_or_cores(threads).min(boards.count())).filter_map(start).collect();
            others.into_iter().fold(work(), |done, other| {
                done.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        Ok(answers)
    })?;
    write_answers(&mut advice, 0, answers)
}
