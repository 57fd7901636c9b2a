//! What is skipped in or beside a board with no header. Nothing else would show that it held cells.

use super::ReadError;
use super::ReadErrorKind::NotANumber;
use super::cases::{Form, Outline};
use super::error::Result;
use super::kind::{is_in_rule, is_rule};
use super::line::{BARS, DELIMITERS, Line, excerpt, words};
use super::numbers::resembles_cell;

/// A slip can join two cells, and a float may be this long.
const LONGEST_SLIP: usize = 64;
/// What mends a slip: nothing, a space, a digit, or a letter of a mark such as `None`.
const MENDINGS: [&str; 10] = ["", " ", "0", "a", "e", "l", "n", "o", "u", "N"];

/// What was left out of a line, and could have been cells.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    Padding,
    /// A comment of nothing but this many cells.
    Comment(usize),
    /// A comment such as `#28`.
    Digits,
}

impl Doubt {
    pub(super) fn in_comment(line: &Line) -> Option<Self> {
        let comment = line.text[line.data().len()..].strip_prefix(['#', '/', '<', '←'])?;
        let count = words(comment).count();
        // The slip may have been in the first of them.
        let are_cells = words(comment).skip(usize::from(count > 2)).all(resembles_cell);
        let has_digits = comment.starts_with(|letter: char| letter.is_ascii_digit());
        are_cells.then_some(if has_digits { Self::Digits } else { Self::Comment(count) })
    }

    /// Why the board is refused, if it is. Rows that make a square have seldom lost cells.
    pub(super) fn cause(self, is_square: bool, is_one_line: bool) -> Option<&'static str> {
        match self {
            Self::Padding => {
                (!is_square).then_some("its empty fields could be cells: write 0 for those")
            }
            Self::Comment(count) if is_square && !(is_one_line && count > 1) => None,
            _ => Some("its comment could be more cells"),
        }
    }
}

pub(super) fn check_touching(note: &Line, board: Outline) -> Result<()> {
    let Outline { form, rows, columns, .. } = board;
    let width = match form {
        Form::Headed | Form::Closed => return Ok(()),
        Form::OneLine => rows * columns + 1,
        Form::Lines(width) => width,
        Form::Frame => columns,
    };
    let is_label = |number: u64| rows == columns || number < 2 || !number.is_power_of_two();
    let is_title = width == 2 && labelled_number(note).is_some_and(is_label);
    let is_drawn = if form == Form::Frame {
        could_be_rule(note)
    } else {
        rows == 1 && columns > 1 && is_rule(&note.text)
    };
    if is_drawn || could_be_row(note, width) && !is_title {
        let text = excerpt(note.text.trim());
        let cause = format!(
            "{text} could be part of the board that it touches: mend it, or put a blank line between"
        );
        return Err(ReadError::new(NotANumber, note.start(), cause));
    }
    Ok(())
}

/// Whether a note could be a row of `width` cells.
fn could_be_row(note: &Line, width: usize) -> bool {
    [note.data(), &note.text].into_iter().any(|text| {
        let words: Vec<_> = words(text).collect();
        let others: Vec<_> = words.iter().copied().filter(|word| !resembles_cell(word)).collect();
        let are_marks = others.iter().all(|&other| other == others[0])
            || others.len() < width && others.iter().all(|other| other.chars().count() == 1);
        let in_a_row = words.split(|word| !resembles_cell(word)).map(<[_]>::len).max();
        // Empty fields have no word to count.
        let gaps = text.matches(DELIMITERS).chain(text.matches(BARS)).count();
        let fits =
            |mended| words.len() - others.len() + mended == width || gaps > 0 && gaps + 2 >= width;
        words.len() == width && are_marks
            || gaps > 0 && gaps + 2 >= width && !has_word(text)
            || in_a_row >= Some((width - 1).max(2))
            || !words.is_empty() && others.len() <= 2 && is_one_slip(&others.join(" "), fits)
    })
}

/// Whether a change of one character makes cells of a text, in a number that `fits`.
fn is_one_slip(text: &str, fits: impl Fn(usize) -> bool) -> bool {
    let cuts = text.char_indices().map(|(start, letter)| (start, start + letter.len_utf8()));
    let mut places = cuts.flat_map(|(start, end)| [(start, end), (end, end)]).chain([(0, 0)]);
    text.len() <= LONGEST_SLIP
        && (0..=2).any(&fits)
        && places.any(|(start, end)| {
            let mut mended =
                MENDINGS.iter().map(|new| [&text[..start], new, &text[end..]].concat());
            mended.any(|text| words(&text).all(resembles_cell) && fits(words(&text).count()))
        })
}

/// Whether a note is a rule but for one character.
fn could_be_rule(note: &Line) -> bool {
    let drawn = note.text.matches(is_in_rule).count();
    !is_rule(&note.text) && drawn > 1 && note.text.chars().count() <= drawn + 1
}

/// The number of a title or an answer such as `[2]`, `Case 2` or `=> 16`, or 0 for a lone word.
/// These are no longer than a row of two cells.
fn labelled_number(note: &Line) -> Option<u64> {
    let is_label = |word: &str| !resembles_cell(word) && word.len() > 1;
    let number = |word: &str, label| word.parse().ok().filter(|_| is_label(label));
    match words(&note.text).collect::<Vec<_>>()[..] {
        [word] => Some(word.parse().unwrap_or(0)),
        [first, second] => number(second, first).or(number(first, second)),
        _ => None,
    }
    .filter(|_| {
        has_word(&note.text) || !note.text.contains(DELIMITERS) && !note.text.contains(BARS)
    })
}

fn has_word(text: &str) -> bool {
    words(text).any(|word| !resembles_cell(word) && word.matches(char::is_alphabetic).count() > 1)
}
