//! The answers that a file states after its cases.

use super::input::StatedAnswer;

/// Words that name the answer even with no colon, as in `answer 16`.
const ANSWER: [&str; 7] = ["answer", "ans", "expected", "correct", "답", "정답", "답은"];
/// Words that need the colon, since `output 1` is a title.
const OUTPUT: [&str; 7] = ["out", "output", "result", "score", "출력", "결과", "점수"];
/// Words that may go with those. With any other, as in `my answer: 8`, nothing is stated.
const FILLERS: [&str; 7] = ["the", "is", "right", "sample", "example", "예제", "예상"];
const ARROWS: [&str; 3] = ["=>", "->", "→"];

/// Gathers at most one answer for each case.
#[derive(Default)]
pub(super) struct Answers {
    stated: Vec<StatedAnswer>,
    /// The last case that had a number on a line of its own, and the last that had one in a note.
    last_bare: Option<usize>,
    last_labelled: Option<usize>,
    /// Set by an answer above the first case: a note then belongs to the case below it.
    notes_lead: bool,
    /// The number of cases above the last note, if that was a label such as `out:`.
    announced: Option<usize>,
}

impl Answers {
    /// Whether a number alone could be the answer to the last of this many cases.
    pub(super) fn is_open(&self, cases: usize) -> bool {
        cases > 0 && self.last_bare != Some(cases - 1)
    }

    pub(super) fn is_announced(&self, cases: usize) -> bool {
        self.announced == Some(cases)
    }

    /// Takes a number on a line of its own. It outranks a note, as in `Answer 1` above `16`.
    pub(super) fn bare(&mut self, answer: StatedAnswer) {
        self.stated.pop_if(|last| last.case == answer.case);
        self.last_bare = Some(answer.case);
        self.stated.push(answer);
    }

    /// Takes what a note states, after this many cases.
    pub(super) fn note(&mut self, note: &str, cases: usize, line: u64) {
        let note = note.to_lowercase();
        if note.contains(char::is_alphabetic) {
            self.announced = names(&note, &[&ANSWER, &OUTPUT]).then_some(cases);
        }
        let Some(value) = stated_value(&note, cases) else { return };
        self.announced = None;
        let Some(case) = cases.checked_sub(1) else {
            self.notes_lead = true;
            return;
        };
        if self.notes_lead || self.last_bare == Some(case) {
            return;
        }
        if self.last_labelled.replace(case) == Some(case) {
            // Several answers in a row may be those of all the cases.
            self.stated.pop_if(|last| last.case == case && last.value != value);
        } else {
            self.stated.push(StatedAnswer { case, line, value });
        }
    }

    pub(super) fn into_stated(self) -> Vec<StatedAnswer> {
        self.stated
    }
}

/// The number in `=> 16`, `answer: 16`, `#2 16` or `case #2: 16`, where 2 is `case_number`.
fn stated_value(note: &str, case_number: usize) -> Option<u128> {
    let note = note.trim_end_matches([' ', '\t', ',', ';', '"']);
    let label = note.trim_end_matches(|character: char| character.is_ascii_digit());
    let value = note[label.len()..].parse().ok()?;
    let is_spaced = label.ends_with(char::is_whitespace);
    let label = label.trim();
    let is_numbered =
        label.trim_start_matches("case ").trim_end_matches(':') == format!("#{case_number}");
    let states = ARROWS.contains(&label.trim_start_matches(['#', '/', ' ']))
        || is_numbered && is_spaced
        || names(label, &[&ANSWER]) && label.ends_with(char::is_alphabetic)
        || names(label, &[&ANSWER, &OUTPUT]) && label.ends_with([':', '=', '>', '→']);
    states.then_some(value)
}

/// Whether a label has a word from these lists, and no others but fillers.
fn names(label: &str, lists: &[&[&str]]) -> bool {
    let mut words = label
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty() && !FILLERS.contains(word))
        .peekable();
    words.peek().is_some() && words.all(|word| lists.iter().any(|list| list.contains(&word)))
}
