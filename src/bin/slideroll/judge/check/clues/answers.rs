//! What the wrong answers look like beside the right ones.

use itertools::Itertools;
use slideroll::support::plural::counted;

use crate::judge::check::trial::Observation;
use crate::judge::practice::{Case, Rules};

/// Fewer wrong answers than this may well be alike by chance.
const FEWEST_FAILURES: usize = 3;

/// Answers that no play gives, for any number of moves.
type Impossible = (&'static str, fn(&Case, i128) -> bool);
const IMPOSSIBLE_TILES: [Impossible; 3] = [
    ("above the sum of all tiles", |case, answer| answer > tiles(case).sum()),
    ("below the largest tile at the start", |case, answer| Some(answer) < tiles(case).max()),
    ("not a power of two", |_, answer| answer > 0 && answer.count_ones() > 1),
];

fn tiles(case: &Case) -> impl Iterator<Item = i128> {
    case.numbers.iter().map(|&tile| tile.into())
}

pub fn summary(observations: &[Observation], rules: Rules) -> Option<String> {
    let distinct: Vec<_> = observations.iter().unique_by(|seen| &seen.case).collect();
    let wrong: Vec<_> =
        distinct.iter().filter_map(|&seen| Some((seen, seen.wrong_answer()?))).collect();
    if wrong.len() < FEWEST_FAILURES {
        return None;
    }
    let (count, inputs) = (wrong.len(), counted(distinct.len(), "input"));
    if let Ok(answer) = wrong.iter().map(|&(_, answer)| answer).all_equal_value()
        && !wrong.iter().map(|(seen, _)| seen.expected).all_equal()
    {
        return Some(format!("It gave {count} wrong answers on {inputs}, and each was {answer}."));
    }

    let too_low = wrong.iter().filter(|&&(seen, answer)| answer < seen.expected).count();
    let kinds = if matches!(rules, Rules::Tiles { .. }) { &IMPOSSIBLE_TILES[..] } else { &[] };
    let impossible = kinds.iter().filter_map(|(what, holds)| {
        let count = wrong.iter().filter(|&&(seen, answer)| holds(&seen.case, answer)).count();
        (count > 0).then(|| format!(" {count} {} {what}.", if count == 1 { "was" } else { "were" }))
    });
    let impossible: String = impossible.collect();
    let direction = match (too_low, count - too_low) {
        (_, 0) => "all too low".into(),
        (0, _) => "all too high".into(),
        // A die that strays scores more or less by chance.
        _ if kinds.is_empty() => return None,
        (low, high) => format!("{low} too low and {high} too high"),
    };
    Some(format!("It gave {count} wrong answers on {inputs}: {direction}.{impossible}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::check::trial::Verdict;
    use crate::judge::practice::Shape;

    /// The clue to these answers on the boards `t t / . .`, for t = 2, 4, 8 and so on.
    fn clue(answers: &[i128]) -> Option<String> {
        let observe = |(&answer, power): (&i128, u16)| Observation {
            case: Case {
                shape: Shape::square(2),
                numbers: vec![1 << power, 1 << power, 0, 0],
                rolls: 0,
            },
            expected: 2 << power,
            verdict: if answer == 2 << power { Verdict::Accepted } else { Verdict::WrongAnswer },
            answer: Some(answer),
            is_misprinted: false,
        };
        summary(&answers.iter().zip(1..).map(observe).collect_vec(), Rules::Tiles { moves: 5 })
    }

    #[test]
    fn the_counts_are_those_of_the_answers() {
        assert_eq!(clue(&[4, 4, 8, 32]), None);
        assert_eq!(
            clue(&[4, 4, 8, 16]).unwrap(),
            "It gave 3 wrong answers on 4 inputs: all too low."
        );
        assert_eq!(
            clue(&[0, 8, 0, 0]).unwrap(),
            "It gave 3 wrong answers on 4 inputs, and each was 0."
        );
        assert_eq!(
            clue(&[8, 16, 6]).unwrap(),
            "It gave 3 wrong answers on 3 inputs: 1 too low and 2 too high. 2 were above the sum of all tiles. \
             1 was below the largest tile at the start. 1 was not a power of two."
        );
    }
}
