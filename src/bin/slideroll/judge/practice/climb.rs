//! Hill climbing towards a harder input.

use super::Case;
use crate::shared::signals;

/// Keeps each change that scores no worse, until `is_enough`.
pub(super) fn climb<S: Ord>(
    mut best: Case,
    steps: usize,
    mut change: impl FnMut(&Case, &S) -> Case,
    mut score: impl FnMut(&Case) -> S,
    is_enough: impl Fn(&S) -> bool,
) -> Case {
    let mut best_score = score(&best);
    for _ in 0..steps {
        if is_enough(&best_score) || signals::is_cancelled() {
            break;
        }
        let candidate = change(&best, &best_score);
        let candidate_score = score(&candidate);
        if candidate_score >= best_score {
            (best, best_score) = (candidate, candidate_score);
        }
    }
    best
}
