//! A program's bytes as text that is safe to print.

/// Bytes of a program's output that are shown.
const SHOWN_BYTES: usize = 200;
/// Of a longer output, the lines shown at each end. The answer is usually the last.
const LINES_AT_EACH_END: usize = 5;

/// The start of the output.
pub fn excerpt(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    let shown = as_text(&bytes[..bytes.len().min(SHOWN_BYTES)]);
    shown + if bytes.len() > SHOWN_BYTES { "..." } else { "" }
}

/// Its first lines and its last.
pub fn lines(bytes: &[u8]) -> Vec<String> {
    let mut lines: Vec<_> = bytes.trim_ascii().split(|&byte| byte == b'\n').collect();
    let hidden = lines.len().saturating_sub(2 * LINES_AT_EACH_END);
    let gap = format!("[{hidden} more lines]");
    if hidden > 1 {
        lines.splice(LINES_AT_EACH_END..LINES_AT_EACH_END + hidden, [gap.as_bytes()]);
    }
    lines.into_iter().map(excerpt).collect()
}

/// Keeps lines and tabs. Escapes whatever else could act on a terminal, or hide from the eye.
pub fn as_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.trim_ascii_end().utf8_chunks() {
        for character in chunk.valid().replace("\r\n", "\n").chars() {
            match character {
                '\n' | '\t' | '"' | '\'' | '\\' => text.push(character),
                _ => text.extend(character.escape_debug()),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_output_shows_both_ends() {
        let output: String = (1..=20).map(|line| format!("{line}\r\n")).collect();
        assert_eq!(lines(output.as_bytes()).join(" "), "1 2 3 4 5 [10 more lines] 16 17 18 19 20");
    }

    #[test]
    fn nothing_reaches_the_terminal_unescaped() {
        assert_eq!(as_text(b"a\r\n\x1b[2J\r\xff 'b'\n"), "a\n\\u{1b}[2J\\r\\xff 'b'");
    }
}
