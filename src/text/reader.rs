//! The structure of a file: a count, then cases with notes and answers between them.

use std::io::Read;

use super::answers::Answers;
use super::cases::{Cases, Form, Sink, ragged};
use super::class::{Class, could_be_cells, uncommented};
use super::error::ReadErrorKind::{BadCount, BadHeader, BadShape, BadValue, Empty, NotANumber};
use super::error::{ReadError, Result};
use super::input::{Cells, Input, Layout, MAX_CASES, Options, StatedAnswer};
use super::line::{Line, excerpt, words};
use super::lines::Lines;
use super::puzzle::Puzzle;
use super::{blocks, clean, code, fields, headed};
use crate::support::plural::counted;

struct Reader<'a> {
    lines: Lines<'a>,
    cases: Cases<'a>,
    answers: Answers,
    skipped_lines: u64,
    first_skipped_line: Option<u64>,
    /// The line of the last note, and the number of cases before it.
    last_note: Option<(u64, usize)>,
    /// What to say if there is no case, since a note looked like a code.
    skipped_code: Option<ReadError>,
}

pub(super) fn read<T>(
    source: &mut dyn Read,
    (puzzle, options): (Puzzle, &Options),
    case: &dyn Fn(usize, usize, Vec<u8>, u64) -> T,
) -> Result<Input<T>> {
    let mut cases = Vec::new();
    let sink: Sink = &mut |rows, columns, cells, rolls| {
        cases.try_reserve(1).map(|()| cases.push(case(rows, columns, cells, rolls)))
    };
    let mut reader = Reader {
        lines: Lines::new(source, options),
        cases: Cases::new(puzzle, options, sink),
        answers: Answers::default(),
        skipped_lines: 0,
        first_skipped_line: None,
        last_note: None,
        skipped_code: None,
    };
    reader.read_file()?;
    let Reader { answers, skipped_lines, first_skipped_line, .. } = reader;
    Ok(Input { cases, skipped_lines, first_skipped_line, stated_answers: answers.into_stated() })
}

impl Reader<'_> {
    fn read_file(&mut self) -> Result<()> {
        let mut looks_counted = false;
        while let Some(class) = self.class(0)? {
            let is_first = self.lines.last_taken == 0;
            if is_first && self.cases.options.layout == Layout::Counted {
                let is_data =
                    !matches!(class, Class::Blank | Class::Note | Class::Rule | Class::Bad);
                if is_data && !self.peek()?.is_blank() { self.read_count() } else { self.skip() }?;
                continue;
            }
            looks_counted |= is_first && class == Class::Number && self.has_header_below()?;
            self.read_next(class).map_err(|error| self.explain(error, looks_counted))?;
            clean::read_cases(&mut self.lines, &mut self.cases)?;
        }
        let (kind, cause) = match (self.cases.stated_count, self.cases.count) {
            (Some(stated), count) if count < stated => {
                let found = counted(count, "case");
                (BadCount, format!("the count is {stated}, but the input ends after {found}"))
            }
            (_, 0) if self.skipped_lines == 0 => (Empty, "the input is empty".into()),
            (_, 0) => (Empty, "the input has no line of numbers".into()),
            _ => return self.cases.check_not_rows(),
        };
        let likelier = self.cases.doubt.take().or(self.skipped_code.take());
        Err(likelier.unwrap_or_else(|| ReadError::new(kind, self.lines.end, cause)))
    }

    /// The next line, which must have a class.
    fn peek(&mut self) -> Result<&Line> {
        Ok(self.lines.peek(0)?.expect("it has a class"))
    }

    /// The class of a line ahead. Where only a header can start a case, all else is a number, a row or a note.
    fn class(&mut self, index: usize) -> Result<Option<Class>> {
        let headed = self.cases.last.filter(|last| last.form == Form::Headed);
        let (is_contest, columns) =
            (!self.cases.takes_headerless(), headed.map(|last| last.columns));
        let Some(class) = self.lines.class(index)? else { return Ok(None) };
        let line = self.lines.peek(index)?.expect("it has a class");
        let is_number = || words(line.data()).nth(1).is_none();
        let has_name = |start: usize| !line.text[..start].trim().is_empty();
        Ok(Some(match class {
            Class::Blank | Class::Number => class,
            _ if line.is_blank() && is_contest => Class::Blank,
            // A named list under a case is its working.
            Class::List(start) if headed.is_some() && has_name(start) => Class::Note,
            Class::List(_) if !is_contest || line.text.contains('[') => class,
            _ if !is_contest
                && (headed.is_none() || !matches!(class, Class::Note | Class::Bad)) =>
            {
                class
            }
            _ if could_be_cells(line, columns) => {
                if is_number() {
                    Class::Number
                } else {
                    Class::Row
                }
            }
            Class::Bad => class,
            _ => Class::Note,
        }))
    }

    /// Reads what starts at the next line.
    fn read_next(&mut self, class: Class) -> Result<()> {
        if self.read_code(class)? {
            return Ok(());
        }
        let is_under_case = self.cases.last_form() == Some(Form::Headed);
        let touches_case = is_under_case && self.lines.last_taken + 1 == self.peek()?.number();
        let takes_rows = self.cases.takes_headerless();
        match class {
            Class::Blank | Class::Note => self.skip(),
            Class::Rule if is_under_case => self.skip(),
            Class::Bad => self.doubt(),
            Class::Number => self.read_number(),
            Class::Row if takes_rows && self.lines.class(0)? == Some(Class::Row) => {
                let (is_blank, is_alone) =
                    (self.peek()?.is_blank(), words(self.peek()?.data()).nth(1).is_none());
                match blocks::starts_with_number(&mut self.lines, &self.cases)? {
                    _ if is_blank && is_under_case && touches_case => self.skip(),
                    true if is_blank => self.skip(),
                    false if !touches_case => blocks::read(&mut self.lines, &mut self.cases),
                    _ if is_alone => self.read_number(),
                    _ => headed::read(&mut self.lines, &mut self.cases),
                }
            }
            Class::Rule | Class::List(_) if takes_rows => {
                blocks::read(&mut self.lines, &mut self.cases)
            }
            Class::Board => self.read_board(),
            Class::Object(from) => self.read_object(from),
            Class::List(_) => {
                let header = self.cases.puzzle.header().join(" ");
                let cause = format!("expected the header \"{header}\" above a list");
                Err(ReadError::new(BadHeader, self.lines.take().start(), cause))
            }
            Class::Row | Class::Rule => headed::read(&mut self.lines, &mut self.cases),
        }
    }

    /// Reads the next line if codes were asked for and it is no note, and refuses a 4x4 word if they were not.
    fn read_code(&mut self, class: Class) -> Result<bool> {
        let line = self.lines.peek(0)?.expect("it has a class");
        match self.cases.puzzle.cells() {
            Some(cells)
                if matches!(cells, Cells::Hex | Cells::Raw)
                    || code::has_large_tile(line, self.cases.options) =>
            {
                let is_note = line.is_blank() || matches!(class, Class::Note | Class::Rule);
                let is_read = code::read(line, is_note, &mut self.cases)?;
                Ok(is_read.then(|| self.lines.take()).is_some())
            }
            Some(_) if matches!(class, Class::Note | Class::Number) => {
                match code::unasked(line, self.cases.options) {
                    Some(error)
                        if code::is_word(line)
                            || class == Class::Number && self.cases.count == 0 =>
                    {
                        return Err(error);
                    }
                    found => self.skipped_code = self.skipped_code.take().or(found),
                }
                Ok(false)
            }
            _ => Ok(false),
        }
    }

    fn skip(&mut self) -> Result<()> {
        let line = self.lines.skip()?;
        if !line.is_blank() {
            self.answers.note(&line.text, self.cases.count, line.number());
            self.count_as_skipped(line.number());
            self.last_note = Some((line.number(), self.cases.count));
        }
        Ok(())
    }

    fn count_as_skipped(&mut self, line: u64) {
        self.skipped_lines += 1;
        self.first_skipped_line.get_or_insert(line);
    }

    /// A line that is neither cells nor a note can be skipped only beside cases that have headers.
    fn doubt(&mut self) -> Result<()> {
        let (puzzle, line) = (self.cases.puzzle, self.lines.peek(0)?.expect("it has a class"));
        let error = match words(uncommented(line)).find(|word| fields::cell(word).is_none()) {
            Some(word) => puzzle
                .number(line, word)
                .err()
                .map(|error| error.with_remark("the line is too like a row to be a note")),
            None => None,
        };
        let error = error.unwrap_or_else(|| {
            let cause =
                "is no row: its separators differ, or its commas mark decimals or thousands";
            line.error(NotANumber, &line.text, format!("{} {cause}", excerpt(line.text.trim())))
        });
        if line.is_cut || self.cases.last.is_some_and(|last| last.form != Form::Headed) {
            return Err(error);
        }
        self.cases.doubt.get_or_insert(error);
        self.skip()
    }

    /// Reads rows that share a line.
    fn read_board(&mut self) -> Result<()> {
        let line = self.lines.take();
        let rows = fields::rows(uncommented(&line)).expect("it has that class");
        if let Some(row) = rows.iter().find(|row| row.len() != rows[0].len()) {
            return Err(ragged(line.position(row[0]), row.len(), rows[0].len()));
        }
        let cells = rows.iter().flatten().map(|word| self.cases.puzzle.read_cell(&line, word));
        self.cases.push_board(line.start(), rows[0].len(), cells.collect::<Result<_>>()?)
    }

    #[cfg(feature = "json")]
    fn read_object(&mut self, from: usize) -> Result<()> {
        blocks::push_list(
            super::json::read(&mut self.lines, self.cases.puzzle, from)?,
            &mut self.cases,
        )
    }

    #[cfg(not(feature = "json"))]
    fn read_object(&mut self, _: usize) -> Result<()> {
        Err(ReadError::new(
            NotANumber,
            self.lines.take().start(),
            "reading JSON needs the feature `json`",
        ))
    }

    fn read_count(&mut self) -> Result<()> {
        let line = self.lines.take();
        let mut numbers = line.numbers(line.data())?;
        let word = numbers.next().unwrap_or(&line.text);
        let count = self.cases.puzzle.number(&line, word)?;
        let (word, cause) = match numbers.next() {
            Some(extra) => (extra, "must stand alone on its line".into()),
            None if (1..=MAX_CASES as u64).contains(&count) => {
                self.cases.stated_count = Some(count as usize);
                return Ok(());
            }
            None => (word, format!("is {count}, but must be 1 to {MAX_CASES}")),
        };
        Err(line.error(BadCount, word, format!("the number of cases {cause}")))
    }

    /// Whether the next line of numbers after this one is as long as a header.
    fn has_header_below(&mut self) -> Result<bool> {
        /// Room for a title and blank lines.
        const LINES: usize = 8;
        let length = self.cases.puzzle.header().len();
        for index in 1..LINES {
            if matches!(self.class(index)?, Some(Class::Number | Class::Row)) {
                return Ok(self
                    .lines
                    .peek(index)?
                    .is_some_and(|line| words(line.data()).count() == length));
            }
        }
        Ok(false)
    }

    /// Reads a number that stands alone: the answer to the case above, or a header.
    fn read_number(&mut self) -> Result<()> {
        if !self.answers.is_open(self.cases.count) {
            return headed::read(&mut self.lines, &mut self.cases);
        }
        let line = self.lines.take();
        let word = line.numbers(line.data())?.next().unwrap_or(&line.text);
        // A score can pass 2^64.
        let long = word.parse().ok().filter(|_| !word.starts_with('+'));
        let value =
            long.map_or_else(|| self.cases.puzzle.number(&line, word).map(u128::from), Ok)?;
        if line.is_cut || self.cases.puzzle.cells().is_some() && self.is_header(value)? {
            self.lines.put_back(line);
            return headed::read(&mut self.lines, &mut self.cases);
        }
        self.answers.bare(StatedAnswer { case: self.cases.count - 1, line: line.number(), value });
        self.count_as_skipped(line.number());
        Ok(())
    }

    /// Whether a number that was alone on its line is a board's side, going by the next line.
    fn is_header(&mut self, number: u128) -> Result<bool> {
        let is_announced = self.answers.is_announced(self.cases.count);
        let first = self.cases.first.map(|first| first.form);
        // No board's answer is 3, so that is a header even if its rows are missing.
        let is_only_a_side =
            !is_announced && (1..64).contains(&number) && !number.is_power_of_two();
        let width = self.lines.skip_blanks()?.map(|below| words(below.data()).count() as u128);
        Ok(match self.class(0)? {
            Some(Class::Row) if width == Some(number) => {
                first == Some(Form::Headed) || !is_announced && first != Some(Form::OneLine)
            }
            _ if is_only_a_side => true,
            Some(Class::Number) => number == 1 && !is_announced,
            Some(Class::Row | Class::Board | Class::List(_)) => first == Some(Form::Headed),
            _ => false,
        })
    }

    /// Adds what may have led to an error.
    fn explain(&self, mut error: ReadError, looks_counted: bool) -> ReadError {
        if !matches!(error.kind(), BadHeader | BadShape | BadValue) {
            return error;
        }
        // A damaged header or row can pass for a note, and then the other rows are blamed.
        if let Some((line, _)) = self.last_note.filter(|note| note.1 == self.cases.count) {
            error = error.with_remark(format!("line {line} was skipped as a note"));
        }
        error.looking_counted(looks_counted && self.cases.count < 2)
    }
}
