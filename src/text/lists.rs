//! Lists as Python, numpy and JSON print them.

use super::ReadError;
use super::ReadErrorKind::{BadShape, NotANumber, TooLarge};
use super::characters::{excerpt, first_word};
use super::formats::{Format, read_cell};
use super::scanner::Scanner;

/// Boards, rows and cells.
const DEEPEST: usize = 3;

/// The cells of a list in reading order, and its length at each depth from the outside in.
pub(super) struct List {
    pub(super) cells: Vec<u8>,
    pub(super) lengths: Vec<usize>,
}

/// Where a line's first bracket is, if no more stands before it than a name and a call, as in
/// `board = np.array([` or `{"board": [`.
pub(super) fn opening(line: &[u8]) -> Option<usize> {
    let bracket = line.iter().position(|&byte| byte == b'[')?;
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b" \t_.\"'{=:(".contains(byte);
    let prefix = line[..bracket].trim_ascii();
    let is_name = prefix.iter().all(is_in_name) && matches!(prefix, [] | [.., b'=' | b':' | b'(']);
    is_name.then_some(bracket)
}

/// What stands between the brackets, unless the list is nested or goes on in the next line.
pub(super) fn first_items(list: &[u8]) -> Option<&[u8]> {
    let items = list[1..].trim_ascii_start();
    match (items, items.iter().position(|&byte| byte == b']')) {
        ([] | [b'[', ..], _) | ([b'0'..=b'9', ..], None) => None,
        (_, end) => Some(&items[..end.unwrap_or(items.len())]),
    }
}

/// Reads a list of at most `most` cells, whose first bracket is `bracket` bytes on, to the end of
/// its last line.
pub(super) fn read<F: Format>(
    scanner: &mut Scanner,
    bracket: usize,
    most: usize,
) -> Result<List, ReadError> {
    let first_line = scanner.position().line;
    let is_call = scanner.preview()?[..bracket].contains(&b'(');
    scanner.skip_punctuation(bracket)?;

    let mut cells = Vec::new();
    // The items so far in each open list, and the length of the first list closed at each depth.
    let (mut open, mut lengths) = (Vec::<usize>::new(), [0; DEEPEST]);
    let mut cell_depth = None;
    loop {
        if !scanner.next_line()? {
            let cause = format!("the list on line {first_line} is not closed");
            return Err(scanner.error(BadShape, cause));
        }
        let (depth, byte) = (open.len(), scanner.next_byte());
        if byte == Some(b']') {
            let (found, first) = (open.pop().unwrap_or(0), &mut lengths[depth - 1]);
            if found == 0 {
                return Err(scanner.error(BadShape, "the list is empty"));
            }
            if ![0, found].contains(first) {
                let cause = format!("this list has length {found}, but the first has {first}");
                return Err(scanner.error(BadShape, cause));
            }
            *first = found;
            scanner.skip_punctuation(1)?;
            if open.is_empty() {
                break;
            }
            continue;
        }
        if let Some(items) = open.last_mut() {
            *items += 1;
        }
        if byte == Some(b'[') && depth < cell_depth.unwrap_or(DEEPEST) {
            open.push(0);
            scanner.open_list()?;
        } else if byte == Some(b'[') || *cell_depth.get_or_insert(depth) != depth {
            return Err(scanner.error(BadShape, "the brackets do not nest as rows of cells"));
        } else if cells.len() == most || cells.try_reserve(1).is_err() {
            return Err(scanner.error(TooLarge, "the list has too many cells"));
        } else {
            cells.push(read_cell::<F>(scanner)?);
        }
    }

    if is_call {
        skip_arguments(scanner)?;
    }
    while scanner.line_has_more()? {
        if scanner.next_byte() != Some(b'}') {
            let word = excerpt(first_word(scanner.preview()?));
            return Err(scanner.error(NotANumber, format!("{word} follows the end of the list")));
        }
        scanner.skip_punctuation(1)?;
    }
    Ok(List { cells, lengths: lengths.into_iter().take_while(|&length| length > 0).collect() })
}

/// Skips the end of a call, such as `, dtype=int32)`, which numpy may put on the next line.
fn skip_arguments(scanner: &mut Scanner) -> Result<(), ReadError> {
    let mut depth = 1;
    while depth > 0 {
        let byte = scanner.next_line()?.then(|| scanner.next_byte()).flatten();
        match byte {
            Some(b'(') => depth += 1,
            Some(b')') => depth -= 1,
            Some(b'[') | None => {
                return Err(scanner.error(BadShape, "the call around the list is not closed"));
            }
            Some(_) => {}
        }
        scanner.skip_punctuation(1)?;
    }
    Ok(())
}
