//! Boards with no header: lines of cells, rows between slashes, and lists.

use super::MAX_CASES;
use super::ReadErrorKind::{BadHeader, BadShape, BadValue, NotANumber};
use super::cases::{Form, Outline, Reader, too_many_cases};
use super::error::Position;
use super::formats::{Format, Headerless, read_cell};
use super::rows::{Row, Run, square_side};
use super::scanner::Gap;
use super::{ReadError, lists};
use crate::plural::counted;
use crate::tiles::Board;

const MOST_CELLS: usize = Board::MAX_SIDE * Board::MAX_SIDE;

impl<F: Format> Reader<'_, F> {
    /// Reads a line of numbers, which may turn out to be a row, a flat board or a one-line case.
    pub(super) fn bare_row(&mut self) -> Result<(), ReadError> {
        let start = self.scanner.position();
        let has_margin = self.scanner.empty_first_fields() > 0;
        let first = self.scanner.cell_number(true)?;
        let mut cells = vec![F::cell(first).unwrap_or(0)];
        let has_mixed_gaps = self.rest_of_row(&mut cells, start)?;
        if self.scanner.line_has_more()? {
            return Err(self.scanner.error(NotANumber, "a slash stands where a number should"));
        }

        let side = square_side(cells.len() - 1).filter(|&side| side as u64 == first);
        let fault = if F::cell(first).is_none() {
            let cause = format!("{}, nor the side of the cells after it", F::cell_fault(first));
            Some(ReadError::new(BadValue, start, cause))
        } else if has_margin {
            Some(empty_first_field(start))
        } else {
            has_mixed_gaps.then(|| commas_inside_numbers(start))
        };
        match fault {
            Some(fault) if side.is_none() => Err(fault),
            _ => self.add_row(Row {
                cells,
                start,
                last_line: start.line,
                is_list: false,
                case_side: side,
                not_a_row: fault,
            }),
        }
    }

    /// Reads cells up to a slash or the end of the line. Says whether some are joined by a bare
    /// comma and others by none, as in `2,0 4,0`, which no header is there to tell from four cells.
    fn rest_of_row(&mut self, cells: &mut Vec<u8>, start: Position) -> Result<bool, ReadError> {
        let (mut joined, mut apart) = (false, false);
        while self.scanner.line_has_more()? && self.scanner.next_byte() != Some(b'/') {
            if cells.len() > MOST_CELLS {
                let cause = "the line has far too many numbers for a board";
                return Err(ReadError::new(BadHeader, start, cause));
            }
            let (gap, before) = (self.scanner.gap(), cells.len());
            joined |= gap == Gap::BareComma;
            apart |= gap == Gap::NoComma;
            if apart {
                self.scanner.clean_cells(cells, MOST_CELLS + 1 - before, false, F::cell);
            }
            if cells.len() == before {
                cells.push(read_cell::<F>(&mut self.scanner)?);
            }
        }
        Ok(joined && apart)
    }

    /// Reads a board such as `2 . / 4 8`. After a last slash it goes on in the next line.
    pub(super) fn slashed_board(&mut self) -> Result<(), ReadError> {
        let start = self.scanner.position();
        if self.run.as_ref().is_some_and(|run| run.touches(start)) {
            return Err(unseparated(start));
        }
        self.end_run()?;
        if self.scanner.empty_first_fields() > 0 {
            return Err(empty_first_field(start));
        }
        let (mut cells, mut columns) = (Vec::new(), None);
        loop {
            let (position, before) = (self.scanner.position(), cells.len());
            cells.push(read_cell::<F>(&mut self.scanner)?);
            if self.rest_of_row(&mut cells, start)? {
                return Err(commas_inside_numbers(position));
            }
            let found = cells.len() - before;
            let columns = *columns.get_or_insert(found);
            if found != columns {
                return Err(ragged(position, found, columns));
            }
            let has_slash = self.scanner.line_has_more()?;
            if has_slash {
                self.scanner.skip_punctuation(1)?;
            }
            if !has_slash || cells.len() > MOST_CELLS || !self.scanner.next_line()? {
                return self.push_board(start, columns, cells);
            }
        }
    }

    /// Reads a flat list, a list of rows or a list of boards.
    pub(super) fn list(&mut self, bracket: usize) -> Result<(), ReadError> {
        let start = self.scanner.position();
        let list = lists::read::<F>(&mut self.scanner, bracket, MAX_CASES * Board::MAX_SIDE)?;
        let [.., rows, columns] = list.lengths[..] else {
            return self.add_row(Row {
                cells: list.cells,
                start,
                last_line: self.scanner.position().line,
                is_list: true,
                case_side: None,
                not_a_row: None,
            });
        };
        self.end_run()?;
        let mut boards = list.cells.chunks(rows * columns);
        boards.try_for_each(|cells| self.push_board(start, columns, cells.to_vec()))
    }

    fn add_row(&mut self, row: Row) -> Result<(), ReadError> {
        let (start, width) = (row.start, row.cells.len());
        match &mut self.run {
            Some(run) if run.accepts(&row) => {}
            Some(run) => {
                if run.touches(start) && !run.end_beside(&row) {
                    return Err(if width == run.width {
                        unseparated(start)
                    } else {
                        ragged(start, width, run.width)
                    });
                }
                self.end_run()?;
            }
            None => {
                let is_whole_case = row.case_side.is_some()
                    && self.previous.is_some_and(|previous| previous.form == Form::OneLine);
                let stands_alone = is_whole_case || row.is_list || width > Board::MAX_SIDE;
                if self.previous.is_some() && self.scanner.follows_numbers(start) && !stands_alone {
                    return Err(match self.previous {
                        Some(Outline { form: Form::Headerless, .. }) => unseparated(start),
                        _ => self.not_a_header(start, width),
                    });
                }
            }
        }
        self.count_memory(width)?;
        let run = self.run.get_or_insert_with(|| Run::like(&row));
        if run.add(row).is_err() {
            return Err(self.out_of_memory());
        }
        if run.least_boards() > MAX_CASES {
            return Err(too_many_cases(start));
        }
        if run.is_decided() { self.end_run() } else { Ok(()) }
    }

    /// Ends the run at a number alone on its line. Under a square that is an answer, but under
    /// other rows it may be a row cut short.
    #[inline]
    pub(super) fn end_run_at_number(&mut self, start: Position) -> Result<(), ReadError> {
        match &self.run {
            None => Ok(()),
            Some(run) if run.touches(start) && !run.ends_in_square() => {
                Err(ragged(start, 1, run.width))
            }
            Some(_) => self.end_run(),
        }
    }

    /// Turns the rows that are waiting into cases.
    #[inline]
    pub(super) fn end_run(&mut self) -> Result<(), ReadError> {
        self.run.take().map_or(Ok(()), |run| self.push_run(run))
    }

    fn push_run(&mut self, run: Run) -> Result<(), ReadError> {
        let (start, width) = (run.start(), run.width);
        let previous_form = self.previous.map(|previous| previous.form);
        let is_extra_row = run.rows() == 1
            && previous_form == Some(Form::Headed)
            && self.previous.is_some_and(|previous| previous.columns == width);
        if is_extra_row {
            return Err(self.not_a_header(start, width));
        }
        let takes_rectangles = F::HEADERLESS == Headerless::Rectangles;
        if let Some(side) = run.case_side {
            let could_be_board = takes_rectangles && previous_form != Some(Form::OneLine);
            return run.into_cases(could_be_board, |start, cells| {
                let outline = Outline { form: Form::OneLine, rows: side, columns: side, start };
                self.push(outline, &[side as u64], cells.to_vec())
            });
        }
        if !self.allows_headerless() {
            return Err(self.not_a_header(start, width));
        }
        run.into_boards(takes_rectangles, |start, columns, cells| {
            self.push_board(start, columns, cells.to_vec())
        })
    }

    fn push_board(
        &mut self,
        start: Position,
        columns: usize,
        cells: Vec<u8>,
    ) -> Result<(), ReadError> {
        let rows = cells.len() / columns;
        if rows.max(columns) > Board::MAX_SIDE {
            let cause = format!("a board has at most {0} rows and {0} columns", Board::MAX_SIDE);
            return Err(ReadError::new(BadShape, start, cause));
        }
        if rows != columns && F::HEADERLESS == Headerless::Squares {
            let (rows, columns) = (counted(rows, "row"), counted(columns, "number"));
            let cause =
                format!("expected the header \"N\" or a square, but found {rows} of {columns}");
            return Err(ReadError::new(BadHeader, start, cause));
        }
        self.push(Outline { form: Form::Headerless, rows, columns, start }, &[], cells)
    }
}

fn ragged(start: Position, found: usize, columns: usize) -> ReadError {
    let cause =
        format!("this row has {}, but the one before has {columns}", counted(found, "number"));
    ReadError::new(BadShape, start, cause)
}

fn unseparated(start: Position) -> ReadError {
    let cause =
        "this line could be part of the board above, or a new one: put a blank line between boards";
    ReadError::new(BadShape, start, cause)
}

fn empty_first_field(start: Position) -> ReadError {
    ReadError::new(NotANumber, start, "the first field is empty: write 0 for an empty cell")
}

fn commas_inside_numbers(start: Position) -> ReadError {
    let cause =
        "commas separate only some of these numbers, so they may mark decimals or thousands";
    ReadError::new(NotANumber, start, cause)
}
