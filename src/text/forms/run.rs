//! Lines of cells, or flat lists, with no header. Lines of one length are read together:
//!
//! ```text
//! 2 . 4      2 . 4 8      2 2 . 4 8      2 . 4 8
//! 8 8 .                   2 4 4 . .
//!                                        2 2 . .
//! a board    a flat 2x2   two cases?     two flat boards, or one with blank lines?
//! ```

use super::headed::not_a_header;
use super::{WIDEST_LIKELY_ROW, check_apart, ragged, square_side, unseparated};
use crate::text::ReadError;
use crate::text::ReadErrorKind::BadShape;
use crate::text::cases::{Form, Outline, cases_or_rows, out_of_memory};
use crate::text::error::{Position, Result};
use crate::text::reader::Reader;
use crate::tiles::Board;

/// The cells of the boards that people write one to a line: 3x3, 4x4 and 5x5.
const LIKELY_FLAT_LENGTHS: [usize; 3] = [9, 16, 25];

#[derive(Default)]
pub(super) struct Row {
    pub(super) cells: Vec<u8>,
    pub(super) start: Position,
    pub(super) last_line: u64,
    pub(super) is_list: bool,
    /// Whether the first number could be the header of the others.
    pub(super) is_case: bool,
    /// Why the line can only be such a case.
    pub(super) not_a_row: Option<ReadError>,
    /// Whether it is like `- - -`, which alone is a note.
    pub(super) is_marks: bool,
}

/// Rows of one width with only blank lines between them.
#[derive(Default)]
pub(in crate::text) struct Run {
    rows: Vec<Row>,
    /// Of the last block, which is rows that touch.
    height: usize,
    least_boards: usize,
}

impl Run {
    pub(in crate::text) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn touches(&self, line: u64) -> bool {
        self.rows.last().is_some_and(|last| last.last_line + 1 == line)
    }

    /// Whether each row is a whole board, by its header or its brackets.
    fn is_of_boards(&self) -> bool {
        self.rows.iter().all(|row| row.is_case) || self.rows.last().is_some_and(is_flat_list)
    }
}

fn is_flat_list(row: &Row) -> bool {
    row.is_list && square_side(row.cells.len()).is_some()
}

/// Adds a row to the run, or starts a new one. Its lines are not yet taken, unless it is a list.
pub(super) fn add(reader: &mut Reader, row: Row) -> Result<()> {
    let (start, width, touches) = (row.start, row.cells.len(), reader.run.touches(row.start.line));
    match reader.run.rows.last() {
        Some(last) if (last.cells.len(), last.is_list) == (width, row.is_list) => {}
        Some(last) if touches => {
            let is_board = if last.is_list { is_flat_list(&row) } else { row.is_case };
            if last.cells.len() == width {
                return Err(unseparated(start));
            } else if !(is_board && reader.run.is_of_boards()) {
                return Err(ragged(start, width, last.cells.len()));
            }
            push_run(reader, true)?;
        }
        Some(_) => end_run(reader)?,
        None => match reader.cases.last_form() {
            Some(Form::OneLine) if row.is_case => {}
            // A list's own lines are taken already.
            _ if row.is_list
                && !is_flat_list(&row)
                && reader.cases.last.is_some_and(|last| {
                    last.last_line + 1 == start.line && last.rows != last.columns
                }) =>
            {
                return Err(unseparated(start));
            }
            _ if row.is_list || width > Board::MAX_SIDE => {}
            Some(Form::Headed | Form::OneLine) => {
                check_apart(reader, start).map_err(|_| not_a_header(reader, start, width))?;
            }
            _ => check_apart(reader, start)?,
        },
    }
    let run = &mut reader.run;
    run.height = if run.touches(start.line) { run.height + 1 } else { 1 };
    run.least_boards += usize::from(run.height == 1 || run.height > Board::MAX_SIDE);
    reader.cases.make_room(start, run.least_boards, width)?;
    run.rows.try_reserve(1).map_err(|_| out_of_memory(start))?;
    run.rows.push(row);
    Ok(())
}

/// A number alone under a square is an answer, but under other rows it may be a row cut short.
pub(in crate::text) fn end_run_at_number(reader: &mut Reader) -> Result<()> {
    let (start, run) = (reader.lines.peek(0)?.expect("its kind is known").start(), &reader.run);
    if let Some(last) = run.rows.last().filter(|_| run.touches(start.line)) {
        let width = last.cells.len();
        let is_whole = run.height == width
            || run.height == 1 && (last.is_marks || square_side(width).is_some());
        if !is_whole && !run.is_of_boards() {
            return Err(ragged(start, 1, width));
        }
    }
    end_run(reader)
}

/// Turns the rows that are waiting into cases.
pub(in crate::text) fn end_run(reader: &mut Reader) -> Result<()> {
    if reader.run.is_empty() { Ok(()) } else { push_run(reader, false) }
}

/// If a whole board of another size follows at once, these lines are whole boards too.
fn push_run(reader: &mut Reader, is_beside_board: bool) -> Result<()> {
    let mut rows = std::mem::take(&mut reader.run).rows;
    let not_rows = rows.iter_mut().find_map(|row| row.not_a_row.take());
    let blocks: Vec<_> =
        rows.chunk_by(|above, row| above.last_line + 1 == row.start.line).collect();
    let (Row { start, is_list, .. }, width, last) =
        (&rows[0], rows[0].cells.len(), reader.cases.last);
    if let [Row { is_marks: true, .. }] = rows[..] {
        reader.cases.count_as_skipped(start.line);
        return Ok(());
    }
    let is_extra_row = rows.len() == 1
        && last.is_some_and(|last| last.form == Form::Headed && last.columns == width);
    if rows.iter().all(|row| row.is_case) && !is_extra_row {
        let could_be_rows = reader.puzzle.takes_rectangles()
            && reader.cases.last_form() != Some(Form::OneLine)
            && width <= WIDEST_LIKELY_ROW
            && !(is_beside_board || not_rows.is_some() || rows.len() > Board::MAX_SIDE);
        if let Some(block) = blocks.iter().find(|block| could_be_rows && block.len() > 1) {
            return Err(cases_or_rows(block[0].start));
        }
        let side = (width - 1).isqrt();
        return rows.iter().try_for_each(|&Row { ref cells, start, last_line, .. }| {
            let outline =
                Outline { form: Form::OneLine, rows: side, columns: side, start, last_line };
            reader.cases.push(outline, &[side as u64], cells[1..].to_vec())
        });
    }
    if is_extra_row || !reader.cases.takes_headerless() {
        return Err(not_a_header(reader, *start, width));
    }
    not_rows.map_or(Ok(()), Err)?;

    // The blank lines may be inside one square board, as in a double-spaced paste.
    let (is_square, side) = (rows.len() == width, square_side(width));
    let is_one_board = match (blocks.len() > 1, blocks.iter().any(|block| block.len() == 1)) {
        (false, _) => false,
        (true, false) => is_square && !reader.puzzle.takes_rectangles(),
        (true, true) if is_square && side.is_none() => true,
        (true, true) if !is_square && side.is_some() && (*is_list || width > 4) => false,
        (true, true) => return Err(blank_lines(*start)),
    };
    for block in if is_one_board { vec![&rows[..]] } else { blocks } {
        match side {
            Some(side) if are_flat_boards(block, is_beside_board)? => {
                block.chunks(1).try_for_each(|row| push_board(reader, row, side))?;
            }
            _ => push_board(reader, block, width)?,
        }
    }
    Ok(())
}

pub(super) fn blank_lines(start: Position) -> ReadError {
    let cause = "the blank lines could stand between boards, or between the rows of one: remove them, or put a note between boards";
    ReadError::new(BadShape, start, cause)
}

/// Whether each row of a block, whose width is a square number, is a board of its own.
fn are_flat_boards(block: &[Row], is_beside_board: bool) -> Result<bool> {
    let (height, width) = (block.len(), block[0].cells.len());
    match (block[0].is_list, width) {
        _ if height == 1 || width > Board::MAX_SIDE => Ok(true),
        // A 4x4 board, printed row by row.
        (_, 4) if height == 4 => Ok(false),
        (true, _) if height > Board::MAX_SIDE => Ok(true),
        (true, 9..) if height != width || is_beside_board => Ok(true),
        (false, _) if height == width || !LIKELY_FLAT_LENGTHS.contains(&width) => Ok(false),
        _ => {
            let cause = "each line could be a whole board, or a row of one: write each board as a nested list";
            Err(ReadError::new(BadShape, block[0].start, cause))
        }
    }
}

fn push_board(reader: &mut Reader, rows: &[Row], columns: usize) -> Result<()> {
    let (start, last_line, width) =
        (rows[0].start, rows[rows.len() - 1].last_line, rows[0].cells.len());
    let cells: Vec<_> = rows.iter().flat_map(|row| &row.cells).copied().collect();
    let is_nearly_flat = [width - 1, width + 1].iter().any(|&cells| square_side(cells) > Some(2));
    if cells.len() != columns * columns
        && rows.len() == 1
        && (is_nearly_flat || last_line > start.line)
    {
        let cause = format!("{width} cells make no square: write a single row as a nested list");
        return Err(ReadError::new(BadShape, start, cause));
    }
    reader.cases.push_board(Form::Lines(width), (start, last_line), columns, cells)
}
