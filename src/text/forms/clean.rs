//! The fast path for a row: short numbers, with one space between them.

use crate::text::puzzle::Puzzle;

/// Appends the cells of such a row. With any other it appends nothing, and gives false.
pub(super) fn append(mut text: &[u8], puzzle: Puzzle, cells: &mut Vec<u8>) -> bool {
    let (pairs, last) = text.as_chunks();
    // With no early exit, the compiler checks many pairs at once.
    let is_digit = |all, &[digit, gap]: &[u8; 2]| all & digit.is_ascii_digit() & (gap == b' ');
    if puzzle.cells().is_none() && pairs.iter().fold(last.iter().all(u8::is_ascii_digit), is_digit)
    {
        cells.extend(pairs.iter().map(|&pair| u16::from_le_bytes(pair) as u8 - b'0'));
        cells.extend(last.iter().map(|digit| digit - b'0'));
        return true;
    }
    let before = cells.len();
    while !text.is_empty() {
        let bytes = match text.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => text.iter().rfold(b' '.into(), |bytes, &byte| bytes << 8 | u64::from(byte)),
        };
        // A digit becomes its value, and adding 0x76 sets the top bit of any byte above 9.
        let word = bytes ^ 0x3030_3030_3030_3030;
        let not_digits = (((word & 0x7f7f_7f7f_7f7f_7f7f) + 0x7676_7676_7676_7676) | word)
            & 0x8080_8080_8080_8080;
        let digits = not_digits.trailing_zeros() as usize / 8;
        let is_number = (1..=4).contains(&digits) && (bytes >> (8 * digits)) as u8 == b' ';
        let Some(cell) = is_number.then(|| puzzle.cell(value(word, digits))).flatten() else {
            cells.truncate(before);
            return false;
        };
        cells.push(cell);
        text = text.get(digits + 1..).unwrap_or_default();
    }
    true
}

/// The number whose digits are the lowest bytes of a word, by joining them in pairs.
fn value(word: u64, digits: usize) -> u64 {
    let padded = (word as u32) << (32 - 8 * digits);
    let pairs = (padded * 10 + (padded >> 8)) & 0x00ff_00ff;
    u64::from((pairs & 0xff) * 100 + (pairs >> 16))
}
