//! One line of cells with no header. It may turn out to be a row, a flat board or a whole case.

use super::run::{self, Row};
use super::{MOST_CELLS, square_side};
use crate::text::ReadError;
use crate::text::ReadErrorKind::{BadHeader, NotANumber};
use crate::text::error::Result;
use crate::text::line::{Line, words};
use crate::text::reader::Reader;

/// The side of the one-line case that a line is.
pub(super) fn case_side(line: &Line) -> Option<usize> {
    let side = square_side(words(line.data()).count().checked_sub(1)?)?;
    (words(line.data()).next()?.parse() == Ok(side as f64)).then_some(side)
}

/// Reads the next line as a row.
pub(in crate::text) fn read(reader: &mut Reader) -> Result<()> {
    let line = reader.lines.peek(0)?.expect("its kind is known").clone();
    let (start, data, puzzle) = (line.start(), line.data(), reader.puzzle);
    let numbers: Vec<_> = line.numbers(data)?.take(MOST_CELLS + 2).collect();
    if line.is_cut || numbers.len() > MOST_CELLS + 1 {
        return Err(ReadError::new(
            BadHeader,
            start,
            "the line has far too many numbers for a board",
        ));
    }
    // A stray bracket is no word, but it is among the numbers.
    let is_case = case_side(&line).is_some_and(|side| numbers.len() == side * side + 1);
    let (first, mut not_a_row) = match puzzle.read_cell(&line, numbers[0]) {
        Err(fault) if !is_case => return Err(fault),
        first => (*first.as_ref().unwrap_or(&0), first.err()),
    };
    let rest = numbers[1..].iter().map(|word| puzzle.read_cell(&line, word));
    let cells = [Ok(first)].into_iter().chain(rest).collect::<Result<_, _>>()?;
    not_a_row = not_a_row.or(check_commas(&line, data).err());
    let (last_line, is_marks) = (start.line, line.is_marks());
    run::add(
        reader,
        Row { cells, start, last_line, is_list: false, is_case, not_a_row, is_marks },
    )?;
    reader.take_cells();
    Ok(())
}

/// Refuses `2,0 4,0`, where only some numbers are joined by a bare comma.
pub(super) fn check_commas(line: &Line, row: &str) -> Result<()> {
    let words: Vec<_> = words(row).collect();
    let gaps = || {
        words
            .windows(2)
            .map(|pair| &line.text[line.offset(pair[0]) + pair[0].len()..line.offset(pair[1])])
    };
    if gaps().any(|gap| gap == ",") && gaps().any(|gap| !gap.contains(',')) {
        return Err(decimal_commas(line, row));
    }
    Ok(())
}

pub(super) fn decimal_commas(line: &Line, part: &str) -> ReadError {
    let cause =
        "commas separate only some of these numbers, so they may mark decimals or thousands";
    line.error(NotANumber, part, cause.into())
}
