//! The value of a board's moves.

use rustc_hash::FxHashMap;

use super::file::FileError;
use super::formation::{ByPlace, SIDE, Verdict};
use super::keys::Word;
use super::table::Table;
use crate::Direction;
use crate::tiles::boards::tile::tile_with_exponent;
use crate::tiles::boards::tile_board::{Private, Sealed};
use crate::tiles::boards::{Board, MoveSet, Symmetry, TileBoard};

/// What [`Table::probe`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The move with the highest value, or `None` if no move is legal. Of equals, one that wins at
    /// once comes first, then one that is allowed, and then the first in [`Direction::ALL`]. So it is
    /// a forbidden move only if none is [`allowed`](Self::allowed), which ends the formation's game.
    pub best: Option<Direction>,
    /// For each of [`Direction::ALL`]: the chance of the goal, or the score to come with that move's
    /// reward. It is 0 for a move that the formation forbids, and `None` for one that is not legal.
    pub values: [Option<f64>; 4],
    /// The legal moves that the formation does not forbid.
    pub allowed: MoveSet,
    /// The moves that reach the goal at once.
    pub winning: MoveSet,
}

impl Probe {
    /// The value of one move, or `None` if it is not legal.
    #[inline]
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.values[direction.index()]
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
    /// The build never reached the board, and the system refused the memory to work it out.
    #[error("there is not enough memory for a board so far from those in the table")]
    OutOfMemory,
}

/// Why a board does not fit a formation, in the turn or flip that comes closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// The board has another shape, also when transposed.
    #[error("it has another shape")]
    Shape,
    /// The board has a tile of 1.
    #[error("it has a tile of 1")]
    TileOfOne,
    /// Some locked cell is empty, or a free tile could grow to merge with its tile.
    #[error(
        "each locked cell needs a tile of {least} or more, and above all that the free tiles can make"
    )]
    LockedTooSmall {
        /// The smallest tile that a locked cell may ever hold.
        least: u64,
    },
    /// Two locked tiles side by side are equal, so they would merge.
    #[error("two locked tiles side by side are equal, so they would merge")]
    LockedPair,
    /// The goal has been reached. Where it counts in every cell, so has any larger tile.
    #[error("it has reached the goal already")]
    AlreadyWon,
    /// A free tile is above the cap of its cell.
    #[error("a tile of {tile} is above the cap of its cell")]
    PastCap {
        /// That tile.
        tile: u64,
    },
    /// The free tiles sum to more than the largest sum and one spawn.
    #[error("its free tiles sum to {sum}, which is past the largest sum")]
    PastSum {
        /// Their sum.
        sum: u64,
    },
}

/// The board must have the formation's shape, and no tile of 1.
fn exponents(board: &Board) -> ByPlace<u8> {
    let rows = board.exponent_rows(Private).unwrap_or_default();
    std::array::from_fn(|place| rows[place / SIDE].to_le_bytes()[place % SIDE])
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
    /// The board may be turned, flipped or transposed. If it fits the formation in several ways, the
    /// first in [`Symmetry::ALL`] counts, which is the board as it stands. That holds for a board that
    /// has won, too.
    ///
    /// A board that the build reached takes some microseconds. Any other is worked out from those
    /// that it leads to. That is usually as quick, but with tiles that no game of the formation makes,
    /// it can take longer than the build.
    ///
    /// # Errors
    ///
    /// If the board does not fit, or the part of the file that it needs is damaged.
    pub fn probe(&self, board: &impl TileBoard) -> Result<Probe, ProbeError> {
        let (fitted, directions) = self.fitted(board.clone().into())?;
        self.probe_as_drawn(&fitted, directions, usize::MAX)
    }

    /// Probes a board that lies as the formation is drawn, where its moves are called `directions`.
    /// Past `most_unreached` boards that the build never reached, it gives up as if out of memory.
    pub(crate) fn probe_as_drawn(
        &self,
        fitted: &Board,
        directions: [Direction; 4],
        most_unreached: usize,
    ) -> Result<Probe, ProbeError> {
        let (moves, known) = (self.moves(fitted), &mut FxHashMap::default());
        let (mut values, mut verdicts) = ([None; 4], [None; 4]);
        for (index, direction) in directions.into_iter().enumerate() {
            let Some(Move { verdict, reward, afterstate }) = &moves[direction.index()] else {
                continue;
            };
            let to_come = if *verdict == Verdict::Open {
                self.value(afterstate, known, most_unreached)?
            } else {
                0.0
            };
            (values[index], verdicts[index]) = (Some(reward + to_come), Some(*verdict));
        }

        let with = |wanted: &[Verdict]| {
            MoveSet::from_flags(
                verdicts.map(|verdict| verdict.is_some_and(|is| wanted.contains(&is))),
            )
        };
        let (allowed, winning) = (with(&[Verdict::Open, Verdict::Won]), with(&[Verdict::Won]));
        let merit =
            |to: Direction| (values[to.index()], winning.contains(to), allowed.contains(to));
        let legal = Direction::ALL.into_iter().filter(|to| values[to.index()].is_some());
        let best = legal.reduce(|best, next| if merit(next) > merit(best) { next } else { best });
        Ok(Probe { best, values, allowed, winning })
    }

    /// The board as the formation is drawn, and what each of its moves is called there.
    fn fitted(&self, mut board: Board) -> Result<(Board, [Direction; 4]), Misfit> {
        let (shape, mut directions) =
            ((self.formation().rows, self.formation().columns), Direction::ALL);
        if (board.rows(), board.columns()) != shape {
            ((board.columns(), board.rows()) == shape).then_some(()).ok_or(Misfit::Shape)?;
            board = board.transposed();
            directions = directions.map(|to| Symmetry::Transpose.map_direction(to));
        }
        board.exponent_rows(Private).ok_or(Misfit::TileOfOne)?;
        let mut closest = Misfit::Shape;
        for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL) {
            match self.check_fit(&exponents(&form)) {
                Ok(()) => return Ok((form, directions.map(|to| symmetry.map_direction(to)))),
                Err(Misfit::AlreadyWon) => return Err(Misfit::AlreadyWon),
                Err(misfit) => closest = closest.max(misfit),
            }
        }
        Err(closest)
    }

    fn check_fit(&self, cells: &ByPlace<u8>) -> Result<(), Misfit> {
        let formation = self.formation();
        self.check_locked(cells)?;
        let is_locked =
            |place: usize| formation.rules.get(place).is_some_and(|rule| rule.is_locked);
        for place in formation.places().filter(|&place| is_locked(place)) {
            let later = [Some(place + SIDE), Some(place + 1).filter(|right| right % SIDE != 0)];
            if later
                .into_iter()
                .flatten()
                .any(|next| is_locked(next) && cells[next] == cells[place])
            {
                return Err(Misfit::LockedPair);
            }
        }
        for place in formation.free_places() {
            let exponent =
                formation.goal_anywhere().map_or(cells[place], |goal| cells[place].min(goal));
            match formation.verdict(place, exponent, exponent) {
                Verdict::Won => return Err(Misfit::AlreadyWon),
                Verdict::PastLimit => return Err(Misfit::PastCap { tile: 1 << exponent }),
                _ => {}
            }
        }
        let sum = self.free_sum(cells);
        let fits = sum.saturating_sub(1 << formation.largest_spawn()) <= formation.max_sum;
        fits.then_some(()).ok_or(Misfit::PastSum { sum })
    }

    /// Checks that no free tile here, nor in any stored board, equals a locked one. The real moves
    /// are then the formation's.
    fn check_locked(&self, cells: &ByPlace<u8>) -> Result<(), Misfit> {
        let digits = || self.header.keys.digits.iter();
        let stored = digits().fold(0, |largest, digit| digit.largest.max(largest));
        let free = digits().fold(stored, |largest, digit| cells[digit.place].max(largest));
        let mut rules = self.formation().rules.iter().zip(cells);
        let is_above = rules.all(|(rule, &exponent)| !rule.is_locked || exponent > free);
        is_above.then_some(()).ok_or(Misfit::LockedTooSmall { least: 2 << stored })
    }

    fn free_sum(&self, cells: &ByPlace<u8>) -> u64 {
        self.header.keys.digits.iter().map(|digit| tile_with_exponent(cells[digit.place])).sum()
    }

    fn moves(&self, board: &Board) -> [Option<Move>; 4] {
        let (formation, before) = (self.formation(), exponents(board));
        let by_sum = if self.free_sum(&before) > formation.max_sum {
            Verdict::PastLimit
        } else {
            Verdict::Open
        };
        board.slides().expect("only a small board overflows").map(|slide| {
            let after = slide.moved.then(|| exponents(&slide.board))?;
            let by_cell = formation
                .places()
                .map(|place| formation.verdict(place, before[place], after[place]));
            let verdict = by_cell.fold(by_sum, Verdict::max);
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
    fn value(
        &self,
        afterstate: &Board,
        known: &mut FxHashMap<Word, f64>,
        most_unreached: usize,
    ) -> Result<f64, ProbeError> {
        if let Some(value) = self.known_value(afterstate, known)? {
            return Ok(value);
        }
        let (mut stack, mut mean) = (vec![afterstate.clone()], 0.0);
        while let Some(board) = stack.last().cloned() {
            let (cells, height) = (exponents(&board), stack.len());
            self.check_locked(&cells)?;
            if known.len() + height > most_unreached {
                return Err(ProbeError::OutOfMemory);
            }
            mean = 0.0;
            for spawn in board.spawns(self.formation().odds) {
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
                known.insert(self.header.keys.least_word(&cells), mean);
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
        let word = self.header.keys.least_word(&exponents(afterstate));
        known.get(&word).map_or_else(|| self.look_up(&word), |&value| Ok(Some(value)))
    }
}
