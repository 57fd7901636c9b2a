//! The cases so far, with the limits and checks that hold whatever their form.

use std::collections::{BTreeMap, TryReserveError};

use super::ReadErrorKind::{BadCount, BadHeader, BadShape, TooLarge};
use super::error::{Position, Result};
use super::line::Line;
use super::notes::{Doubt, check_touching};
use super::puzzle::Puzzle;
use super::{HeaderlessBoard, MAX_CASES, ReadError};
use crate::support::memory::has_room;
use crate::support::plural::counted;
use crate::tiles::Board;

/// The bytes that cases may take between two checks that there is room for more.
const BYTES_PER_MEMORY_CHECK: usize = 1 << 20;
/// What a case or a row takes beside its cells, generously.
const BYTES_PER_ITEM: usize = 128;

/// Takes the rows, the columns, the cells and the header's last number.
pub(super) type Sink<'a> =
    &'a mut dyn FnMut(usize, usize, Vec<u8>, u64) -> Result<(), TryReserveError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The header has a line of its own.
    Headed,
    /// The header and the cells share a line.
    OneLine,
    /// No header, and this many cells a line.
    Lines(usize),
    Frame,
    /// No header, and the board shows by itself where it ends.
    Closed,
}

/// How a case was written.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) form: Form,
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) start: Position,
    pub(super) last_line: u64,
}

pub(super) struct Cases<'a> {
    puzzle: Puzzle,
    sink: Sink<'a>,
    pub(super) count: usize,
    pub(super) stated_count: Option<usize>,
    pub(super) first: Option<Outline>,
    pub(super) last: Option<Outline>,
    /// The last note, if no case has followed it, and the line where it or the rules under it end.
    pub(super) note: Option<(Line, u64)>,
    /// By line.
    pub(super) doubts: BTreeMap<u64, Doubt>,
    pub(super) skipped_lines: u64,
    pub(super) first_skipped_line: Option<u64>,
    pub(super) headerless: Option<HeaderlessBoard>,
    /// Whether every case is one line, as long as the first, whose header could be cells.
    could_be_rows: bool,
    unchecked_bytes: usize,
}

impl<'a> Cases<'a> {
    pub(super) fn new(puzzle: Puzzle, sink: Sink<'a>) -> Self {
        let (count, stated_count, first, last, note, doubts) = Default::default();
        let (skipped_lines, first_skipped_line, headerless, unchecked_bytes) = Default::default();
        Self {
            puzzle,
            sink,
            count,
            stated_count,
            first,
            last,
            note,
            doubts,
            skipped_lines,
            first_skipped_line,
            headerless,
            could_be_rows: true,
            unchecked_bytes,
        }
    }

    /// In a contest file whose first case has a header, rows without one are a mistake.
    pub(super) fn takes_headerless(&self) -> bool {
        let has_header = |first: Outline| matches!(first.form, Form::Headed | Form::OneLine);
        self.puzzle.takes_rectangles()
            || self.puzzle.cells().is_some() && !self.first.is_some_and(has_header)
    }

    pub(super) fn last_form(&self) -> Option<Form> {
        self.last.map(|last| last.form)
    }

    /// Adds a case. Its `header` is empty if it has none.
    pub(super) fn push(&mut self, outline: Outline, header: &[u64], cells: Vec<u8>) -> Result<()> {
        let Outline { form, rows, columns, start, .. } = outline;
        debug_assert_eq!(cells.len(), rows * columns);
        if Some(self.count) == self.stated_count {
            let cause = format!("the count is {}, but another row or case follows", self.count);
            return Err(ReadError::new(BadCount, start, cause));
        }
        if let Some((note, _)) = self.note.take().filter(|(_, end)| end + 1 == start.line) {
            check_touching(&note, outline)?;
        }
        self.make_room(start, self.count + 1, cells.len())?;
        (self.sink)(rows, columns, cells, header.last().map_or(0, |&rolls| rolls))
            .map_err(|_| out_of_memory(start))?;
        let first = self.first.get_or_insert(outline);
        self.could_be_rows &= form == Form::OneLine
            && rows * columns == first.rows * first.columns
            && header.iter().all(|&number| self.puzzle.cell(number).is_some());
        (self.count, self.last) = (self.count + 1, Some(outline));
        Ok(())
    }

    /// Adds a board that has no header.
    pub(super) fn push_board(
        &mut self,
        form: Form,
        (start, last_line): (Position, u64),
        columns: usize,
        cells: Vec<u8>,
    ) -> Result<()> {
        let rows = cells.len() / columns;
        if rows.max(columns) > Board::MAX_SIDE {
            return Err(ReadError::new(
                BadShape,
                start,
                "a board has at most 64 rows and 64 columns",
            ));
        }
        if rows != columns && !self.puzzle.takes_rectangles() {
            let (rows, columns) = (counted(rows, "row"), counted(columns, "cell"));
            let cause =
                format!("expected the header \"N\" or a square, but found {rows} of {columns}");
            return Err(ReadError::new(BadHeader, start, cause));
        }
        let later = self.doubts.split_off(&(last_line + 1));
        for doubt in std::mem::replace(&mut self.doubts, later).split_off(&start.line).values() {
            if let Some(doubt) = doubt.cause(rows == columns, start.line == last_line) {
                let cause = format!("the board would be {rows}x{columns}, but {doubt}");
                return Err(ReadError::new(BadShape, start, cause));
            }
        }
        if self.headerless.is_none_or(|board| board.rows == board.columns && rows != columns) {
            self.headerless = Some(HeaderlessBoard { line: start.line, rows, columns });
        }
        self.push(Outline { form, rows, columns, start, last_line }, &[], cells)
    }

    /// Fails if there would be too many cases, or while there is still memory for the message.
    pub(super) fn make_room(&mut self, start: Position, cases: usize, cells: usize) -> Result<()> {
        if cases > MAX_CASES {
            return Err(ReadError::new(
                TooLarge,
                start,
                format!("a file holds at most {MAX_CASES} cases"),
            ));
        }
        self.unchecked_bytes += BYTES_PER_ITEM + cells;
        let is_due = self.unchecked_bytes >= BYTES_PER_MEMORY_CHECK;
        self.unchecked_bytes %= BYTES_PER_MEMORY_CHECK;
        if is_due && !has_room(BYTES_PER_MEMORY_CHECK) { Err(out_of_memory(start)) } else { Ok(()) }
    }

    pub(super) fn count_as_skipped(&mut self, line: u64) {
        self.skipped_lines += 1;
        self.first_skipped_line.get_or_insert(line);
    }

    /// A note touches a board across a rule too, since rules may stand between its rows.
    pub(super) fn take_note(&mut self, note: Line, is_rule: bool) -> Result<()> {
        let line = note.number();
        if let Some(above) = self.last.as_mut().filter(|last| last.last_line + 1 == line) {
            check_touching(&note, *above)?;
            above.last_line += u64::from(is_rule);
        }
        let above = self.note.take().filter(|(_, end)| is_rule && end + 1 == line);
        self.note = Some((above.map_or(note, |(above, _)| above), line));
        Ok(())
    }

    /// Refuses one-line cases that would be one case if they had a header above them.
    pub(super) fn check_not_rows(&self) -> Result<()> {
        let Some(first) = self.first.filter(|_| self.could_be_rows) else { return Ok(()) };
        let width = self.puzzle.header().len() + first.rows * first.columns;
        let is_case =
            if self.puzzle.cells().is_some() { self.count == width } else { self.count > 1 };
        if is_case { Err(cases_or_rows(first.start)) } else { Ok(()) }
    }
}

pub(super) fn out_of_memory(start: Position) -> ReadError {
    ReadError::new(TooLarge, start, "there is not enough memory for the input")
}

pub(super) fn cases_or_rows(start: Position) -> ReadError {
    let cause = "each line could be a whole case, or a row of one case with no header: put each header on a line of its own, or the rows in a nested list";
    ReadError::new(BadHeader, start, cause)
}
