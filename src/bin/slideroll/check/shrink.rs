//! Making a failing input smaller while its verdict stays the same.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::judge::{Judge, Trial};
use crate::exit::Failure;
use crate::practice::{Case, Mistake, Random, Shape};

const MOST_RUNS: usize = 2000;
const MOST_TIME: Duration = Duration::from_secs(20);
/// For each small size, the inputs tried on a known mistake and the failing ones shrunk.
const TRIES_PER_SIZE: usize = 3000;
const STARTS_PER_SIZE: usize = 6;

/// Starts from `lead` instead if that fails alike. Also says whether no simpler step was left.
pub fn shrink(
    judge: &mut Judge<'_>,
    mut best: Trial,
    mut lead: Option<Case>,
) -> Result<(Trial, bool), Failure> {
    judge.begin("shrinking", MOST_RUNS, MOST_TIME);
    let (problem, verdict) = (judge.problem, best.verdict);
    let last_run = judge.statements.len() + MOST_RUNS;
    let mut tried = FxHashSet::default();
    // Going on from where the last step was found spares trying the hopeless ones again and again.
    let mut resume_at = 0;
    loop {
        let mut steps: Vec<_> = problem.simpler(&best.case).into_iter().enumerate().collect();
        steps.sort_by_key(|&(place, _)| place < resume_at);
        let steps = lead.take().map(|lead| (0, lead)).into_iter().chain(steps);
        let mut steps: Vec<_> = steps
            .filter(|(_, step)| !tried.contains(step))
            .unique_by(|(_, step)| step.clone())
            .collect();
        let (all, runs_left) = (steps.len(), last_run.saturating_sub(judge.statements.len()));
        steps.truncate(runs_left);

        let with_answer =
            |index: usize| Some((steps[index].1.clone(), problem.answer(&steps[index].1)?));
        let Some((index, simpler)) =
            judge.first(steps.len(), &with_answer, &|other| other == verdict)?
        else {
            return Ok((best, all <= runs_left && !judge.must_stop()));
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
    let smallest = (*problem.sides().start()..=4).find_map(|side| {
        let starts =
            (0..TRIES_PER_SIZE).map(|_| problem.casual(Shape::square(side), rng)).filter(fails);
        let shrunk = starts.take(STARTS_PER_SIZE).filter_map(|start| {
            std::iter::successors(Some(start), |case| problem.simpler(case).into_iter().find(fails))
                .last()
        });
        shrunk.min_by_key(Case::weight)
    });
    smallest.filter(|case| case.weight() < known.weight())
}
