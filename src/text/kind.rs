//! What a line between cases starts. One that could be numbers with a slip in them counts as
//! numbers, so that the slip is an error and not a skipped note.

use super::line::{BARS, CLOSERS, Line, OPENERS, tokens, words};
use super::numbers::{is_mark, is_ordinal, resembles_cell, resembles_number};

/// This many words of a line decide its kind.
const PREVIEW: usize = 256;
/// With this many numbers or cells, a line is more likely a row than a title.
const LIKELY_ROW: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// A title, a fence or a remark.
    Note,
    /// A header, a count or an answer.
    Number,
    Row,
    /// Rows with slashes or semicolons between them.
    Slashed,
    /// A row with bars between or around its cells.
    Barred,
    /// A line of a frame, such as `+---+---+`.
    Rule,
    List,
    Object,
}

/// Under a case whose header gave `columns`, more counts as a note: were the next header skipped,
/// its rows would be refused.
pub(super) fn kind(line: &Line, columns: Option<usize>) -> Kind {
    if line.text.bytes().all(|byte| byte.is_ascii_digit()) && !line.text.is_empty() {
        return Kind::Number;
    }
    let data = line.data();
    let list = opening(data).filter(|&bracket| is_list(&data[bracket..]));
    let key = data.trim_start().strip_prefix('{').map_or("", str::trim_start);
    let words: Vec<_> = words(data).take(PREVIEW).collect();
    match words[..] {
        _ if line.is_blank() => Kind::Blank,
        _ if key.starts_with('"') || key.starts_with('\'') && list.is_none() => Kind::Object,
        // A named list under a case is its working.
        _ if list.is_some_and(|bracket| data[..bracket].trim().is_empty() || columns.is_none()) => {
            Kind::List
        }
        _ if list.is_some() => Kind::Note,
        _ if is_rule(data) => Kind::Rule,
        _ if data.contains(BARS) && words.iter().all(|word| resembles_cell(word)) => Kind::Barred,
        _ if data.contains(OPENERS) && words.len() <= 2 => Kind::Note,
        // Without a space, `1/2` is a page or a date.
        _ if data.contains('/') && !data.trim().contains([' ', '\t', ',']) => Kind::Note,
        [word] if resembles_number(word) && !data.contains(CLOSERS) => Kind::Number,
        // The board of another key or call, which is not read, must not be skipped either.
        _ if columns.is_none()
            && (data.contains("[[") || data.contains("{\""))
            && words.len() > 2 =>
        {
            Kind::Row
        }
        _ if !could_be_cells(&words, columns) => Kind::Note,
        _ if data.contains('/') => Kind::Slashed,
        _ if has_semicolon_rows(data) => Kind::Slashed,
        _ => Kind::Row,
    }
}

/// In `2;0;4;8` and `2; 2 0 4 8`, the semicolons part cells or follow a header instead.
fn has_semicolon_rows(text: &str) -> bool {
    let lengths = text.split(';').map(|part| words(part).count()).filter(|&length| length > 0);
    matches!(lengths.take(3).collect::<Vec<_>>()[..], [(2..), _, ..] | [_, (2..), _])
}

fn could_be_cells(words: &[&str], columns: Option<usize>) -> bool {
    let marks = words.iter().filter(|word| is_mark(word) && **word != ".").count();
    let mut others: Vec<_> = words.iter().filter(|word| !resembles_cell(word)).collect();
    let (slips, cells) = (others.len(), words.len() - others.len());
    others.dedup();
    let is_long = words.len() >= LIKELY_ROW;
    match (words, &others[..]) {
        ([] | [_], _) => false,
        // `1. 2048` numbers a title, but `2. 0.` are floats.
        ([first, second], _) if is_ordinal(first) && !is_ordinal(second) => false,
        // `- - -` divides cases, and `- 16` is a bullet.
        _ if columns.is_some() && marks > 0 => {
            slips == 0 && marks < cells && (is_long || columns == Some(cells))
        }
        (_, []) => true,
        _ if cells == 0 => false,
        (_, [other]) if other.len() == 1 && slips == 1 && other.contains(char::is_alphabetic) => {
            true
        }
        (_, [other]) if other.len() == 1 && columns == Some(words.len()) => {
            other.contains(['?', '*'])
        }
        _ if columns.is_some() => false,
        // One damaged cell, or an unknown mark for the empty ones.
        (_, [other])
            if cells >= LIKELY_ROW || is_long && (slips > 1 || other.chars().count() == 1) =>
        {
            true
        }
        _ => words.len() > 3 && words[..3].iter().all(|word| resembles_cell(word)),
    }
}

/// Where a list's first bracket is, if no more than a name and a call stand before it, as in
/// `board = np.array([` or `int board[2][2] = {`.
pub(super) fn opening(text: &str) -> Option<usize> {
    let is_in_name =
        |letter: char| letter.is_ascii_alphanumeric() || " \t_.\"'=:({[]".contains(letter);
    let name = text.find(|letter| !is_in_name(letter)).unwrap_or(text.len());
    text[..name].match_indices(OPENERS).map(|(bracket, _)| bracket).find(|&bracket| {
        let before = text[..bracket].trim_matches([' ', '\t']);
        let has_key = text[bracket..].starts_with('{') && text[..name].contains(':');
        (before.is_empty() || before.ends_with(['=', ':', '('])) && !has_key
    })
}

/// Whether brackets hold cells. `[2]` numbers a case, and `(4, 4)` is a shape or a place.
fn is_list(text: &str) -> bool {
    let items = text[1..].trim_start();
    let inside = items.split(CLOSERS).next().unwrap_or_default();
    let cells: Vec<_> = words(inside).take(PREVIEW).collect();
    match tokens(items).next() {
        None | Some("[") => true,
        Some("(" | "{") => cells.first().is_none_or(|word| resembles_cell(word)),
        Some(first) if inside.len() == items.len() && resembles_cell(first) => true,
        _ => could_be_cells(&cells, None) && (cells.len() > 2 || !text.starts_with('(')),
    }
}

pub(super) fn is_in_rule(letter: char) -> bool {
    "-=_+:~ ".contains(letter) || BARS.contains(&letter) || ('─'..='╿').contains(&letter)
}

/// A dash alone, two between spaces, or nothing between two bars, is an empty cell instead.
pub(super) fn is_rule(text: &str) -> bool {
    let inner = text.trim().strip_prefix(BARS).unwrap_or(text.trim());
    let inner = inner.strip_suffix(BARS).unwrap_or(inner);
    inner.chars().nth(1).is_some()
        && inner.chars().all(is_in_rule)
        && inner.split(BARS).all(|part| !part.trim().is_empty())
        && !words(inner).any(|word| is_mark(word) || word == "--" && text.contains([' ', '│']))
}
