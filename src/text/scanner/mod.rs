//! Numbers and lines from a stream of bytes, through a fixed buffer.

mod values;

use std::io::{self, Read};

use super::characters::{
    LONGEST_SEPARATOR, Separator, is_binary, is_line_end, separator, starts_comment,
};
use super::decoder::Decoder;
use super::error::Position;
use super::{ReadError, ReadErrorKind};

const BUFFER: usize = 1 << 16;
/// How much of a line decides whether it is a note.
const PREVIEW: usize = 1024;
/// The most bytes of notes and blanks between two numbers, so that endless junk is refused.
const LONGEST_GAP: u64 = 1 << 20;

/// What stands between two numbers of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    /// A comma and nothing else, which may be inside a number.
    BareComma,
    NoComma,
    Other,
}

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
    /// Delimiters before the first number of this line.
    empty_first_fields: u32,
    in_quotes: bool,
    /// The offset just past the last comma.
    comma_end: u64,
    /// The last number that the fast path did not read.
    last_number: u64,
    /// The line and the halves of the last pair of numbers that looked like one, as `1,024` does.
    grouped: Option<(u64, u64, u64)>,
    /// The last line before this one that held a number.
    last_line_of_numbers: u64,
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
            empty_first_fields: 0,
            in_quotes: false,
            comma_end: 0,
            last_number: 0,
            grouped: None,
            last_line_of_numbers: 0,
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

    /// Skips separators and any comment, and says whether the line goes on.
    #[inline(always)]
    pub(super) fn line_has_more(&mut self) -> Result<bool, ReadError> {
        match self.next_byte() {
            Some(b'0'..=b'9') => Ok(true),
            Some(b'\n') => Ok(false),
            _ => self.skip_separators(),
        }
    }

    fn skip_separators(&mut self) -> Result<bool, ReadError> {
        while let Some((kind, length)) = separator(self.peek(LONGEST_SEPARATOR)?) {
            match kind {
                Separator::Space => self.column_origin += length as u64 - 1,
                Separator::Delimiter => {
                    *self.delimiters.as_mut().unwrap_or(&mut self.empty_first_fields) += 1;
                    if self.next_byte() == Some(b',') {
                        self.comma_end = self.offset() + 1;
                    }
                }
                Separator::Quote => self.in_quotes = !self.in_quotes,
            }
            self.skip(length)?;
            if self.next_byte().is_some_and(|byte| byte.is_ascii_digit()) {
                return Ok(true);
            }
        }
        if self.delimiters.is_some() && starts_comment(&self.buffer[self.next..self.end]) {
            self.skip_rest_of_line()?;
            self.in_quotes = false;
        }
        Ok(self.next_byte().is_some_and(|byte| !is_line_end(byte)))
    }

    /// The first unread byte. Call it after `line_has_more` says yes.
    #[inline(always)]
    pub(super) fn next_byte(&self) -> Option<u8> {
        self.buffer.get(self.next).copied().filter(|_| self.next < self.end)
    }

    pub(super) fn empty_first_fields(&self) -> u32 {
        self.empty_first_fields
    }

    /// Whether the line before this position's held numbers. Ask before leaving its line.
    pub(super) fn follows_numbers(&self, position: Position) -> bool {
        position.line == self.last_line_of_numbers + 1
    }

    /// What was skipped since the last number.
    pub(super) fn gap(&self) -> Gap {
        match self.comma_end {
            end if end <= self.gap_start => Gap::NoComma,
            end if end == self.gap_start + 1 && end == self.offset() => Gap::BareComma,
            _ => Gap::Other,
        }
    }

    /// A number of this line that seems to have been split at a comma between its thousands.
    pub(super) fn grouped_number(&self, line: u64) -> Option<String> {
        let (_, high, low) = self.grouped.filter(|grouped| grouped.0 == line)?;
        Some(format!("{high},{low:03}"))
    }

    /// Skips ASCII that holds no cell, such as a bracket or a list's name.
    pub(super) fn skip_punctuation(&mut self, bytes: usize) -> Result<(), ReadError> {
        (self.delimiters, self.in_quotes) = (Some(0), false);
        self.skip(bytes)
    }

    /// Skips an opening bracket. A comma right after it leaves a field empty.
    pub(super) fn open_list(&mut self) -> Result<(), ReadError> {
        self.delimiters = Some(1);
        self.skip(1)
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
            if self.delimiters.is_some() {
                self.last_line_of_numbers = self.line;
            }
            (self.line, self.empty_first_fields) = (self.line + 1, 0);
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

    /// A quick test for a clean row, which may miss one.
    #[inline]
    pub(super) fn starts_with_two_numbers(&mut self) -> Result<bool, ReadError> {
        let ahead = self.peek(8)?;
        let digits = ahead.iter().take(6).take_while(|byte| byte.is_ascii_digit()).count();
        Ok(matches!(ahead[digits..], [b' ' | b'\t', b'0'..=b'9', ..]))
    }

    /// Skips a note or a comment.
    #[cold]
    pub(super) fn skip_rest_of_line(&mut self) -> Result<(), ReadError> {
        while let Some(&byte) = self.peek(1)?.first().filter(|&&byte| !is_line_end(byte)) {
            if is_binary(byte) {
                return Err(self.not_text(byte));
            }
            self.skip(1)?;
            self.column_origin += u64::from(matches!(byte, 0x80..=0xbf));
        }
        Ok(())
    }

    fn not_text(&self, byte: u8) -> ReadError {
        let cause = match (byte, self.source.fault()) {
            (0, Some(fault)) => fault.into(),
            (0, None) => {
                "byte 0x00 is not text (UTF-16 needs its byte-order mark, and UTF-32 is not read)"
                    .into()
            }
            _ => format!("byte 0x{byte:02x} is not text"),
        };
        self.error(ReadErrorKind::NotText, cause)
    }
}
