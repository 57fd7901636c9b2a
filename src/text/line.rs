//! One line, and its words.

use super::error::ReadErrorKind::{self, NotANumber, TooLarge};
use super::error::{Position, ReadError, Result};
use super::numbers::grouped_number;

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];
pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];
pub(super) const COMMENT_MARKS: [&str; 4] = ["#", "//", "<-", "←"];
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

    /// The text before any comment that is not inside a number. This serves where a header or
    /// brackets would show that cells were lost.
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
pub(super) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

fn is_space(letter: char) -> bool {
    is_blank(letter) || letter == '"'
}

fn is_punctuation(letter: char) -> bool {
    matches!(letter, ',' | ';' | '/')
        || [&BARS[..], &OPENERS, &CLOSERS].iter().any(|set| set.contains(&letter))
}

/// Each word, and each comma, semicolon, slash, bar and bracket.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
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

/// Each word, quoted text, comma, semicolon and bracket. A name stays with the bracket that it opens,
/// as in `np.int64(`.
pub(super) fn list_tokens(mut text: &str) -> impl Iterator<Item = &str> {
    /// A quote that stays open for longer is a word.
    const LONGEST_QUOTED: usize = 80;
    let is_mark = |letter| {
        matches!(letter, ',' | ';') || OPENERS.contains(&letter) || CLOSERS.contains(&letter)
    };
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_blank);
        let first = text.chars().next()?;
        let closed =
            || text.bytes().skip(1).take(LONGEST_QUOTED).position(|byte| char::from(byte) == first);
        let word = || text.find(|letter| is_blank(letter) || is_mark(letter)).unwrap_or(text.len());
        let after_name = text.trim_start_matches(|letter: char| {
            letter.is_ascii_alphanumeric() || "_.!".contains(letter)
        });
        let end = match first {
            _ if is_mark(first) => 1,
            '"' | '\'' => closed().map_or_else(word, |inner| inner + 2),
            'a'..='z' | 'A'..='Z' if after_name.starts_with(OPENERS) => {
                text.len() - after_name.len() + 1
            }
            _ => word(),
        };
        let token;
        (token, text) = text.split_at(end);
        Some(token)
    })
}

/// The start of a word, safe to print.
pub(super) fn excerpt(word: &str) -> String {
    const SHOWN: usize = 24;
    let shown: String = word.chars().take(SHOWN).flat_map(char::escape_debug).collect();
    format!("\"{shown}{}\"", if word.chars().count() > SHOWN { "..." } else { "" })
}
