//! One search to a fixed horizon.

use std::hint::select_unpredictable;

use super::cache::{Cache, Hash};
use super::evaluation::{Evaluation, Scoring};
use crate::tiles::boards::spawn::MAX_KINDS;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{OverflowError, SpawnOdds, TileBoard};
use crate::tiles::limits::Stop;
use crate::tiles::limits::{Clock, Limits};

/// Nodes between two looks at the limits, so that reading the clock costs little.
const NODES_PER_POLL: u64 = 1024;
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

/// An afterstate's value, and the horizon that it was found with.
#[derive(Clone, Copy)]
pub(super) struct Known {
    value: f64,
    slack: f32,
    depth: u8,
    /// As in [`Tree`], for the lines from this afterstate.
    spare_depth: u8,
}

impl Known {
    /// If the value also serves for `horizon`, the depth that is then spare.
    #[inline(always)]
    fn serves(self, horizon: Horizon) -> Option<u8> {
        // If every game ended, the value holds for any depth that is enough for the longest.
        let longest = self.depth - self.spare_depth;
        if self.spare_depth > 0 && horizon.depth > longest {
            return Some(horizon.depth - longest);
        }
        (self.depth == horizon.depth && self.slack * SLACK_TOLERANCE >= horizon.slack).then_some(0)
    }
}

/// Why a search gave up.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Overflow,
    Stopped(Stop),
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
    pub(super) node_limit: u64,
    pub(super) next_poll: u64,
    /// The least depth that any line had left when its game ended, or 0 if one met the horizon.
    pub(super) spare_depth: u8,
}

impl<B: TileBoard> Tree<'_, B> {
    /// The value of each legal move, from a pass of about `expected` nodes.
    pub(super) fn values(
        &mut self,
        board: &B,
        horizon: Horizon,
        expected: u64,
    ) -> Result<[Option<f64>; 4], Halt> {
        self.cache.start_pass(expected);
        self.spare_depth = horizon.depth;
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
        let hash = Hash::of(board);
        if let Some(known) = self.cache.get(hash, board)
            && let Some(spare_depth) = known.serves(horizon)
        {
            self.spare_depth = self.spare_depth.min(spare_depth);
            return Ok(known.value);
        }
        self.new_afterstate(board, hash, horizon)
    }

    #[inline(never)]
    fn new_afterstate(&mut self, board: &B, hash: Hash, horizon: Horizon) -> Result<f64, Halt> {
        debug_assert!(!horizon.is_reached());
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        let Horizon { depth, slack } = horizon;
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
            sum += self.evaluation.last_move(board, &last_spawns[..last_count], self.scoring)?;
        }
        let value = sum / (weight * f64::from(empty));
        self.cache.put(hash, board, Known { value, slack, depth, spare_depth: self.spare_depth });
        self.spare_depth = self.spare_depth.min(spare_elsewhere);
        Ok(value)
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
        self.next_poll = (self.nodes + NODES_PER_POLL).min(self.node_limit);
        let over_budget = (self.nodes >= self.node_limit).then_some(Stop::NodeLimit);
        let stop = over_budget.or_else(|| self.limits.stop(self.clock));
        stop.map_or(Ok(()), |stop| Err(Halt::Stopped(stop)))
    }
}
