//! Turns UTF-16 into UTF-8, and passes all else through, legacy encodings included.

use std::collections::VecDeque;
use std::io::{self, Read};

/// Bytes taken from the source at a time, unless they pass straight through.
const CHUNK: usize = 1 << 13;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, or a legacy encoding that agrees with it on digits.
    Bytes,
    Utf16Little,
    Utf16Big,
    Utf32,
}

/// UTF-32 comes first, since one of its marks starts with one of UTF-16's.
const MARKS: [(&[u8], Encoding); 5] = [
    (b"\xff\xfe\0\0", Encoding::Utf32),
    (b"\0\0\xfe\xff", Encoding::Utf32),
    (b"\xef\xbb\xbf", Encoding::Bytes),
    (b"\xff\xfe", Encoding::Utf16Little),
    (b"\xfe\xff", Encoding::Utf16Big),
];

/// A source without its byte-order mark. Broken UTF-16 becomes U+FFFD, which may stand in a note
/// but not in a number. What cannot be decoded at all becomes a last byte of 0, so that it is refused
/// on its own line, with [`Decoder::fault`] as the cause.
pub(super) struct Decoder<'a> {
    source: &'a mut dyn Read,
    /// `None` while the bytes so far could still grow into a mark.
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
    decoded: VecDeque<u8>,
    /// A terminal reports its end once for each Ctrl-D, so a second read would wait for another.
    ended: bool,
    plain_text: PlainText,
    fault: Option<&'static str>,
}

/// Finds numbers in single bytes inside UTF-16, as `echo ... >>` leaves them. They would decode to
/// other scripts and pass for a note. Real UTF-16 has a zero byte in each digit and space.
#[derive(Default)]
struct PlainText {
    /// What the latest units hold, for as long as all their bytes could be part of a case.
    units: u8,
    has_digit: bool,
    has_separator: bool,
}

impl PlainText {
    fn is_found_at(&mut self, unit: [u8; 2]) -> bool {
        let is_separator = |byte: &u8| b" \t\r\n,;".contains(byte);
        let is_in_case = |byte| is_separator(byte) || b"0123456789.[]".contains(byte);
        if !unit.iter().all(is_in_case) {
            *self = Self::default();
            return false;
        }
        self.units = self.units.saturating_add(1);
        self.has_digit |= unit.iter().any(u8::is_ascii_digit);
        self.has_separator |= unit.iter().any(is_separator);
        self.units >= 2 && self.has_digit && self.has_separator
    }
}

impl<'a> Decoder<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            encoding: None,
            undecoded: Vec::new(),
            decoded: VecDeque::new(),
            ended: false,
            plain_text: PlainText::default(),
            fault: None,
        }
    }

    pub(super) fn fault(&self) -> Option<&'static str> {
        self.fault
    }

    fn give_up(&mut self, fault: &'static str) {
        self.decoded.push_back(0);
        (self.fault, self.ended) = (Some(fault), true);
    }

    fn read_source(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.ended = count == 0 && !buffer.is_empty();
        Ok(count)
    }

    fn decode_chunk(&mut self) -> io::Result<()> {
        let mut chunk = [0; CHUNK];
        let count = self.read_source(&mut chunk)?;
        self.undecoded.extend_from_slice(&chunk[..count]);
        self.encoding = self.encoding.or_else(|| self.take_mark());
        match self.encoding {
            None => {}
            Some(Encoding::Bytes) => self.decoded = std::mem::take(&mut self.undecoded).into(),
            Some(Encoding::Utf16Little) => self.decode_utf16(u16::from_le_bytes),
            Some(Encoding::Utf16Big) => self.decode_utf16(u16::from_be_bytes),
            Some(Encoding::Utf32) => self.give_up("the input is UTF-32: save it as UTF-8"),
        }
        Ok(())
    }

    fn take_mark(&mut self) -> Option<Encoding> {
        for (mark, encoding) in MARKS {
            if self.undecoded.starts_with(mark) {
                self.undecoded.drain(..mark.len());
                return Some(encoding);
            }
            if mark.starts_with(&self.undecoded) && !self.ended {
                return None;
            }
        }
        Some(Encoding::Bytes)
    }

    fn decode_utf16(&mut self, unit: impl Fn([u8; 2]) -> u16) {
        let (mut pairs, _) = self.undecoded.as_chunks();
        // A leading surrogate waits, as an odd byte does, since the next read may complete it.
        if let [earlier @ .., last] = pairs
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            pairs = earlier;
        }
        let plain_text = pairs.iter().position(|&pair| self.plain_text.is_found_at(pair));
        pairs = &pairs[..plain_text.unwrap_or(pairs.len())];
        let mut text = String::with_capacity(pairs.len());
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        self.undecoded.drain(..2 * pairs.len());
        if self.ended && plain_text.is_none() && !self.undecoded.is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
        self.decoded = text.into_bytes().into();
        if plain_text.is_some() {
            self.give_up("plain text was appended to UTF-16 here: save it all in one encoding");
        }
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.is_empty() && !self.ended {
            if self.encoding == Some(Encoding::Bytes) {
                return self.read_source(buffer);
            }
            self.decode_chunk()?;
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives `pace` bytes a call, is interrupted before each, and must not be read past its end.
    struct Terminal<'a> {
        unread: Option<&'a [u8]>,
        pace: usize,
        interrupted: bool,
    }

    impl Read for Terminal<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let mut unread = self.unread.expect("this read would wait for a second Ctrl-D");
            self.interrupted = !self.interrupted;
            if self.interrupted {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let most = buffer.len().min(self.pace);
            let count = unread.read(&mut buffer[..most])?;
            self.unread = (count > 0).then_some(unread);
            Ok(count)
        }
    }

    #[track_caller]
    fn assert_decodes(bytes: &[u8], expected: &[u8]) {
        for pace in [1, 2, 3, 5, usize::MAX] {
            let mut source = Terminal { unread: Some(bytes), pace, interrupted: false };
            let mut decoded = Vec::new();
            Decoder::new(&mut source).read_to_end(&mut decoded).unwrap();
            assert_eq!(decoded, expected, "at {pace} bytes a read");
        }
    }

    #[track_caller]
    fn assert_utf16_decodes(units: &[u16], odd_byte: Option<u8>, expected: &str) {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let marked = [0xfeff].iter().chain(units).copied().flat_map(to_bytes);
            assert_decodes(&marked.chain(odd_byte).collect::<Vec<_>>(), expected.as_bytes());
        }
    }

    #[test]
    fn unmarked_bytes_pass_through() {
        for bytes in [&b""[..], b"1", b"1\n", b"\xff", b"\xef\xbb", b"\xef\xbb1", b"1\xff\xfe\xa1"]
        {
            assert_decodes(bytes, bytes);
        }
    }

    #[test]
    fn marks_are_dropped() {
        assert_decodes(b"\xef\xbb\xbf", b"");
        assert_decodes(b"\xef\xbb\xbf1\xa0", b"1\xa0");
        assert_utf16_decodes(&[], None, "");
    }

    #[test]
    fn characters_survive_a_split_anywhere() {
        let text = "1é답🎲".repeat(CHUNK);
        assert_utf16_decodes(&text.encode_utf16().collect::<Vec<_>>(), None, &text);
        assert_decodes(text.as_bytes(), text.as_bytes());
    }

    #[test]
    fn broken_utf16_is_replaced() {
        let (one, leading, trailing) = (0x31, 0xd83c, 0xdfb2);
        assert_utf16_decodes(&[leading, one, trailing, one], None, "\u{fffd}1\u{fffd}1");
        assert_utf16_decodes(&[leading, leading, trailing], None, "\u{fffd}🎲");
        assert_utf16_decodes(&[one, leading], None, "1\u{fffd}");
        assert_utf16_decodes(&[one], Some(b'2'), "1\u{fffd}");
        assert_utf16_decodes(&[one, leading], Some(b'2'), "1\u{fffd}");
    }
}
