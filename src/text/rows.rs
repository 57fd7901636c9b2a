//! What lines of equal length mean, when no header says.
//!
//! ```text
//! 2 . 4      2 . 4 8      2 2 . 4 8      2 . 4 8
//! 8 8 .                   2 4 4 . .
//!                                        2 2 . .
//! a board    a flat 2x2   two cases?     two flat boards, or one with blank lines?
//! ```

use std::collections::TryReserveError;

use super::ReadError;
use super::ReadErrorKind::{BadHeader, BadShape};
use super::error::Position;
use crate::tiles::Board;

/// Nobody plays on a wider board than this whose rows all start like one-line cases.
const WIDEST_LIKELY_BOARD: usize = 8;
/// The cells of the boards that people write one to a line: 3x3, 4x4 and 5x5.
const LIKELY_FLAT_LENGTHS: [usize; 3] = [9, 16, 25];

/// A line of numbers, or a flat list.
pub(super) struct Row {
    pub(super) cells: Vec<u8>,
    pub(super) start: Position,
    pub(super) last_line: u64,
    pub(super) is_list: bool,
    /// The first number, if it could be the header of the others.
    pub(super) case_side: Option<usize>,
    /// Why the line can only be a one-line case.
    pub(super) not_a_row: Option<ReadError>,
}

/// Rows of one width with only blank lines between them.
#[derive(Default)]
pub(super) struct Run {
    pub(super) width: usize,
    are_lists: bool,
    cells: Vec<u8>,
    /// The start and the height of each group of rows with no blank line inside.
    blocks: Vec<(Position, usize)>,
    last_line: u64,
    /// Set while every row could be a one-line case.
    pub(super) case_side: Option<usize>,
    not_rows: Option<ReadError>,
    /// Whether a whole case of another length follows at once, so that these are not rows.
    is_beside_case: bool,
}

pub(super) fn cases_or_rows(start: Position) -> ReadError {
    let cause = "each line could be a whole case, or a row of one case with no header: put each header on a line of its own";
    ReadError::new(BadHeader, start, cause)
}

pub(super) fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|&side| side > 0 && side * side == cells)
}

impl Run {
    /// An empty run that accepts this row.
    pub(super) fn like(row: &Row) -> Self {
        Self {
            width: row.cells.len(),
            are_lists: row.is_list,
            case_side: row.case_side,
            ..Self::default()
        }
    }

    pub(super) fn accepts(&self, row: &Row) -> bool {
        (self.width, self.are_lists) == (row.cells.len(), row.is_list)
    }

    pub(super) fn add(&mut self, row: Row) -> Result<(), TryReserveError> {
        self.cells.try_reserve(row.cells.len())?;
        self.blocks.try_reserve(1)?;
        let touches = self.touches(row.start);
        match self.blocks.last_mut() {
            Some((_, height)) if touches => *height += 1,
            _ => self.blocks.push((row.start, 1)),
        }
        self.cells.extend(row.cells);
        self.last_line = row.last_line;
        self.case_side = self.case_side.and(row.case_side);
        self.not_rows = self.not_rows.take().or(row.not_a_row);
        Ok(())
    }

    pub(super) fn start(&self) -> Position {
        self.blocks[0].0
    }

    pub(super) fn rows(&self) -> usize {
        self.cells.len() / self.width
    }

    fn last_height(&self) -> usize {
        self.blocks.last().map_or(0, |&(_, height)| height)
    }

    /// Whether this is on the very next line.
    pub(super) fn touches(&self, start: Position) -> bool {
        start.line == self.last_line + 1
    }

    fn are_flat_lists(&self) -> bool {
        self.are_lists && square_side(self.width).is_some()
    }

    /// Says whether a row of another length may follow at once, as it may if each is a whole case.
    pub(super) fn end_beside(&mut self, row: &Row) -> bool {
        let is_flat_list = row.is_list && square_side(row.cells.len()).is_some();
        self.is_beside_case = self.case_side.is_some() && row.case_side.is_some()
            || self.are_flat_lists() && is_flat_list;
        self.is_beside_case
    }

    pub(super) fn ends_in_square(&self) -> bool {
        let height = self.last_height();
        self.case_side.is_some()
            || self.are_flat_lists()
            || height == self.width
            || height == 1 && square_side(self.width).is_some()
    }

    /// A lower bound on the boards here, so that endless input is refused.
    pub(super) fn least_boards(&self) -> usize {
        let tall_block = self.last_height().saturating_sub(Board::MAX_SIDE);
        (self.blocks.len() + tall_block).max(self.rows() / Board::MAX_SIDE)
    }

    /// Whether no later row could change what these mean.
    pub(super) fn is_decided(&self) -> bool {
        self.width > Board::MAX_SIDE
            || self.not_rows.is_some()
            || self.case_side.is_some() && self.rows() > Board::MAX_SIDE
            || self.last_height() > Board::MAX_SIDE && !self.are_flat_lists()
    }

    /// Gives the start and the cells of each one-line case.
    pub(super) fn into_cases(
        self,
        could_be_board: bool,
        mut case: impl FnMut(Position, &[u8]) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let is_in_doubt = could_be_board
            && self.width <= WIDEST_LIKELY_BOARD
            && !(self.is_decided() || self.is_beside_case);
        let mut rows = self.cells.chunks(self.width);
        for &(start, height) in &self.blocks {
            if is_in_doubt && height > 1 {
                return Err(cases_or_rows(start).with_remark("or the rows in a nested list"));
            }
            for (line, row) in (start.line..).zip(rows.by_ref().take(height)) {
                case(Position { line, ..start }, &row[1..])?;
            }
        }
        Ok(())
    }

    /// Gives the start, the columns and the cells of each board.
    pub(super) fn into_boards(
        mut self,
        takes_rectangles: bool,
        mut board: impl FnMut(Position, usize, &[u8]) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        if let Some(fault) = self.not_rows.take() {
            return Err(fault);
        }
        if self.is_one_spaced_board(takes_rectangles)? {
            return board(self.start(), self.width, &self.cells);
        }
        let mut rest = &self.cells[..];
        for &(start, height) in &self.blocks {
            let cells;
            (cells, rest) = rest.split_at(height * self.width);
            match square_side(self.width) {
                Some(side) if self.are_flat_boards(start, height)? => {
                    cells.chunks(self.width).try_for_each(|cells| board(start, side, cells))?;
                }
                _ => board(start, self.width, cells)?,
            }
        }
        Ok(())
    }

    /// Whether the blank lines are inside one square board, as in a double-spaced paste.
    fn is_one_spaced_board(&self, takes_rectangles: bool) -> Result<bool, ReadError> {
        let lone_rows = self.blocks.iter().filter(|&&(_, height)| height == 1).count();
        let (is_square, could_be_flat) =
            (self.rows() == self.width, square_side(self.width).is_some());
        if self.blocks.len() == 1 || lone_rows == 0 {
            return Ok(self.blocks.len() > 1 && is_square && !takes_rectangles);
        }
        match (is_square, could_be_flat) {
            (true, false) => Ok(true),
            (false, true) if self.are_lists || self.width > 4 => Ok(false),
            _ => {
                let cause = "the blank lines could stand between boards, or between the rows of one: remove them, or put a note between boards";
                Err(ReadError::new(BadShape, self.start(), cause))
            }
        }
    }

    /// Whether each row of a block, whose width is a square number, is a board of its own.
    fn are_flat_boards(&self, start: Position, height: usize) -> Result<bool, ReadError> {
        let is_square = height == self.width;
        match (self.are_lists, self.width) {
            _ if height == 1 => Ok(true),
            // A 4x4 board, printed row by row.
            (_, 4) if is_square => Ok(false),
            (true, _) if height > Board::MAX_SIDE => Ok(true),
            (true, 9..) if !is_square || self.is_beside_case => Ok(true),
            (false, width) if is_square || !LIKELY_FLAT_LENGTHS.contains(&width) => Ok(false),
            _ => {
                let cause = "each line could be a whole board, or a row of one: write each board as a nested list";
                Err(ReadError::new(BadShape, start, cause))
            }
        }
    }
}
