//! One input, what the program did with it, and the verdict.

use itertools::Itertools;

use super::program::{Ending, Run};
use crate::notation;
use crate::practice::{Case, Rules, Solved};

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
    /// Set if the program ended normally, and printed just one number in the right form.
    pub answer: Option<i128>,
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

    fn answer_in(self, output: &[u8]) -> Option<i128> {
        let label = notation::label(self.is_counted, 0);
        let number: i128 = str::from_utf8(words(output).last()?).ok()?.parse().ok()?;
        is_same_text(output, &format!("{label}{number}")).then_some(number)
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Whether the two differ only in white space between words and around them.
pub fn is_same_text(output: &[u8], expected: &str) -> bool {
    words(output).eq(words(expected.as_bytes()))
}

impl Test {
    /// The case, if there is just one.
    pub fn single(&self) -> Option<&Solved> {
        self.cases.iter().exactly_one().ok()
    }
}

impl Trial {
    pub fn judged(test: Test, run: Run) -> Self {
        let verdict = match run.ending {
            Ending::TimedOut(_) => Verdict::TimeLimitExceeded,
            Ending::Exited(status) if !status.success() => Verdict::RuntimeError,
            Ending::Exited(_) if is_same_text(&run.stdout, &test.expected) => Verdict::Accepted,
            Ending::Exited(_) | Ending::Flooded => Verdict::WrongAnswer,
        };
        Self { test, verdict, run }
    }

    pub fn observation(&self, variant: Variant) -> Option<Observation> {
        let Solved { case, answer: expected } = self.test.single()?.clone();
        let has_answered = matches!(self.run.ending, Ending::Exited(status) if status.success());
        let answer = variant.answer_in(&self.run.stdout).filter(|_| has_answered);
        // No answer within the problems' limits comes near 2^127.
        Some(Observation { case, expected: expected.cast_signed(), verdict: self.verdict, answer })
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
    fn an_answer_is_one_plain_number_in_the_right_form() {
        let [plain, counted] = [false, true]
            .map(|is_counted| Variant { rules: Rules::Tiles { moves: 5 }, is_counted });
        for (output, as_plain, as_counted) in [
            (" 16\r\n", Some(16), None),
            ("-1", Some(-1), None),
            ("#1  16\n", None, Some(16)),
            ("#2 16", None, None),
            ("016", None, None),
            ("16.0", None, None),
            ("8\n16", None, None),
            ("", None, None),
        ] {
            let answers = [plain, counted].map(|variant| variant.answer_in(output.as_bytes()));
            assert_eq!(answers, [as_plain, as_counted], "{output:?}");
        }
    }
}
