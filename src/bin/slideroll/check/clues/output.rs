//! The right answer, printed wrongly.

use crate::check::program::Ending;
use crate::check::trial::{Trial, Verdict, is_same_text};

pub fn misprinted(trial: &Trial) -> Option<String> {
    let is_whole =
        trial.verdict == Verdict::WrongAnswer && !matches!(trial.run.ending, Ending::Flooded);
    is_whole.then(|| describe(&String::from_utf8_lossy(&trial.run.stdout), &trial.test.expected))?
}

fn describe(output: &str, expected: &str) -> Option<String> {
    let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let last_lines = lines[lines.len().saturating_sub(expected.lines().count())..].join("\n");
    if is_same_text(last_lines.as_bytes(), expected) {
        return Some("Its last line is right. The rest looks like debugging output, which belongs on stderr.".into());
    }
    let answer = expected.rsplit(' ').next()?;
    let words =
        lines.last()?.split(|letter: char| !letter.is_ascii_digit() && !".-".contains(letter));
    let last_number = words.filter_map(|word| word.parse::<f64>().ok()).next_back();
    // Past 2^53, floats that differ as text can be equal.
    let is_exact = answer.len() <= f64::DIGITS as usize;
    (is_exact && !expected.contains('\n') && last_number == answer.parse().ok()).then(|| {
        format!(
            "The last number that it prints is right, but the output must be just \"{expected}\"."
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_right_number_is_called_misprinted() {
        for (output, expected, start) in [
            ("depth 1\n16\n\n", "16", Some("Its last line")),
            ("x\n#1 16\n#2 4", "#1 16\n#2 4", Some("Its last line")),
            ("answer: 16", "16", Some("The last numb")),
            ("16.0", "16", Some("The last numb")),
            ("16", "#1 16", Some("The last numb")),
            ("16\n8", "16", None),
            ("-16", "16", None),
            ("116", "16", None),
            ("", "16", None),
        ] {
            assert_eq!(
                describe(output, expected).as_ref().map(|clue| &clue[..13]),
                start,
                "{output}"
            );
        }
    }
}
