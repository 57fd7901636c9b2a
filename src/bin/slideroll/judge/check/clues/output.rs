//! Faults of reading and printing, and answers that vary.

use itertools::Itertools;
use slideroll::support::plural::counted;

use crate::judge::check::judge::Judge;
use crate::judge::check::trial::{Observation, Trial, Verdict, is_same_text};
use crate::shared::exit::Failure;

/// The failing inputs that are run a second time.
const REPEATS: usize = 16;
const DEBUGGING: &str = "debugging output belongs on stderr";

/// For a program whose last number was right whenever it ended.
pub fn only_misprinted(trial: &Trial, searched: &[Observation]) -> String {
    let right = searched.iter().filter(|seen| seen.verdict == Verdict::Accepted).count();
    let (inputs, expected) =
        (counted(right, "input"), trial.test.expected.lines().last().unwrap_or_default());
    let last_line = trial.run.stdout.trim_ascii().rsplit(|&byte| byte == b'\n').next();
    if last_line.is_some_and(|line| is_same_text(line, expected)) {
        format!(
            "Its last line was right on the {inputs} that it answered. The rest is not wanted: {DEBUGGING}."
        )
    } else {
        format!(
            "Its last number was right on the {inputs} that it answered, but it must print just \"{expected}\" for it."
        )
    }
}

/// For a program that has another fault too.
pub fn also_misprinted(judge: &Judge<'_>) -> Option<String> {
    let count = judge.observations.iter().filter(|seen| seen.is_misprinted).count();
    (count > 0).then(|| {
        let runs = counted(count, "run");
        format!("In {runs} it printed more than the answer, or another form; {DEBUGGING}. It was judged by its last line's number.")
    })
}

/// Why its answers can say nothing about its rules, if that is so.
pub fn unreliable(judge: &mut Judge<'_>, trial: &Trial) -> Result<Option<String>, Failure> {
    // A program that maps its input reads no pipe, but its answers vary with the input.
    if judge.observations.iter().map(|seen| seen.answer).all_equal()
        && judge.program.ignores_input(&trial.test.input, &trial.run)
    {
        return Ok(Some("It never read its standard input. Look for a file that it opens instead, such as input.txt.".into()));
    }
    if judge.observations.iter().all(|seen| seen.is_misprinted && seen.verdict != Verdict::Accepted)
    {
        return Ok(Some(format!(
            "It prints something else than the answer alone, and its last number was never right; {DEBUGGING}."
        )));
    }
    let has_failed =
        |seen: &&Observation| matches!(seen.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    let first = judge.observations.iter().filter(has_failed).take(REPEATS).cloned().collect_vec();
    judge.begin("repeating inputs", first.len());
    let again = judge.observe(first.len(), |index| first[index].case.clone())?;
    let shown =
        |seen: &Observation| seen.answer.map_or("no answer".into(), |answer| answer.to_string());
    let mut pairs =
        first.iter().zip(again).filter(|(_, then)| then.verdict != Verdict::TimeLimitExceeded);
    Ok(pairs.find(|(once, then)| once.case == then.case && once.answer != then.answer).map(|(once, then)| {
        format!(
            "The same input gave different answers: {}, then {}. Look for a value that is never set, a read past an array's end, or randomness.",
            shown(once), shown(then)
        )
    }))
}
