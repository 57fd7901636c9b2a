//! The cases so far, with the limits and checks that hold whatever their form.

use std::collections::TryReserveError;

use super::error::ReadErrorKind::{BadCount, BadHeader, BadShape, TooLarge};
use super::error::{Position, ReadError, Result};
use super::input::{MAX_CASES, Options};
use super::puzzle::Puzzle;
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
    NoHeader,
}

/// How a case was written.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) form: Form,
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) start: Position,
}

pub(super) struct Cases<'a> {
    pub(super) puzzle: Puzzle,
    pub(super) options: &'a Options,
    sink: Sink<'a>,
    pub(super) count: usize,
    pub(super) stated_count: Option<usize>,
    pub(super) first: Option<Outline>,
    pub(super) last: Option<Outline>,
    /// About a line since the last case that could be a damaged row. It counts unless a header follows,
    /// which shows that no row is missing.
    pub(super) doubt: Option<ReadError>,
    /// Whether every case is one line, as long as the first, whose header could be cells.
    could_be_rows: bool,
    unchecked_bytes: usize,
}

impl<'a> Cases<'a> {
    pub(super) fn new(puzzle: Puzzle, options: &'a Options, sink: Sink<'a>) -> Self {
        let (count, stated_count, first, last, doubt, unchecked_bytes) = Default::default();
        let could_be_rows = puzzle.cells().is_none();
        Self {
            puzzle,
            options,
            sink,
            count,
            stated_count,
            first,
            last,
            doubt,
            could_be_rows,
            unchecked_bytes,
        }
    }

    /// In a contest file whose first case has a header, rows without one are a mistake.
    pub(super) fn takes_headerless(&self) -> bool {
        let has_header = |first: Outline| first.form != Form::NoHeader;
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
        if let Some(doubt) = self.doubt.take().filter(|_| form != Form::Headed) {
            return Err(doubt);
        }
        if let Some((height, width)) = self.options.size.filter(|&size| size != (rows, columns)) {
            let cause =
                format!("the board is {rows}x{columns}, but the size is given as {height}x{width}");
            return Err(ReadError::new(BadShape, start, cause));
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
        start: Position,
        columns: usize,
        cells: Vec<u8>,
    ) -> Result<()> {
        let rows = cells.len() / columns;
        if rows.max(columns) > Board::MAX_SIDE {
            return Err(too_large_a_board(start));
        }
        if !self.takes_headerless() || rows != columns && !self.puzzle.takes_rectangles() {
            let (rows, columns) = (counted(rows, "row"), counted(columns, "cell"));
            let or = if self.takes_headerless() { " or a square" } else { "" };
            let cause = format!("expected the header \"N\"{or}, but found {rows} of {columns}");
            return Err(ReadError::new(BadHeader, start, cause));
        }
        self.push(Outline { form: Form::NoHeader, rows, columns, start }, &[], cells)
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

    /// Refuses one-line grids that would be one grid if they had a header above them.
    pub(super) fn check_not_rows(&self) -> Result<()> {
        let first = self.first.filter(|_| self.could_be_rows && self.count > 1);
        first.map_or(Ok(()), |first| Err(cases_or_rows(first.start)))
    }
}

pub(super) fn too_large_a_board(start: Position) -> ReadError {
    ReadError::new(BadShape, start, "a board has at most 64 rows and 64 columns")
}

pub(super) fn ragged(start: Position, found: usize, columns: usize) -> ReadError {
    let cause = format!("this row has {}, but another has {columns}", counted(found, "cell"));
    ReadError::new(BadShape, start, cause)
}

pub(super) fn out_of_memory(start: Position) -> ReadError {
    ReadError::new(TooLarge, start, "there is not enough memory for the input")
}

pub(super) fn cases_or_rows(start: Position) -> ReadError {
    let cause = "each line could be a whole case, or a row of one case with no header: put each header on a line of its own, or the rows in a nested list";
    ReadError::new(BadHeader, start, cause)
}
