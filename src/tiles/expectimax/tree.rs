//! One search to a fixed horizon.

use std::hint::select_unpredictable;

use super::cache::Cache;
use super::evaluation::{Evaluation, Scoring, last_move_by};
use crate::tiles::boards::spawn::MAX_KINDS;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{OverflowError, SpawnOdds, TileBoard};
use crate::tiles::limits::{Clock, Limits, Stop};
use crate::tiles::rows::bytes::MAX_SIDE;

/// Nodes between two looks at the limits, so that reading the clock costs little.
pub(super) const NODES_PER_POLL: u64 = 128;
/// Under a cut-off, a known value also serves a visit that is up to this much likelier.
const SLACK_TOLERANCE: f32 = 2.0;

/// Where afterstates are evaluated as they stand: once `depth` is 0, or `slack` is below 1.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    /// Each spawn takes its cost from this.
    pub(super) depth: u8,
    /// The probability of the spawns so far, over the cut-off. It is infinite if there is none.
    pub(super) slack: f32,
}

impl Horizon {
    pub(super) fn at_depth(depth: u8) -> Self {
        Self { depth, slack: f32::INFINITY }
    }

    #[inline(always)]
    fn is_reached(self) -> bool {
        self.depth == 0 || self.slack < 1.0
    }
}

/// An afterstate's value, and how it was found.
#[derive(Clone, Copy)]
pub(super) struct Known {
    value: f64,
    slack: f32,
    /// The depth that its longest line took.
    longest: u8,
}

/// If every game from an afterstate ended, its value holds for any depth past the longest. It is
/// then cached under this depth, at which nothing else is.
const TO_THE_END: u8 = 0;

pub(super) type Values = [Option<f64>; 4];

/// Why a search gave up.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Overflow,
    Stopped(Stop),
    OverBudget,
}

impl From<OverflowError> for Halt {
    fn from(_: OverflowError) -> Self {
        Self::Overflow
    }
}

pub(super) struct Tree<'a, B> {
    pub(super) evaluation: &'a dyn Evaluation<B>,
    pub(super) cache: &'a mut Cache<B, Known>,
    pub(super) odds: SpawnOdds,
    /// The depth that each kind of spawn takes; some kind takes 1. A kind is left out where less
    /// depth remains, and the others share its probability.
    pub(super) costs: [u8; MAX_KINDS],
    /// If set, moves that look this much worse than another are not searched.
    pub(super) margin: Option<f64>,
    pub(super) scoring: Scoring,
    pub(super) limits: &'a Limits,
    pub(super) clock: Clock,
    /// Positions valued so far.
    pub(super) nodes: u64,
    pub(super) budget: u64,
    pub(super) next_poll: u64,
    /// The least depth that any line had left when its game ended, or 0 if one met the horizon.
    pub(super) spare_depth: u8,
    /// Whether the cache may have an entry under `TO_THE_END`, which is seldom worth a look.
    pub(super) has_ended_lines: bool,
}

impl<B: TileBoard> Tree<'_, B> {
    /// The value of each legal move.
    pub(super) fn values(&mut self, board: &B, horizon: Horizon) -> Result<Values, Halt> {
        // No answer may depend on the searches before it.
        self.cache.clear();
        (self.spare_depth, self.has_ended_lines, self.next_poll) = (horizon.depth, false, 0);
        let mut values = [None; 4];
        for (value, slide) in
            values.iter_mut().zip(board.slides()?).filter(|(_, slide)| slide.moved)
        {
            let to_come = if horizon.is_reached() {
                self.evaluation.value(&slide.board)
            } else {
                self.afterstate(&slide.board, horizon)?
            };
            *value = Some(self.scoring.reward(slide.reward) + to_come);
        }
        Ok(values)
    }

    #[inline(always)]
    fn afterstate(&mut self, board: &B, horizon: Horizon) -> Result<f64, Halt> {
        let is_met_before = match self.cache.get(board, horizon.depth) {
            Some(known) if known.slack * SLACK_TOLERANCE >= horizon.slack => {
                self.spare_depth = 0;
                return Ok(known.value);
            }
            known => known.is_some(),
        };
        self.new_afterstate(board, horizon, is_met_before)
    }

    #[inline(never)]
    fn new_afterstate(
        &mut self,
        board: &B,
        horizon: Horizon,
        is_met_before: bool,
    ) -> Result<f64, Halt> {
        debug_assert!(!horizon.is_reached());
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        let Horizon { depth, slack } = horizon;
        if self.has_ended_lines
            && let Some(known) =
                self.cache.get(board, TO_THE_END).filter(|known| known.longest < depth)
        {
            self.spare_depth = self.spare_depth.min(depth - known.longest);
            return Ok(known.value);
        }
        let spare_elsewhere = std::mem::replace(&mut self.spare_depth, depth);
        // A legal move leaves an empty cell.
        let empty = board.empty_count() as u32;
        let (mut sum, mut weight) = (0.0, 0.0);
        let (mut last_spawns, mut last_count) = ([(0, 0.0); MAX_KINDS], 0);
        for kind in 0..self.odds.kinds() {
            let (exponent, chance) = self.odds.kind(kind);
            let left = depth.checked_sub(self.costs[kind % MAX_KINDS]);
            self.spare_depth = self.spare_depth.min(left.unwrap_or(0));
            let Some(depth) = left else { continue };
            let horizon = Horizon { depth, slack: slack * (chance as f32 / empty as f32) };
            self.nodes += u64::from(empty);
            weight += chance;
            if horizon.is_reached() {
                last_spawns[last_count % MAX_KINDS] = (exponent, chance);
                last_count += 1;
            } else {
                sum += chance * self.positions(board, exponent, horizon)?;
            }
        }
        if last_count > 0 {
            self.spare_depth = 0;
            sum += self.last_move(board, &last_spawns[..last_count])?;
        }
        let value = sum / (weight * f64::from(empty));
        let known = Known { value, slack, longest: depth - self.spare_depth };
        if self.spare_depth > 0 {
            self.cache.insert(board, TO_THE_END, known);
            self.has_ended_lines = true;
        } else if is_met_before && let Some(less_deep) = self.cache.get(board, depth) {
            *less_deep = known;
        } else {
            self.cache.insert(board, depth, known);
        }
        self.spare_depth = self.spare_depth.min(spare_elsewhere);
        Ok(value)
    }

    #[inline(always)]
    fn last_move(&self, board: &B, spawns: &[(u8, f64)]) -> Result<f64, Halt> {
        if board.rows().max(board.columns()) <= MAX_SIDE {
            return Ok(self.evaluation.last_move(board, spawns, self.scoring)?);
        }
        // Here one evaluation takes as long as many nodes, and one afterstate can take seconds.
        last_move_by(board, spawns, self.scoring, |after| {
            self.check_limits().map(|()| self.evaluation.value(after))
        })
    }

    /// The sum of the values of the positions with `exponent` in one of the empty cells.
    #[inline(never)]
    fn positions(&mut self, board: &B, exponent: u8, horizon: Horizon) -> Result<f64, Halt> {
        let (scoring, mut sum) = (self.scoring, 0.0);
        for cell in board.empty_cells() {
            let position = board.with_spawned(cell, exponent, Private);
            sum += match self.margin {
                Some(margin) => self.best_of_promising(&position, horizon, margin)?,
                None => {
                    scoring.best(&position, |afterstate| self.afterstate(afterstate, horizon))?
                }
            };
        }
        Ok(sum)
    }

    /// Searches the moves from the best looking down, and stops at one that looks worse by `margin`
    /// than a move already searched has proved to be. So a bad looking move is still searched when
    /// the others turn out to lose.
    #[inline(always)]
    fn best_of_promising(
        &mut self,
        position: &B,
        horizon: Horizon,
        margin: f64,
    ) -> Result<f64, Halt> {
        debug_assert!(!self.scoring.counts_rewards);
        let slides = position.slides()?;
        let (mut looks, mut best) = (self.evaluation.values(&slides), f64::NEG_INFINITY);
        loop {
            let better = |a: usize, b: usize| select_unpredictable(looks[b] > looks[a], b, a);
            let next = better(better(0, 1), better(2, 3));
            let is_promising = looks[next] + margin > best;
            if !is_promising {
                return Ok(best.max(self.scoring.loss));
            }
            best = best.max(self.afterstate(&slides[next].board, horizon)?);
            looks[next] = f64::NEG_INFINITY;
        }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        let next = self.nodes + NODES_PER_POLL;
        self.next_poll = next.min(self.budget).min(self.limits.nodes.unwrap_or(u64::MAX));
        self.check_limits()?;
        if self.nodes < self.budget { Ok(()) } else { Err(Halt::OverBudget) }
    }

    fn check_limits(&self) -> Result<(), Halt> {
        self.limits.check(self.clock, self.nodes).map_err(Halt::Stopped)
    }
}
