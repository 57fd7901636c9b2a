//! Naming a mistake, only when the evidence leaves one.
//!
//! Every known mistake starts as a candidate, and is ruled out by one answer that it would not give.
//! The program is then run on inputs where the candidates disagree, and on inputs that they get wrong.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::search::is_small;
use super::trial::{Observation, Verdict};
use crate::judge::practice::{Case, Mistake};
use crate::shared::exit::Failure;
use crate::shared::random::Random;
use crate::shared::signals;

/// Wrong answers that a mistake must predict exactly.
const MATCHED_FAILURES: usize = 12;
const MOST_SPLITS: usize = 16;
/// Inputs looked at for one that is worth a run, and how many of them are fresh.
const TRIES: usize = 2000;
const FRESH_TRIES: usize = 500;
const LONGEST_FRESH_SIDE: usize = 5;

pub struct Candidates<'a> {
    left: Vec<&'a Mistake>,
    /// Observations already held against them.
    compared: usize,
    /// The inputs whose wrong answers all of them predicted.
    matched_failures: FxHashSet<Case>,
}

impl<'a> Candidates<'a> {
    pub fn narrow_down(judge: &mut Judge<'a>, rng: &mut Random) -> Result<Self, Failure> {
        judge.begin("naming the mistake", MATCHED_FAILURES + MOST_SPLITS);
        let problem = judge.problem;
        let left = problem.mistakes.iter().collect();
        let mut candidates = Self { left, compared: 0, matched_failures: FxHashSet::default() };
        candidates.update(&judge.observations);

        for _ in 0..MOST_SPLITS {
            let rivals: Vec<_> = candidates
                .left
                .iter()
                .unique_by(|mistake| (mistake.rule, &mistake.detail))
                .collect();
            let splits =
                |case: &Case| !rivals.iter().filter_map(|mistake| mistake.answer(case)).all_equal();
            let Some(case) = (rivals.len() > 1).then(|| find(judge, rng, splits)).flatten() else {
                break;
            };
            candidates.try_case(judge, &case)?;
        }
        for _ in candidates.matched_failures.len()..MATCHED_FAILURES {
            let Some(mistake) = candidates.first() else { break };
            let Some(case) = find(judge, rng, |case| problem.exposes(mistake, case)) else {
                break;
            };
            candidates.try_case(judge, &case)?;
        }
        if judge.must_stop() {
            candidates.left.clear();
        }
        Ok(candidates)
    }

    pub fn first(&self) -> Option<&'a Mistake> {
        self.left.first().copied()
    }

    /// Completes "answers match a solver in which", if every answer so far points to one mistake.
    pub fn conclusion(mut self, judge: &Judge<'_>) -> Option<String> {
        self.update(&judge.observations);
        let rule = self.left.iter().map(|mistake| mistake.rule).all_equal_value().ok()?;
        let detail = self.left.iter().map(|mistake| &mistake.detail).all_equal_value().ok();
        (self.matched_failures.len() >= MATCHED_FAILURES).then(|| match detail {
            Some(detail) if !detail.is_empty() => format!("{rule} ({detail})"),
            _ => rule.to_owned(),
        })
    }

    fn try_case(&mut self, judge: &mut Judge<'_>, case: &Case) -> Result<(), Failure> {
        judge.observe(1, |_| case.clone())?;
        self.update(&judge.observations);
        Ok(())
    }

    fn update(&mut self, observations: &[Observation]) {
        // A large input may time out whatever the mistake, but none of them hangs on a small one.
        let new = observations[self.compared..].iter();
        let new = new
            .filter(|seen| seen.verdict != Verdict::TimeLimitExceeded || is_small(seen.case.shape));
        // Failures come first: they rule out the most.
        for seen in
            new.sorted_by_key(|seen| (seen.verdict == Verdict::Accepted, seen.case.shape.area()))
        {
            let is_failure = seen.verdict != Verdict::Accepted;
            self.left.retain(|mistake| {
                !signals::is_cancelled()
                    && match mistake.answer(&seen.case) {
                        _ if seen.verdict == Verdict::TimeLimitExceeded => false,
                        // A search that finds nothing crashes, or prints what it started from.
                        Some(0) => {
                            !seen.is_misprinted && seen.answer.is_none_or(|answer| answer <= 0)
                        }
                        Some(predicted) => Some(predicted.cast_signed()) == seen.answer,
                        // A wrong answer that is too costly to explain is not explained.
                        None => !is_failure,
                    }
            });
            self.matched_failures.extend(is_failure.then(|| seen.case.clone()));
        }
        self.compared = observations.len();
    }
}

/// A small input that passes a test and has not been tried. A fresh one is better evidence, but
/// some mistakes show so rarely that only a changed copy of a failing input will do.
fn find(
    judge: &Judge<'_>,
    rng: &mut Random,
    is_worth_a_run: impl Fn(&Case) -> bool,
) -> Option<Case> {
    let problem = judge.problem;
    let is_small_failure =
        |seen: &&Observation| seen.verdict != Verdict::Accepted && is_small(seen.case.shape);
    let failures: Vec<_> = judge.observations.iter().filter(is_small_failure).collect();
    let cases =
        (0..TRIES).take_while(|_| !judge.must_stop()).map(|tried| match failures.choose(rng) {
            Some(failure) if tried >= FRESH_TRIES => {
                let mut case = failure.case.clone();
                let [from, to] = [(); 2].map(|()| rng.random_range(0..case.numbers.len()));
                match case.numbers[from] {
                    number if number != 0 && rng.random() => case.numbers[to] = number,
                    _ => case.numbers.swap(from, to),
                }
                case
            }
            _ => {
                let rows = rng.random_range(problem.sizes.shortest_side..=LONGEST_FRESH_SIDE);
                problem.random(problem.shape(rows, rng), rng)
            }
        });
    cases
        .filter(|case| judge.observations.iter().all(|seen| seen.case != *case))
        .find(is_worth_a_run)
}
