//! Numbers as programs and spreadsheets write them.

use super::error::ReadErrorKind::{self, BadValue, NotANumber};

/// Past this, a float no longer holds every whole number.
const LARGEST_EXACT_FLOAT: u64 = 1 << 53;

/// Characters in the longest number, leading zeros included.
const LONGEST_NUMBER: usize = 64;

/// The value of a word, or its fault.
pub(super) fn whole_number(word: &str) -> Result<u64, (ReadErrorKind, &'static str)> {
    let is_short = word.len() <= LONGEST_NUMBER;
    match word.as_bytes() {
        digits if digits.iter().all(u8::is_ascii_digit) => {
            word.parse().ok().filter(|_| is_short).ok_or((BadValue, "is too large"))
        }
        _ if !is_short => Err((NotANumber, "is too long for a number")),
        [b'-', b'0'..=b'9', ..] => Err((BadValue, "is negative")),
        b"..." => Err((NotANumber, "stands for cells that were left out")),
        _ => whole_float(word),
    }
}

/// The value of a word such as `2.`, `2.0` or `1.6E+01`. The digits are read exactly, since parsing
/// a float would round `2.0000000000000000001` to a whole number.
fn whole_float(word: &str) -> Result<u64, (ReadErrorKind, &'static str)> {
    const NOT_WHOLE: (ReadErrorKind, &str) = (NotANumber, "is not a whole number");
    const TOO_LARGE: (ReadErrorKind, &str) = (BadValue, "is too large to be exact as a float");

    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let exponent: i16 = exponent.parse().map_err(|_| NOT_WHOLE)?;
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [integer, fraction].concat();
    if integer.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NOT_WHOLE);
    }

    let point = (integer.len() as isize + isize::from(exponent)).max(0) as usize;
    let (whole, rest) = digits.split_at(point.min(digits.len()));
    if rest.bytes().any(|digit| digit != b'0') {
        return Err(NOT_WHOLE);
    }
    let unwritten_zeros = point - whole.len();
    // A spreadsheet shows 123456789012 as 1.23457E+11.
    if unwritten_zeros > 0 && fraction.bytes().any(|digit| digit != b'0') {
        return Err((NotANumber, "may have been rounded: write all its digits"));
    }
    (whole.bytes().map(|digit| digit - b'0').chain(std::iter::repeat_n(0, unwritten_zeros)))
        .try_fold(0, |value: u64, digit| {
            Some(value * 10 + u64::from(digit)).filter(|&value| value <= LARGEST_EXACT_FLOAT)
        })
        .ok_or(TOO_LARGE)
}

/// Whether a word such as `1.000` is a thousand in much of the world.
pub(super) fn could_be_thousands(word: &str) -> bool {
    matches!(word.as_bytes(), [b'1'..=b'9', .., b'.', b'0', b'0', b'0']) && word.len() <= 7
}

/// A number such as `1,024`, if what follows its comma is more likely thousands than a field.
pub(super) fn grouped_number(text: &str) -> Option<&str> {
    text.split(|letter: char| !letter.is_ascii_digit() && letter != ',').find(|word| {
        let Some((high, low)) = word.split_once(',') else { return false };
        let (Ok(1..1000), Ok(all)) = (high.parse(), word.replace(',', "").parse::<u64>()) else {
            return false;
        };
        low.len() % 4 == 3 && (low.starts_with('0') || low.ends_with("00") || all.is_power_of_two())
    })
}

/// Whether a word stands in place of a number.
pub(super) fn is_mark(word: &str) -> bool {
    let is_all = |mark: u8| !word.is_empty() && word.bytes().all(|byte| byte == mark);
    matches!(word, "-" | "·" | "nan" | "NaN" | "null" | "None") || is_all(b'_') || is_all(b'.')
}

/// The thousands of a word such as `2k`, which are 1024 each.
pub(super) fn thousands(word: &str) -> Option<u32> {
    word.strip_suffix(['k', 'K']).filter(|digits| !digits.starts_with('+'))?.parse().ok()
}

/// Whether a word is written as a number of 0 or more, whole or not.
pub(super) fn is_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
        && (word.bytes().all(|byte| byte.is_ascii_digit())
            || word.parse::<f64>().is_ok()
            || thousands(word).is_some())
}

/// Whether a word is like `2.`, which is a float in a row and numbers a title elsewhere.
pub(super) fn is_ordinal(word: &str) -> bool {
    word.strip_suffix('.').is_some_and(|digits| digits.parse::<u64>().is_ok())
}

pub(super) fn resembles_cell(word: &str) -> bool {
    resembles_number(word) || is_mark(word) || is_ordinal(word)
}

/// `16`, `-16`, `16.0`, `1.6E+01`, `l6` and full-width digits do; `1.`, `#1` and `4x4` do not.
pub(super) fn resembles_number(word: &str) -> bool {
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
