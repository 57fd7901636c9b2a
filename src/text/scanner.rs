//! Numbers and lines from a stream of bytes, through a fixed buffer.

use std::io::{self, Read};

use super::characters::{
    LONGEST_SEPARATOR, Separator, excerpt, first_word, is_binary, is_line_end, separator,
};
use super::decoder::Decoder;
use super::error::Position;
use super::{ReadError, ReadErrorKind, notes};

const BUFFER: usize = 1 << 16;
/// How much of a line decides whether it is a note.
const PREVIEW: usize = 1024;
/// Characters in the longest number, leading zeros included.
const LONGEST_NUMBER: usize = 64;
/// The most bytes of notes and blanks between two numbers, so that endless junk is refused.
const LONGEST_GAP: u64 = 1 << 20;

pub(super) struct Scanner<'a> {
    source: Decoder<'a>,
    buffer: Box<[u8]>,
    /// The unread bytes are `buffer[next..end]`.
    next: usize,
    end: usize,
    exhausted: bool,
    /// Bytes that came before the buffer.
    passed: u64,
    line: u64,
    /// The offset of this line's start, plus the extra bytes of its multi-byte characters so far.
    column_origin: u64,
    /// The offset just past the last number.
    gap_start: u64,
    /// Delimiters since the last number of this line, or `None` before its first.
    delimiters: Option<u32>,
    in_quotes: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source: Decoder::new(source),
            buffer: vec![0; BUFFER].into(),
            next: 0,
            end: 0,
            exhausted: false,
            passed: 0,
            line: 1,
            column_origin: 0,
            gap_start: 0,
            delimiters: None,
            in_quotes: false,
        }
    }

    fn offset(&self) -> u64 {
        self.passed + self.next as u64
    }

    pub(super) fn position(&self) -> Position {
        Position { line: self.line, column: self.offset() - self.column_origin + 1 }
    }

    pub(super) fn error(&self, kind: ReadErrorKind, cause: impl Into<String>) -> ReadError {
        ReadError::new(kind, self.position(), cause)
    }

    /// The unread bytes: at least `wanted` of them, unless the input ends first.
    #[inline]
    fn peek(&mut self, wanted: usize) -> Result<&[u8], ReadError> {
        if self.end - self.next < wanted && !self.exhausted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.next..self.end])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<(), ReadError> {
        self.buffer.copy_within(self.next..self.end, 0);
        (self.passed, self.next, self.end) = (self.offset(), 0, self.end - self.next);
        while self.end < wanted && !self.exhausted {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(ReadError::io(self.position(), error)),
            }
        }
        Ok(())
    }

    fn skip(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.next += bytes;
        if self.offset() - self.gap_start > LONGEST_GAP {
            return Err(self.error(ReadErrorKind::TooLarge, "more than 1 MiB without a number"));
        }
        Ok(())
    }

    /// Skips separators, and says whether the line goes on.
    #[inline]
    pub(super) fn line_has_more(&mut self) -> Result<bool, ReadError> {
        while let Some((kind, length)) = separator(self.peek(LONGEST_SEPARATOR)?) {
            match kind {
                Separator::Space => self.column_origin += length as u64 - 1,
                Separator::Delimiter => self.delimiters = self.delimiters.map(|count| count + 1),
                Separator::Quote => self.in_quotes = !self.in_quotes,
            }
            self.skip(length)?;
        }
        Ok(self.peek(1)?.first().is_some_and(|&byte| !is_line_end(byte)))
    }

    /// Moves to the next line that holds something, if there is one.
    pub(super) fn next_line(&mut self) -> Result<bool, ReadError> {
        while !self.line_has_more()? {
            if self.in_quotes && self.delimiters.is_some() {
                return Err(self.error(ReadErrorKind::NotANumber, "a quote is not closed"));
            }
            let length = match self.peek(2)? {
                [] => return Ok(false),
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.skip(length)?;
            self.line += 1;
            (self.column_origin, self.delimiters, self.in_quotes) = (self.offset(), None, false);
        }
        Ok(true)
    }

    /// The start of what is unread.
    pub(super) fn preview(&mut self) -> Result<&[u8], ReadError> {
        let ahead = self.peek(PREVIEW)?;
        let Some(preview) = ahead.get(..PREVIEW) else { return Ok(ahead) };
        // Half a separator or a lone sign at the cut would make data look like a note.
        let last_digit =
            preview.iter().rposition(u8::is_ascii_digit).filter(|&last| last > PREVIEW / 2);
        Ok(&preview[..last_digit.map_or(PREVIEW, |last| last + 1)])
    }

    /// Skips the rest of the line if it is a note, and says whether it was.
    pub(super) fn skip_note(&mut self) -> Result<bool, ReadError> {
        if !notes::is_note(self.preview()?) {
            return Ok(false);
        }
        while let Some(&byte) = self.peek(1)?.first().filter(|&&byte| !is_line_end(byte)) {
            if is_binary(byte) {
                return Err(self.not_text(byte));
            }
            self.skip(1)?;
            self.column_origin += u64::from(matches!(byte, 0x80..=0xbf));
        }
        Ok(true)
    }

    fn not_text(&self, byte: u8) -> ReadError {
        let hint = if byte == 0 { " (UTF-16 needs its byte-order mark)" } else { "" };
        self.error(ReadErrorKind::NotText, format!("byte 0x{byte:02x} is not text{hint}"))
    }

    /// Reads the word here, which must be a whole number. Call it after `line_has_more` says yes.
    pub(super) fn number(&mut self) -> Result<u64, ReadError> {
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
        let ends = rest.first().is_none_or(|&byte| is_line_end(byte)) || separator(rest).is_some();
        match value {
            Some(value)
                if ends && digits <= LONGEST_NUMBER && !matches!(rest, [b'"', b'0'..=b'9', ..]) =>
            {
                self.next += digits;
                (self.gap_start, self.delimiters) = (self.offset(), Some(0));
                Ok(value)
            }
            _ => Err(self.bad_word(digits)),
        }
    }

    #[cold]
    fn bad_word(&self, digits: usize) -> ReadError {
        let ahead = &self.buffer[self.next..self.end.min(self.next + LONGEST_NUMBER + 1)];
        let word = first_word(ahead);
        if let Some(&byte) = word.iter().find(|&&byte| is_binary(byte)) {
            return self.not_text(byte);
        }
        let (kind, fault) = match word {
            _ if matches!(ahead.get(digits..), Some([b'"', b'0'..=b'9', ..])) => {
                (ReadErrorKind::NotANumber, "has a quote inside the number")
            }
            _ if digits >= word.len() => (ReadErrorKind::BadValue, "is too large"),
            [b'-', b'0'..=b'9', ..] => (ReadErrorKind::BadValue, "is negative"),
            _ => (ReadErrorKind::NotANumber, "is not a whole number"),
        };
        self.error(kind, format!("{} {fault}", excerpt(word)))
    }

    /// The fast path: appends up to `most` cells, for as long as the buffer holds short numbers that
    /// `cell` accepts, each followed by a space. It leaves everything else to [`Self::number`].
    /// Call it after `line_has_more` says yes.
    #[inline]
    pub(super) fn clean_cells(
        &mut self,
        cells: &mut Vec<u8>,
        most: usize,
        digits_are_cells: bool,
        cell: impl Fn(u64) -> Option<u8>,
    ) {
        if self.delimiters.is_some_and(|count| count > 1) {
            return;
        }
        let mut rest = &self.buffer[self.next..self.end];
        let limit = cells.len() + most;
        while let Some(&bytes) = rest.first_chunk::<8>().filter(|_| cells.len() < limit) {
            // A digit becomes its value, and a space 0x10.
            let word = u64::from_le_bytes(bytes) ^ 0x3030_3030_3030_3030;
            let not_digits = (((word & 0x7f7f_7f7f_7f7f_7f7f) + 0x7676_7676_7676_7676) | word)
                & 0x8080_8080_8080_8080;
            let four_digits = not_digits == 0x8000_8000_8000_8000
                && word & 0xff00_ff00_ff00_ff00 == 0x1000_1000_1000_1000;
            if digits_are_cells && four_digits && cells.len() + 4 <= limit {
                cells.extend_from_slice(&[0, 16, 32, 48].map(|shift| (word >> shift) as u8));
                rest = &rest[8..];
                continue;
            }
            let digits = not_digits.trailing_zeros() as usize / 8;
            if !(1..=4).contains(&digits) || bytes[digits] != b' ' {
                break;
            }
            let padded = (word as u32) << (32 - 8 * digits);
            let pairs = (padded * 10 + (padded >> 8)) & 0x00ff_00ff;
            let Some(cell) = cell(u64::from((pairs & 0xff) * 100 + (pairs >> 16))) else { break };
            cells.push(cell);
            rest = &rest[digits + 1..];
        }
        let next = self.end - rest.len();
        if next != self.next {
            self.next = next;
            (self.gap_start, self.delimiters) = (self.offset() - 1, Some(0));
        }
    }
}
