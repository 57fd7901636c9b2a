//! The library's player on one board or many, and its endgame tables.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use slideroll::tiles::tablebase::TableBuilder;
use slideroll::tiles::{
    self, Board, EndgameError, Hint, Player, Source, SpawnOdds, Stop, TileBoard,
};

use crate::boards::{AdviceArrays, BoardArray, Boards, answer, odds_of, write_answers};
use crate::errors::{caught, try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread, threads_or_cores};
use crate::tables::{build_error, file_error};

/// A hint takes some milliseconds for this many nodes, over the square of the board's cells.
const QUICK_HINT: u64 = 1 << 28;

thread_local! {
    /// The player of this thread's last single hint.
    static PLAYER: Cell<Option<(Settings, Player)>> = const { Cell::new(None) };
}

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

pub struct Settings {
    pub effort: Option<u64>,
    pub odds: SpawnOdds,
    pub endgames: Option<Arc<tiles::Endgames>>,
}

impl Settings {
    fn key(&self) -> impl PartialEq + use<> {
        (self.effort, self.odds, self.endgames.as_ref().map(Arc::as_ptr))
    }

    fn player(&self) -> Player {
        let mut player = Player::new();
        player.odds(self.odds);
        if let Some(nodes) = self.effort {
            player.effort(nodes);
        }
        if let Some(tables) = &self.endgames {
            player.endgames(tables.clone());
        }
        player
    }
}

/// Most hints end too soon to be worth a thread or a new player, so it first tries without.
pub fn one_hint(
    py: Python<'_>,
    board: Board,
    settings: Settings,
    limit: Option<Duration>,
) -> PyResult<Hint> {
    let (started, kept) = (Instant::now(), PLAYER.take());
    let kept = kept.filter(|(last, _)| last.key() == settings.key());
    let mut player = kept.map_or_else(|| settings.player(), |(_, player)| player);
    let quick_nodes = QUICK_HINT / (board.rows() * board.columns()).pow(2) as u64;
    player.time_limit(limit).node_limit(Some(quick_nodes));
    let hint = py.detach(|| caught(|| player.best_move(&board).map_err(endgame_error)))?;
    if hint.stopped != Some(Stop::NodeLimit) {
        PLAYER.set(Some((settings, player)));
        return Ok(hint);
    }
    player.time_limit(limit.map(|limit| limit.saturating_sub(started.elapsed())));
    on_a_thread(py, move |cancel| {
        player.node_limit(None).cancel_flag(cancel).best_move(&board).map_err(endgame_error)
    })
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
    let settings = Settings { effort, odds, endgames: endgames.map(|tables| tables.0.clone()) };
    if given.count() == 1 {
        let hint = one_hint(py, given.get(0)?, settings, None)?;
        return write_answers(
            &mut advice,
            0,
            [answer(hint.best, hint.values, hint.source == Source::Table)],
        );
    }
    let (Boards { rows, columns, .. }, leading) = (given, given.leading.to_vec());
    let exponents = try_collect(given.exponents.iter().copied())?;
    let mut answers = try_collect((0..given.count()).map(|_| answer(None, [None; 4], false)))?;

    let answers = on_a_thread(py, move |cancel| {
        let boards = Boards { leading: &leading, rows, columns, exponents: &exponents };
        let waiting = Mutex::new(answers.iter_mut().enumerate());
        let next = || waiting.lock().ok()?.next().filter(|_| !cancel.load(Relaxed));
        let work = || -> PyResult<()> {
            let mut player = settings.player();
            player.cancel_flag(cancel.clone());
            while let Some((index, place)) = next() {
                let hint = player.best_move(&boards.get::<Board>(index)?).map_err(endgame_error)?;
                *place = answer(hint.best, hint.values, hint.source == Source::Table);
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
