//! A condition that holds on every failing input, and on few of the others.

use itertools::Itertools;
use slideroll::dice::Die;
use slideroll::support::plural::counted;

use super::walks::rolls_of;
use crate::judge::check::judge::Judge;
use crate::judge::check::trial::{Observation, Verdict};
use crate::judge::practice::Rules;
use crate::judge::practice::tiles::{best_tile, board_of};

/// A condition is reported only if unrelated failures would all meet it by chance this seldom.
const MOST_CHANCE: f64 = 0.002;
/// Any fault shows more on long plays and walks, which meet more conditions. So this share of the
/// inputs that meet one must fail, unless it is a threshold.
const LEAST_FAILING: f64 = 0.8;
/// Below these, a threshold says only that tiny inputs are easy.
const NOTABLE_SIDE: usize = 6;
const NOTABLE_TILE: usize = 256;
const NOTABLE_REGION: usize = 3;
const NOTABLE_SCORE: usize = 1 << 15;

type Test<'a> = Box<dyn Fn(&Observation) -> Option<bool> + 'a>;

struct Condition<'a> {
    /// Completes "inputs".
    phrase: String,
    /// `None` if it takes too long to tell.
    holds: Test<'a>,
    least_failing: f64,
}

fn condition<'a>(
    phrase: impl Into<String>,
    holds: impl Fn(&Observation) -> Option<bool> + 'a,
) -> Condition<'a> {
    Condition { phrase: phrase.into(), holds: Box::new(holds), least_failing: LEAST_FAILING }
}

/// The condition with the fewest inputs that got another verdict. Only the first `sampled`
/// observations count toward its significance, since the later ones are copies of each other.
pub fn best(judge: &Judge<'_>, verdict: Verdict, sampled: usize) -> Option<String> {
    describe(&judge.observations, judge.variant.rules, verdict, sampled, &|| judge.must_stop())
}

fn describe(
    observations: &[Observation],
    rules: Rules,
    verdict: Verdict,
    sampled: usize,
    must_stop: &dyn Fn() -> bool,
) -> Option<String> {
    let distinct = observations.iter().enumerate().unique_by(|(_, seen)| &seen.case);
    let (failures, others): (Vec<_>, Vec<_>) =
        distinct.partition(|(_, seen)| seen.verdict == verdict);
    let failed = match verdict {
        Verdict::RuntimeError => "crashed",
        Verdict::TimeLimitExceeded => "timed out",
        _ => "gave a wrong answer",
    };
    if others.is_empty() {
        return (failures.len() > 1)
            .then(|| format!("It {failed} on all {} inputs.", failures.len()));
    }
    let failing: Vec<_> = failures.iter().map(|&(_, seen)| seen).collect();
    let conditions = match rules {
        Rules::Tiles { moves } => of_tiles(&failing, moves),
        Rules::Dice { die, .. } => of_dice(&failing, die),
    };
    // Thresholds are fitted to the failures, so one of those is no evidence.
    let evidence = failures.iter().filter(|&&(index, _)| index < sampled).count().saturating_sub(1);
    let sampled_others = others.iter().filter(|&&(index, _)| index < sampled).count();

    let tallies =
        conditions.into_iter().filter_map(|Condition { phrase, holds, least_failing }| {
            let holds = |seen| if must_stop() { None } else { holds(seen) };
            failing.iter().all(|&seen| holds(seen) == Some(true)).then_some(())?;
            let (mut meeting, mut sampled_meeting) = (0, 0);
            for &(index, seen) in &others {
                let meets = holds(seen)?;
                meeting += usize::from(meets);
                sampled_meeting += usize::from(meets && index < sampled);
            }
            let share = (sampled_meeting + 1) as f64 / (sampled_others + 1) as f64;
            // No time-out is repeated on purpose, so there are too few to ask for more.
            let is_clean_split = verdict == Verdict::TimeLimitExceeded && meeting < others.len();
            let is_telling = share.powi(evidence as i32) <= MOST_CHANCE
                && evidence as f64 >= least_failing * (evidence + sampled_meeting) as f64;
            (is_telling || is_clean_split).then_some((phrase, meeting))
        });
    let (phrase, meeting) = tallies.min_by_key(|&(_, meeting)| meeting)?;
    let (inputs, rest) = (counted(failing.len() + meeting, "input"), others.len() - meeting);
    Some(format!(
        "It {failed} on {} of {inputs} {phrase}, and on none of the other {rest}.",
        failing.len()
    ))
}

/// That a measure is at least what it is on every failure, if that is notable. The value takes the
/// place of `{}` in the phrase.
fn at_least<'a>(
    failures: &[&Observation],
    notable: usize,
    phrase: &str,
    measure: impl Fn(&Observation) -> usize + 'a,
) -> Option<Condition<'a>> {
    let least =
        failures.iter().map(|&seen| measure(seen)).min().filter(|&least| least >= notable)?;
    let phrase = phrase.replace("{}", &least.to_string());
    Some(Condition {
        least_failing: 0.0,
        ..condition(phrase, move |seen| Some(measure(seen) >= least))
    })
}

fn of_tiles<'a>(failures: &[&Observation], moves: u8) -> Vec<Condition<'a>> {
    let side = |seen: &Observation| seen.case.shape.rows;
    let longest = failures.iter().map(|&seen| side(seen)).max().unwrap_or(0);
    let differs_at = |moves: u8| {
        move |seen: &Observation| {
            Some(i128::from(best_tile(&board_of(&seen.case), moves)?) != seen.expected)
        }
    };
    let mut conditions = vec![
        condition(format!("with a side of at most {longest}"), move |seen| {
            Some(side(seen) <= longest)
        }),
        condition("with an odd side", move |seen| Some(side(seen) % 2 == 1)),
        condition("with an even side", move |seen| Some(side(seen) % 2 == 0)),
        condition("where no play makes a larger tile", move |seen| {
            differs_at(0)(seen).map(|gains| !gains)
        }),
        condition(
            format!("where the best tile takes all {moves} moves"),
            differs_at(moves.saturating_sub(1)),
        ),
    ];
    let made = |seen: &Observation| {
        let is_new = seen.case.numbers.iter().all(|&tile| i128::from(tile) < seen.expected);
        if is_new { answer(seen) } else { 0 }
    };
    let thresholds = [
        at_least(failures, NOTABLE_SIDE, "with a side of at least {}", side),
        at_least(
            failures,
            NOTABLE_TILE,
            "where the best play makes a new tile of at least {}",
            made,
        ),
        at_least(failures, NOTABLE_TILE, "whose answer is at least {}", answer),
    ];
    conditions.extend(thresholds.into_iter().flatten());
    conditions
}

fn answer(seen: &Observation) -> usize {
    seen.expected as usize
}

fn of_dice<'a>(failures: &[&Observation], die: Die) -> Vec<Condition<'a>> {
    let rows = |seen: &Observation| seen.case.shape.rows;
    let columns = |seen: &Observation| seen.case.shape.columns;
    let rolls = move |seen: &Observation| rolls_of(&seen.case, die).into_iter();
    let mut conditions = vec![
        condition("that are not square", move |seen| Some(rows(seen) != columns(seen))),
        condition("with more rows than columns", move |seen| Some(rows(seen) > columns(seen))),
        condition("with more columns than rows", move |seen| Some(rows(seen) < columns(seen))),
    ];
    let side = move |seen: &Observation| rows(seen).max(columns(seen));
    let region =
        move |seen: &Observation| rolls(seen).map(|roll| roll.step.region_size).max().unwrap_or(0);
    let thresholds = [
        at_least(failures, NOTABLE_SIDE, "with at least {} rows", rows),
        at_least(failures, NOTABLE_SIDE, "with at least {} columns", columns),
        at_least(failures, NOTABLE_SIDE, "with a side of at least {}", side),
        at_least(
            failures,
            NOTABLE_REGION,
            "where the die scores a region of at least {} cells",
            region,
        ),
        at_least(failures, NOTABLE_SCORE, "whose answer is at least {}", answer),
    ];
    conditions.extend(thresholds.into_iter().flatten());
    conditions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::practice::{Case, Shape};

    /// The clue to crashes on boards of one tile, with sides of 1 to 20.
    fn clue(crashes: impl Fn(usize) -> bool, sampled: usize) -> Option<String> {
        let observe = |side| Observation {
            case: Case::from_fn(Shape::square(side), 0, |cell| {
                2 * u16::from(cell.row + cell.column == 0)
            }),
            expected: 2,
            verdict: if crashes(side) { Verdict::RuntimeError } else { Verdict::Accepted },
            answer: None,
            is_misprinted: false,
        };
        let observations = (1..=20).map(observe).collect_vec();
        describe(&observations, Rules::Tiles { moves: 5 }, Verdict::RuntimeError, sampled, &|| {
            false
        })
    }

    #[test]
    fn a_condition_needs_every_failure_and_enough_of_them() {
        assert_eq!(
            clue(|side| side > 14 && side != 17, 20).unwrap(),
            "It crashed on 5 of 6 inputs with a side of at least 15, and on none of the other 14."
        );
        assert_eq!(
            clue(|side| side % 2 == 1, 20).unwrap(),
            "It crashed on 10 of 10 inputs with an odd side, and on none of the other 10."
        );
        assert_eq!(clue(|_| true, 20).unwrap(), "It crashed on all 20 inputs.");
        assert_eq!(clue(|side| side == 1 || side > 14, 20), None);
        assert_eq!(clue(|side| side > 14, 15), None);
    }
}
