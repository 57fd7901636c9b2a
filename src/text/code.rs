//! A board as one word, with a character for each exponent.

use super::cases::Cases;
use super::error::ReadErrorKind::NotANumber;
use super::error::{ReadError, Remedy, Result};
use super::input::{Cells, Options};
use super::large;
use super::line::{Line, excerpt, is_blank, words};
use super::puzzle::Puzzle;

/// Of a 4x4 board.
const WORD_DIGITS: usize = 16;
/// The digits go on to `h`, for 131072.
const RADIX: u32 = 18;
const DIGIT_F: u8 = 15;

/// The exponents that a line spells, and the board's columns.
fn parse(line: &Line, options: &Options) -> Option<(Vec<u8>, usize)> {
    let link = line.text.rsplit_once("/p/").map(|(_, code)| code.trim_end().trim_end_matches('/'));
    let word = link
        .unwrap_or(line.data())
        .trim_matches(|letter| is_blank(letter) || "\",;".contains(letter));
    // Rust's `{:#x}` and Python's `hex` leave out the leading zeros.
    let (digits, radix) = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(digits) if (1..=WORD_DIGITS).contains(&digits.len()) => {
            (&format!("{digits:0>WORD_DIGITS$}")[..], 16)
        }
        _ => (word, if options.cells == Cells::Raw { 16 } else { RADIX }),
    };
    let mut exponents: Vec<_> =
        digits.chars().map(|digit| Some(digit.to_digit(radix)? as u8)).collect::<Option<_>>()?;
    let columns = options.flat_columns(exponents.len())?;
    let is_usual = options.size.is_some() || exponents.len() <= WORD_DIGITS;
    if options.cells == Cells::Raw {
        exponents.reverse();
        return (exponents.len() == WORD_DIGITS).then_some((exponents, columns));
    }
    is_usual.then_some((exponents, columns))
}

/// The error for a code that was not asked for, if the line is one.
pub(super) fn unasked(line: &Line, options: &Options) -> Option<ReadError> {
    parse(line, options)?;
    let cause = format!("{} could be a board's code", excerpt(line.text.trim()));
    Some(ReadError::new(NotANumber, line.start(), cause).with_remedy(Some(Remedy::Code)))
}

/// Whether a line is a 4x4 code with a large tile, which is no number and no note.
pub(super) fn has_large_tile(line: &Line, options: &Options) -> bool {
    let is_so =
        |(digits, _): (Vec<u8>, _)| digits.len() == WORD_DIGITS && digits.contains(&DIGIT_F);
    options.large_tiles && parse(line, options).is_some_and(is_so)
}

/// Whether a line is so like a 4x4 word that it must not be skipped or read as a number.
pub(super) fn is_word(line: &Line) -> bool {
    let word = line.data().trim();
    word.starts_with("0x") || word.len() == WORD_DIGITS
}

/// Reads a line as a code, and gives true. It gives false for a note that is no code with a slip in it.
pub(super) fn read(line: &Line, is_note: bool, cases: &mut Cases) -> Result<bool> {
    if let Some((exponents, columns)) = parse(line, cases.options) {
        let is_large = |exponent| exponent == DIGIT_F && cases.options.large_tiles;
        let exponents =
            exponents.iter().map(|&digit| if is_large(digit) { large::EXPONENT } else { digit });
        let cells =
            exponents.filter_map(|exponent| Puzzle::Rectangles(Cells::Hex).cell(exponent.into()));
        return cases.push_board(line.start(), columns, cells.collect()).map(|()| true);
    }
    let has_digits =
        |word: &str| word.matches(|letter: char| letter.is_digit(RADIX)).count() >= WORD_DIGITS / 2;
    if is_note && !words(&line.text).any(has_digits) {
        return Ok(false);
    }
    let wanted = match cases.options.size {
        _ if cases.options.cells == Cells::Raw => "16 hexadecimal digits".into(),
        Some((rows, columns)) => format!("a code of {rows}x{columns} digits from 0 to h"),
        None => "a code of 9 or 16 digits from 0 to h".to_owned(),
    };
    Err(ReadError::new(
        NotANumber,
        line.start(),
        format!("{} is not {wanted}", excerpt(line.text.trim())),
    ))
}
