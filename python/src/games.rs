//! The games behind the environments. Each has a generator of its own, so it does not depend on the
//! others in its batch.

use std::ops::Range;

use fastrand::Rng;
use numpy::ndarray::ArrayView2;
use numpy::{
    PyArray1, PyArray2, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArray3,
    ToPyArray,
};
use pyo3::prelude::*;
use slideroll::tiles::{Game, SmallBoard, SpawnOdds, TileBoard};
use slideroll::{Direction, RandomFn};

use crate::batch::write;
use crate::shapes::{value_error, with_board_type};

/// A step of fewer games takes less time than another thread may keep the GIL.
const FEW_GAMES: usize = 1024;

/// Games that slide before any of them spawns. A `u8` holds a place among them.
const BLOCK: usize = 256;

/// The mask of each set of moves, by its bits: one load a step, where `to_flags` tests four bits.
const MASKS: [[i8; 4]; 16] = {
    let (mut masks, mut place) = ([[0; 4]; 16], 0);
    while place < 16 * 4 {
        masks[place / 4][place % 4] = (place as i8 / 4) >> (place % 4) & 1;
        place += 1;
    }
    masks
};

/// All of a game but its board.
#[derive(Clone)]
struct Record {
    rng: Rng,
    score: u64,
    has_ended: bool,
}

/// Where a step writes, an entry a game.
struct Outputs<'a> {
    boards: &'a mut [u8],
    masks: &'a mut [[i8; 4]],
    scores: &'a mut [i64],
}

/// One step of every game.
struct Step<'a> {
    actions: &'a [i64],
    idle_ends: bool,
    /// Whether a game that has ended starts again, in place of its move.
    restarts: bool,
    rewards: &'a mut [f64],
    ended: &'a mut [bool],
}

/// The boards, of whichever kind suits them.
trait Boards: Send + Sync {
    /// Steps the games from `first` on. A small board that would overflow stops it there.
    fn step(
        &mut self,
        first: usize,
        records: &mut [Record],
        step: &mut Step<'_>,
        out: &mut Outputs<'_>,
    ) -> PyResult<Option<usize>>;
    fn restart(&mut self, index: usize, record: &mut Record, out: &mut Outputs<'_>)
    -> PyResult<()>;
    fn exponents(&self) -> PyResult<Vec<u8>>;
}

struct BoardsOf<B> {
    empty: B,
    boards: Vec<B>,
}

impl<B: TileBoard + 'static> BoardsOf<B> {
    fn boxed((rows, columns): (usize, usize), exponents: &[u8]) -> PyResult<Box<dyn Boards>> {
        let board = |cells: &[u8]| B::from_exponents(rows, columns, cells).map_err(value_error);
        let empty = board(&vec![0; rows * columns])?;
        let boards = exponents.chunks(rows * columns).map(board).collect::<PyResult<_>>()?;
        Ok(Box::new(Self { empty, boards }))
    }

    /// Steps up to `BLOCK` games. A small board that would overflow stops it at that place.
    ///
    /// Whether a move is idle cannot be predicted. So one loop slides and lists the games that moved,
    /// without a branch, and another spawns on those.
    #[inline(never)]
    fn step_block(
        &mut self,
        block: Range<usize>,
        records: &mut [Record],
        step: &mut Step<'_>,
    ) -> Option<usize> {
        let (boards, records) = (&mut self.boards[block.clone()], &mut records[block.clone()]);
        let (actions, rewards) = (&step.actions[block.clone()], &mut step.rewards[block]);
        let (mut moved, mut count, mut overflowing) = ([0u8; BLOCK], 0, None);
        for place in 0..boards.len() {
            let (board, record) = (&mut boards[place], &mut records[place]);
            if record.has_ended {
                if step.restarts {
                    *board = started(&self.empty, record);
                }
                rewards[place] = 0.0;
                continue;
            }
            let Ok(slide) = board.slide(Direction::ALL[actions[place] as usize % 4]) else {
                overflowing = Some(place);
                break;
            };
            (*board, rewards[place]) = (slide.board, slide.reward.cast_signed() as f64);
            record.score = record.score.saturating_add(slide.reward);
            record.has_ended = step.idle_ends & !slide.moved;
            moved[count % BLOCK] = place as u8;
            count += usize::from(slide.moved);
        }
        for place in moved[..count].iter().map(|&place| usize::from(place)) {
            let rng = &mut RandomFn(|| records[place].rng.u64(..));
            if let Some(spawned) = boards[place].spawn(SpawnOdds::default(), rng) {
                boards[place] = spawned;
            }
        }
        overflowing
    }
}

/// The first board of a new game, whose record this clears.
#[inline(never)]
fn started<B: TileBoard>(empty: &B, record: &mut Record) -> B {
    (record.score, record.has_ended) = (0, false);
    let rng = &mut RandomFn(|| record.rng.u64(..));
    Game::start(empty.clone(), SpawnOdds::default(), rng).board().clone()
}

/// Writes a game's entries, and says whether it has a move.
#[inline(always)]
fn report(
    board: &impl TileBoard,
    record: &Record,
    (cells, mask, score): (&mut [u8], &mut [i8; 4], &mut i64),
) -> PyResult<bool> {
    let legal = board.legal_moves();
    board.write_exponents(cells).map_err(value_error)?;
    (*mask, *score) = (MASKS[usize::from(legal.to_bits()) % 16], record.score.cast_signed());
    Ok(!legal.is_empty())
}

impl<B: TileBoard + 'static> Boards for BoardsOf<B> {
    fn step(
        &mut self,
        first: usize,
        records: &mut [Record],
        step: &mut Step<'_>,
        out: &mut Outputs<'_>,
    ) -> PyResult<Option<usize>> {
        for start in (first..self.boards.len()).step_by(BLOCK) {
            let block = start..self.boards.len().min(start + BLOCK);
            if let Some(place) = self.step_block(block, records, step) {
                return Ok(Some(start + place));
            }
        }

        let cells = out.boards.chunks_exact_mut(self.empty.rows() * self.empty.columns());
        let entries = cells.zip(out.masks.iter_mut()).zip(out.scores.iter_mut());
        let games = self.boards.iter().zip(records).zip(step.ended.iter_mut());
        for (((board, record), ended), ((cells, mask), score)) in games.zip(entries) {
            record.has_ended |= !report(board, record, (cells, mask, score))?;
            *ended = record.has_ended;
        }
        Ok(None)
    }

    fn restart(
        &mut self,
        index: usize,
        record: &mut Record,
        out: &mut Outputs<'_>,
    ) -> PyResult<()> {
        self.boards[index] = started(&self.empty, record);
        let cells = self.empty.rows() * self.empty.columns();
        let cells = &mut out.boards[index * cells..][..cells];
        report(&self.boards[index], record, (cells, &mut out.masks[index], &mut out.scores[index]))
            .map(drop)
    }

    fn exponents(&self) -> PyResult<Vec<u8>> {
        let mut exponents = vec![0; self.boards.len() * self.empty.rows() * self.empty.columns()];
        for (index, board) in self.boards.iter().enumerate() {
            write(board, &mut exponents, index)?;
        }
        Ok(exponents)
    }
}

/// Boards that hold any tile.
fn roomy_boards(shape: (usize, usize), exponents: &[u8]) -> PyResult<Box<dyn Boards>> {
    with_board_type!(shape, Kind => BoardsOf::<Kind>::boxed(shape, exponents))
}

/// For each game: the state of its generator, its score, and whether it has ended.
type Records = Vec<(u64, u64, bool)>;

/// A batch of games. Its constructor takes all its state, which is how it is pickled.
#[pyclass(module = "slideroll._native")]
pub struct Games {
    shape: (usize, usize),
    boards: Box<dyn Boards>,
    records: Vec<Record>,
}

#[pymethods]
impl Games {
    #[new]
    fn new(shape: (usize, usize), exponents: &[u8], records: Records) -> PyResult<Self> {
        let cells =
            slideroll::tiles::Board::new(shape.0, shape.1).map_err(value_error)?.empty_count();
        if exponents.len() != records.len() * cells {
            return Err(value_error("there must be one board for each record"));
        }
        // The small board is the fastest, until some game outgrows it.
        let boards = BoardsOf::<SmallBoard>::boxed(shape, exponents)
            .or_else(|_| roomy_boards(shape, exponents))?;
        let record =
            |(state, score, has_ended)| Record { rng: Rng::with_seed(state), score, has_ended };
        Ok(Self { shape, boards, records: records.into_iter().map(record).collect() })
    }

    fn __getnewargs__(&self) -> PyResult<((usize, usize), Vec<u8>, Records)> {
        let records = self
            .records
            .iter()
            .map(|record| (record.rng.get_seed(), record.score, record.has_ended));
        Ok((self.shape, self.boards.exponents()?, records.collect()))
    }

    /// Starts the chosen games again, each from its seed if it has one, and writes only their entries.
    fn reset(
        &mut self,
        chosen: Vec<(usize, Option<u64>)>,
        mut boards: PyReadwriteArray3<'_, u8>,
        mut masks: PyReadwriteArray2<'_, i8>,
        mut scores: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let out = &mut self.outputs(&mut boards, &mut masks, &mut scores)?;
        for (index, seed) in chosen {
            let record = self.records.get_mut(index).ok_or_else(|| value_error("no such game"))?;
            if let Some(seed) = seed {
                // One round mixes the seed, so that neighbouring seeds share nothing.
                record.rng = Rng::with_seed(seed).fork();
            }
            self.boards.restart(index, record, out)?;
        }
        Ok(())
    }

    /// Makes one move in each game, and writes the boards, masks, scores, rewards and ends.
    fn step(
        &mut self,
        actions: PyReadonlyArray1<'_, i64>,
        idle_ends: bool,
        restarts: bool,
        mut arrays: StepArrays<'_>,
    ) -> PyResult<()> {
        let (py, actions, count) = (actions.py(), actions.as_slice()?, self.records.len());
        let (boards, masks, scores, rewards, ended) = &mut arrays;
        let (out, rewards, ended) = (
            &mut self.outputs(boards, masks, scores)?,
            rewards.as_slice_mut()?,
            ended.as_slice_mut()?,
        );
        if [actions.len(), rewards.len(), ended.len()] != [count; 3] {
            return Err(value_error(format_args!(
                "there must be {count} actions, not {}",
                actions.len()
            )));
        }
        if actions.iter().fold(0, |bits, action| bits | action) & !3 != 0 {
            let index = actions.iter().position(|action| !(0..4).contains(action)).unwrap_or(0);
            return Err(value_error(format_args!(
                "actions[{index}] is {}, not 0 to 3",
                actions[index]
            )));
        }
        let step = &mut Step { actions, idle_ends, restarts, rewards, ended };
        if count < FEW_GAMES {
            self.step_each(step, out)
        } else {
            py.detach(|| self.step_each(step, out))
        }
    }

    /// [`step`](Self::step) for a batch of one, which is quicker with no arrays to check. Returns the
    /// board, the mask, the score, the reward and whether the game has ended.
    fn step_one<'py>(
        &mut self,
        py: Python<'py>,
        action: u8,
        idle_ends: bool,
    ) -> PyResult<Stepped<'py>> {
        if self.records.len() != 1 || action > 3 {
            return Err(value_error(format_args!("the action is {action}, not 0 to 3")));
        }
        let (mut bytes, mut masks, mut scores) =
            (vec![0; self.shape.0 * self.shape.1], [[0; 4]], [0]);
        let (mut rewards, mut ended) = ([0.0], [false]);
        self.step_each(
            &mut Step {
                actions: &[action.into()],
                idle_ends,
                restarts: false,
                rewards: &mut rewards,
                ended: &mut ended,
            },
            &mut Outputs { boards: &mut bytes, masks: &mut masks, scores: &mut scores },
        )?;
        let board = ArrayView2::from_shape(self.shape, &bytes).map_err(value_error)?.to_pyarray(py);
        Ok((board, masks[0].to_pyarray(py), scores[0], rewards[0], ended[0]))
    }
}

type Stepped<'py> = (Bound<'py, PyArray2<u8>>, Bound<'py, PyArray1<i8>>, i64, f64, bool);

type StepArrays<'py> = (
    PyReadwriteArray3<'py, u8>,
    PyReadwriteArray2<'py, i8>,
    PyReadwriteArray1<'py, i64>,
    PyReadwriteArray1<'py, f64>,
    PyReadwriteArray1<'py, bool>,
);

impl Games {
    fn outputs<'a>(
        &self,
        boards: &'a mut PyReadwriteArray3<'_, u8>,
        masks: &'a mut PyReadwriteArray2<'_, i8>,
        scores: &'a mut PyReadwriteArray1<'_, i64>,
    ) -> PyResult<Outputs<'a>> {
        let (boards, scores) = (boards.as_slice_mut()?, scores.as_slice_mut()?);
        let (masks, count) = (masks.as_slice_mut()?.as_chunks_mut().0, self.records.len());
        if [boards.len(), masks.len(), scores.len()]
            != [count * self.shape.0 * self.shape.1, count, count]
        {
            return Err(value_error("the arrays do not match the games"));
        }
        Ok(Outputs { boards, masks, scores })
    }

    fn step_each(&mut self, step: &mut Step<'_>, out: &mut Outputs<'_>) -> PyResult<()> {
        let mut first = 0;
        while let Some(overflowing) = self.boards.step(first, &mut self.records, step, out)? {
            (self.boards, first) =
                (roomy_boards(self.shape, &self.boards.exponents()?)?, overflowing);
        }
        Ok(())
    }
}
