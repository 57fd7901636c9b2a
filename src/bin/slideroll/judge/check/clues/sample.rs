//! More failures and passes, on inputs that have nothing to do with each other.

use rustc_hash::FxHashSet;

use crate::judge::check::judge::Judge;
use crate::judge::check::stream::Stream;
use crate::judge::check::trial::{Trial, Verdict};
use crate::shared::exit::Failure;

/// Batches are run until there are this many failures to compare.
const ENOUGH_FAILURES: usize = 16;
const BATCH: usize = 48;
const MOST_BATCHES: usize = 8;
/// Half the inputs have these rows in turn. The others have the failing input's, where failures are
/// known to be.
const ROWS: [usize; 12] = [3, 4, 5, 6, 2, 4, 8, 5, 3, 7, 4, 10];
const TINY_ROWS: usize = 3;

/// Returns how many observations there are afterwards.
pub fn sample(judge: &mut Judge<'_>, failed: &Trial, seed: u64) -> Result<usize, Failure> {
    judge.begin("sampling", BATCH * MOST_BATCHES);
    let (problem, failing_rows) = (judge.problem, failed.test.cases[0].case.shape.rows);
    let case = |index: usize| {
        let rng = &mut Stream::Sample.random(seed, index);
        let (style, is_like_failure) = (index / 2, index % 2 == 1);
        // There are too few tiny inputs to fill half a sample.
        let failing_rows = failing_rows.max(1 + style % TINY_ROWS);
        let shape = problem
            .shape(if is_like_failure { failing_rows } else { ROWS[style % ROWS.len()] }, rng);
        // The period is not a factor of that of `ROWS`, so that each size gets both kinds.
        if style % 5 < 2 {
            problem.random(shape, rng)
        } else {
            problem.adversarial(shape, style, rng)
        }
    };
    let mut failures = FxHashSet::default();
    for batch in 0..MOST_BATCHES {
        let seen = judge.observe(BATCH, |index| case(batch * BATCH + index))?.iter();
        failures.extend(
            seen.filter(|seen| seen.verdict != Verdict::Accepted).map(|seen| seen.case.clone()),
        );
        if failures.len() >= ENOUGH_FAILURES {
            break;
        }
    }
    Ok(judge.observations.len())
}
