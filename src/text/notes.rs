//! Telling a note from data, between cases.
//!
//! Skipping a damaged header or a damaged extra row would be a guess. So a line is data, and its
//! damage an error, whenever it could be numbers with a slip in them.

use super::characters::{is_line_end, words};

/// Whether the line that `bytes` start with is a title, a fence or a remark.
pub(super) fn is_note(bytes: &[u8]) -> bool {
    let (mut numbers, mut letters) = (0, 0);
    for word in words(bytes) {
        match word {
            _ if resembles_number(word) => numbers += 1,
            [letter] if letter.is_ascii_alphabetic() => letters += 1,
            _ => return true,
        }
    }
    numbers == 0 || letters > 1
}

/// Whether the first line of data is a lone number, and the second as long as a header.
pub(super) fn starts_with_count(bytes: &[u8], header_length: usize) -> bool {
    let lines = bytes.split(|&byte| is_line_end(byte)).filter(|line| !is_note(line));
    lines.take(2).map(|line| words(line).count()).eq([1, header_length])
}

/// `16`, `-16`, `16.0`, `1.6E+01`, `l6` and full-width digits do; `1.`, `#1` and `4x4` do not.
fn resembles_number(word: &[u8]) -> bool {
    if word.iter().all(u8::is_ascii_digit) {
        return true;
    }
    let Ok(word) = str::from_utf8(word) else { return false };
    let is_digit = |character: char| matches!(character, '0'..='9' | '０'..='９');
    let unsigned = word.strip_prefix(['-', '+', '−']).unwrap_or(word);
    let Some((place, slip)) = unsigned.char_indices().find(|&(_, character)| !is_digit(character))
    else {
        return !unsigned.is_empty();
    };
    let (before, after) = (&unsigned[..place], &unsigned[place + slip.len_utf8()..]);
    let is_scientific = unsigned.starts_with(is_digit)
        && unsigned.contains(['e', 'E'])
        && unsigned.parse::<f64>().is_ok();
    is_scientific
        || after.chars().all(is_digit)
            && match slip {
                '.' => !after.is_empty(),
                'x' | 'X' => before.is_empty() != after.is_empty(),
                _ => slip.is_ascii_alphabetic() && unsigned.len() > 1,
            }
}
