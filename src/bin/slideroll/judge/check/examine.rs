//! The stages of a check, in order.

use super::candidates::Candidates;
use super::judge::Judge;
use super::report::Counterexample;
use super::search::Plan;
use super::shrink::Shrinking;
use super::stream::Stream;
use super::trial::Verdict;
use super::{clues, search, shrink};
use crate::shared::exit::Failure;
use crate::shared::signals;

/// Gives `None` if the program passes, or if the command is cancelled before it fails.
pub fn examine(judge: &mut Judge<'_>, plan: &Plan<'_>) -> Result<Option<Counterexample>, Failure> {
    let Some((index, trial)) = search::first_failure(judge, plan)? else { return Ok(None) };
    let mut found = Counterexample {
        number: index + 1,
        file: plan.own.get(index).map(|own| own.file.clone()),
        trial,
        shrinking: Shrinking::NotTried,
        mistake: None,
        clues: Vec::new(),
        first_wrong_roll: None,
    };
    let searched = judge.observations.len();
    if found.trial.test.cases.len() > 1 {
        (found.trial, found.shrinking) = shrink::shrink_group(judge, found.trial)?;
    }
    if !judge.is_lenient {
        if found.trial.test.single().is_some() {
            (found.trial, found.shrinking) = shrink::shrink(judge, found.trial, None)?;
        }
        found.clues.push(clues::only_misprinted(&found.trial, &judge.observations[..searched]));
    } else if found.trial.test.single().is_some() {
        found = diagnose(judge, found, plan.seed)?;
    } else {
        found
            .clues
            .extend(clues::of_whole_file(&found.trial, found.shrinking == Shrinking::Finished));
    }
    found.clues.extend(clues::time_outs(judge, &found.trial));
    if found.clues.is_empty() && found.mistake.is_none() && !signals::is_cancelled() {
        found.clues.push(clues::what_was_tried(judge));
    }
    judge.end_stage();
    Ok(Some(found))
}

/// Shrinks a failure on one case, and finds its clues and its mistake.
fn diagnose(
    judge: &mut Judge<'_>,
    mut found: Counterexample,
    seed: u64,
) -> Result<Counterexample, Failure> {
    let verdict = found.trial.verdict;
    let is_time_out = verdict == Verdict::TimeLimitExceeded;
    let other_format = clues::other_format(judge, &found.trial, seed)?;
    let sampled = if is_time_out {
        judge.observations.len()
    } else {
        clues::sample(judge, &found.trial, seed)?
    };
    let unreliable = clues::unreliable(judge, &found.trial)?;
    let can_be_named = !is_time_out && unreliable.is_none();
    let mut only_clue = other_format.or(unreliable);
    if only_clue.is_none() && verdict == Verdict::WrongAnswer {
        only_clue = clues::other_moves(judge, seed)?;
    }

    let rng = &mut Stream::Candidates.random(seed, 0);
    let candidates = can_be_named.then(|| Candidates::narrow_down(judge, rng)).transpose()?;
    let case = &found.trial.test.cases[0].case;
    // A slow program would shrink to an input at the very edge of the limit.
    if !is_time_out || search::is_small(case.shape) {
        let mistake = candidates.as_ref().and_then(Candidates::first);
        let lead = mistake.and_then(|mistake| shrink::smallest_for(judge, mistake, case, rng));
        (found.trial, found.shrinking) = shrink::shrink(judge, found.trial, lead)?;
    }

    clues::gather(judge, &mut found, sampled, only_clue)?;
    found.mistake = candidates.and_then(|candidates| candidates.conclusion(judge));
    Ok(found)
}
