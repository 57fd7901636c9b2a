//! The fast paths for text as a judge or a program writes it: short numbers, with one space between them,
//! or in a line on its own, with one comma, semicolon or tab.

use super::cases::{Cases, Form, Outline};
use super::error::Result;
use super::lines::Lines;
use super::puzzle::Puzzle;

/// Reads such cases straight from the decoded text, while the whole of the next one is there.
/// Only under other cases with headers is a number above its rows sure to be a header.
pub(super) fn read_cases(lines: &mut Lines, cases: &mut Cases) -> Result<()> {
    let is_headed = |case: Option<Outline>| case.is_some_and(|case| case.form == Form::Headed);
    if !(is_headed(cases.first) && is_headed(cases.last)) {
        return Ok(());
    }
    let (puzzle, mut header) = (cases.puzzle, [0; 3]);
    let header = &mut header[..puzzle.header().len()];
    while let Some(mut text) = lines.unread()
        && let Some((rows, columns, cells)) = case(&mut text, puzzle, header)
    {
        let (start, bytes_left) = (lines.end, text.len());
        lines.take_unread(rows as u64 + 1, bytes_left);
        cases.push(Outline { form: Form::Headed, rows, columns, start }, header, cells)?;
    }
    Ok(())
}

/// Takes a header and its rows off a text.
fn case(text: &mut &[u8], puzzle: Puzzle, header: &mut [u64]) -> Option<(usize, usize, Vec<u8>)> {
    for (index, number) in header.iter_mut().enumerate() {
        *text = if index == 0 { text } else { text.strip_prefix(b" ")? };
        let (digits, rest) = text.split_at(text.iter().position(|byte| !byte.is_ascii_digit())?);
        // With leading zeros, a word could be a board in hexadecimal.
        digits.first().filter(|&&digit| digit != b'0')?;
        (*number, *text) = (str::from_utf8(digits).ok()?.parse().ok()?, rest);
    }
    *text = after_line_end(text)?;
    // A 1 above one number may be an answer instead.
    let (rows, columns) = puzzle.shape(header).ok().filter(|&(rows, _)| rows > 1)?;
    // A cell takes at least two bytes, so no memory is taken for a case that is not all there.
    if 2 * rows * columns > text.len() {
        return None;
    }
    let mut cells = Vec::new();
    cells.try_reserve_exact(rows * columns).ok()?;
    for row in 1..=rows {
        *text = after_line_end(append(text, (columns, b' '), puzzle, &mut cells))
            .filter(|_| cells.len() == row * columns)?;
    }
    Some((rows, columns, cells))
}

fn after_line_end(text: &[u8]) -> Option<&[u8]> {
    match text.strip_prefix(b" ").unwrap_or(text) {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Appends the cells of such a line. With any other it appends nothing, and gives false.
pub(super) fn append_line(text: &[u8], puzzle: Puzzle, cells: &mut Vec<u8>) -> bool {
    let before = cells.len();
    let separator =
        text.iter().find(|byte| !byte.is_ascii_digit()).filter(|byte| b",;\t".contains(byte));
    let separator = separator.map_or(b' ', |&byte| byte);
    let rest = append(text, (text.len().div_ceil(2), separator), puzzle, cells);
    let is_clean = rest.is_empty() || rest == [separator];
    if !is_clean {
        cells.truncate(before);
    }
    is_clean
}

/// Appends up to `most` cells from the start of a text, and gives what follows the last one.
#[inline]
fn append<'a>(
    text: &'a [u8],
    (most, separator): (usize, u8),
    puzzle: Puzzle,
    cells: &mut Vec<u8>,
) -> &'a [u8] {
    let (mut next, mut rest, mut most) = (text, text, most);
    if puzzle.cells().is_none() {
        let done =
            append_digits(&text[..text.len().min(2 * most.saturating_sub(1))], separator, cells);
        (next, rest, most) =
            (&text[2 * done..], &text[(2 * done).saturating_sub(1)..], most - done);
        // As below, a space may follow any other separator.
        if done > 0 && separator != b' ' {
            next = next.strip_prefix(b" ").unwrap_or(next);
        }
    }
    for _ in 0..most {
        let bytes = match next.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => next.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
        };
        // A digit becomes its value, and adding 0x76 sets the top bit of any byte above 9.
        let word = bytes ^ 0x3030_3030_3030_3030;
        let not_digits = (((word & 0x7f7f_7f7f_7f7f_7f7f) + 0x7676_7676_7676_7676) | word)
            & 0x8080_8080_8080_8080;
        let digits = not_digits.trailing_zeros() as usize / 8;
        let is_short = (1..=4).contains(&digits);
        let Some(cell) = is_short.then(|| puzzle.cell(value(word, digits))).flatten() else {
            break;
        };
        cells.push(cell);
        rest = &next[digits..];
        next = match rest {
            [gap, b' ', after @ ..] if *gap == separator && separator != b' ' => after,
            [gap, after @ ..] if *gap == separator => after,
            _ => break,
        };
    }
    rest
}

/// Appends single digits, each with a separator after it, eight at a time while there are such. Counts them.
#[inline]
fn append_digits(text: &[u8], separator: u8, cells: &mut Vec<u8>) -> usize {
    const EACH: u64 = 0x0001_0001_0001_0001;
    let (before, zeros) = (cells.len(), EACH * u64::from(u16::from_le_bytes([b'0', separator])));
    for words in text.as_chunks().0.as_chunks::<2>().0 {
        // Only a digit and the separator give less than 10, which stays below 16 on adding 6.
        let [first, second] = words.map(|bytes| u64::from_le_bytes(bytes) ^ zeros);
        let raised = first.wrapping_add(6 * EACH) | second.wrapping_add(6 * EACH);
        if (first | second | raised) & !(15 * EACH) != 0 {
            break;
        }
        // From the lowest byte, the digits `a . b . c . d .` become `a b . . c d . .`, and then `a b c d`.
        let [first, second] = [first, second].map(|digits| {
            let pairs = (digits | digits >> 8) & 0xffff_0000_ffff;
            u64::from((pairs | pairs >> 16) as u32)
        });
        cells.extend_from_slice(&(first | second << 32).to_le_bytes());
    }
    cells.len() - before
}

/// The number whose digits are the lowest bytes of a word, by joining them in pairs.
fn value(word: u64, digits: usize) -> u64 {
    let padded = (word as u32) << (32 - 8 * digits);
    let pairs = (padded * 10 + (padded >> 8)) & 0x00ff_00ff;
    u64::from((pairs & 0xff) * 100 + (pairs >> 16))
}
