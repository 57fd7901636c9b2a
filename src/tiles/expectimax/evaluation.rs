//! What the search asks of an evaluation.

use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{OverflowError, Slide, TileBoard};

/// How the values of afterstates become the value of a position.
#[derive(Clone, Copy)]
pub(super) struct Scoring {
    pub(super) counts_rewards: bool,
    /// The value of a lost game. Without rewards it is also the least that any position is worth,
    /// or a heuristic would rather lose than play on from an ugly board.
    pub(super) loss: f64,
}

impl Scoring {
    /// The value of a position, given that of each of its afterstates.
    #[inline(always)]
    pub(super) fn best<B: TileBoard, E: From<OverflowError>>(
        self,
        position: &B,
        mut value: impl FnMut(&B) -> Result<f64, E>,
    ) -> Result<f64, E> {
        let mut best = f64::NEG_INFINITY;
        for slide in position.slides()?.iter().filter(|slide| slide.moved) {
            let value = self.reward(slide.reward) + value(&slide.board)?;
            best = if value > best { value } else { best };
        }
        let is_kept = best > if self.counts_rewards { f64::NEG_INFINITY } else { self.loss };
        Ok(if is_kept { best } else { self.loss })
    }

    #[inline(always)]
    pub(super) fn reward(self, reward: u64) -> f64 {
        // Rewards are below 2^63, and a signed number converts in one instruction.
        if self.counts_rewards { reward as i64 as f64 } else { 0.0 }
    }
}

/// The search calls this through a pointer. Nearly all its evaluations follow the last spawn, so one
/// call covers them for every cell, and the evaluation itself is inlined there.
pub(super) trait Evaluation<B: TileBoard>: Send {
    fn value(&self, afterstate: &B) -> f64;

    /// The value of each move's afterstate, or minus infinity if the move is not legal.
    fn values(&self, slides: &[Slide<B>; 4]) -> [f64; 4] {
        let mut values = [0.0; 4];
        for (value, slide) in values.iter_mut().zip(slides) {
            *value = self.value(&slide.board) + [f64::NEG_INFINITY, 0.0][usize::from(slide.moved)];
        }
        values
    }

    /// Makes each of `spawns`, an exponent with its weight, in each empty cell. Gives the weighted
    /// sum of the values of those positions, with their afterstates evaluated as they stand.
    fn last_move(
        &self,
        afterstate: &B,
        spawns: &[(u8, f64)],
        scoring: Scoring,
    ) -> Result<f64, OverflowError> {
        last_move_by(afterstate, spawns, scoring, |board| Ok(self.value(board)))
    }
}

#[inline(never)]
pub(super) fn last_move_by<B: TileBoard, E: From<OverflowError>>(
    afterstate: &B,
    spawns: &[(u8, f64)],
    scoring: Scoring,
    value: impl Fn(&B) -> Result<f64, E>,
) -> Result<f64, E> {
    let mut sum = 0.0;
    for cell in afterstate.empty_cells() {
        for &(exponent, weight) in spawns {
            let position = afterstate.with_spawned(cell, exponent, Private);
            sum += weight * scoring.best(&position, &value)?;
        }
    }
    Ok(sum)
}

/// A caller's function of a whole board.
pub(super) struct Function<F>(pub(super) F);

impl<B: TileBoard, F: Fn(&B) -> f64 + Send> Evaluation<B> for Function<F> {
    #[inline(always)]
    fn value(&self, afterstate: &B) -> f64 {
        self.0(afterstate)
    }
}
