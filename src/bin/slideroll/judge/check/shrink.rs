//! Making a failing input smaller while its verdict stays the same.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::trial::{Trial, Verdict};
use crate::judge::practice::{Case, Mistake, Problem};
use crate::shared::exit::Failure;
use crate::shared::random::Random;
use crate::shared::signals;

const MOST_RUNS: usize = 2000;
/// For each small size, the inputs tried on a known mistake and the failing ones shrunk.
const TRIES_PER_SIZE: usize = 3000;
const STARTS_PER_SIZE: usize = 6;
const LONGEST_LEAD_SIDE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shrinking {
    NotTried,
    OutOfTime,
    Interrupted,
    /// No simpler step was left to try.
    Finished,
}

impl Shrinking {
    fn ended(is_finished: bool) -> Self {
        match (is_finished, signals::is_cancelled()) {
            (true, _) => Self::Finished,
            (false, true) => Self::Interrupted,
            (false, false) => Self::OutOfTime,
        }
    }
}

/// Shrinks an input of several cases, to one of them if that fails alone.
pub fn shrink_group(judge: &mut Judge<'_>, group: Trial) -> Result<(Trial, Shrinking), Failure> {
    if let Some(single) = failing_alone(judge, &group)? {
        return Ok((single, Shrinking::NotTried));
    }
    let (group, shrinking) = shrink(judge, group, None)?;
    Ok(match failing_alone(judge, &group)? {
        Some(single) => (single, Shrinking::NotTried),
        None if judge.must_stop() => (group, Shrinking::ended(false)),
        None => (group, shrinking),
    })
}

fn failing_alone(judge: &mut Judge<'_>, group: &Trial) -> Result<Option<Trial>, Failure> {
    let (variant, cases) = (judge.variant, &group.test.cases);
    judge.begin("trying each case alone", cases.len());
    let alone = |index: usize| Some(variant.test(vec![cases[index].clone()]));
    let failed = judge.first(0..cases.len(), &alone, &|verdict| verdict != Verdict::Accepted)?;
    Ok(failed.map(|(_, trial)| trial))
}

/// Starts from `lead` instead if that fails alike.
pub fn shrink(
    judge: &mut Judge<'_>,
    mut best: Trial,
    mut lead: Option<Case>,
) -> Result<(Trial, Shrinking), Failure> {
    judge.begin("shrinking", MOST_RUNS);
    let (problem, variant, verdict) = (judge.problem, judge.variant, best.verdict);
    let (mut tried, mut runs_left) = (FxHashSet::default(), MOST_RUNS);
    // Going on from where the last step was found spares trying the hopeless ones again and again.
    let mut resume_at = 0;
    loop {
        let cases = best.test.cases.iter().map(|solved| solved.case.clone()).collect_vec();
        let mut steps = simpler(problem, &cases).into_iter().enumerate().collect_vec();
        steps.sort_by_key(|&(place, _)| place < resume_at);
        let steps = lead.take().map(|lead| (0, vec![lead])).into_iter().chain(steps);
        let mut steps: Vec<_> = steps
            .filter(|(_, step)| !tried.contains(step))
            .unique_by(|(_, step)| step.clone())
            .collect();
        let are_all_allowed = steps.len() <= runs_left;
        steps.truncate(runs_left);

        let step = |index: usize| {
            let solved = steps[index].1.iter().map(|case| problem.solved(case.clone()));
            Some(variant.test(solved.collect::<Option<_>>()?))
        };
        let Some((index, simpler)) =
            judge.first(0..steps.len(), &step, &|other| other == verdict)?
        else {
            return Ok((best, Shrinking::ended(are_all_allowed && !judge.must_stop())));
        };
        (best, resume_at, runs_left) = (simpler, steps[index].0, runs_left - index - 1);
        tried.extend(steps.into_iter().take(index).map(|(_, step)| step));
    }
}

/// The inputs with some cases left out, and then with one case a step simpler. Each is a copy, so
/// a user's long file only loses its eighths until it is short.
fn simpler(problem: &Problem, cases: &[Case]) -> Vec<Vec<Case>> {
    const PARTS: usize = 8;
    let part = cases.len().div_ceil(PARTS);
    let without =
        |start: usize| [&cases[..start], &cases[cases.len().min(start + part)..]].concat();
    let fewer = (0..cases.len()).step_by(part).map(without).filter(|rest| !rest.is_empty());
    if part > 1 {
        return fewer.collect();
    }
    let replacing =
        |index: usize, new: &[Case]| [&cases[..index], new, &cases[index + 1..]].concat();
    let steps = (0..cases.len()).flat_map(|index| {
        problem.simpler(&cases[index]).into_iter().map(move |step| replacing(index, &[step]))
    });
    fewer.chain(steps).collect()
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
    let fails = |case: &Case| !judge.must_stop() && problem.exposes(mistake, case);
    let smallest = (problem.sizes.shortest_side..=LONGEST_LEAD_SIDE).find_map(|side| {
        let starts = (0..TRIES_PER_SIZE)
            .map(|_| problem.random(problem.sizes.square(side), rng))
            .filter(fails);
        let shrunk = starts.take(STARTS_PER_SIZE).filter_map(|start| {
            std::iter::successors(Some(start), |case| problem.simpler(case).into_iter().find(fails))
                .last()
        });
        shrunk.min_by_key(Case::weight)
    });
    smallest.filter(|case| case.weight() < known.weight())
}
