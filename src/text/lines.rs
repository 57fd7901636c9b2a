//! Numbered lines from a stream of bytes, with a look ahead.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};

use super::class::{Class, class};
use super::error::ReadErrorKind::{NotText, TooLarge};
use super::error::{Position, ReadError, Result};
use super::input::Options;
use super::large;
use super::line::{Line, OPENERS};

const CHUNK: usize = 1 << 15;
/// The most bytes in one piece of a line, and in notes and blanks between two numbers.
pub(super) const LONGEST: usize = 1 << 20;

pub(super) struct Lines<'a> {
    /// Dropped at its end, since a terminal would wait for a second Ctrl-D.
    source: Option<&'a mut dyn Read>,
    decoder: encoding_rs::Decoder,
    chunk: Vec<u8>,
    /// No line has yet been made of `text[taken..]`, which starts at `end`.
    text: String,
    taken: usize,
    pub(super) end: Position,
    ahead: VecDeque<Line>,
    skipped_bytes: usize,
    /// The number of the last line that was taken and not skipped.
    pub(super) last_taken: u64,
    has_large_tiles: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: &'a mut dyn Read, options: &Options) -> Self {
        Self {
            source: Some(source),
            decoder: encoding_rs::UTF_8.new_decoder(),
            chunk: vec![0; CHUNK],
            text: String::new(),
            taken: 0,
            end: Position { line: options.lines_before.min(u64::MAX / 2) + 1, column: 1 },
            ahead: VecDeque::new(),
            skipped_bytes: 0,
            last_taken: 0,
            has_large_tiles: options.large_tiles,
        }
    }

    pub(super) fn peek(&mut self, index: usize) -> Result<Option<&Line>> {
        while self.ahead.len() <= index {
            let Some(line) = self.read_line()? else { break };
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(index))
    }

    /// The class of a line ahead.
    pub(super) fn class(&mut self, index: usize) -> Result<Option<Class>> {
        let Some(line) = self.peek(index)? else { return Ok(None) };
        let goes_on = line.data().trim_end().ends_with(OPENERS) && self.peek(index + 1)?.is_some();
        let next = if goes_on { &self.ahead[index + 1].text } else { "" };
        Ok(Some(class(&self.ahead[index], next)))
    }

    /// Takes the line that was peeked at.
    pub(super) fn take(&mut self) -> Line {
        let line = self.ahead.pop_front().expect("a line was peeked at");
        (self.skipped_bytes, self.last_taken) = (0, line.number());
        line
    }

    /// Passes over the line that was peeked at, as a note or a blank.
    pub(super) fn skip(&mut self) -> Result<Line> {
        let line = self.ahead.pop_front().expect("a line was peeked at");
        self.skipped_bytes += line.text.len() + 1;
        if line.is_cut || self.skipped_bytes > LONGEST {
            return Err(ReadError::new(TooLarge, line.start(), "more than 1 MiB without a number"));
        }
        Ok(line)
    }

    /// Skips blank lines, and peeks at the next.
    pub(super) fn skip_blanks(&mut self) -> Result<Option<&Line>> {
        while self.peek(0)?.is_some_and(Line::is_blank) {
            self.skip()?;
        }
        self.peek(0)
    }

    /// Takes the next line, as part of a case unless it is blank.
    pub(super) fn next(&mut self) -> Result<Option<Line>> {
        match self.peek(0)?.map(Line::is_blank) {
            Some(true) => self.skip().map(Some),
            found => Ok(found.map(|_| self.take())),
        }
    }

    pub(super) fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// The decoded text from the start of the next line, unless that line was peeked at.
    pub(super) fn unread(&self) -> Option<&[u8]> {
        (self.ahead.is_empty() && self.end.column == 1).then(|| &self.text.as_bytes()[self.taken..])
    }

    /// Takes whole lines off that text.
    pub(super) fn take_unread(&mut self, lines: u64, bytes_left: usize) {
        self.taken = self.text.len() - bytes_left;
        self.end.line += lines;
        (self.skipped_bytes, self.last_taken) = (0, self.end.line - 1);
    }

    fn read_line(&mut self) -> Result<Option<Line>> {
        let mut length = 0;
        let ending = loop {
            let rest = &self.text.as_bytes()[self.taken..];
            length += before_control(&rest[length..rest.len().min(LONGEST)]);
            match rest[length..] {
                _ if length == LONGEST => break 0,
                [] | [b'\r'] | [b'\r', b'\r'] if self.source.is_some() => self.decode_chunk()?,
                [] if length == 0 => return Ok(None),
                [] => break 0,
                // Python's csv module ends its lines so on Windows.
                [b'\r', b'\r', b'\n', ..] => break 3,
                [b'\r', b'\n', ..] => break 2,
                [b'\r' | b'\n', ..] => break 1,
                // Tabs, the form feed, the Ctrl-Z that ends a DOS file, and a terminal's colours.
                [b'\t' | 0x0b | 0x0c | 0x1a | 0x1b, ..] => length += 1,
                [byte, ..] => {
                    self.end.column += self.text[self.taken..][..length].chars().count() as u64;
                    let cause = format!("byte 0x{byte:02x} is not text: save the file as UTF-8");
                    return Err(ReadError::new(NotText, self.end, cause));
                }
            }
        };
        let (rest, is_cut) = (&self.text[self.taken..], length == LONGEST);
        if is_cut {
            let gap = rest.as_bytes()[..length].iter().rposition(|byte| b" \t,;".contains(byte));
            length = gap.ok_or_else(|| ReadError::new(TooLarge, self.end, "a word of 1 MiB"))? + 1;
        }
        let mut line = Line { origin: self.end, text: rest[..length].into(), is_cut };
        self.taken += length + ending;
        self.end = match ending {
            0 => line.position(&line.text[length..]),
            _ => Position { line: self.end.line + 1, column: 1 },
        };
        if self.has_large_tiles {
            large::mark(&mut line.text);
        }
        Ok(Some(line))
    }

    fn decode_chunk(&mut self) -> Result<()> {
        let count = match self.source.as_mut().map_or(Ok(0), |from| from.read(&mut self.chunk)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            count => count.map_err(|error| ReadError::io(self.end, error))?,
        };
        self.text.drain(..std::mem::take(&mut self.taken));
        self.text.reserve(self.decoder.max_utf8_buffer_length(count).expect("a chunk is short"));
        _ = self.decoder.decode_to_string(&self.chunk[..count], &mut self.text, count == 0);
        self.source.take_if(|_| count == 0);
        Ok(())
    }
}

/// The number of bytes before the first one below a space.
fn before_control(bytes: &[u8]) -> usize {
    const EACH: u64 = 0x0101_0101_0101_0101;
    // Subtracting a space sets a top bit that was clear only in a word that has a lower byte.
    let lower = |&bytes: &[u8; 8]| {
        let word = u64::from_le_bytes(bytes);
        word.wrapping_sub(EACH * u64::from(b' ')) & !word
    };
    let is_plain = |[first, second]: &&[_; 2]| (lower(first) | lower(second)) & EACH << 7 == 0;
    let start = 16 * bytes.as_chunks().0.as_chunks().0.iter().take_while(is_plain).count();
    start + bytes[start..].iter().take_while(|&&byte| byte >= b' ').count()
}
