//! The built-in evaluation, whose tables all searches share.

use super::evaluation::Evaluation;
use super::line_sum::LineSum;
use super::weights::{Formula, Weights};
use crate::once::BuiltOnce;
use crate::tiles::boards::TileBoard;
use crate::tiles::boards::line_values::LineValues;
use crate::tiles::boards::tile::bit_length;

fn formula() -> &'static Formula {
    static FORMULA: BuiltOnce<Formula> = BuiltOnce::new();
    FORMULA.get_or_init(|| Box::new(Formula::new(Weights::TUNED)))
}

pub(super) fn evaluation() -> LineSum<&'static LineValues> {
    static VALUES: BuiltOnce<LineValues> = BuiltOnce::new();
    LineSum(VALUES.get_or_init(|| Box::new(LineValues::new(|line| formula().line(line)))))
}

/// The value of a lost game, for a search from `board`.
pub(super) fn loss(board: &impl TileBoard) -> f64 {
    evaluation().value(board) - formula().loss_penalty(bit_length(board.largest_tile() >> 1))
}
