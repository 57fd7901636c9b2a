//! The value of a board's moves.

use rustc_hash::FxHashMap;

use super::endings::Endings;
use super::file::FileError;
use super::fit::{Fitted, Misfit, STAND_IN, exponents};
use super::formation::{ByPlace, Verdict, locked_mask, mask_of};
use super::keys::Word;
use super::table::Table;
use crate::Direction;
use crate::tiles::boards::{Board, MoveSet, Symmetry, TileBoard};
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

impl<'a> Unreached<'a> {
    fn new(limits: &'a Limits) -> Self {
        Self { known: FxHashMap::default(), limits, clock: limits.clock(), nodes: 0 }
    }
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

    /// Probes a 4x4 board, which has these cells after `symmetry`, whatever its locked cells hold.
    pub(crate) fn probe_form(
        &self,
        cells: ByPlace<u8>,
        symmetry: Symmetry,
        limits: &Limits,
    ) -> Result<Probe, ProbeError> {
        let directions = Direction::ALL.map(|direction| symmetry.map_direction(direction));
        self.probe_fitted(&[Fitted { board: self.board_with(cells), directions }], limits)
    }

    fn probe_fitted(&self, fits: &[Fitted], limits: &Limits) -> Result<Probe, ProbeError> {
        let work = &mut Unreached::new(limits);
        let (mut values, mut allowed, mut winning) = ([None::<f64>; 4], [false; 4], [false; 4]);
        for Fitted { board, directions } in fits {
            let moves = self.moves(board, limits)?;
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

    /// The worth of the best move that wins from a board with these free tiles. If the tables that
    /// follow are loaded, it can fail only for want of memory.
    pub(super) fn best_win(&self, cells: ByPlace<u8>) -> Result<Option<f64>, ProbeError> {
        let moves = self.moves(&self.board_with(cells), &Limits::default())?;
        let wins = moves.iter().flatten().filter(|made| made.verdict == Verdict::Won);
        Ok(wins.map(|win| win.reward).reduce(f64::max))
    }

    fn moves(&self, board: &Board, limits: &Limits) -> Result<[Option<Move>; 4], ProbeError> {
        let (before, mut moves) = (exponents(board), [const { None }; 4]);
        let merging_axis = self.endings.as_ref().and_then(Endings::merging_axis);
        let slides = board.slides().expect("only a small board overflows");
        for (index, slide) in slides.into_iter().enumerate().filter(|(_, slide)| slide.moved) {
            let after = exponents(&slide.board);
            let merges_twins = merging_axis == Some(index % 2);
            let verdict = if merges_twins { Verdict::Won } else { self.verdict(&before, &after) };
            let (verdict, reward) = match verdict {
                Verdict::Won => match self.win(after, limits)? {
                    Some(worth) => (verdict, worth),
                    None => (Verdict::PastLimit, 0.0),
                },
                Verdict::Open if self.formation().goal.is_none() => (verdict, slide.reward as f64),
                _ => (verdict, 0.0),
            };
            moves[index] = Some(Move { verdict, reward, afterstate: slide.board });
        }
        Ok(moves)
    }

    fn verdict(&self, before: &ByPlace<u8>, after: &ByPlace<u8>) -> Verdict {
        let formation = self.formation();
        let Some(placement) = self.placement(after) else { return Verdict::ShiftsLocked };
        // Large tiles that may move need only end as in some drawing.
        let before = if formation.has_moving_tiles() { after } else { before };
        let drawing = &formation.drawings[placement.drawing];
        // A cell off the board is empty and has no rule, so it is open.
        let by_cell = |place| formation.verdict(drawing, place, before[place], after[place]);
        match (0..before.len()).map(by_cell).fold(Verdict::Open, Verdict::max) {
            Verdict::Open if self.free_sum(placement, after) > formation.max_sum => {
                Verdict::PastLimit
            }
            verdict => verdict,
        }
    }

    /// The worth of a winning afterstate, or `None` if the endings forbid it.
    fn win(&self, mut cells: ByPlace<u8>, limits: &Limits) -> Result<Option<f64>, ProbeError> {
        let Some(endings) = self.endings.as_ref().filter(|endings| !endings.next.is_empty()) else {
            return Ok(Some(1.0));
        };
        let formation = self.formation();
        for (cell, rule) in cells.iter_mut().zip(&formation.drawings[0]) {
            *cell = if rule.is_goal && formation.goal == Some(*cell) { STAND_IN } else { *cell };
        }
        let mut sum = 0.0;
        for table in &endings.next {
            let Some(value) = table.entered(cells, limits)? else { return Ok(endings.misfit) };
            sum += value;
        }
        Ok(Some(sum / endings.next.len() as f64))
    }

    /// The value of another table's winning afterstate, if it fits this one.
    fn entered(&self, cells: ByPlace<u8>, limits: &Limits) -> Result<Option<f64>, ProbeError> {
        if mask_of(|place| cells[place] >= STAND_IN) != locked_mask(&self.formation().drawings[0]) {
            return Ok(None);
        }
        match self.verdict(&cells, &cells) {
            Verdict::Won => self.win(cells, limits),
            Verdict::Open => {
                self.value(&self.board_with(cells), &mut Unreached::new(limits)).map(Some)
            }
            _ => Ok(None),
        }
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
                let (moves, mut best) = (self.moves(&spawn.board, limits)?, None::<f64>);
                for Move { verdict, reward, afterstate } in moves.iter().flatten() {
                    let to_come = match verdict {
                        Verdict::Open => self.known_value(afterstate, known)?,
                        Verdict::Won => Some(0.0),
                        _ => continue,
                    };
                    match to_come {
                        Some(to_come) => best = Some(best.unwrap_or(0.0).max(reward + to_come)),
                        None => stack.push(afterstate.clone()),
                    }
                }
                let dead_end = || {
                    let can_move = moves.iter().any(Option::is_some);
                    Some(self.endings.as_ref()?.dead_end(spawn.board.empty_count(), can_move))
                };
                mean += spawn.probability * best.or_else(dead_end).unwrap_or(0.0);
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
