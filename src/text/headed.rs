//! A case that starts with its header.

use super::ReadErrorKind::{BadHeader, BadShape, BadValue, NotANumber};
use super::cases::{Form, Outline, Reader};
use super::characters::{excerpt, first_line, first_word};
use super::error::Position;
use super::formats::{Format, read_cell};
use super::numbers::could_be_thousands;
use super::{ReadError, lists};
use crate::plural::counted;

/// Memory is taken for at most this many cells beyond double those read.
const CELLS_ON_TRUST: usize = 4096;
/// More numbers than any line may have.
const UNCOUNTED: usize = 1 << 30;

impl<F: Format> Reader<'_, F> {
    pub(super) fn case_with_header(&mut self) -> Result<(), ReadError> {
        let start = self.scanner.position();
        let (mut header, mut positions) = ([0; 3], [start; 3]);
        let mut has_floats = false;
        for index in 0..F::HEADER.len() {
            if !self.scanner.line_has_more()? {
                return Err(self.not_a_header(start, index));
            }
            positions[index] = self.scanner.position();
            header[index] = match self.scanner.plain_number()? {
                Some(number) => number,
                None => self.float_in_header(index, &mut has_floats)?,
            };
        }
        let header = &header[..F::HEADER.len()];
        if !self.scanner.line_has_more()? {
            return self.case_below_header(header, &positions);
        }

        // Were one-line cases mixed with others, an extra row could pass for one.
        let follows_rows = self.previous.is_some_and(|previous| previous.form != Form::OneLine);
        let Some((rows, columns)) = F::shape(header).ok().filter(|_| !follows_rows) else {
            let found = header.len() + self.count_rest_of_line()?;
            return Err(self.not_a_header(start, found));
        };
        let mut cells = Vec::new();
        let found = self.append_cells(&mut cells, rows * columns, rows * columns)?
            + self.count_rest_of_line()?;
        if found != rows * columns {
            return Err(self.not_a_header(start, header.len() + found));
        }
        self.push(Outline { form: Form::OneLine, rows, columns, start }, header, cells)
    }

    #[cold]
    fn float_in_header(&mut self, index: usize, has_floats: &mut bool) -> Result<u64, ReadError> {
        let word = first_word(self.scanner.preview()?);
        if index > 0 && !*has_floats && could_be_thousands(word) {
            let cause = format!("the dot in {} could mark thousands: leave it out", excerpt(word));
            return Err(self.scanner.error(NotANumber, cause));
        }
        *has_floats = true;
        // A dot starts a row, which is then blamed for being no header.
        self.scanner.cell_number(F::HAS_EMPTY_CELLS)
    }

    /// Reads the rows under a header whose numbers were at these positions.
    pub(super) fn case_below_header(
        &mut self,
        header: &[u64],
        positions: &[Position],
    ) -> Result<(), ReadError> {
        let start = positions[0];
        if self.previous.is_some_and(|previous| previous.form == Form::OneLine) {
            let cause = "either every case is on one line, or none is";
            return Err(ReadError::new(BadHeader, start, cause));
        }
        let (rows, columns) = F::shape(header)
            .map_err(|(index, fault)| ReadError::new(BadValue, positions[index], fault))?;
        let cells = self.rows((rows, columns), start)?;
        self.push(Outline { form: Form::Headed, rows, columns, start }, header, cells)
    }

    pub(super) fn not_a_header(&self, start: Position, found: usize) -> ReadError {
        match self.previous {
            Some(Outline { form: Form::Headed, rows, columns, .. }) if columns == found => {
                let rows = counted(rows, "row");
                let cause = format!("an extra row, after the {rows} that the header gives");
                ReadError::new(BadShape, start, cause)
            }
            _ => {
                let hint = F::other_header(found).filter(|_| self.previous.is_none());
                let (names, found, hint) =
                    (F::HEADER.join(" "), numbers(found), hint.unwrap_or_default());
                let cause =
                    format!("expected the header \"{names}\", but the line has {found}{hint}");
                ReadError::new(BadHeader, start, cause)
            }
        }
    }

    fn rows(
        &mut self,
        (rows, columns): (usize, usize),
        header: Position,
    ) -> Result<Vec<u8>, ReadError> {
        let (total, line) = (rows * columns, header.line);
        let (mut cells, mut margin) = (Vec::new(), 0);
        for row in 1..=rows {
            if !self.scanner.next_line()? {
                let (rows, found) = (counted(rows, "row"), row - 1);
                let cause = format!(
                    "the header on line {line} gives {rows}, but the input ends after {found}"
                );
                return Err(self.scanner.error(BadShape, cause));
            }
            // A table may start in any column of a spreadsheet, but all its rows in the same one.
            if row == 1 {
                margin = self.scanner.empty_first_fields();
            } else if self.scanner.empty_first_fields() != margin {
                let cause = format!(
                    "rows 1 and {row} start in different fields: an empty first field shifts a row"
                );
                return Err(self.scanner.error(NotANumber, cause));
            }

            let (mut found, position);
            if let Some(bracket) = self.list_ahead()? {
                position = self.scanner.position();
                found = self.append_list(&mut cells, bracket, (rows, columns), line)?;
            } else {
                found = self.append_cells(&mut cells, columns, total)?;
                position = self.scanner.position();
                if row == 1 {
                    // The first row may be all the cells.
                    found += self.append_cells(&mut cells, total - found, total)?;
                }
                found += self.count_rest_of_line()?;
            }
            if row == 1 && found == total {
                break;
            }
            if found != columns {
                let hint = match found {
                    _ if row == 1 && found == rows => "; are N and M swapped?",
                    1 if row == 1 && F::HAS_EMPTY_CELLS => "; write one column as [[2], [4]]",
                    _ => "",
                };
                let found = numbers(found);
                let cause = format!(
                    "row {row} has {found}, but the header on line {line} gives {columns}{hint}"
                );
                return Err(ReadError::new(BadShape, position, cause));
            }
        }
        Ok(cells)
    }

    #[inline]
    fn list_ahead(&mut self) -> Result<Option<usize>, ReadError> {
        if self.scanner.next_byte().is_some_and(|byte| byte.is_ascii_digit()) {
            return Ok(None);
        }
        Ok(lists::opening(first_line(self.scanner.preview()?)))
    }

    /// Reads a list that is one row or all of them, and returns how many cells it has.
    #[cold]
    fn append_list(
        &mut self,
        cells: &mut Vec<u8>,
        bracket: usize,
        (rows, columns): (usize, usize),
        header_line: u64,
    ) -> Result<usize, ReadError> {
        let start = self.scanner.position();
        let list = lists::read::<F>(&mut self.scanner, bracket, rows * columns + CELLS_ON_TRUST)?;
        if list.lengths.len() > 1 && list.lengths != [rows, columns] {
            let shape: Vec<_> = list.lengths.iter().map(usize::to_string).collect();
            let cause = format!(
                "the list is {}, but the header on line {header_line} gives {rows}x{columns}",
                shape.join("x")
            );
            return Err(ReadError::new(BadShape, start, cause));
        }
        cells.try_reserve(list.cells.len()).map_err(|_| self.out_of_memory())?;
        cells.extend_from_slice(&list.cells);
        Ok(list.cells.len())
    }

    /// Reads cells up to the end of the line or `most`, and returns how many.
    fn append_cells(
        &mut self,
        cells: &mut Vec<u8>,
        most: usize,
        total: usize,
    ) -> Result<usize, ReadError> {
        let (start, end) = (cells.len(), cells.len() + most);
        while self.scanner.line_has_more()? && cells.len() < end {
            let before = cells.len();
            if before == cells.capacity()
                && cells.try_reserve_exact((before + CELLS_ON_TRUST).min(total - before)).is_err()
            {
                return Err(self.out_of_memory());
            }
            self.scanner.clean_cells(
                cells,
                end.min(cells.capacity()) - before,
                F::DIGITS_ARE_CELLS,
                F::cell,
            );
            if cells.len() == before {
                cells.push(read_cell::<F>(&mut self.scanner)?);
            }
        }
        Ok(cells.len() - start)
    }

    /// Counts the numbers left on a line, for a message, or returns [`UNCOUNTED`].
    fn count_rest_of_line(&mut self) -> Result<usize, ReadError> {
        for count in 0..1 << 16 {
            if !self.scanner.line_has_more()? {
                return Ok(count);
            }
            self.scanner.cell_number(F::HAS_EMPTY_CELLS)?;
        }
        Ok(UNCOUNTED)
    }
}

fn numbers(count: usize) -> String {
    if count >= UNCOUNTED { "far too many numbers".into() } else { counted(count, "number") }
}
