//! The library's player on one board or many, and its endgame tables.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use slideroll::support::workers::{on_threads, threads_or_cores};
use slideroll::tiles::tablebase::TableBuilder;
use slideroll::tiles::{
    self, Board, EndgameError, HintError, Limits, Player, SpawnOdds, Stop, TileBoard,
};

use crate::answers::{Answer, AnswerArrays, NO_ANSWER, answer, write_answers};
use crate::boards::{BoardArray, Boards, odds_of};
use crate::errors::{caught, try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread};
use crate::tables::{Table, build_error, file_error};
use crate::tiles::{IF_EXPONENTS, board_of, duration};

/// A hint takes some milliseconds for this many nodes, over the square of the board's cells.
const QUICK_HINT: u64 = 1 << 28;
/// The same for the far slower nodes of a board that a table has to work out.
const QUICK_PROBE: u64 = 1 << 13;

thread_local! {
    /// The player of this thread's last single hint, whose cache is kept.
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
            builder.cancel_flag(cancel);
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

/// The options that `hint` and `hints` share.
#[pyclass(frozen, module = "slideroll._native")]
#[derive(Clone)]
pub struct Settings {
    effort: Option<u64>,
    think: Option<Duration>,
    limits: Limits,
    odds: SpawnOdds,
    tables: Vec<Table>,
    endgames: Option<Arc<tiles::Endgames>>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        effort: Option<u64>,
        think: Option<f64>,
        time_limit: Option<f64>,
        memory: Option<usize>,
        weights: Vec<(u64, f64)>,
        tables: Vec<PyRef<'_, Table>>,
        endgames: Option<&Endgames>,
    ) -> PyResult<Self> {
        let mut limits = Limits::default();
        (limits.time, limits.memory) = (duration(time_limit), memory);
        Ok(Self {
            effort,
            think: think.map(|_| duration(think).unwrap_or(Duration::MAX)),
            limits,
            odds: odds_of(&weights)?,
            tables: tables.iter().map(|table| Table::clone(table)).collect(),
            endgames: endgames.map(|tables| tables.0.clone()),
        })
    }
}

impl Settings {
    /// Tells apart the players that are kept, which have no exact tables, and get their limits anew.
    fn key(&self) -> impl PartialEq + use<> {
        let endgames = self.endgames.as_ref().map(Arc::as_ptr);
        (self.effort, self.think, self.odds, self.tables.is_empty(), endgames)
    }

    fn player(&self) -> Player {
        let mut player = Player::new();
        player.odds(self.odds).limits(self.limits.clone());
        self.effort.map(|nodes| player.effort(nodes));
        self.think.map(|time| player.think(time));
        self.endgames.clone().map(|tables| player.endgames(tables));
        for own in &self.tables {
            player.table(own.table.clone());
        }
        player
    }

    fn error(&self, error: HintError) -> PyErr {
        match error {
            HintError::TileOfOne(slideroll::Cell { row, column }) => value_error(format_args!(
                "board[{row}, {column}]: 1 is no tile of the game{IF_EXPONENTS}"
            )),
            HintError::Table { index, cause, .. } => file_error(&self.tables[index].path, cause),
            HintError::Endgames(cause) => endgame_error(cause),
            _ => value_error(error),
        }
    }
}

/// Most hints end too soon to be worth a thread or a new player, so it first tries without.
fn one_hint(py: Python<'_>, board: Board, settings: &Settings) -> PyResult<Answer> {
    let (started, settings) = (Instant::now(), settings.clone());
    let kept = PLAYER.take().filter(|(last, _)| last.key() == settings.key());
    let mut player = kept.map_or_else(|| settings.player(), |(_, player)| player);
    player.limits(settings.limits.clone());
    if settings.think.is_none() {
        let searched = QUICK_HINT / (board.rows() * board.columns()).pow(2) as u64;
        player.node_limit(Some(if settings.tables.is_empty() { searched } else { QUICK_PROBE }));
        let hint =
            py.detach(|| caught(|| player.best_move(&board).map_err(|why| settings.error(why))))?;
        if hint.stopped != Some(Stop::NodeLimit) {
            // A table may be large, so only its user keeps it alive.
            PLAYER.set(settings.tables.is_empty().then_some((settings, player)));
            return Ok(answer(&hint));
        }
    }
    player.time_limit(settings.limits.time.map(|limit| limit.saturating_sub(started.elapsed())));
    on_a_thread(py, move |cancel| {
        let hint = player.node_limit(None).cancel_flag(cancel).best_move(&board);
        Ok(answer(&hint.map_err(|why| settings.error(why))?))
    })
}

#[pyfunction]
pub fn hint(
    py: Python<'_>,
    tiles: PyReadonlyArray2<'_, u64>,
    settings: &Settings,
) -> PyResult<Answer> {
    one_hint(py, board_of(&tiles)?, settings)
}

#[pyfunction]
pub fn hints(
    array: BoardArray<'_>,
    settings: &Settings,
    threads: usize,
    mut advice: AnswerArrays<'_>,
) -> PyResult<()> {
    let (py, given) = (array.py(), Boards::of(&array)?);
    for_each(py, given.count(), |index| given.get::<Board>(index).map(drop))?;
    if given.count() == 1 {
        return write_answers(&mut advice, 0, [one_hint(py, given.get(0)?, settings)?]);
    }
    let (Boards { rows, columns, .. }, leading) = (given, given.leading.to_vec());
    let (exponents, settings) = (try_collect(given.exponents.iter().copied())?, settings.clone());
    let mut answers = try_collect((0..given.count()).map(|_| NO_ANSWER))?;

    let answers = on_a_thread(py, move |cancel| {
        let boards = Boards { leading: &leading, rows, columns, exponents: &exponents };
        let waiting = Mutex::new(answers.iter_mut().enumerate());
        let next = || waiting.lock().ok()?.next().filter(|_| !cancel.load(Relaxed));
        let work = || -> PyResult<()> {
            let mut player = settings.player();
            player.cancel_flag(cancel.clone());
            while let Some((index, place)) = next() {
                let hint = player.best_move(&boards.get::<Board>(index)?);
                *place = answer(&hint.map_err(|why| settings.error(why))?);
            }
            Ok(())
        };
        let threads = threads_or_cores(threads).min(boards.count());
        on_threads(threads, work).into_iter().collect::<PyResult<()>>()?;
        Ok(answers)
    })?;
    write_answers(&mut advice, 0, answers)
}
