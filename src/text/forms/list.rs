//! Lists as programs print them, in brackets, braces or parentheses: of cells, of rows or of boards.
//! In a list of cells, semicolons may end the rows.

use super::run::{self, Row};
use super::{MOST_CELLS, ragged, unseparated};
use crate::text::ReadErrorKind::{BadShape, NotANumber, TooLarge};
use crate::text::cases::Form;
use crate::text::error::{Position, Result};
use crate::text::kind::opening;
use crate::text::line::{CLOSERS, Line, OPENERS, excerpt, tokens};
use crate::text::reader::Reader;

/// The depth of the cells in a list of boards.
pub(super) const OF_BOARDS: usize = 3;

#[derive(Default)]
pub(super) struct List {
    pub(super) start: Position,
    pub(super) cells: Vec<u8>,
    /// Unless the list is flat.
    pub(super) columns: Option<usize>,
    /// The closer of each open bracket.
    open: Vec<char>,
    cell_depth: Option<usize>,
    row_start: usize,
    /// Whether a bracket or a cell came last, and not a comma.
    follows_item: bool,
}

pub(in crate::text) fn read(reader: &mut Reader) -> Result<()> {
    let List { start, cells, columns, .. } = parse(reader, MOST_CELLS, OF_BOARDS)?;
    let last_line = reader.lines.last_taken;
    match columns {
        None => run::add(reader, Row { cells, start, last_line, is_list: true, ..Row::default() }),
        Some(columns) => push_board(reader, start, columns, cells),
    }
}

/// Reads a list of at most `most` cells, flat or in rows.
pub(super) fn read_one(reader: &mut Reader, most: usize) -> Result<List> {
    parse(reader, most, OF_BOARDS - 1)
}

pub(super) fn push_board(
    reader: &mut Reader,
    start: Position,
    columns: usize,
    cells: Vec<u8>,
) -> Result<()> {
    if reader.run.touches(start.line) && cells.len() != columns * columns {
        return Err(unseparated(start));
    }
    run::end_run(reader)?;
    reader.cases.push_board(Form::Closed, (start, reader.lines.last_taken), columns, cells)
}

/// Of a list of boards, it adds each to the cases but the last.
pub(super) fn parse(reader: &mut Reader, most: usize, deepest: usize) -> Result<List> {
    let mut line = reader.take_cells();
    let mut from = opening(line.data()).expect("a list starts here");
    let is_in_dictionary = line.text[..from].contains('{');
    let mut list = List { start: line.start(), ..List::default() };
    // The arguments of a call, such as `dtype=int32`, may go on in the next line.
    let (mut calls, mut is_closed, mut spare_lines) =
        (line.text[..from].matches('(').count(), false, 1);
    loop {
        for token in tokens(&line.data()[from..]) {
            if !is_closed {
                list.take(reader, &line, token, most, deepest)?;
                is_closed = list.open.is_empty();
                continue;
            }
            let is_value = line.text[..line.offset(token)].ends_with('=');
            match token {
                ")" if calls > 0 => calls -= 1,
                "(" if calls > 0 && is_value => calls += 1,
                "," | ";" => {}
                "}" if is_in_dictionary => {}
                _ if calls > 0 && !token.starts_with(OPENERS) => {}
                _ => {
                    let cause = format!("{} follows the end of the list", excerpt(token));
                    return Err(line.error(NotANumber, token, cause));
                }
            }
        }
        if is_closed && calls == 0 && !line.is_cut {
            // One row or one column with semicolons is a flat list.
            let is_flat = |columns: &mut usize| [1, list.cells.len()].contains(columns);
            list.columns.take_if(|columns| list.cell_depth == Some(1) && is_flat(columns));
            return Ok(list);
        }
        spare_lines -= i32::from(is_closed || line.is_cut && line.data() != line.text);
        let next = reader.lines.skip_blanks()?.map(|next| next.data().trim().is_empty());
        let Some(is_comment) = next.filter(|_| spare_lines >= 0) else {
            let cause = format!("the list on line {} is not closed", list.start.line);
            return Err(line.error(BadShape, &line.text[line.text.len()..], cause));
        };
        (line, from) = (if is_comment { reader.lines.skip()? } else { reader.lines.take() }, 0);
        reader.record_doubt(&line);
    }
}

impl List {
    fn take(
        &mut self,
        reader: &mut Reader,
        line: &Line,
        token: &str,
        most: usize,
        deepest: usize,
    ) -> Result<()> {
        let refuse = |kind, cause: &str| Err(line.error(kind, token, cause.into()));
        let (depth, follows_item) =
            (self.open.len(), std::mem::replace(&mut self.follows_item, true));
        if let Some(kind) = OPENERS.iter().position(|&opener| token.starts_with(opener)) {
            if depth >= self.cell_depth.unwrap_or(deepest) {
                return refuse(BadShape, "the brackets do not nest as rows of cells");
            }
            if let Some(columns) =
                self.columns.take_if(|_| self.cell_depth == Some(OF_BOARDS) && depth == 1)
            {
                push_board(reader, self.start, columns, std::mem::take(&mut self.cells))?;
            }
            self.open.push(CLOSERS[kind]);
            (self.row_start, self.follows_item) = (self.cells.len(), false);
        } else if token.starts_with(CLOSERS) {
            let is_empty = self.cells.len() == self.row_start
                && (self.cells.is_empty() || self.cell_depth != Some(1));
            if !self.open.pop().is_some_and(|closer| token.starts_with(closer)) {
                return refuse(BadShape, "this bracket does not match the one that is open");
            } else if is_empty {
                return refuse(BadShape, "the list is empty");
            } else if self.cell_depth == Some(depth) && self.cells.len() > self.row_start {
                self.end_row(line, token)?;
            }
        } else if token == "," || token == ";" {
            if !follows_item {
                return refuse(NotANumber, "the field before this is empty");
            }
            self.follows_item = false;
            if token == ";" && self.cell_depth == Some(1) {
                self.end_row(line, token)?;
                self.row_start = self.cells.len();
            }
        } else if *self.cell_depth.get_or_insert(depth) != depth {
            return refuse(BadShape, "the brackets do not nest as rows of cells");
        } else if self.cells.len() == most || self.cells.try_reserve(1).is_err() {
            return refuse(TooLarge, "the list has too many cells");
        } else {
            self.cells.push(reader.puzzle.read_cell(line, token)?);
        }
        Ok(())
    }

    fn end_row(&mut self, line: &Line, token: &str) -> Result<()> {
        let found = self.cells.len() - self.row_start;
        match *self.columns.get_or_insert(found) {
            columns if columns == found => Ok(()),
            columns => Err(ragged(line.position(token), found, columns)),
        }
    }
}
