//! Telling a note from data, between cases.
//!
//! Skipping a damaged header or a damaged extra row would be a guess. So a line is data, and its
//! damage an error, whenever it could be numbers with a slip in them.

use super::characters::{first_line, is_empty_cell, is_line_end, without_comment, words};
use super::lists;
use super::numbers::resembles_number;

/// What a line between cases holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Line {
    /// A title, a fence or a remark.
    Note,
    /// A header, a count or an answer.
    OneNumber,
    Numbers,
    /// Rows with slashes between them.
    Slashed,
    /// The start of a list, whose first bracket is this many bytes on.
    List(usize),
}

/// What came before a line, which decides how much damage data may show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Nothing,
    /// A case with its header on a line of its own. If the next header is skipped, the rows under
    /// it are refused, so a doubtful line may safely be a note.
    Header {
        columns: usize,
    },
    /// Any other case or row. Nothing would show that the next one was skipped.
    NoHeader {
        columns: usize,
    },
}

/// The kind of the line that `bytes` start with.
#[inline]
pub(super) fn classify(bytes: &[u8], before: Before) -> Line {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_clean = |byte: &&u8| byte.is_ascii_digit() || **byte == b' ';
    match &bytes[digits..] {
        [b'\n' | b'\r', ..] if digits > 0 => Line::OneNumber,
        rest @ [b' ', b'0'..=b'9', ..]
            if digits > 0
                && rest.iter().find(|byte| !is_clean(byte)).is_none_or(|&end| is_line_end(end)) =>
        {
            Line::Numbers
        }
        _ => classify_by_words(bytes, before),
    }
}

fn classify_by_words(bytes: &[u8], before: Before) -> Line {
    let line = without_comment(first_line(bytes));
    let follows_header = matches!(before, Before::Header { .. });
    if let Some(bracket) = lists::opening(line) {
        // `[2]` above a case is its number, and a named list below one is its working.
        let is_whole_input = before == Before::Nothing && bytes.trim_ascii() == line.trim_ascii();
        let items = lists::first_items(&line[bracket..]);
        let is_list = items.is_none_or(|items| match classify_numbers(words(items), before) {
            Line::OneNumber => is_whole_input,
            kind => kind == Line::Numbers,
        });
        if is_list && !(follows_header && bracket > 0) {
            return Line::List(bracket);
        }
    }
    // Without a space, `1/2` is a page or a date.
    if line.contains(&b'/') && words(line).nth(1).is_some() {
        let cells = line.split(|&byte| byte == b'/').flat_map(words);
        if classify_numbers(cells, before) != Line::Note {
            return Line::Slashed;
        }
    }
    classify_numbers(words(line), before)
}

fn classify_numbers<'a>(words: impl Iterator<Item = &'a [u8]>, before: Before) -> Line {
    let (mut numbers, mut ordinals, mut letters, mut marks, mut others) = (0, 0, 0, 0, 0);
    let (mut leading_numbers, mut nulls) = (0, 0);
    for word in words {
        match word {
            _ if resembles_number(word) || word == b"." => numbers += 1,
            _ if is_empty_cell(word) => nulls += 1,
            [digits @ .., b'.'] if digits.iter().all(u8::is_ascii_digit) => ordinals += 1,
            [letter] if letter.is_ascii_alphabetic() => letters += 1,
            b"_" | b"-" | b"?" | b"*" | b"\xc2\xb7" => marks += 1,
            _ => others += 1,
        }
        if letters + marks + others == 0 {
            leading_numbers += 1;
        }
    }
    // `1.` and `1. 2048` number a title, but `2. 0.` are floats. `None` alone is a program's output.
    if ordinals == 1 && numbers <= 1 || nulls == 1 && numbers == 0 {
        return Line::Note;
    }
    let (numbers, slips) = (numbers + ordinals + nulls, letters + marks + others);
    let (fills_row, damaged_from) = match before {
        Before::Nothing => (false, Some(3)),
        Before::Header { columns } => (numbers + slips == columns, None),
        Before::NoHeader { columns } => (numbers + slips == columns, Some(2)),
    };
    let is_data = numbers > 0
        && (marks + others == 0 && letters <= 1
            || letters + others == 0 && (fills_row || numbers + marks >= 4)
            || damaged_from
                .is_some_and(|least| leading_numbers >= least || numbers >= 4 && slips == 1));
    match (is_data, numbers + slips) {
        (false, _) => Line::Note,
        (true, 1) => Line::OneNumber,
        (true, _) => Line::Numbers,
    }
}

/// The words of the line that `bytes` start with, before any comment.
pub(super) fn count_words(bytes: &[u8]) -> usize {
    words(without_comment(first_line(bytes))).count()
}

/// Whether the first line of data is a lone number, and the second as long as a header.
pub(super) fn starts_with_count(bytes: &[u8], header_length: usize) -> bool {
    let lines = bytes.split_inclusive(|&byte| is_line_end(byte));
    let mut data = lines
        .map(|line| (classify(line, Before::Nothing), line))
        .filter(|&(kind, _)| kind != Line::Note);
    data.next().is_some_and(|(kind, _)| kind == Line::OneNumber)
        && data.next().is_some_and(|(kind, line)| match kind {
            Line::OneNumber => header_length == 1,
            _ => kind == Line::Numbers && header_length > 1 && count_words(line) == header_length,
        })
}
