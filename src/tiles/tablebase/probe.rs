//! The value of a board's moves.

use rustc_hash::FxHashMap;

use super::file::FileError;
use super::fit::{Fitted, Misfit, exponents};
use super::formation::Verdict;
use super::keys::Word;
use super::table::Table;
use crate::Direction;
use crate::tiles::boards::{Board, MoveSet, TileBoard};
use crate::tiles::limits::{Clock, Limits, SEARCH_MEMORY, Stop};

/// The most that a board takes while it is worked out: a hash table that has just doubled holds it
/// three times.
pub(crate) const BYTES_PER_UNREACHED: usize = 120;

/// What [`Table::probe`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The [`allowed`](Self::allowed) move with the highest value, or `None` if there is none, which
    /// ends the formation's game. Of equals, one that wins at once comes first, and then the first in
    /// [`Direction::ALL`].
    pub best: Option<Direction>,
    /// For each of [`Direction::ALL`]: the chance of the goal, or the score to come with that move's
    /// reward. It is 0 for a move that the formation forbids, and `None` for one that is not legal.
    pub values: [Option<f64>; 4],
    /// The legal moves that the formation does not forbid.
    pub allowed: MoveSet,
    /// The moves that reach the goal at once.
    pub winning: MoveSet,
    /// The tile whose chance the values are, or `None` if they are the score to come.
    pub goal: Option<u64>,
}

impl Probe {
    /// The value of one move, or `None` if it is not legal.
    #[inline]
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.values[direction.index()]
    }

    /// Whether [`best`](Self::best) is worth following: it exists, and has some chance of any goal.
    pub fn has_hope(&self) -> bool {
        self.best.is_some_and(|best| self.goal.is_none() || self.value(best) > Some(0.0))
    }
}

/// Why a probe gave no values.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProbeError {
    /// The board does not fit the formation.
    #[error("the board does not fit the table: {0}")]
    Misfit(#[from] Misfit),
    /// The table's file could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The build never reached the board, and working it out takes more memory than the limit or the
    /// system allows.
    #[error("there is not enough memory for a board so far from those in the table")]
    OutOfMemory,
    /// The build never reached the board, and another limit ended the work on it.
    #[error("a board so far from those in the table was not worked out: {0}")]
    Stopped(Stop),
}

/// The work on the boards of one probe that the build never reached.
struct Unreached<'a> {
    known: FxHashMap<Word, f64>,
    limits: &'a Limits,
    clock: Clock,
    nodes: u64,
}

/// What is known of a legal move before its afterstate is valued.
struct Move {
    verdict: Verdict,
    /// All of its value, unless it is open.
    reward: f64,
    afterstate: Board,
}

impl Table {
    /// The value of each move of a board, which has real tiles in the locked cells.
    ///
    /// The board may be turned, flipped or transposed. If it fits the formation in several ways, each
    /// move gets the best of its values, so all forms of a board are worth the same.
    ///
    /// A board that the build reached takes some microseconds. Any other is worked out from those
    /// that it leads to, within 64 MiB. That is usually as quick, but takes seconds with tiles that no
    /// game of the formation makes.
    ///
    /// # Errors
    ///
    /// If the board does not fit or cannot be worked out, or the part of the file that it needs is damaged.
    pub fn probe(&self, board: &impl TileBoard) -> Result<Probe, ProbeError> {
        self.probe_within(board, &Limits::default())
    }

    /// [`probe`](Self::probe), with limits on the work for a board that the build never reached.
    ///
    /// # Errors
    ///
    /// As `probe`, or if a limit is reached.
    pub fn probe_within(
        &self,
        board: &impl TileBoard,
        limits: &Limits,
    ) -> Result<Probe, ProbeError> {
        self.probe_fitted(&self.fits(board.clone().into())?, limits)
    }

    pub(crate) fn probe_fitted(
        &self,
        fits: &[Fitted],
        limits: &Limits,
    ) -> Result<Probe, ProbeError> {
        let known = FxHashMap::default();
        let work = &mut Unreached { known, limits, clock: limits.clock(), nodes: 0 };
        let (mut values, mut allowed, mut winning) = ([None::<f64>; 4], [false; 4], [false; 4]);
        for Fitted { board, directions } in fits {
            let moves = self.moves(board);
            for (index, direction) in directions.iter().enumerate() {
                let Some(Move { verdict, reward, afterstate }) = &moves[direction.index()] else {
                    continue;
                };
                let is_open = *verdict == Verdict::Open;
                let to_come = if is_open { self.value(afterstate, work)? } else { 0.0 };
                values[index] = Some(values[index].unwrap_or(0.0).max(reward + to_come));
                winning[index] |= *verdict == Verdict::Won;
                allowed[index] |= is_open || winning[index];
            }
        }
        let (allowed, winning) = (MoveSet::from_flags(allowed), MoveSet::from_flags(winning));
        let merit = |to: Direction| (values[to.index()], winning.contains(to));
        let best =
            allowed.iter().reduce(|best, next| if merit(next) > merit(best) { next } else { best });
        Ok(Probe { best, values, allowed, winning, goal: self.formation().goal() })
    }

    fn moves(&self, board: &Board) -> [Option<Move>; 4] {
        let (formation, before) = (self.formation(), exponents(board));
        let is_past = |placement| self.free_sum(placement, &before) > formation.max_sum;
        let by_sum = if self.placement(&before).is_some_and(is_past) {
            Verdict::PastLimit
        } else {
            Verdict::Open
        };
        board.slides().expect("only a small board overflows").map(|slide| {
            let after = slide.moved.then(|| exponents(&slide.board))?;
            // Large tiles that may move need only end as in some drawing.
            let before = if formation.has_moving_tiles() { after } else { before };
            let verdict = self.placement(&after).map_or(Verdict::ShiftsLocked, |placement| {
                let drawing = &formation.drawings[placement.drawing];
                let by_cell =
                    |place| formation.verdict(drawing, place, before[place], after[place]);
                formation.places().map(by_cell).fold(by_sum, Verdict::max)
            });
            let reward = match verdict {
                Verdict::Won => 1.0,
                Verdict::Open if formation.goal.is_none() => slide.reward as f64,
                _ => 0.0,
            };
            Some(Move { verdict, reward, afterstate: slide.board })
        })
    }

    /// The value of an afterstate. One that the build never reached is worked out depth first, with
    /// a stack of its own, since a game can last thousands of moves.
    fn value(&self, afterstate: &Board, work: &mut Unreached<'_>) -> Result<f64, ProbeError> {
        let Unreached { known, limits, clock, nodes } = work;
        if let Some(value) = self.known_value(afterstate, known)? {
            return Ok(value);
        }
        let (mut stack, mut mean) = (vec![afterstate.clone()], 0.0);
        while let Some(board) = stack.last().cloned() {
            let (cells, height) = (exponents(&board), stack.len());
            let placement = self.check_locked(&cells)?;
            limits.check(*clock, *nodes).map_err(ProbeError::Stopped)?;
            if known.len() + height > limits.memory.unwrap_or(SEARCH_MEMORY) / BYTES_PER_UNREACHED {
                return Err(ProbeError::OutOfMemory);
            }
            mean = 0.0;
            for spawn in board.spawns(self.formation().odds) {
                *nodes += 1;
                let mut best = 0.0f64;
                for Move { verdict, reward, afterstate } in
                    self.moves(&spawn.board).into_iter().flatten()
                {
                    let is_open = verdict == Verdict::Open;
                    match if is_open { self.known_value(&afterstate, known)? } else { Some(0.0) } {
                        Some(to_come) => best = best.max(reward + to_come),
                        None => stack.push(afterstate),
                    }
                }
                mean += spawn.probability * best;
            }
            // Otherwise it gets another turn, once the boards that it leads to have their values.
            if stack.len() == height {
                known.try_reserve(1).map_err(|_| ProbeError::OutOfMemory)?;
                known.insert(self.header.keys.least_word(placement, &cells), mean);
                stack.pop();
            }
        }
        Ok(mean)
    }

    fn known_value(
        &self,
        afterstate: &Board,
        known: &FxHashMap<Word, f64>,
    ) -> Result<Option<f64>, FileError> {
        let cells = exponents(afterstate);
        let placement = self.placement(&cells).expect("the move was allowed");
        let word = self.header.keys.least_word(placement, &cells);
        known.get(&word).map_or_else(|| self.look_up(&word), |&value| Ok(Some(value)))
    }
}
