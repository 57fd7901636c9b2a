//! What may stand between numbers.

/// Bytes in the longest separator.
pub(super) const LONGEST_SEPARATOR: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Space,
    /// A comma or semicolon. Two in a row leave a field empty.
    Delimiter,
    Quote,
}

/// The separator that `bytes` start with, and its length.
#[inline]
pub(super) fn separator(bytes: &[u8]) -> Option<(Separator, usize)> {
    Some(match bytes {
        // With the tab come the form feed and the Ctrl-Z that ends a DOS file.
        [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, ..] => (Separator::Space, 1),
        [b',' | b';', ..] => (Separator::Delimiter, 1),
        [b'"', ..] => (Separator::Quote, 1),
        // No-break space in UTF-8; full-width space in CP949 and EUC-KR.
        [0xc2, 0xa0, ..] | [0xa1, 0xa1, ..] => (Separator::Space, 2),
        // No-break space in Latin-1.
        [0xa0, ..] => (Separator::Space, 1),
        // Typographic, narrow and full-width spaces, and the byte-order mark of a joined file.
        [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] | [0xef, 0xbb, 0xbf, ..] => {
            (Separator::Space, 3)
        }
        _ => return None,
    })
}

#[inline]
pub(super) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether a byte has no place in text. Escape does, as the start of a terminal's colour.
pub(super) fn is_binary(byte: u8) -> bool {
    byte < b' ' && !is_line_end(byte) && byte != 0x1b && separator(&[byte]).is_none()
}

/// Whether `bytes` start with a comment, given that a number came before them on the line.
pub(super) fn starts_comment(bytes: &[u8]) -> bool {
    // The last is a leftwards arrow.
    matches!(bytes, [b'#', ..] | [b'/', b'/', ..] | [b'<', b'-', ..] | [0xe2, 0x86, 0x90, ..])
}

/// Whether a number may stop before these bytes.
#[inline]
pub(super) fn ends_number(bytes: &[u8]) -> bool {
    matches!(bytes, [] | [b'\n' | b'\r' | b']' | b'/', ..])
        || separator(bytes).is_some()
        || starts_comment(bytes)
}

pub(super) fn is_empty_cell(word: &[u8]) -> bool {
    matches!(word, b"." | b"null" | b"None")
}

pub(super) fn first_line(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().position(|&byte| is_line_end(byte)).unwrap_or(bytes.len())]
}

pub(super) fn without_comment(line: &[u8]) -> &[u8] {
    &line[..(0..line.len()).find(|&start| starts_comment(&line[start..])).unwrap_or(line.len())]
}

/// The bytes up to the first separator or line end.
pub(super) fn first_word(bytes: &[u8]) -> &[u8] {
    let mut length = 0;
    while length < bytes.len()
        && !is_line_end(bytes[length])
        && separator(&bytes[length..]).is_none()
    {
        // A whole character at a time, since its later bytes could pass for a separator.
        let ahead = &bytes[length..bytes.len().min(length + 4)];
        let character = ahead.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        length += character.map_or(1, char::len_utf8);
    }
    &bytes[..length]
}

/// The words up to the first line end.
pub(super) fn words(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        while let Some((_, length)) = separator(bytes) {
            bytes = &bytes[length..];
        }
        let word = first_word(bytes);
        bytes = &bytes[word.len()..];
        Some(word).filter(|word| !word.is_empty())
    })
}

/// The start of a word, safe to print.
pub(super) fn excerpt(word: &[u8]) -> String {
    const SHOWN: usize = 24;
    let text = String::from_utf8_lossy(word);
    let shown: String = text.chars().take(SHOWN).flat_map(char::escape_debug).collect();
    format!("\"{shown}{}\"", if text.chars().count() > SHOWN { "..." } else { "" })
}
