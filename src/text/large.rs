//! Large tiles as the users of tables write them: `x` in rows, `f` in a code, and walls around a smaller board.

use super::input::Options;

/// Takes the place of an `x`, so that a line's class needs no options. It is a character for private use.
pub(super) const MARK: &str = "\u{e000}";
/// What a large tile is read as at first: the largest that a text may have.
pub(super) const EXPONENT: u8 = 40;
const BIT_LENGTH: u8 = EXPONENT + 1;
/// Of the board that walls pad another to.
const SIDE: usize = 4;

/// Marks each `x` of a line that has no word but those and `k`, which counts thousands.
pub(super) fn mark(line: &mut String) {
    let mut words = line.split(|letter: char| !letter.is_alphanumeric());
    let is_large = |word: &str| word.eq_ignore_ascii_case("x");
    if words.all(|word| {
        is_large(word) || !word.trim_end_matches(['k', 'K']).contains(char::is_alphabetic)
    }) {
        *line = line.replace(['x', 'X'], MARK);
    }
}

/// Takes the walls off a board of bit lengths, and makes its large tiles differ.
pub(super) fn resolve(
    mut size: (usize, usize),
    mut cells: Vec<u8>,
    options: &Options,
) -> ((usize, usize), Vec<u8>) {
    if size == (SIDE, SIDE) && !options.other_sizes.contains(&size) {
        let corners = |&(rows, columns): &(usize, usize)| {
            let starts = |length| 0..(SIDE + 1).saturating_sub(length);
            starts(rows).flat_map(move |top| {
                starts(columns).map(move |left| (top..top + rows, left..left + columns))
            })
        };
        let found = options.other_sizes.iter().flat_map(corners).find_map(|(rows, columns)| {
            let is_inside =
                |cell: &usize| rows.contains(&(cell / SIDE)) && columns.contains(&(cell % SIDE));
            let (inside, walls): (Vec<_>, Vec<_>) = (0..cells.len()).partition(is_inside);
            let is_walled =
                !inside.is_empty() && walls.iter().all(|&wall| cells[wall] == BIT_LENGTH);
            is_walled.then(|| {
                ((rows.len(), columns.len()), inside.iter().map(|&cell| cells[cell]).collect())
            })
        });
        (size, cells) = found.unwrap_or((size, cells));
    }
    let written = cells.clone();
    let unused =
        (1..=BIT_LENGTH).rev().filter(|length| *length == BIT_LENGTH || !written.contains(length));
    let large = cells.iter_mut().filter(|length| **length == BIT_LENGTH);
    large.zip(unused.take(SIDE * SIDE)).for_each(|(cell, length)| *cell = length);
    (size, cells)
}
