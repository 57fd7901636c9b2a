//! One line, and its words.

use super::ReadErrorKind::{NotANumber, TooLarge};
use super::error::{Position, Result};
use super::numbers::grouped_number;
use super::{ReadError, ReadErrorKind};

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];
pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];
/// What stands between the fields of a spreadsheet.
pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

#[derive(Clone)]
pub(super) struct Line {
    pub(super) origin: Position,
    pub(super) text: String,
    /// Whether this is a piece of a very long line, which goes on in the next piece.
    pub(super) is_cut: bool,
}

impl Line {
    pub(super) fn number(&self) -> u64 {
        self.origin.line
    }

    /// The text before any comment, which is not inside a number.
    pub(super) fn data(&self) -> &str {
        let is_digit =
            |index: usize| self.text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
        let mut marks = self.text.match_indices(['#', '/', '<', '←']).map(|(start, _)| start);
        let comment = marks.find(|&start| match &self.text.as_bytes()[start..] {
            [b'#', ..] => !(is_digit(start.wrapping_sub(1)) && is_digit(start + 1)),
            [b'/', b'/', ..] | [b'<', b'-', ..] => true,
            [first, ..] => !first.is_ascii(),
            [] => false,
        });
        &self.text[..comment.unwrap_or(self.text.len())]
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(|letter| is_space(letter) || DELIMITERS.contains(&letter))
    }

    /// Whether a row is like `- - -`, which may as well divide cases.
    pub(super) fn is_marks(&self) -> bool {
        !self.data().contains(|letter: char| letter == '.' || letter.is_ascii_digit())
    }

    /// The bytes before a slice of the text.
    pub(super) fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub(super) fn position(&self, part: &str) -> Position {
        let before = &self.text[..self.offset(part)];
        Position { column: self.origin.column + before.chars().count() as u64, ..self.origin }
    }

    pub(super) fn start(&self) -> Position {
        self.position(self.text.trim_start_matches(is_space))
    }

    /// An error at a slice of the text.
    pub(super) fn error(&self, kind: ReadErrorKind, part: &str, cause: String) -> ReadError {
        ReadError::new(kind, self.position(part), cause).with_grouping(grouped_number(&self.text))
    }

    /// What should be the numbers in a slice of the text, where no field between two is empty.
    pub(super) fn numbers<'a>(
        &self,
        part: &'a str,
    ) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        let has_comment = self.data().len() < self.text.len();
        if self.is_cut && has_comment {
            return Err(self.error(TooLarge, part, "a line of 1 MiB has a comment".into()));
        }
        let is_whole = !(self.is_cut || self.origin.column > 1 || has_comment);
        if is_whole && self.text.matches('"').count() % 2 == 1 {
            return Err(self.error(NotANumber, part, "a quote is not closed".into()));
        }
        let inner = part.trim_matches(|letter| is_space(letter) || DELIMITERS.contains(&letter));
        let mut fields = inner.split([',', ';']).skip(1);
        if let Some(field) = fields.find(|field| field.chars().all(is_space)) {
            return Err(self.error(NotANumber, field, "this field is empty: write 0 in it".into()));
        }
        Ok(tokens(part).filter(|token| !token.starts_with(DELIMITERS)))
    }

    /// The commas and semicolons before the first word.
    pub(super) fn margin(&self) -> usize {
        tokens(&self.text).take_while(|token| token.starts_with(DELIMITERS)).count()
    }
}

/// A byte-order mark stands inside joined files.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}

fn is_punctuation(letter: char) -> bool {
    matches!(letter, ',' | ';' | '/')
        || [&BARS[..], &OPENERS, &CLOSERS].iter().any(|set| set.contains(&letter))
}

/// Each word, and each comma, semicolon, slash, bar and bracket.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_space);
        let first = text.chars().next()?;
        let end = text.find(|letter| is_space(letter) || is_punctuation(letter));
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()).max(first.len_utf8()));
        Some(token)
    })
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| !token.starts_with(is_punctuation))
}

/// What stands between commas and semicolons, or if there are none, between tabs. It is `None` if
/// spaces part some words instead.
pub(super) fn fields(text: &str) -> Option<Vec<&str>> {
    let delimiters = if text.contains([',', ';']) { &DELIMITERS[..2] } else { &DELIMITERS[2..] };
    let fields = text.split(delimiters).map(|field| field.trim_matches(is_space));
    fields.map(|field| (!field.contains(is_space)).then_some(field)).collect()
}

/// The start of a word, safe to print.
pub(super) fn excerpt(word: &str) -> String {
    const SHOWN: usize = 24;
    let shown: String = word.chars().take(SHOWN).flat_map(char::escape_debug).collect();
    format!("\"{shown}{}\"", if word.chars().count() > SHOWN { "..." } else { "" })
}
