//! Looking for an input that the program fails: the user's own, then ours from small to large.

use std::cmp::Reverse;

use rand::RngExt;

use super::judge::Judge;
use super::own_tests::OwnTest;
use super::startup;
use super::stream::Stream;
use super::trial::{Test, Trial, Verdict};
use crate::judge::practice::{Shape, Suite};
use crate::shared::exit::Failure;

/// For a program that counts its cases, one input in this many has several, which shows state that
/// is left from the case before.
const INPUTS_PER_GROUP: usize = 10;
const CASES_PER_GROUP: usize = 3;
/// Each time-out takes the whole timeout, so the search ends at this many; sooner if no run has
/// ended at all.
const MOST_TIME_OUTS: usize = 8;
const MOST_TIME_OUTS_ALONE: usize = 3;
/// After this many time-outs on large inputs, small ones take the place of the rest.
const MOST_LARGE_TIME_OUTS: usize = 2;
/// The longest side of a small input. No right program is slow on one, so a time-out is a hang.
const SMALL_SIDE: usize = 6;
/// Boards this small are nearly all stuck, so a hang on one would repeat on the others.
const TINY_AREA: usize = 4;

/// The inputs of one check, by index.
pub struct Plan<'a> {
    pub own: &'a [OwnTest],
    pub seed: u64,
    suite: Suite<'a>,
    groups: usize,
}

impl<'a> Plan<'a> {
    /// The user's tests, and then `count` of ours.
    pub fn new(own: &'a [OwnTest], judge: &Judge<'a>, seed: u64, count: usize) -> Self {
        let groups =
            if judge.variant.is_counted { (count - 1).div_ceil(INPUTS_PER_GROUP) } else { 0 };
        Self { own, seed, suite: Suite::plan(judge.problem, seed, count - groups, None), groups }
    }

    pub fn len(&self) -> usize {
        self.own.len() + self.suite.len() + self.groups
    }
}

pub fn is_small(shape: Shape) -> bool {
    shape.area() <= SMALL_SIDE.pow(2)
}

/// The first wrong answer or crash, with its index; failing that, the first misprint of a right
/// answer, and then the first time-out. The judge is lenient afterwards, unless it is a misprint.
pub fn first_failure(
    judge: &mut Judge<'_>,
    plan: &Plan<'_>,
) -> Result<Option<(usize, Trial)>, Failure> {
    let (variant, problem) = (judge.variant, judge.problem);
    let (mut time_outs, mut start) = (Vec::<(usize, Trial)>::new(), 0);
    let mut misprint = None;
    loop {
        let slow: Vec<_> = time_outs
            .iter()
            .filter_map(|(_, trial)| trial.test.single())
            .map(|solved| solved.case.shape)
            .collect();
        let test = |index: usize| -> Option<Test> {
            let Some(index) = index.checked_sub(plan.own.len()) else {
                return Some(plan.own[index].test.clone());
            };
            let rng = &mut Stream::Search.random(plan.seed, index);
            let mut cases = if index >= plan.suite.len() {
                // From the smaller half, so that they fit one timeout together.
                let mut pick =
                    |_| plan.suite.case(rng.random_range(0..plan.suite.len().div_ceil(2)));
                (0..CASES_PER_GROUP).map(&mut pick).collect::<Option<_>>()?
            } else if is_likely_slow(plan.suite.shape(index), &slow) {
                let small = problem.sizes.square(rng.random_range(3..=SMALL_SIDE));
                vec![problem.solved(problem.adversarial(small, index, rng))?]
            } else {
                vec![plan.suite.case(index)?]
            };
            cases.sort_by_key(|solved| Reverse(solved.answer));
            Some(variant.test(cases))
        };
        let failed =
            judge.first(start..plan.len(), &test, &|verdict| verdict != Verdict::Accepted)?;
        let Some((index, trial)) = failed else { break };
        if index == 0 {
            startup::ensure_started(&judge.program, &trial)?;
        }
        start = index + 1;
        if trial.verdict != Verdict::TimeLimitExceeded {
            judge.is_lenient = true;
            if Trial::judged(trial.test.clone(), trial.run.clone(), true).verdict
                != Verdict::Accepted
            {
                return Ok(Some((index, trial)));
            }
            // Its observation has the strict verdict, so it is tried again.
            judge.observations.retain(|seen| seen.verdict != Verdict::WrongAnswer);
            (start, misprint) = (index, Some((index, trial)));
            continue;
        }
        time_outs.push((index, trial));
        let has_any_ended = start > time_outs.len();
        if time_outs.len() >= if has_any_ended { MOST_TIME_OUTS } else { MOST_TIME_OUTS_ALONE } {
            break;
        }
    }
    judge.is_lenient = misprint.is_none();
    Ok(misprint.or(time_outs.into_iter().next()))
}

/// Whether to avoid a shape, given those that have timed out.
fn is_likely_slow(shape: Shape, slow: &[Shape]) -> bool {
    if is_small(shape) {
        shape.area() <= TINY_AREA && slow.contains(&shape)
    } else {
        slow.iter().filter(|&&shape| !is_small(shape)).count() >= MOST_LARGE_TIME_OUTS
    }
}
