//! The passes that a player's settings ask for, on one kind of board.

use super::cache::Cache;
use super::evaluation::{Evaluation, Function, Scoring};
use super::passes;
use super::tree::{Halt, Horizon, Known, Tree, Values};
use crate::tiles::boards::spawn::MAX_KINDS;
use crate::tiles::boards::{MoveSet, OverflowError, SpawnOdds, TileBoard};
use crate::tiles::hint::Meaning;
use crate::tiles::limits::{Limits, SEARCH_MEMORY, Stop};

/// A mean of values that all equal the loss is this near it, as a share of it.
const ROUNDING: f64 = 1e-12;

#[derive(Clone)]
pub(super) struct Settings {
    /// `None` leaves it to the built-in evaluation.
    pub(super) loss: Option<f64>,
    pub(super) odds: SpawnOdds,
    pub(super) reach: Reach,
    pub(super) cut_off: f64,
    /// Whether the built-in evaluation is the learned one. The game must then be the real one on 4x4.
    pub(super) is_learned: bool,
    /// The moves on which the learned search spends its effort.
    pub(super) among: MoveSet,
    pub(super) limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reach {
    Effort(u64),
    Depth(u8),
}

pub(super) struct Found {
    pub(super) values: Values,
    pub(super) nodes: u64,
    pub(super) stopped: Option<Stop>,
    pub(super) meaning: Meaning,
}

/// Values the moves of boards of the kind `B`.
pub(super) trait Valuer<B>: Send {
    fn values(&mut self, board: &B, settings: &Settings) -> Result<Found, OverflowError>;
}

/// What a search maximises.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Heuristic,
    /// The heuristic, but the score once that finds every line lost.
    HeuristicThenScore,
    Score,
}

pub(super) struct Search<'a, B> {
    evaluation: Box<dyn Evaluation<B> + 'a>,
    aim: Aim,
    cache: Cache<B, Known>,
}

impl<'a, B: TileBoard> Search<'a, B> {
    pub(super) fn new(evaluation: impl Evaluation<B> + 'a, aim: Aim) -> Self {
        Self { evaluation: Box::new(evaluation), aim, cache: Cache::new() }
    }

    pub(super) fn run(
        &mut self,
        board: &B,
        loss: f64,
        settings: &Settings,
    ) -> Result<Found, OverflowError> {
        self.cache.limit(board, settings.limits.memory.unwrap_or(SEARCH_MEMORY));
        let mut tree = Tree {
            evaluation: &*self.evaluation,
            cache: &mut self.cache,
            odds: settings.odds,
            margin: None,
            costs: [1; MAX_KINDS],
            scoring: Scoring { counts_rewards: self.aim == Aim::Score, loss },
            limits: &settings.limits,
            clock: settings.limits.clock(),
            nodes: 0,
            budget: u64::MAX,
            next_poll: 0,
            spare_depth: 0,
            has_ended_lines: false,
        };
        let slack =
            if settings.cut_off > 0.0 { 1.0 / settings.cut_off } else { f64::INFINITY } as f32;
        let search = |tree: &mut Tree<'_, B>, values: &mut _, is_lost| match settings.reach {
            Reach::Depth(depth) => {
                passes::to_horizon(tree, board, Horizon { depth, slack }, values)
            }
            Reach::Effort(nodes) if is_lost => passes::within_budget(tree, board, nodes, values),
            Reach::Effort(nodes) => {
                let share = passes::share_of(nodes, board);
                passes::within_budget(tree, board, share, values)
            }
        };

        let (mut values, mut scores) = (None, None);
        let mut searched = search(&mut tree, &mut values, false);
        let is_loss = |value: &f64| (value - loss).abs() <= ROUNDING * loss.abs();
        if self.aim == Aim::HeuristicThenScore
            && searched.is_ok()
            && tree.nodes > 0
            && (tree.spare_depth > 0 || values.iter().flatten().flatten().all(is_loss))
        {
            tree.evaluation = &Function(|_: &B| 0.0);
            tree.scoring = Scoring { counts_rewards: true, loss: 0.0 };
            searched = search(&mut tree, &mut scores, true);
        }

        let is_score = self.aim == Aim::Score || scores.is_some();
        let meaning = if is_score { Meaning::Score } else { Meaning::Order };
        // At depth 0 nothing is searched, so no limit applies.
        let values = scores.or(values).map_or_else(|| tree.values(board, Horizon::at_depth(0)), Ok);
        match (values, searched) {
            (Err(_), _) | (_, Err(Halt::Overflow)) => Err(OverflowError),
            (Ok(values), searched) => {
                let stopped =
                    if let Err(Halt::Stopped(stop)) = searched { Some(stop) } else { None };
                Ok(Found { values, nodes: tree.nodes, stopped, meaning })
            }
        }
    }
}

impl<B: TileBoard> Valuer<B> for Search<'_, B> {
    fn values(&mut self, board: &B, settings: &Settings) -> Result<Found, OverflowError> {
        self.run(board, settings.loss.unwrap_or(0.0), settings)
    }
}
