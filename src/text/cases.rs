//! The structure of a file: a count, then cases with notes and answers between them.

use std::io::Read;

use super::ReadErrorKind::{BadCount, BadHeader, BadShape, BadValue, Empty, TooLarge};
use super::answers::Answers;
use super::error::Position;
use super::formats::{Format, Headerless};
use super::notes::{self, Before, Line};
use super::rows::{Run, cases_or_rows};
use super::scanner::Scanner;
use super::{Input, Layout, MAX_CASES, ReadError, StatedAnswer};
use crate::memory::has_room;
use crate::plural::counted;

/// The bytes that cases may take between two checks that there is room for more.
const BYTES_PER_MEMORY_CHECK: usize = 1 << 20;

pub(super) fn read<F: Format>(
    source: &mut dyn Read,
    layout: Layout,
) -> Result<Input<F::Case>, ReadError> {
    let mut reader = Reader::<F> {
        scanner: Scanner::new(source),
        cases: Vec::new(),
        count: None,
        first: None,
        previous: None,
        all_could_be_rows: true,
        run: None,
        answers: Answers::default(),
        skipped_lines: 0,
        first_skipped_line: None,
        note_before_case: None,
        looks_counted: false,
        unchecked_bytes: 0,
    };
    match layout {
        Layout::Counted => reader.counted_cases(),
        Layout::Plain => reader.plain_cases(),
    }
    .map_err(|error| reader.explain(error))?;
    Ok(Input {
        cases: reader.cases,
        skipped_lines: reader.skipped_lines,
        first_skipped_line: reader.first_skipped_line,
        stated_answers: reader.answers.into_stated(),
    })
}

pub(super) struct Reader<'a, F: Format> {
    pub(super) scanner: Scanner<'a>,
    cases: Vec<F::Case>,
    /// The number of cases that the file gives.
    count: Option<usize>,
    first: Option<Outline>,
    pub(super) previous: Option<Outline>,
    /// Whether every case so far is one line, as long as the first, whose header could be cells.
    all_could_be_rows: bool,
    /// Rows that are not yet cases, since their meaning depends on what follows.
    pub(super) run: Option<Run>,
    answers: Answers,
    skipped_lines: u64,
    first_skipped_line: Option<u64>,
    note_before_case: Option<u64>,
    /// Whether a lone number comes first, and then a line as long as a header.
    looks_counted: bool,
    unchecked_bytes: usize,
}

/// How a case was written.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) form: Form,
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) start: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The header has a line of its own.
    Headed,
    /// The header and the cells share a line.
    OneLine,
    Headerless,
}

impl<F: Format> Reader<'_, F> {
    fn plain_cases(&mut self) -> Result<(), ReadError> {
        let line = self.first_data_line()?;
        self.looks_counted = notes::starts_with_count(self.scanner.preview()?, F::HEADER.len());
        self.data_line(line)?;
        self.remaining_lines()?;
        if let Some(first) = self.first.filter(|_| self.all_could_be_rows)
            && F::could_be_cells(self.cases.len(), F::HEADER.len() + first.rows * first.columns)
        {
            return Err(cases_or_rows(first.start));
        }
        Ok(())
    }

    fn counted_cases(&mut self) -> Result<(), ReadError> {
        self.first_data_line()?;
        let start = self.scanner.position();
        let count = self.scanner.cell_number(false)?;
        if self.scanner.line_has_more()? {
            return Err(self
                .scanner
                .error(BadCount, "the number of cases must stand alone on its line"));
        }
        if !(1..=MAX_CASES as u64).contains(&count) {
            return Err(ReadError::new(
                BadCount,
                start,
                format!("the number of cases is {count}, but must be 1 to {MAX_CASES}"),
            ));
        }
        self.count = Some(count as usize);
        self.remaining_lines()?;
        if self.cases.len() < count as usize {
            let found = counted(self.cases.len(), "case");
            let cause = format!("the count is {count}, but the input ends after {found}");
            return Err(self.scanner.error(BadCount, cause));
        }
        Ok(())
    }

    fn first_data_line(&mut self) -> Result<Line, ReadError> {
        self.next_data_line()?.ok_or_else(|| {
            let cause = if self.skipped_lines == 0 {
                "the input is empty"
            } else {
                "the input has no line of numbers"
            };
            self.scanner.error(Empty, cause)
        })
    }

    fn remaining_lines(&mut self) -> Result<(), ReadError> {
        while let Some(line) = self.next_data_line()? {
            self.data_line(line)?;
        }
        self.end_run()
    }

    fn next_data_line(&mut self) -> Result<Option<Line>, ReadError> {
        while self.scanner.next_line()? {
            let kind = self.classify()?;
            if kind != Line::Note {
                return Ok(Some(kind));
            }
            self.end_run()?;
            let line = self.scanner.position().line;
            self.answers.note(self.scanner.preview()?, self.cases.len(), line);
            self.scanner.skip_rest_of_line()?;
            self.count_as_skipped(line);
        }
        Ok(None)
    }

    #[inline]
    fn classify(&mut self) -> Result<Line, ReadError> {
        let before = match (&self.run, self.previous) {
            (Some(run), _) => Before::NoHeader { columns: run.width },
            (None, None) => Before::Nothing,
            (None, Some(Outline { form: Form::Headed, columns, .. })) => Before::Header { columns },
            (None, Some(Outline { columns, .. })) => Before::NoHeader { columns },
        };
        Ok(notes::classify(self.scanner.preview()?, before))
    }

    fn count_as_skipped(&mut self, line: u64) {
        self.skipped_lines += 1;
        self.first_skipped_line.get_or_insert(line);
        self.note_before_case = Some(line);
    }

    fn data_line(&mut self, line: Line) -> Result<(), ReadError> {
        let start = self.scanner.position();
        if line == Line::OneNumber {
            self.end_run_at_number(start)?;
            if self.answers.is_open(self.cases.len()) {
                return self.answer_or_header(start);
            }
        }
        self.answers.start_case();
        self.check_room(start)?;
        match line {
            Line::Numbers if self.allows_headerless() => self.bare_row(),
            Line::Slashed if self.allows_headerless() => self.slashed_board(),
            Line::List(bracket) if self.allows_headerless() => self.list(bracket),
            Line::List(_) => {
                let cause = format!("expected the header \"{}\" above a list", F::HEADER.join(" "));
                Err(self.scanner.error(BadHeader, cause))
            }
            _ => {
                self.end_run()?;
                self.case_with_header()
            }
        }
    }

    /// In a contest file whose first case has a header, rows without one are a mistake.
    pub(super) fn allows_headerless(&self) -> bool {
        match F::HEADERLESS {
            Headerless::Never => false,
            Headerless::Squares => self.first.is_none_or(|first| first.form == Form::Headerless),
            Headerless::Rectangles => true,
        }
    }

    /// Reads a number that stands alone after a case, and the next case if it is its header.
    fn answer_or_header(&mut self, start: Position) -> Result<(), ReadError> {
        let value = self.scanner.long_number()?;
        if self.scanner.line_has_more()? {
            return Err(self.scanner.error(BadHeader, "expected the line to end after one number"));
        }
        if let Ok(side) = u64::try_from(value)
            && F::HEADER.len() == 1
            && self.is_header(side)?
        {
            self.answers.start_case();
            self.check_room(start)?;
            return self.case_below_header(&[side], &[start]);
        }
        self.answers.bare(StatedAnswer { case: self.cases.len() - 1, line: start.line, value });
        self.count_as_skipped(start.line);
        Ok(())
    }

    /// Whether a number that was alone on its line is a board's side, going by the next line.
    fn is_header(&mut self, number: u64) -> Result<bool, ReadError> {
        let goes_on = self.scanner.next_line()?;
        let first_form = self.first.map(|first| first.form);
        if first_form == Some(Form::Headed) && self.scanner.starts_with_two_numbers()? {
            return Ok(true);
        }
        let is_announced = self.answers.is_announced();
        // No board's answer is 3, so that is a header whose rows are missing.
        if !is_announced && F::cell(number).is_none() && F::shape(&[number]).is_ok() {
            return Ok(true);
        }
        Ok(match (if goes_on { self.classify()? } else { Line::Note }, first_form) {
            (Line::Note, _) => false,
            (Line::OneNumber, _) => number == 1 && !is_announced,
            (_, Some(Form::Headed)) => true,
            (Line::Numbers, Some(Form::Headerless)) if !is_announced => {
                notes::count_words(self.scanner.preview()?) as u64 == number
            }
            _ => false,
        })
    }

    fn check_room(&self, start: Position) -> Result<(), ReadError> {
        match self.cases.len() {
            count if Some(count) == self.count => {
                let cause = format!("the count is {count}, but another row or case follows");
                Err(ReadError::new(BadCount, start, cause))
            }
            MAX_CASES => Err(too_many_cases(start)),
            _ => Ok(()),
        }
    }

    /// Fails while there is still memory for the message, if cases keep taking more.
    #[inline]
    pub(super) fn count_memory(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.unchecked_bytes += bytes;
        if self.unchecked_bytes >= BYTES_PER_MEMORY_CHECK {
            self.unchecked_bytes = 0;
            if !has_room(BYTES_PER_MEMORY_CHECK) {
                return Err(self.out_of_memory());
            }
        }
        Ok(())
    }

    pub(super) fn out_of_memory(&self) -> ReadError {
        self.scanner.error(TooLarge, "there is not enough memory for the input")
    }

    /// Adds a case. Its `header` is empty if it has none.
    pub(super) fn push(
        &mut self,
        outline: Outline,
        header: &[u64],
        cells: Vec<u8>,
    ) -> Result<(), ReadError> {
        self.check_room(outline.start)?;
        self.cases.try_reserve(1).map_err(|_| self.out_of_memory())?;
        self.count_memory(size_of::<F::Case>() + cells.len())?;
        let first = self.first.get_or_insert(outline);
        self.all_could_be_rows = self.all_could_be_rows
            && outline.form == Form::OneLine
            && outline.rows * outline.columns == first.rows * first.columns
            && header.iter().all(|&number| F::cell(number).is_some());
        self.cases.push(F::case(header, (outline.rows, outline.columns), cells));
        (self.previous, self.note_before_case) = (Some(outline), None);
        Ok(())
    }

    /// Adds what may have led to an error.
    fn explain(&self, mut error: ReadError) -> ReadError {
        if !matches!(error.kind(), BadHeader | BadShape | BadValue) {
            return error;
        }
        if let Some(number) = self.scanner.grouped_number(error.line()) {
            return error
                .with_remark(format_args!("the comma in {number} splits it: leave it out"));
        }
        // A damaged header can pass for a note, and then a row is blamed for being no header.
        if let Some(line) = self.note_before_case {
            error = error.with_remark(format_args!("line {line} was skipped as a note"));
        }
        error.looking_counted(self.looks_counted && self.cases.len() < 2)
    }
}

pub(super) fn too_many_cases(start: Position) -> ReadError {
    ReadError::new(TooLarge, start, format!("a file holds at most {MAX_CASES} cases"))
}
