//! The structure of a file: a count, headers, rows, and notes between cases.

use std::io::Read;

use super::ReadErrorKind::{BadCount, BadHeader, BadShape, BadValue, Empty, TooLarge};
use super::error::Position;
use super::formats::Format;
use super::scanner::Scanner;
use super::{Input, Layout, ReadError, notes};

const MOST_CASES: usize = 100_000;
/// Memory is taken for at most this many cells beyond double those read.
const CELLS_ON_TRUST: usize = 4096;
/// More numbers than any line may have.
const UNCOUNTED: usize = 1 << 30;

pub(super) fn read<F: Format>(
    source: &mut dyn Read,
    layout: Layout,
) -> Result<Input<F::Case>, ReadError> {
    let mut reader = Reader::<F> {
        scanner: Scanner::new(source),
        input: Input { cases: Vec::new(), skipped_lines: 0, first_skipped_line: None },
        previous: None,
        note_before_case: None,
        looks_counted: false,
    };
    match layout {
        Layout::Counted => reader.counted_cases()?,
        Layout::Plain => reader.plain_cases().map_err(|error| {
            let unexplained = reader.input.cases.len() < 2
                && matches!(error.kind(), BadHeader | BadShape | BadValue);
            error.looking_counted(reader.looks_counted && unexplained)
        })?,
    }
    Ok(reader.input)
}

struct Reader<'a, F: Format> {
    scanner: Scanner<'a>,
    input: Input<F::Case>,
    previous: Option<Outline>,
    note_before_case: Option<u64>,
    /// Whether a lone number comes first, and then a line as long as a header.
    looks_counted: bool,
}

/// How a case was written.
#[derive(Clone, Copy, PartialEq)]
struct Outline {
    rows: usize,
    columns: usize,
    on_one_line: bool,
    header_could_be_cells: bool,
}

impl<F: Format> Reader<'_, F> {
    fn plain_cases(&mut self) -> Result<(), ReadError> {
        self.first_data_line()?;
        let start = self.scanner.position();
        self.looks_counted = notes::starts_with_count(self.scanner.preview()?, F::HEADER.len());
        let first = self.case()?;
        let mut all_alike = true;
        while self.next_data_line()? {
            let outline = self.case()?;
            all_alike &= outline.header_could_be_cells
                && outline.rows * outline.columns == first.rows * first.columns;
        }
        let line_length = F::HEADER.len() + first.rows * first.columns;
        if first.on_one_line
            && first.header_could_be_cells
            && all_alike
            && F::could_be_cells(self.input.cases.len(), line_length)
        {
            let cause = "each line could be a whole case, or a row of one case with no header: put each header on a line of its own";
            return Err(ReadError::new(BadHeader, start, cause));
        }
        Ok(())
    }

    fn counted_cases(&mut self) -> Result<(), ReadError> {
        self.first_data_line()?;
        let start = self.scanner.position();
        let count = self.scanner.number()?;
        if self.scanner.line_has_more()? {
            return Err(self
                .scanner
                .error(BadCount, "the number of cases must stand alone on its line"));
        }
        if !(1..=MOST_CASES as u64).contains(&count) {
            return Err(ReadError::new(
                BadCount,
                start,
                format!("the number of cases is {count}, but must be 1 to {MOST_CASES}"),
            ));
        }
        for found in 0..count {
            if !self.next_data_line()? {
                return Err(self.scanner.error(
                    BadCount,
                    format!(
                        "the count is {count}, but the input ends after {}",
                        counted(found as usize, "case")
                    ),
                ));
            }
            self.case()?;
        }
        if self.next_data_line()? {
            return Err(self.scanner.error(
                BadCount,
                format!("the count is {count}, but another row or case follows"),
            ));
        }
        Ok(())
    }

    fn first_data_line(&mut self) -> Result<(), ReadError> {
        if self.next_data_line()? {
            return Ok(());
        }
        let cause = if self.input.skipped_lines == 0 {
            "the input is empty"
        } else {
            "the input has no line of numbers"
        };
        Err(self.scanner.error(Empty, cause))
    }

    fn next_data_line(&mut self) -> Result<bool, ReadError> {
        while self.scanner.next_line()? {
            if !self.scanner.skip_note()? {
                return Ok(true);
            }
            self.input.skipped_lines += 1;
            self.note_before_case = Some(self.scanner.position().line);
            self.input.first_skipped_line.get_or_insert(self.scanner.position().line);
        }
        Ok(false)
    }

    fn case(&mut self) -> Result<Outline, ReadError> {
        let note = self.note_before_case.take();
        self.header_and_cells().map_err(|error| match note {
            Some(line) if matches!(error.kind(), BadHeader | BadShape | BadValue) => {
                error.after_note(line)
            }
            _ => error,
        })
    }

    fn header_and_cells(&mut self) -> Result<Outline, ReadError> {
        let start = self.scanner.position();
        if self.input.cases.len() == MOST_CASES {
            return Err(self
                .scanner
                .error(TooLarge, format!("a file holds at most {MOST_CASES} cases")));
        }
        let (mut header, mut positions) = ([0; 3], [start; 3]);
        for index in 0..F::HEADER.len() {
            if !self.scanner.line_has_more()? {
                return Err(self.not_a_header(start, index));
            }
            positions[index] = self.scanner.position();
            header[index] = self.scanner.number()?;
        }
        let header = &header[..F::HEADER.len()];

        // Were one-line cases mixed with others, an extra row could pass for one.
        let on_one_line = self.scanner.line_has_more()?;
        let shape = F::shape(header);
        if on_one_line
            && (shape.is_err() || self.previous.is_some_and(|previous| !previous.on_one_line))
        {
            let found = header.len() + self.count_rest_of_line()?;
            return Err(self.not_a_header(start, found));
        }
        if !on_one_line && self.previous.is_some_and(|previous| previous.on_one_line) {
            return Err(ReadError::new(
                BadHeader,
                start,
                "either every case is on one line, or none is",
            ));
        }
        let (rows, columns) =
            shape.map_err(|(index, fault)| ReadError::new(BadValue, positions[index], fault))?;

        let mut cells = Vec::new();
        if on_one_line {
            let found = self.append_cells(&mut cells, rows * columns, rows * columns)?
                + self.count_rest_of_line()?;
            if found != rows * columns {
                return Err(self.not_a_header(start, header.len() + found));
            }
        } else {
            self.rows(&mut cells, (rows, columns), start)?;
        }
        self.input.cases.push(F::case(header, (rows, columns), cells));
        let header_could_be_cells = header.iter().all(|&number| F::cell(number).is_some());
        Ok(*self.previous.insert(Outline { rows, columns, on_one_line, header_could_be_cells }))
    }

    fn not_a_header(&self, start: Position, found: usize) -> ReadError {
        match self.previous {
            Some(Outline { rows, columns, on_one_line: false, .. }) if columns == found => {
                let rows = counted(rows, "row");
                ReadError::new(
                    BadShape,
                    start,
                    format!("an extra row, after the {rows} that the header gives"),
                )
            }
            _ => {
                let (names, found) = (F::HEADER.join(" "), numbers(found));
                ReadError::new(
                    BadHeader,
                    start,
                    format!("expected the header \"{names}\", but the line has {found}"),
                )
            }
        }
    }

    fn rows(
        &mut self,
        cells: &mut Vec<u8>,
        (rows, columns): (usize, usize),
        header: Position,
    ) -> Result<(), ReadError> {
        let total = rows * columns;
        for row in 1..=rows {
            if !self.scanner.next_line()? {
                let (line, rows, found) = (header.line, counted(rows, "row"), row - 1);
                let cause = format!(
                    "the header on line {line} gives {rows}, but the input ends after {found}"
                );
                return Err(self.scanner.error(BadShape, cause));
            }
            let mut found = self.append_cells(cells, columns, total)?;
            let position = self.scanner.position();
            if row == 1 {
                // The first row may be all the cells.
                found += self.append_cells(cells, total - found, total)?;
            }
            found += self.count_rest_of_line()?;
            if row == 1 && found == total {
                break;
            }
            if found != columns {
                let hint = if row == 1 && found == rows { "; are N and M swapped?" } else { "" };
                let (found, line) = (numbers(found), header.line);
                let cause = format!(
                    "row {row} has {found}, but the header on line {line} gives {columns}{hint}"
                );
                return Err(ReadError::new(BadShape, position, cause));
            }
        }
        Ok(())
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
                return Err(self
                    .scanner
                    .error(TooLarge, "there is not enough memory for the grid"));
            }
            self.scanner.clean_cells(
                cells,
                end.min(cells.capacity()) - before,
                F::DIGITS_ARE_CELLS,
                F::cell,
            );
            if cells.len() == before {
                let position = self.scanner.position();
                let number = self.scanner.number()?;
                cells
                    .push(F::cell(number).ok_or_else(|| {
                        ReadError::new(BadValue, position, F::cell_fault(number))
                    })?);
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
            self.scanner.number()?;
        }
        Ok(UNCOUNTED)
    }
}

fn numbers(count: usize) -> String {
    if count >= UNCOUNTED { "far too many numbers".into() } else { counted(count, "number") }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
