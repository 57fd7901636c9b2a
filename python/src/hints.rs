//! The library's player on one board or many, and its endgame tables.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use slideroll::Direction;
use slideroll::support::workers::{on_threads, threads_or_cores};
use slideroll::tiles::tablebase::TableBuilder;
use slideroll::tiles::{
    self, Board, EndgameError, Grade, Hint, HintError, Limits, Player, SpawnOdds, Stop, TileBoard,
    Verdict, network,
};

use crate::answers::{Answer, AnswerArrays, answer, write_answers};
use crate::boards::{BoardArray, Boards, odds_of};
use crate::errors::{caught, try_collect, value_error};
use crate::interrupt::{for_each, on_a_thread};
use crate::networks::Network;
use crate::tables::{Table, build_error, file_error};
use crate::tiles::{IF_EXPONENTS, board_of, duration};

/// A hint takes some milliseconds for this many nodes, over the square of the board's cells.
const QUICK_HINT: u64 = 1 << 28;
/// The same for the far slower nodes of a board that a table has to work out, or of a network.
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
    depth: Option<u8>,
    think: Option<Duration>,
    limits: Limits,
    odds: SpawnOdds,
    tables: Vec<Table>,
    endgames: Option<Arc<tiles::Endgames>>,
    network: Option<Arc<network::Network>>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        reach: (Option<u64>, Option<u8>, Option<f64>),
        time_limit: Option<f64>,
        memory: Option<usize>,
        weights: Vec<(u64, f64)>,
        tables: Vec<PyRef<'_, Table>>,
        endgames: Option<&Endgames>,
        network: Option<PyRef<'_, Network>>,
    ) -> PyResult<Self> {
        let ((effort, depth, think), mut limits) = (reach, Limits::default());
        (limits.time, limits.memory) = (duration(time_limit), memory);
        Ok(Self {
            effort,
            depth,
            network: network.map(|network| network.get(network.py())),
            think: think.map(|_| duration(think).unwrap_or(Duration::MAX)),
            limits,
            odds: odds_of(&weights)?,
            tables: tables.iter().map(|table| Table::clone(table)).collect(),
            endgames: endgames.map(|tables| tables.0.clone()),
        })
    }
}

impl Settings {
    /// Whether it has no exact table and no network.
    fn is_plain(&self) -> bool {
        self.tables.is_empty() && self.network.is_none()
    }

    /// Tells apart the players that are kept, which are plain, and get their limits anew.
    fn key(&self) -> impl PartialEq + use<> {
        let endgames = self.endgames.as_ref().map(Arc::as_ptr);
        (self.effort, self.depth, self.think, self.odds, self.is_plain(), endgames)
    }

    fn player(&self) -> Player {
        let mut player = Player::new();
        player.odds(self.odds).limits(self.limits.clone());
        self.effort.map(|nodes| player.effort(nodes));
        self.depth.map(|spawns| player.depth(spawns));
        self.network.clone().map(|network| player.network(network));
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
fn one_hint(py: Python<'_>, board: Board, settings: &Settings) -> PyResult<Hint> {
    let (started, settings) = (Instant::now(), settings.clone());
    let kept = PLAYER.take().filter(|(last, _)| last.key() == settings.key());
    let mut player = kept.map_or_else(|| settings.player(), |(_, player)| player);
    player.limits(settings.limits.clone());
    if settings.think.is_none() {
        let searched = QUICK_HINT / (board.rows() * board.columns()).pow(2) as u64;
        player.node_limit(Some(if settings.is_plain() { searched } else { QUICK_PROBE }));
        let hint =
            py.detach(|| caught(|| player.best_move(&board).map_err(|why| settings.error(why))))?;
        if hint.stopped != Some(Stop::NodeLimit) {
            // A table or a network may be large, so only its user keeps it alive.
            PLAYER.set(settings.is_plain().then_some((settings, player)));
            return Ok(hint);
        }
    }
    player.time_limit(settings.limits.time.map(|limit| limit.saturating_sub(started.elapsed())));
    on_a_thread(py, move |cancel| {
        let hint = player.node_limit(None).cancel_flag(cancel).best_move(&board);
        hint.map_err(|why| settings.error(why))
    })
}

#[pyfunction]
pub fn hint(
    py: Python<'_>,
    tiles: PyReadonlyArray2<'_, u64>,
    settings: &Settings,
) -> PyResult<Answer> {
    Ok(answer(&one_hint(py, board_of(&tiles)?, settings)?))
}

#[pyfunction]
pub fn hints(
    array: BoardArray<'_>,
    settings: &Settings,
    threads: usize,
    mut advice: AnswerArrays<'_>,
) -> PyResult<()> {
    write_answers(
        &mut advice,
        0,
        all_hints(&array, settings, threads)?.iter().flatten().map(answer),
    )
}

/// For each move: its grade, its loss and the share that is lost. Then the accuracy.
type Review = (Vec<(usize, Option<f64>, Option<f64>)>, Option<f64>);

#[pyfunction]
pub fn review(
    array: BoardArray<'_>,
    moves: PyReadonlyArray1<'_, u8>,
    settings: &Settings,
    threads: usize,
    mut advice: AnswerArrays<'_>,
) -> PyResult<Review> {
    /// As in `Grade` of the Python half.
    const GRADES: [Grade; 7] = [
        Grade::Forced,
        Grade::Best,
        Grade::NotPreferred,
        Grade::Slip,
        Grade::Inaccuracy,
        Grade::Mistake,
        Grade::Blunder,
    ];
    let (hints, boards) = (all_hints(&array, settings, threads)?, Boards::of(&array)?);
    let judge = |(index, (hint, &played)): (usize, (&Hint, &u8))| {
        let verdict =
            Direction::ALL.get(usize::from(played)).and_then(|&played| hint.judge(played));
        verdict.ok_or_else(|| boards.error(index, &[], format_args!("move {played} is not legal")))
    };
    let verdicts: Vec<_> = hints
        .iter()
        .flatten()
        .zip(moves.as_slice()?)
        .enumerate()
        .map(judge)
        .collect::<PyResult<_>>()?;
    write_answers(&mut advice, 0, hints.iter().flatten().map(answer))?;
    let row = |verdict: &Verdict| {
        (GRADES.partition_point(|&grade| grade < verdict.grade), verdict.loss, verdict.share_lost)
    };
    Ok((verdicts.iter().map(row).collect(), Verdict::accuracy(&verdicts)))
}

/// One for each board. Only a call that has been given up leaves some out.
fn all_hints(
    array: &BoardArray<'_>,
    settings: &Settings,
    threads: usize,
) -> PyResult<Vec<Option<Hint>>> {
    let (py, given) = (array.py(), Boards::of(array)?);
    for_each(py, given.count(), |index| given.get::<Board>(index).map(drop))?;
    if given.count() == 1 {
        return Ok(vec![Some(one_hint(py, given.get(0)?, settings)?)]);
    }
    let (Boards { rows, columns, .. }, leading) = (given, given.leading.to_vec());
    let (exponents, settings) = (try_collect(given.exponents.iter().copied())?, settings.clone());
    let mut answers = try_collect((0..given.count()).map(|_| None))?;

    on_a_thread(py, move |cancel| {
        let boards = Boards { leading: &leading, rows, columns, exponents: &exponents };
        let waiting = Mutex::new(answers.iter_mut().enumerate());
        let next = || waiting.lock().ok()?.next().filter(|_| !cancel.load(Relaxed));
        let work = || -> PyResult<()> {
            let mut player = settings.player();
            player.cancel_flag(cancel.clone());
            while let Some((index, place)) = next() {
                let hint = player.best_move(&boards.get::<Board>(index)?);
                *place = Some(hint.map_err(|why| settings.error(why))?);
            }
            Ok(())
        };
        let threads = threads_or_cores(threads).min(boards.count());
        on_threads(threads, work).into_iter().collect::<PyResult<()>>()?;
        Ok(answers)
    })
}
