//! A contest's case: the header, and then the cells in rows, in lists, or all on one line.

use super::cases::{Cases, Form, Outline, out_of_memory};
use super::class::list_start;
use super::error::ReadErrorKind::{BadHeader, BadShape, BadValue, NotANumber};
use super::error::{Position, ReadError, Remedy, Result};
use super::line::{Line, OPENERS, excerpt, words};
use super::lines::Lines;
use super::numbers::{could_be_thousands, grouped_number};
use super::puzzle::Puzzle;
use super::{clean, list};
use crate::support::plural::counted;

/// Memory is taken for at most this many cells beyond double those read.
const CELLS_ON_TRUST: usize = 4096;

pub(super) fn read(lines: &mut Lines, cases: &mut Cases) -> Result<()> {
    let (mut line, puzzle) = (lines.take(), cases.puzzle);
    let (start, length) = (line.start(), puzzle.header().len());
    let mut numbers = line.numbers(line.data())?;
    let (names, next): (Vec<_>, _) = (numbers.by_ref().take(length).collect(), numbers.next());
    drop(numbers);
    let header =
        names.iter().map(|word| puzzle.number(&line, word)).collect::<Result<Vec<_>, _>>()?;
    let first_float = names.iter().position(|word| word.contains(['.', 'e', 'E']));
    if let Some(word) = first_float
        .filter(|&index| index > 0)
        .map(|index| names[index])
        .filter(|word| could_be_thousands(word))
    {
        let cause = format!("the dot in {} could mark thousands: leave it out", excerpt(word));
        return Err(line.error(NotANumber, word, cause));
    }

    // Were one-line cases mixed with others, an extra row could pass for one.
    let form = if next.is_some() || line.is_cut { Form::OneLine } else { Form::Headed };
    let is_mixed =
        cases.last_form().is_some_and(|last| (last == Form::OneLine) != (form == Form::OneLine));
    let shape = (header.len() == length).then(|| puzzle.shape(&header));
    let mut cells = Vec::new();
    let (rows, columns) = match (shape, form) {
        (Some(_), Form::Headed) if is_mixed => {
            return Err(ReadError::new(
                BadHeader,
                start,
                "either every case is on one line, or none is",
            ));
        }
        (Some(shape), Form::Headed) => {
            let shape =
                shape.map_err(|(index, fault)| line.error(BadValue, names[index], fault))?;
            cells = read_rows(lines, puzzle, shape, start.line)?;
            shape
        }
        (Some(Ok((rows, columns))), _) if !is_mixed => {
            let first_cell = next.map_or(line.text.len(), |word| line.offset(word));
            let found = append(lines, puzzle, &mut line, first_cell, &mut cells, rows * columns)?;
            if found != rows * columns {
                return Err(wrong_line(cases, &line, start, length + found));
            }
            (rows, columns)
        }
        _ => {
            line.numbers(line.data())?.try_for_each(|word| puzzle.number(&line, word).map(drop))?;
            return Err(wrong_line(cases, &line, start, words(line.data()).count()));
        }
    };
    let outline = Outline { form, rows, columns, start };
    cases.push(outline, &header, cells)
}

fn wrong_line(cases: &Cases, line: &Line, start: Position, found: usize) -> ReadError {
    let (names, numbers) = (cases.puzzle.header().join(" "), counted(found, "number"));
    let cause = format!("expected the header \"{names}\", but the line has {numbers}");
    let error = ReadError::new(BadHeader, start, cause);
    let error = match (cases.last, cases.puzzle, found) {
        (Some(Outline { form: Form::Headed, rows, columns, .. }), ..) if columns == found => {
            let rows = counted(rows, "row");
            ReadError::new(
                BadShape,
                start,
                format!("an extra row, after the {rows} that the header gives"),
            )
        }
        (None, Puzzle::Dice, 2) => error.with_remedy(Some(Remedy::Codetree)),
        (None, Puzzle::Codetree, 3) => error.with_remedy(Some(Remedy::Baekjoon)),
        _ => error,
    };
    error.with_grouping(grouped_number(&line.text))
}

fn read_rows(
    lines: &mut Lines,
    puzzle: Puzzle,
    (rows, columns): (usize, usize),
    header: u64,
) -> Result<Vec<u8>> {
    let (total, mut cells, mut margin) = (rows * columns, Vec::new(), None);
    let against = |what, gives| format!("{what}, but the header on line {header} gives {gives}");
    for row in 1..=rows {
        let Some(line) = lines.skip_blanks()? else {
            let cause = against(
                format!("the input ends after {}", counted(row - 1, "row")),
                rows.to_string(),
            );
            return Err(ReadError::new(BadShape, lines.end, cause));
        };
        let is_plain = line.text.starts_with(|letter: char| letter.is_ascii_digit());
        // A table may start in any column of a spreadsheet, but all its rows in the same one.
        let first_field = if is_plain { 0 } else { line.margin() };
        if *margin.get_or_insert(first_field) != first_field {
            let cause = format!(
                "rows 1 and {row} start in different fields: an empty first field shifts a row"
            );
            return Err(ReadError::new(NotANumber, line.start(), cause));
        }
        let bracket = || list_start(line.data(), "").or_else(|| line.data().find(OPENERS));
        if let Some(bracket) = (!is_plain).then(bracket).flatten() {
            let list = list::read(lines, puzzle, bracket, total + CELLS_ON_TRUST)?;
            let found = list.cells.len();
            let fits = match list.shapes[..] {
                [] => found == columns || row == 1 && found == total,
                [shape] => row == 1 && shape == (rows, columns),
                _ => false,
            };
            if !fits {
                let (height, width) = list.shapes.first().copied().unwrap_or((1, found));
                let cause =
                    against(format!("the list is {height}x{width}"), format!("{rows}x{columns}"));
                return Err(ReadError::new(BadShape, list.start, cause));
            }
            cells.try_reserve(found).map_err(|_| out_of_memory(list.start))?;
            cells.extend(list.cells);
        } else {
            let mut line = lines.take();
            let found = append(lines, puzzle, &mut line, 0, &mut cells, total)?;
            if found != columns && (row > 1 || found != total) {
                let hint = match found {
                    _ if row == 1 && found == rows => "; are N and M swapped?",
                    1 if row == 1 && puzzle.cells().is_some() => "; write one column as [[2], [4]]",
                    _ => "",
                };
                let cause = against(
                    format!("row {row} has {}", counted(found, "number")),
                    format!("{columns}{hint}"),
                );
                let data = line.data();
                return Err(line.error(
                    BadShape,
                    words(data).nth(columns).unwrap_or(&data[data.len()..]),
                    cause,
                ));
            }
        }
        if cells.len() == total {
            break;
        }
    }
    Ok(cells)
}

/// Appends the cells of a line from an offset on, through all its pieces, and says how many.
fn append(
    lines: &mut Lines,
    puzzle: Puzzle,
    line: &mut Line,
    mut from: usize,
    cells: &mut Vec<u8>,
    total: usize,
) -> Result<usize> {
    let before = cells.len();
    loop {
        let most = line.text.len().div_ceil(2);
        if cells.len() + most > cells.capacity() {
            let more = (cells.len() + CELLS_ON_TRUST).min(total.saturating_sub(cells.len()));
            cells.try_reserve_exact(most + more).map_err(|_| out_of_memory(line.start()))?;
        }
        if !clean::append_line(&line.text.as_bytes()[from..], puzzle, cells) {
            for word in line.numbers(&line.data()[from..])? {
                cells.push(puzzle.read_cell(line, word)?);
            }
        }
        // A piece with no number counts toward the limit on blanks.
        let goes_on = line.is_cut && cells.len() <= total;
        let Some(piece) = goes_on.then(|| lines.next()).transpose()?.flatten() else {
            return Ok(cells.len() - before);
        };
        (*line, from) = (piece, 0);
    }
}
