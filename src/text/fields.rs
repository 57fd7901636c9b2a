//! The fields of a line, and which of them are cells.

use super::large;
use super::line::{BARS, is_blank};
use super::numbers::{is_mark, is_number};

/// A field without its quotes, if it is a number, a mark for an empty cell, or nothing.
pub(super) fn cell(field: &str) -> Option<&str> {
    let field = field.trim_matches(is_blank);
    let inner = |quote: char| field.strip_prefix(quote)?.strip_suffix(quote);
    let word = inner('"').or_else(|| inner('\'')).unwrap_or(field).trim_matches(is_blank);
    (word.is_empty() || is_number(word) || is_mark(word) || word == large::MARK).then_some(word)
}

fn is_filled(field: &&str) -> bool {
    !field.chars().all(is_blank)
}

/// Splits at the first kind that the text has of bars, semicolons, commas, tabs and spaces.
///
/// A lone filled field that is no cell is split again, as is the text between just two outer bars:
/// `\t2 4`, `"2 4"` and `| 2 4 |` all have two fields.
pub(super) fn split(text: &str) -> Vec<&str> {
    let quoted =
        text.trim_matches(is_blank).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    // `"2,0"` may be one number with a decimal comma.
    let text =
        quoted.filter(|inner| !inner.contains('"') && !has_decimal_comma(inner)).unwrap_or(text);
    for separators in [&BARS[..], &[';'], &[','], &['\t']] {
        let fields: Vec<_> = text.split(separators).collect();
        let mut filled = fields.iter().copied().filter(is_filled);
        return match (&fields[..], filled.next(), filled.next()) {
            ([_], ..) => continue,
            ([left, inner, right], ..)
                if separators == BARS && !is_filled(left) && !is_filled(right) =>
            {
                if is_filled(inner) { split(inner.trim_matches(is_blank)) } else { vec![inner] }
            }
            (_, Some(only), None) if cell(only).is_none() => split(only),
            _ => fields,
        };
    }
    text.split(is_blank).filter(is_filled).collect()
}

/// The cells of a text that has nothing else.
pub(super) fn row(text: &str) -> Option<Vec<&str>> {
    split(text).into_iter().map(cell).collect()
}

/// Rows of two or more cells, between the first kind that the text has of slashes, semicolons and commas.
pub(super) fn rows(text: &str) -> Option<Vec<Vec<&str>>> {
    let separator = ['/', ';', ','].into_iter().find(|&separator| text.contains(separator))?;
    let parts = || text.trim_matches(is_blank).trim_end_matches(';').split(separator);
    let is_whole = |row: &Vec<&str>| row.len() > 1 && !row.contains(&"");
    let rows = parts().map(|part| row(part.trim_matches(is_blank)).filter(is_whole));
    rows.collect::<Option<Vec<_>>>()
        .filter(|rows| rows.len() > 1 && !(separator == ';' && parts().all(has_decimal_comma)))
}

/// Whether a text is like `2,0` or `16,00`.
fn has_decimal_comma(text: &str) -> bool {
    text.trim_matches(is_blank).split_once(',').is_some_and(|(whole, fraction)| {
        is_number(whole) && !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0')
    })
}
