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
}

const MARKS: [(&[u8], Encoding); 3] = [
    (b"\xef\xbb\xbf", Encoding::Bytes),
    (b"\xff\xfe", Encoding::Utf16Little),
    (b"\xfe\xff", Encoding::Utf16Big),
];

/// A source without its byte-order mark. Broken UTF-16 becomes U+FFFD, which may stand in a note
/// but not in a number.
pub(super) struct Decoder<'a> {
    source: &'a mut dyn Read,
    /// `None` while the bytes so far could still grow into a mark.
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
    decoded: VecDeque<u8>,
    /// A terminal reports its end once for each Ctrl-D, so a second read would wait for another.
    ended: bool,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            encoding: None,
            undecoded: Vec::new(),
            decoded: VecDeque::new(),
            ended: false,
        }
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
        let mut text = String::with_capacity(pairs.len());
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        self.undecoded.drain(..2 * pairs.len());
        if self.ended && !self.undecoded.is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
        self.decoded = text.into_bytes().into();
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
