//! A 4x4 board as one word, with a hexadecimal digit for each exponent.

use crate::text::ReadErrorKind::NotANumber;
use crate::text::cases::Form;
use crate::text::error::Result;
use crate::text::kind::Kind;
use crate::text::line::{excerpt, words};
use crate::text::reader::Reader;
use crate::text::{Cells, ReadError};

const SIDE: usize = 4;
const DIGITS: usize = SIDE * SIDE;

/// Reads the next line if it should be such a word, and refuses one that was not asked for.
pub(in crate::text) fn read(reader: &mut Reader, kind: Kind) -> Result<bool> {
    let Some((cells, line)) = reader.puzzle.cells().zip(reader.lines.peek(0)?) else {
        return Ok(false);
    };
    let (word, start) = (line.data().trim().trim_matches(['"', ',']), line.start());
    let (digits, has_prefix) =
        word.strip_prefix("0x").map_or((word, false), |digits| (digits, true));
    // Rust's `{:#x}` leaves out the leading zeros of a raw word.
    let is_whole =
        digits.len() == DIGITS || has_prefix && cells != Cells::Hex && digits.len() < DIGITS;
    let value =
        u64::from_str_radix(digits, 16).ok().filter(|_| is_whole && !digits.starts_with('+'));
    // A note is no word with a slip in it.
    let is_note = || {
        words(&line.text).all(|word| {
            word.matches(|letter: char| letter.is_ascii_hexdigit()).count() < DIGITS / 2
        })
    };
    let raw = match (cells, value) {
        (Cells::Raw, Some(raw)) => Ok(raw.to_le_bytes().map(|byte| [byte & 15, byte >> 4])),
        (Cells::Hex, Some(hex)) => Ok(hex.to_be_bytes().map(|byte| [byte >> 4, byte & 15])),
        (_, Some(_)) => Err("could be a board in hexadecimal: add --cells hex, or --cells raw"),
        (Cells::Raw | Cells::Hex, None)
            if !matches!(kind, Kind::Blank | Kind::Note | Kind::Rule) || !is_note() =>
        {
            Err("is not 16 hexadecimal digits")
        }
        _ => return Ok(false),
    };
    let exponents = raw.map_err(|fault| {
        ReadError::new(NotANumber, start, format!("{} {fault}", excerpt(line.text.trim())))
    })?;
    let cells = exponents
        .as_flattened()
        .iter()
        .filter_map(|&exponent| reader.puzzle.cell(exponent.into()))
        .collect();
    reader.lines.take();
    reader.cases.push_board(Form::Closed, (start, start.line), SIDE, cells).map(|()| true)
}
