//! The first roll that a dice program gets wrong.
//!
//! The number of rolls is part of the input, so the same grid with 1, 2, 3... rolls shows what the
//! program scores for each. Its die may have strayed earlier, onto cells that score the same.

use std::cmp::Ordering;

use itertools::Itertools;
use slideroll::dice::{Die, Face};
use slideroll::{Cell, Direction};

use super::walks::{Roll, points_by_cell, rolls_of};
use crate::judge::check::judge::Judge;
use crate::judge::check::trial::{Observation, Trial, Verdict};
use crate::judge::practice::Case;
use crate::shared::exit::Failure;
use crate::shared::notation::{self, compass};

/// The failing grids whose first wrong rolls are compared, and how far each is followed.
const MOST_GRIDS: usize = 12;
const FEWEST_GRIDS: usize = 5;
const MOST_ROLLS_COMPARED: u16 = 40;
/// A trait is reported if this share of the first wrong rolls has it, and at most this share of
/// the right rolls before them.
const SHARE_OF_WRONG: f64 = 0.8;
const SHARE_OF_RIGHT: f64 = 0.4;

/// The same grid with the fewest rolls that fail, if time allows and the verdict is the same.
pub fn cut_at_first_failure(
    judge: &mut Judge<'_>,
    case: &Case,
    verdict: Verdict,
) -> Result<Option<Trial>, Failure> {
    let test = judge.tester();
    let with_rolls = |rolls: usize| test(Case { rolls: rolls as u16, ..case.clone() });
    let rolls = 1..usize::from(case.rolls) + 1;
    let first = judge.first(rolls, &with_rolls, &|verdict| verdict != Verdict::Accepted)?;
    // A stop may have abandoned a run with fewer rolls.
    Ok(first.map(|(_, trial)| trial).filter(|trial| trial.verdict == verdict && !judge.must_stop()))
}

/// What the program scored for the last roll, given that it is right on the ones before.
fn scored(seen: &Observation, last: &Roll) -> Option<i128> {
    seen.answer?.checked_sub(seen.expected - i128::from(last.step.points))
}

/// Describes the last roll of a walk, which is the first that fails.
pub fn describe(seen: &Observation, die: Die) -> String {
    let rolls = rolls_of(&seen.case, die);
    let (number, last) = (rolls.len(), &rolls[rolls.len() - 1]);
    let mut text = match scored(seen, last) {
        Some(scored) => format!(
            "Roll {number} is the first with a wrong score: it adds {scored} instead of {}.{}",
            last.step.points,
            what_would_score(scored, &seen.case, last, die)
        ),
        None => format!("Roll {number} is the first at which it fails."),
    };
    text += &format!(" That roll should {}.", path(last));
    if let [.., before, _] = &rolls[..] {
        let (bottom, cell_number) = (before.step.pose.die[Face::Bottom], before.step.number);
        text += &format!(
            " The one before should {}; then bottom {bottom} against {cell_number} gives {}.",
            path(before),
            before.turn()
        );
    }
    text
}

/// Completes "the roll should".
fn path(roll: &Roll) -> String {
    let bounce = if roll.is_bounce() {
        format!("bounce off the {} edge and ", compass(roll.heading))
    } else {
        String::new()
    };
    let (way, cell) = (compass(roll.step.rolled), notation::cell(roll.step.pose.cell));
    format!(
        "{bounce}go {way} to cell {cell}, a {} in a region of {}",
        roll.step.number, roll.step.region_size
    )
}

/// The other ways from where the die was whose cells score this, with those cells.
fn ways_scoring(scored: i128, case: &Case, roll: &Roll, die: Die) -> Vec<(Direction, Cell)> {
    let points = points_by_cell(case, die);
    let with_cell = |way| Some((way, case.shape.neighbour(roll.from, way)?));
    let ways = Direction::ALL.into_iter().filter_map(with_cell);
    ways.filter(|&(_, cell)| points.contains(&(cell, scored))).collect()
}

/// The size that the right cell's region would need to score this, if the grid has room for it.
fn region_scoring(scored: i128, case: &Case, roll: &Roll) -> Option<usize> {
    (1..=case.shape.area()).find(|&size| size as i128 * i128::from(roll.step.number) == scored)
}

/// Says nothing if both a way and a region would do, since one of the two is then right code.
fn what_would_score(scored: i128, case: &Case, roll: &Roll, die: Die) -> String {
    let going = |(way, cell)| format!("going {} to cell {}", compass(way), notation::cell(cell));
    let ways = ways_scoring(scored, case, roll, die).into_iter().map(going).join(" or ");
    let may_have_stayed =
        case.rolls > 1 && points_by_cell(case, die).contains(&(roll.from, scored));
    match region_scoring(scored, case, roll) {
        None if !ways.is_empty() => format!(" It would get that from {ways}."),
        Some(size) if ways.is_empty() && !may_have_stayed => {
            format!(" It would get that from the right cell with a region of {size}.")
        }
        _ => String::new(),
    }
}

/// What is true of the last of these rolls: of its way, and of its region. Each completes "rolls".
fn traits(rolls: &[Roll], of_way: bool, of_region: bool) -> Vec<String> {
    let [earlier @ .., last] = rolls else { return Vec::new() };
    let mut traits = Vec::new();
    let mut add = |holds: bool, phrase: &str| traits.extend(holds.then(|| phrase.to_owned()));
    add(of_way && last.is_bounce(), "are bounces");
    add(of_way && last.is_bounce(), &format!("bounce off the {} edge", compass(last.heading)));
    add(
        of_region && earlier.iter().any(|roll| roll.region == last.region),
        "reach a region that was scored before",
    );
    if let Some(before) = earlier.last().filter(|_| of_way) {
        let (way, turn) = (compass(before.step.rolled), before.turn());
        add(before.is_bounce(), "come right after a bounce");
        add(true, &format!("come right after {turn}"));
        add(true, &format!("come right after {turn} from {way}"));
    }
    traits
}

/// Compares the first wrong rolls of other failing grids with the right rolls before them.
pub fn compare_walks(
    judge: &mut Judge<'_>,
    sampled: usize,
    die: Die,
) -> Result<Vec<String>, Failure> {
    let failing = judge.observations[..sampled].iter().filter(|seen| seen.wrong_answer().is_some());
    let failing = failing.map(|seen| seen.case.clone()).unique_by(|case| case.numbers.clone());
    // On a narrow grid nearly every roll bounces, and among equal cells a stray die goes unnoticed.
    let is_narrow = |case: &Case| case.shape.rows.min(case.shape.columns) == 2;
    let failing = failing.sorted_by_cached_key(|case| (is_narrow(case), percent_alike(case)));
    let mut walks = Vec::new();
    for case in failing.take(MOST_GRIDS).collect_vec() {
        let case = Case { rolls: case.rolls.min(MOST_ROLLS_COMPARED), ..case };
        let first = cut_at_first_failure(judge, &case, Verdict::WrongAnswer)?;
        walks.extend(first.and_then(|trial| trial.observation(judge.variant)));
    }
    Ok(if walks.len() < FEWEST_GRIDS { Vec::new() } else { common_traits(&walks, die) })
}

/// The share of cells that equal the one before in reading order.
fn percent_alike(case: &Case) -> usize {
    100 * case.numbers.windows(2).filter(|pair| pair[0] == pair[1]).count() / case.numbers.len()
}

/// Each walk ends at its first wrong roll.
fn common_traits(walks: &[Observation], die: Die) -> Vec<String> {
    let rolls = walks.iter().map(|seen| rolls_of(&seen.case, die)).collect_vec();
    // Of the first wrong rolls, those that a neighbour would explain, and those that a size would.
    let (grids, mut strays, mut sizes) = (walks.len(), 0, Vec::new());
    for (seen, last) in walks.iter().zip(rolls.iter().filter_map(|rolls| rolls.last())) {
        let Some(scored) = scored(seen, last) else { continue };
        strays += usize::from(!ways_scoring(scored, &seen.case, last, die).is_empty());
        sizes.extend(
            region_scoring(scored, &seen.case, last).map(|size| size.cmp(&last.step.region_size)),
        );
    }
    let is_common = |count: usize| count as f64 >= SHARE_OF_WRONG * grids as f64;
    let (does_stray, does_miscount) = (is_common(strays), is_common(sizes.len()));
    let tally = |walks: &[&[Roll]]| {
        walks
            .iter()
            .flat_map(|rolls| traits(rolls, does_stray || !does_miscount, !does_stray))
            .counts()
    };
    // A first roll follows no turn, so it would make every turn look rare among the right ones.
    let right =
        rolls.iter().flat_map(|rolls| (2..rolls.len()).map(|count| &rolls[..count])).collect_vec();
    let (wrong, before) = (tally(&rolls.iter().map(Vec::as_slice).collect_vec()), tally(&right));
    let traits = wrong
        .iter()
        .map(|(phrase, &count)| (count, before.get(phrase).copied().unwrap_or(0), phrase));
    let traits = traits.filter(|&(count, earlier, _)| {
        is_common(count)
            && right.len() >= FEWEST_GRIDS
            && earlier as f64 <= SHARE_OF_RIGHT * right.len() as f64
    });

    let mut sentences = Vec::new();
    let is_wrong_at_once = rolls.iter().all(|rolls| rolls.len() == 1);
    if is_wrong_at_once {
        sentences.push(format!(
            "On all {grids} failing grids that were followed, roll 1 is already wrong."
        ));
    } else if let Some((count, earlier, phrase)) =
        traits.min_by_key(|&(count, earlier, phrase)| (grids - count, earlier, phrase))
    {
        sentences.push(format!(
            "On {grids} failing grids, {count} of the first wrong rolls {phrase}, against {earlier} of {} right rolls before them.", right.len()
        ));
    }
    let on = |count| format!("On {count} of {grids} failing grids, the first wrong roll scores");
    if does_stray {
        let is_explained = is_wrong_at_once || sentences.iter().any(|said| said.contains("bounce"));
        let advice = " The rolls before scored right, so compare its die's faces and headings with the table below.";
        let advice = if is_explained { "" } else { advice };
        sentences.push(format!("{} as another neighbour would.{advice}", on(strays)));
    } else if does_miscount {
        let size = match sizes.iter().all_equal_value() {
            Ok(Ordering::Less) => "too small a",
            Ok(_) => "too large a",
            Err(_) => "another size of",
        };
        sentences.push(format!("{} the right number times {size} region.", on(sizes.len())));
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::practice::Shape;

    /// The die goes east to the 5 and turns north, so it bounces south to the region of two 3s.
    fn after_two_rolls(answer: Option<i128>) -> String {
        let case = Case {
            shape: Shape { rows: 2, columns: 3 },
            numbers: vec![4, 5, 7, 1, 3, 3],
            rolls: 2,
        };
        describe(
            &Observation {
                case,
                expected: 5 + 6,
                verdict: Verdict::WrongAnswer,
                answer,
                is_misprinted: false,
            },
            Die::STANDARD,
        )
    }

    #[test]
    fn a_wrong_roll_is_traced_to_what_would_score_it() {
        assert_eq!(
            after_two_rolls(Some(5 + 7)),
            "Roll 2 is the first with a wrong score: it adds 7 instead of 6. It would get that from going east to cell 1,3. \
             That roll should bounce off the north edge and go south to cell 2,2, a 3 in a region of 2. \
             The one before should go east to cell 1,2, a 5 in a region of 1; then bottom 3 against 5 gives an anticlockwise turn."
        );
        assert!(
            after_two_rolls(Some(5 + 3)).contains("that from the right cell with a region of 1.")
        );
        // A region of 7 does not fit the grid.
        assert!(after_two_rolls(Some(5 + 21)).contains("adds 21 instead of 6. That roll"));
        assert!(
            after_two_rolls(Some(i128::MIN)).starts_with("Roll 2 is the first at which it fails.")
        );
    }
}
