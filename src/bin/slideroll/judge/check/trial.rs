//! One input, what the program did with it, and the verdict.

use itertools::Itertools;

use super::program::{Ending, Run};
use crate::judge::practice::{Case, Rules, Solved};
use crate::shared::notation;

/// What a program is taken to solve, and how it reads and prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub rules: Rules,
    /// Whether the input starts with the number of cases, and answers read `#1 16`.
    pub is_counted: bool,
}

#[derive(Clone)]
pub struct Test {
    pub input: String,
    pub expected: String,
    /// Empty for a user's input outside the problem's limits. Several only if they are counted.
    pub cases: Vec<Solved>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimitExceeded,
}

pub struct Trial {
    pub test: Test,
    pub verdict: Verdict,
    pub run: Run,
}

/// What the program did on an input of one case.
#[derive(Clone)]
pub struct Observation {
    pub case: Case,
    pub expected: i128,
    pub verdict: Verdict,
    /// The last number that it printed, if it ended normally.
    pub answer: Option<i128>,
    /// Whether that number came with other output, or in another form.
    pub is_misprinted: bool,
}

impl Variant {
    pub fn test(self, cases: Vec<Solved>) -> Test {
        let texts: Vec<_> =
            cases.iter().map(|Solved { case, answer }| (self.rules.text(case), *answer)).collect();
        Test { cases, ..self.test_of_texts(&texts) }
    }

    /// From the text and the answer of each case.
    pub fn test_of_texts(self, cases: &[(String, u128)]) -> Test {
        debug_assert!(self.is_counted || cases.len() == 1);
        let mut input = if self.is_counted { format!("{}\n", cases.len()) } else { String::new() };
        input.extend(cases.iter().map(|(text, _)| &**text));
        let mut lines = cases.iter().enumerate().map(|(index, (_, answer))| {
            format!("{}{answer}", notation::label(self.is_counted, index))
        });
        Test { input, expected: lines.join("\n"), cases: Vec::new() }
    }
}

/// Whether the two differ only in white space between words and around them.
pub fn is_same_text(output: &[u8], expected: &str) -> bool {
    let words = output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.eq(expected.split_ascii_whitespace().map(str::as_bytes))
}

/// The last number, if it is whole: 16 for `depth 3`, a new line and `best: 16.0`.
fn last_number(output: &[u8]) -> Option<i128> {
    let mut words = output.rsplit(|byte| !byte.is_ascii_digit() && !b".-".contains(byte));
    let word = str::from_utf8(words.find(|word| word.iter().any(u8::is_ascii_digit))?).ok()?;
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    whole.parse().ok().filter(|_| fraction.trim_matches(['0', '.']).is_empty())
}

impl Test {
    /// The case, if there is just one.
    pub fn single(&self) -> Option<&Solved> {
        self.cases.iter().exactly_one().ok()
    }
}

impl Trial {
    /// A lenient verdict goes by the last number alone.
    pub fn judged(test: Test, run: Run, is_lenient: bool) -> Self {
        let is_right = is_same_text(&run.stdout, &test.expected)
            || is_lenient && last_number(&run.stdout) == last_number(test.expected.as_bytes());
        let verdict = match run.ending {
            Ending::TimedOut(_) => Verdict::TimeLimitExceeded,
            Ending::Exited(status) if !status.success() => Verdict::RuntimeError,
            Ending::Exited(_) if is_right => Verdict::Accepted,
            Ending::Exited(_) | Ending::Flooded => Verdict::WrongAnswer,
        };
        Self { test, verdict, run }
    }

    pub fn observation(&self, variant: Variant) -> Option<Observation> {
        let Solved { case, answer: expected } = self.test.single()?.clone();
        let has_answered = matches!(self.run.ending, Ending::Exited(status) if status.success());
        let answer = last_number(&self.run.stdout).filter(|_| has_answered);
        let label = notation::label(variant.is_counted, 0);
        let is_misprinted = answer
            .is_some_and(|number| !is_same_text(&self.run.stdout, &format!("{label}{number}")));
        // No answer within the problems' limits comes near 2^127.
        Some(Observation {
            case,
            expected: expected.cast_signed(),
            verdict: self.verdict,
            answer,
            is_misprinted,
        })
    }
}

impl Observation {
    /// The answer, if there is one and it is wrong.
    pub fn wrong_answer(&self) -> Option<i128> {
        self.answer.filter(|&answer| answer != self.expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_the_last_number_if_that_is_whole() {
        for (output, answer) in [
            (" 16\r\n", Some(16)),
            ("#1  -1", Some(-1)),
            ("8\nbest: 16.0\n---", Some(16)),
            ("16\n0.25 s", None),
            ("None", None),
        ] {
            assert_eq!(last_number(output.as_bytes()), answer, "{output:?}");
        }
    }
}
