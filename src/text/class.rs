//! What a line is, going by that line alone.

use super::fields::{cell, row, rows, split};
use super::line::{BARS, CLOSERS, COMMENT_MARKS, Line, OPENERS, is_blank, list_tokens, words};
use super::numbers::{is_mark, is_number, is_ordinal, resembles_cell, resembles_number};

/// This many words decide whether a line under a contest's case is one more row.
const PREVIEW: usize = 256;
/// With this many cells, marks among them make no divider or bullet.
const LIKELY_ROW: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Blank,
    /// Only drawing characters, such as `+---+---+`.
    Rule,
    /// A title, a fence or a remark.
    Note,
    /// A header, a count or an answer.
    Number,
    /// Only cells.
    Row,
    /// Rows with slashes, semicolons or commas between them.
    Board,
    /// A list starts at this byte.
    List(usize),
    /// A JSON object starts at this byte.
    Object(usize),
    /// Too like a row to be skipped, but not one.
    Bad,
}

/// `next` is the line below, which is needed only if this one ends by opening a bracket.
pub(super) fn class(line: &Line, next: &str) -> Class {
    if !line.text.is_empty() && line.text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Class::Number;
    }
    let data = uncommented(line);
    if ["#", "//"].iter().any(|mark| line.text.trim_start_matches(is_blank).starts_with(mark)) {
        return Class::Note;
    }
    if let Some(start) = object_start(data, next) {
        return Class::Object(start);
    }
    if let Some(start) = list_start(data, next) {
        return Class::List(start);
    }
    if is_rule(data) {
        return Class::Rule;
    }
    match row(data).as_deref() {
        Some([]) => Class::Blank,
        Some([_]) if data.contains(BARS) => Class::Row,
        // `1.` numbers a title.
        Some([word]) if is_number(word) && !is_ordinal(word) => Class::Number,
        Some([_]) => Class::Note,
        Some(_) => Class::Row,
        // Such as `-2`, which gets the error of a number.
        None if resembles_number(data.trim()) && !data.contains(is_letter) => Class::Number,
        None if rows(data).is_some() => Class::Board,
        None if is_note(data) => Class::Note,
        None => Class::Bad,
    }
}

/// A line without its comment. Only a note with a letter is one, since `#` may stand for a cell.
pub(super) fn uncommented(line: &Line) -> &str {
    let marks = COMMENT_MARKS.iter().filter_map(|mark| Some((line.text.find(mark)?, mark.len())));
    let is_comment = |text: &str| text.contains(is_letter) && is_note(text);
    let comment = marks.min().filter(|&(start, length)| is_comment(&line.text[start + length..]));
    &line.text[..comment.map_or(line.text.len(), |(start, _)| start)]
}

/// Bytes of an unknown encoding count as letters.
fn is_letter(letter: char) -> bool {
    letter.is_alphabetic() || letter == char::REPLACEMENT_CHARACTER
}

fn is_box_drawing(letter: char) -> bool {
    ('─'..='╿').contains(&letter)
}

/// Dashes, underscores and bars alone are a row of empty cells instead.
fn is_rule(text: &str) -> bool {
    let is_drawn =
        |letter| "=+:~".contains(letter) || is_box_drawing(letter) && !BARS.contains(&letter);
    text.chars()
        .all(|letter| is_blank(letter) || "-=_+:~*|".contains(letter) || is_box_drawing(letter))
        && (text.contains(is_drawn)
            || text.contains("--")
            || text.contains("**")
            || text.trim_start().starts_with("|-"))
}

/// Whether words cannot be a row with a slip or an unknown mark in it. Such a row has three cells
/// side by side, or one unknown word that repeats or stands among three or more fields, or a
/// cell beside a number with a slip.
pub(super) fn is_note(text: &str) -> bool {
    let mut run = 0;
    let has_three_cells = words(text).any(|word| {
        run = if cell(word).is_some() { run + 1 } else { 0 };
        run == 3
    });
    let is_around = |letter| is_blank(letter) || "[]".contains(letter);
    let mut fields: Vec<_> =
        split(text).iter().map(|field| field.trim_matches(is_around)).collect();
    fields.retain(|field| !field.is_empty());
    let unknown: Vec<_> = fields.iter().copied().filter(|field| cell(field).is_none()).collect();
    // Different words of an unknown encoding can decode alike.
    let is_lost = |word: &str| word.matches(char::REPLACEMENT_CHARACTER).count() > 1;
    let has_one_word = unknown.iter().all(|&word| word == unknown[0] && !is_lost(word));
    let is_slip = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_digit()) && resembles_number(word)
    };
    let is_row = has_three_cells
        || has_one_word
            && (fields.len() > 2
                || unknown.len() > 1
                || fields.len() == 2 && unknown.iter().any(is_slip));
    let is_drawing = text.contains(|letter| BARS.contains(&letter) || is_box_drawing(letter))
        || text.contains("--");
    !is_row && (text.contains(is_letter) || !is_drawing)
}

/// Whether what stands around a list or an object can be passed over.
pub(super) fn are_notes(before: &str, after: &str) -> bool {
    let before = &before[declaration(before)..];
    !after.contains(['[', ']', '{'])
        && before.matches('[').count() <= before.matches(']').count()
        && is_note(before)
        && is_note(after)
}

/// The length of a declaration such as `int board[2][2] =`, whose brackets hold no cells.
fn declaration(text: &str) -> usize {
    text.find(" = ").map_or(0, |space| space + 1)
}

/// Where a brace is followed by a key in double quotes.
fn object_start(text: &str, next: &str) -> Option<usize> {
    text.match_indices('{').map(|(brace, _)| brace).find(|&brace| {
        let rest = Some(text[brace + 1..].trim_start()).filter(|rest| !rest.is_empty());
        let key =
            rest.unwrap_or(next.trim_start()).strip_prefix('"').and_then(|key| key.split_once('"'));
        key.is_some_and(|(_, after)| after.trim_start().starts_with(':'))
    })
}

/// Where a bracket is followed by another, or by cells. `[2]` numbers a case, and `(2, 3)` among
/// words is a place or a shape.
pub(super) fn list_start(text: &str, next: &str) -> Option<usize> {
    let (head, content) =
        (declaration(text), text.trim_matches(|letter| is_blank(letter) || ",;".contains(letter)));
    text[head..].match_indices(OPENERS).map(|(bracket, _)| head + bracket).find(|&bracket| {
        let (is_round, rest) = (text[bracket..].starts_with('('), &text[bracket + 1..]);
        // That is a call around the list, or a sad face.
        if is_round
            && (rest.starts_with(['[', '{']) || content.len() > 1 && rest.trim_start().is_empty())
        {
            return false;
        }
        let tokens = list_tokens(rest).chain(list_tokens(next)).take(6);
        let items: Vec<_> = tokens.filter(|token| !matches!(*token, "," | ";")).collect();
        let is_cell =
            |word: &str| cell(word).is_some() || resembles_number(word) && word.starts_with('-');
        match items[..] {
            [first, ..] if first.ends_with(OPENERS) => true,
            [first, second, end, ..] if end.starts_with(CLOSERS) => {
                let is_alone = content.starts_with(OPENERS)
                    && content.find(CLOSERS).is_none_or(|end| end + 1 == content.len());
                is_cell(first) && is_cell(second) && is_alone
            }
            [first, second, ..] => is_cell(first) && is_cell(second),
            [first] => is_cell(first),
            [] => false,
        }
    })
}

/// Whether a note under a case of this many columns could be one more row, or a header with a slip
/// in it. Little else counts there: were the next header skipped, its rows would be refused.
pub(super) fn could_be_cells(line: &Line, columns: Option<usize>) -> bool {
    let data = line.data();
    let words: Vec<_> = words(data).take(PREVIEW).collect();
    let marks = words.iter().filter(|word| is_mark(word) && **word != ".").count();
    let others: Vec<_> = words.iter().filter(|word| !resembles_cell(word)).collect();
    let (slips, cells) = (others.len(), words.len() - others.len());
    match (&words[..], &others[..]) {
        _ if data.contains(OPENERS) && words.len() <= 2 || data.contains(BARS) => false,
        // Without a space, `1/2` is a page or a date.
        _ if data.contains('/') && !data.trim().contains([' ', '\t', ',']) => false,
        ([], _) => false,
        ([word], _) => resembles_number(word),
        // `1. 2048` numbers a title, but `2. 0.` are floats.
        ([first, second], _) if is_ordinal(first) && !is_ordinal(second) => false,
        // `- - -` divides cases, and `- 16` is a bullet.
        _ if marks > 0 => {
            slips == 0 && marks < cells && (cells >= LIKELY_ROW || columns == Some(cells))
        }
        // `c0, c1` are names of columns.
        (_, []) => words.iter().any(|word| cell(word).is_some()),
        (_, [other]) if other.len() == 1 && cells > 0 => {
            other.contains(char::is_alphabetic)
                || columns == Some(words.len()) && other.contains(['?', '*'])
        }
        _ => false,
    }
}
