//! Reading the number that the scanner stands at.

use super::{Gap, Scanner};
use crate::text::characters::{
    LONGEST_SEPARATOR, ends_number, excerpt, first_word, is_binary, is_empty_cell,
};
use crate::text::numbers::whole_float;
use crate::text::{ReadError, ReadErrorKind};

/// Characters in the longest number, leading zeros included.
const LONGEST_NUMBER: usize = 64;

impl Scanner<'_> {
    /// Reads the word here, which must be a whole number. Call it after `line_has_more` says yes.
    /// A dot gives 0 if the cell may be empty.
    #[inline]
    pub(in crate::text) fn cell_number(&mut self, may_be_empty: bool) -> Result<u64, ReadError> {
        match self.plain_number()? {
            Some(number) => Ok(number),
            None => self.unusual_number(may_be_empty),
        }
    }

    /// As `cell_number`, but as long as a score can be.
    pub(in crate::text) fn long_number(&mut self) -> Result<u128, ReadError> {
        if let Some(number) = self.plain_number()? {
            return Ok(number.into());
        }
        let word = self.word();
        let is_digits = word.iter().all(u8::is_ascii_digit) && word.len() <= LONGEST_NUMBER;
        match str::from_utf8(word).map(str::parse) {
            Ok(Ok(number)) if is_digits => {
                self.pass_number(word.len());
                Ok(number)
            }
            _ => self.unusual_number(false).map(u128::from),
        }
    }

    /// Reads the word here if it is only digits.
    pub(in crate::text) fn plain_number(&mut self) -> Result<Option<u64>, ReadError> {
        if self.delimiters.is_some_and(|count| count > 1) {
            return Err(self.error(ReadErrorKind::NotANumber, "the field before this one is empty"));
        }
        let wanted = LONGEST_NUMBER + LONGEST_SEPARATOR;
        let ahead = self.peek(wanted)?;
        let ahead = &ahead[..ahead.len().min(wanted)];
        let digits = ahead.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let rest = &ahead[digits..];
        let value = ahead[..digits].iter().try_fold(0u64, |value, digit| {
            value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))
        });
        let is_plain = (1..=LONGEST_NUMBER).contains(&digits)
            && ends_number(rest)
            && !matches!(rest, [b'"', b'0'..=b'9', ..]);
        let Some(value) = value.filter(|_| is_plain) else { return Ok(None) };
        if digits == 3 && self.gap() == Gap::BareComma {
            self.note_grouping(value);
        }
        self.last_number = value;
        self.pass_number(digits);
        Ok(Some(value))
    }

    /// Remembers three digits after a comma if they are more likely thousands than the next field.
    fn note_grouping(&mut self, low: u64) {
        let high = self.last_number;
        let is_first = self.grouped.is_none_or(|(line, ..)| line != self.line);
        if is_first
            && (1..1000).contains(&high)
            && (low < 100
                || low.is_multiple_of(100) && low > 255
                || (high * 1000 + low).is_power_of_two())
        {
            self.grouped = Some((self.line, high, low));
        }
    }

    #[inline]
    fn pass_number(&mut self, length: usize) {
        self.next += length;
        (self.gap_start, self.delimiters) = (self.offset(), Some(0));
    }

    /// The word that `plain_number` declined, cut off just past the longest number.
    fn word(&self) -> &[u8] {
        let ahead = &self.buffer[self.next..self.end.min(self.next + LONGEST_NUMBER + 1)];
        let word = first_word(ahead);
        let is_end = |&end: &usize| word[end].is_ascii() && ends_number(&word[end..]);
        &word[..(1..word.len()).find(is_end).unwrap_or(word.len())]
    }

    #[cold]
    fn unusual_number(&mut self, may_be_empty: bool) -> Result<u64, ReadError> {
        use ReadErrorKind::{BadValue, NotANumber};
        let word = self.word();
        if let Some(&byte) = word.iter().find(|&&byte| is_binary(byte)) {
            return Err(self.not_text(byte));
        }
        let after = &self.buffer[self.next + word.len()..self.end];
        let value = match word {
            _ if matches!(after, [b'"', b'0'..=b'9', ..]) => {
                Err((NotANumber, "has a quote inside the number"))
            }
            _ if may_be_empty && is_empty_cell(word) => Ok(0),
            _ if word.iter().all(u8::is_ascii_digit) => Err((BadValue, "is too large")),
            _ if word.len() > LONGEST_NUMBER => Err((NotANumber, "is too long for a number")),
            [b'-', b'0'..=b'9', ..] => Err((BadValue, "is negative")),
            b"..." => Err((NotANumber, "stands for cells that were left out")),
            _ => whole_float(word),
        };
        let value = value
            .map_err(|(kind, fault)| self.error(kind, format!("{} {fault}", excerpt(word))))?;
        self.pass_number(word.len());
        self.last_number = 0;
        Ok(value)
    }

    /// The fast path: appends up to `most` cells, for as long as the buffer holds short numbers that
    /// `cell` accepts, each followed by a space or the end of the line. It leaves everything else to
    /// [`Self::cell_number`]. Call it after `line_has_more` says yes.
    #[inline]
    pub(in crate::text) fn clean_cells(
        &mut self,
        cells: &mut Vec<u8>,
        most: usize,
        digits_are_cells: bool,
        cell: impl Fn(u64) -> Option<u8>,
    ) {
        // After a comma the digits may be thousands, which only the slow path notices.
        if self.delimiters.is_some_and(|count| count > 1)
            || self.comma_end == self.offset() && self.comma_end > 0
        {
            return;
        }
        let mut rest = &self.buffer[self.next..self.end];
        let limit = cells.len() + most;
        let mut ends_in_space = true;
        while let Some(&bytes) = rest.first_chunk::<8>().filter(|_| cells.len() < limit) {
            if digits_are_cells && cells.len() + 4 <= limit && four_digits(bytes).is_some() {
                let groups = rest.as_chunks().0.iter().take((limit - cells.len()) / 4);
                for digits in groups.map_while(|&bytes| four_digits(bytes)) {
                    cells.extend_from_slice(&digits);
                    rest = &rest[8..];
                }
                continue;
            }
            // A digit becomes its value.
            let word = u64::from_le_bytes(bytes) ^ 0x3030_3030_3030_3030;
            let not_digits = (((word & 0x7f7f_7f7f_7f7f_7f7f) + 0x7676_7676_7676_7676) | word)
                & 0x8080_8080_8080_8080;
            let digits = not_digits.trailing_zeros() as usize / 8;
            if !(1..=4).contains(&digits) || !matches!(bytes[digits], b' ' | b'\n' | b'\r') {
                break;
            }
            let padded = (word as u32) << (32 - 8 * digits);
            let pairs = (padded * 10 + (padded >> 8)) & 0x00ff_00ff;
            let Some(cell) = cell(u64::from((pairs & 0xff) * 100 + (pairs >> 16))) else { break };
            cells.push(cell);
            if bytes[digits] != b' ' {
                (rest, ends_in_space) = (&rest[digits..], false);
                break;
            }
            rest = &rest[digits + 1..];
        }
        let next = self.end - rest.len();
        if next != self.next {
            self.next = next;
            (self.gap_start, self.delimiters) = (self.offset() - u64::from(ends_in_space), Some(0));
        }
    }
}

/// The digits of bytes such as `1 2 3 4 `.
#[inline]
fn four_digits(bytes: [u8; 8]) -> Option<[u8; 4]> {
    // A digit and its space become a 16-bit value below 10, which stays below 16 when 6 is added.
    let word = u64::from_le_bytes(bytes) ^ 0x2030_2030_2030_2030;
    let alternate = (word.wrapping_add(0x0006_0006_0006_0006) | word) & 0xfff0_fff0_fff0_fff0 == 0;
    alternate.then(|| [0, 16, 32, 48].map(|shift| (word >> shift) as u8))
}
