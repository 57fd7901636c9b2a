//! Making a failing input smaller while its verdict stays the same.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::trial::{Trial, Verdict};
use crate::exit::Failure;
use crate::practice::{Case, Mistake};
use crate::random::Random;

const MOST_RUNS: usize = 2000;
const MOST_TIME: Duration = Duration::from_secs(20);
/// For each small size, the inputs tried on a known mistake and the failing ones shrunk.
const TRIES_PER_SIZE: usize = 3000;
const STARTS_PER_SIZE: usize = 6;
const LONGEST_LEAD_SIDE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shrinking {
    NotTried,
    OutOfTime,
    /// No simpler step was left to try.
    Finished,
}

impl Shrinking {
    fn ended(is_finished: bool) -> Self {
        if is_finished { Self::Finished } else { Self::OutOfTime }
    }
}

/// Shrinks an input of several cases: to one of them if it fails alone, or else by leaving some out.
pub fn drop_cases(judge: &mut Judge<'_>, mut best: Trial) -> Result<(Trial, Shrinking), Failure> {
    judge.begin("shrinking", MOST_RUNS, MOST_TIME);
    let (variant, verdict, cases) = (judge.variant, best.verdict, best.test.cases.clone());
    let alone = |index: usize| Some(variant.test(vec![cases[index].clone()]));
    if let Some((_, single)) =
        judge.first(0..cases.len(), &alone, &|other| other != Verdict::Accepted)?
    {
        return Ok((single, Shrinking::NotTried));
    }
    while best.test.cases.len() > 2 {
        let without = |index: usize| {
            let mut cases = best.test.cases.clone();
            cases.remove(index);
            Some(variant.test(cases))
        };
        match judge.first(0..best.test.cases.len(), &without, &|other| other == verdict)? {
            Some((_, simpler)) => best = simpler,
            None => break,
        }
    }
    Ok((best, Shrinking::ended(!judge.must_stop())))
}

/// Shrinks an input of one case. Starts from `lead` instead if that fails alike.
pub fn shrink(
    judge: &mut Judge<'_>,
    mut best: Trial,
    mut lead: Option<Case>,
) -> Result<(Trial, Shrinking), Failure> {
    judge.begin("shrinking", MOST_RUNS, MOST_TIME);
    let (problem, verdict, test) = (judge.problem, best.verdict, judge.tester());
    let last_run = judge.observations.len() + MOST_RUNS;
    let mut tried = FxHashSet::default();
    // Going on from where the last step was found spares trying the hopeless ones again and again.
    let mut resume_at = 0;
    loop {
        let mut steps: Vec<_> =
            problem.simpler(&best.test.cases[0].case).into_iter().enumerate().collect();
        steps.sort_by_key(|&(place, _)| place < resume_at);
        let steps = lead.take().map(|lead| (0, lead)).into_iter().chain(steps);
        let mut steps: Vec<_> = steps
            .filter(|(_, step)| !tried.contains(step))
            .unique_by(|(_, step)| step.clone())
            .collect();
        let (all, runs_left) = (steps.len(), last_run.saturating_sub(judge.observations.len()));
        steps.truncate(runs_left);

        let step = |index: usize| test(steps[index].1.clone());
        let Some((index, simpler)) =
            judge.first(0..steps.len(), &step, &|other| other == verdict)?
        else {
            return Ok((best, Shrinking::ended(all <= runs_left && !judge.must_stop())));
        };
        (best, resume_at) = (simpler, steps[index].0);
        tried.extend(steps.into_iter().take(index).map(|(_, step)| step));
    }
}

/// The smallest input found that a known mistake gets wrong, if it is smaller than `known`. This
/// runs no program, so it can afford many fresh starts where shrinking would stick at one.
pub fn smallest_for(
    judge: &Judge<'_>,
    mistake: &Mistake,
    known: &Case,
    rng: &mut Random,
) -> Option<Case> {
    let problem = judge.problem;
    let fails = |case: &Case| !judge.must_stop() && mistake.is_wrong_on(problem, case);
    let smallest = (problem.sizes().shortest_side..=LONGEST_LEAD_SIDE).find_map(|side| {
        let starts = (0..TRIES_PER_SIZE)
            .map(|_| problem.random(problem.sizes().square(side), rng))
            .filter(fails);
        let shrunk = starts.take(STARTS_PER_SIZE).filter_map(|start| {
            std::iter::successors(Some(start), |case| problem.simpler(case).into_iter().find(fails))
                .last()
        });
        shrunk.min_by_key(Case::weight)
    });
    smallest.filter(|case| case.weight() < known.weight())
}
