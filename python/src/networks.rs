//! n-tuple networks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use slideroll::support::lock::lock;
use slideroll::tiles::network::{self, NetworkError, Report, Trainer};
use slideroll::tiles::{Board, Limits};

use crate::boards::{BoardArray, Boards, odds_of};
use crate::errors::{memory_error, os_error, value_error};
use crate::interrupt::{for_each, on_a_thread};
use crate::tiles::duration;

type Shared = Arc<network::Network>;
/// The games, the moves, the seconds, the mean score and the tiles reached.
type ReportRow = (u64, u64, f64, f64, Vec<(u64, f64)>);

fn error(error: NetworkError) -> PyErr {
    match error {
        NetworkError::OutOfMemory(_) => memory_error(error),
        _ => value_error(error),
    }
}

fn file_error(path: &Path, cause: NetworkError) -> PyErr {
    match cause {
        NetworkError::Io(cause) => os_error(path, cause),
        NetworkError::OutOfMemory(_) => error(cause),
        _ => value_error(format_args!("{}: {cause}", path.display())),
    }
}

/// A player that is still at work keeps the weights that it was given, so then they are copied.
fn own(network: &mut Shared) -> PyResult<&mut network::Network> {
    if Arc::get_mut(network).is_none() {
        *network = Arc::new(network.try_clone().map_err(error)?);
    }
    Ok(Arc::get_mut(network).expect("nothing else has it now"))
}

/// A training holds the lock until it has ended, also after Ctrl-C.
#[pyclass(frozen, module = "slideroll._native")]
pub struct Network(Arc<Mutex<Shared>>);

impl Network {
    fn of(network: network::Network) -> Self {
        Self(Arc::new(Mutex::new(Arc::new(network))))
    }

    pub fn get(&self, py: Python<'_>) -> Shared {
        py.detach(|| lock(&self.0).clone())
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Training {
    games: Option<u64>,
    moves: Option<u64>,
    time_limit: Option<f64>,
    seed: u64,
    threads: usize,
    learning_rate: Option<f32>,
    td_lambda: f32,
    coherence: bool,
    optimistic_start: f32,
    report_every: u64,
}

#[pymethods]
impl Network {
    #[new]
    fn new(
        shape: (usize, usize),
        tuples: Option<&str>,
        weights: Vec<(u64, f64)>,
    ) -> PyResult<Self> {
        let (rows, columns) = shape;
        let made = match tuples {
            Some(text) => network::Network::parse_tuples(text, columns)
                .and_then(|tuples| network::Network::with_tuples(rows, columns, &tuples)),
            None => network::Network::new(rows, columns),
        };
        Ok(Self::of(made.map_err(error)?.with_odds(odds_of(&weights)?)))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| network::Network::open(&path))
            .map(Self::of)
            .map_err(|cause| file_error(&path, cause))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let network = self.get(py);
        py.detach(|| network.save(&path)).map_err(|cause| file_error(&path, cause))
    }

    /// The shape, and the cells of each tuple.
    fn describe(&self, py: Python<'_>) -> ((usize, usize), Vec<Vec<usize>>) {
        let network = self.get(py);
        let number = |cell: slideroll::Cell| cell.row * network.columns() + cell.column;
        let tuples =
            network.tuples().iter().map(|tuple| tuple.cells().map(number).collect()).collect();
        ((network.rows(), network.columns()), tuples)
    }

    fn odds(&self, py: Python<'_>) -> Vec<(u64, f64)> {
        self.get(py).odds().tiles().collect()
    }

    fn weights<'py>(&self, py: Python<'py>, index: usize) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, self.get(py).weights(index).unwrap_or_default())
    }

    fn values(
        &self,
        array: BoardArray<'_>,
        mut values: PyReadwriteArray1<'_, f32>,
    ) -> PyResult<()> {
        let (network, boards, values) =
            (self.get(array.py()), Boards::of(&array)?, values.as_slice_mut()?);
        for_each(array.py(), boards.count(), |index| {
            values[index] = network.value(&boards.get::<Board>(index)?).map_err(error)?;
            Ok(())
        })
    }

    fn update(&self, array: BoardArray<'_>, changes: PyReadonlyArray1<'_, f32>) -> PyResult<()> {
        let (boards, changes) = (Boards::of(&array)?, changes.as_slice()?);
        // A bad board must change no weight.
        for_each(array.py(), boards.count(), |index| boards.get::<Board>(index).map(drop))?;
        array.py().detach(|| {
            let mut shared = lock(&self.0);
            let network = own(&mut shared)?;
            let update = |(index, &change)| {
                network.update(&boards.get::<Board>(index)?, change).map_err(error)
            };
            changes.iter().enumerate().try_for_each(update)
        })
    }

    fn train(&self, starts: BoardArray<'_>, settings: Training) -> PyResult<Vec<ReportRow>> {
        let (boards, mut trainer, mut limits) =
            (Boards::of(&starts)?, Trainer::new(), Limits::default());
        (limits.time, limits.nodes) = (duration(settings.time_limit), settings.moves);
        trainer.start_boards(
            (0..boards.count()).map(|index| boards.get(index)).collect::<PyResult<_>>()?,
        );
        trainer
            .limits(limits)
            .seed(settings.seed)
            .threads(settings.threads)
            .lambda(settings.td_lambda);
        trainer.coherence(settings.coherence).optimistic_start(settings.optimistic_start);
        settings.games.map(|games| trainer.games(games));
        settings.learning_rate.map(|rate| trainer.learning_rate(rate));

        let (shared, rows) = (self.0.clone(), Arc::new(Mutex::new(Vec::new())));
        trainer.on_progress(settings.report_every, {
            let rows = rows.clone();
            move |Report { games, moves, elapsed, mean_score, reached, .. }| {
                lock(&rows).push((
                    *games,
                    *moves,
                    elapsed.as_secs_f64(),
                    *mean_score,
                    reached.clone(),
                ));
            }
        });
        on_a_thread(starts.py(), move |cancel| {
            trainer.cancel_flag(cancel).train(own(&mut lock(&shared))?).map_err(error)?;
            Ok(std::mem::take(&mut *lock(&rows)))
        })
    }
}
