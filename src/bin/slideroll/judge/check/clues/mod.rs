//! Plain sentences on how a program fails, whatever its mistake is.
//!
//! A clue states what was observed, with its counts, so a coincidence can make it unhelpful but
//! never false. Some come from runs chosen to ask one question; the others from all runs so far.

mod answers;
mod conditions;
mod directions;
mod format;
mod moves;
mod output;
mod rolls;
mod sample;
mod walks;

pub use format::other_format;
pub use moves::other_moves;
pub use output::{only_misprinted, unreliable};
pub use sample::sample;

use slideroll::support::plural::counted;

use super::judge::Judge;
use super::report::Counterexample;
use super::trial::{Trial, Verdict};
use crate::judge::practice::{Rules, Shape};
use crate::shared::exit::Failure;
use crate::shared::signals;

const MOST_RUNS: usize = 500;

/// Adds the clues to a failure on one case. The first `sampled` observations are of unrelated
/// inputs. An `only_clue` leaves nothing else to say. A walk is cut at its first wrong roll.
pub fn gather(
    judge: &mut Judge<'_>,
    found: &mut Counterexample,
    sampled: usize,
    only_clue: Option<String>,
) -> Result<(), Failure> {
    judge.begin("looking for clues", MOST_RUNS);
    let Counterexample { trial, clues, first_wrong_roll, .. } = found;
    let has_number = trial.observation(judge.variant).is_some_and(|seen| seen.answer.is_some());
    match judge.variant.rules {
        Rules::Dice { die, .. } if has_number || trial.verdict == Verdict::RuntimeError => {
            if let Some(first) =
                rolls::cut_at_first_failure(judge, &trial.test.cases[0].case, trial.verdict)?
            {
                *trial = first;
                *first_wrong_roll = has_number.then_some(trial.test.cases[0].case.rolls);
                clues.extend(
                    trial.observation(judge.variant).map(|seen| rolls::describe(&seen, die)),
                );
            }
            if has_number && only_clue.is_none() {
                clues.extend(rolls::compare_walks(judge, sampled, die)?);
            }
        }
        Rules::Tiles { moves } if has_number && only_clue.is_none() => {
            clues.extend(directions::compare(judge, moves, sampled)?);
        }
        _ => {}
    }
    if let Some(sentence) = only_clue {
        *clues = vec![sentence];
    } else if !signals::is_cancelled() {
        let first =
            answers::summary(&judge.observations, judge.variant.rules).filter(|_| has_number);
        let condition = conditions::best(judge, trial.verdict, sampled);
        clues.splice(..0, output::also_misprinted(judge).into_iter().chain(first).chain(condition));
    }
    Ok(())
}

/// The time-outs beside another failure, with the smallest of their inputs.
pub fn time_outs(judge: &Judge<'_>, failed: &Trial) -> Option<String> {
    let slow = judge.observations.iter().filter(|seen| seen.verdict == Verdict::TimeLimitExceeded);
    let Shape { rows, columns } =
        slow.clone().map(|seen| seen.case.shape).min_by_key(|shape| shape.area())?;
    let inputs = counted(slow.count(), "input");
    (failed.verdict != Verdict::TimeLimitExceeded).then(|| {
        format!("It also timed out on {inputs}, the smallest of {rows}x{columns}; see --timeout.")
    })
}

/// The clues to a failure on several cases, or on a user's input outside the limits.
pub fn of_whole_file(trial: &Trial, were_all_tried_alone: bool) -> Option<String> {
    match trial.test.cases.len() {
        0 => Some("This input is outside the problem's limits, so a right solution need not handle it.".into()),
        cases => were_all_tried_alone.then(|| {
            format!("It is right on each of these {cases} cases alone, and fails on them together: check what it resets between cases.")
        }),
    }
}

pub fn what_was_tried(judge: &Judge<'_>) -> String {
    let failures =
        judge.observations.iter().filter(|seen| seen.verdict != Verdict::Accepted).count();
    let inputs = counted(judge.observations.len(), "input");
    format!(
        "No pattern was found. It failed {failures} of {inputs}, which were compared by size and by what their answers depend on."
    )
}
