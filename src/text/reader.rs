//! The structure of a file: a count, then cases with notes and answers between them.

use std::io::Read;

use super::ReadErrorKind::{BadCount, BadHeader, BadShape, BadValue, Empty};
use super::answers::Answers;
use super::cases::{Cases, Form, Sink};
use super::error::Result;
use super::forms::{clean, frame, headed, hex, json, list, row, run, slashes, table};
use super::kind::{Kind, kind};
use super::line::{Line, words};
use super::lines::Lines;
use super::notes::Doubt;
use super::puzzle::Puzzle;
use super::{Input, Layout, MAX_CASES, ReadError, StatedAnswer};
use crate::support::plural::counted;

pub(super) struct Reader<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) puzzle: Puzzle,
    pub(super) cases: Cases<'a>,
    pub(super) answers: Answers,
    /// Rows that are not yet cases, since their meaning depends on what follows.
    pub(super) run: run::Run,
    /// The last block that was tried as a table.
    pub(super) tried: table::Tried,
}

pub(super) fn read<T>(
    source: &mut dyn Read,
    puzzle: Puzzle,
    layout: Layout,
    case: fn(usize, usize, Vec<u8>, u64) -> T,
) -> Result<Input<T>> {
    let mut cases = Vec::new();
    let mut sink = |rows, columns, cells, rolls| {
        cases.try_reserve(1).map(|()| cases.push(case(rows, columns, cells, rolls)))
    };
    let mut reader = Reader::new(source, puzzle, &mut sink);
    reader.read_file(layout)?;
    let Cases { skipped_lines, first_skipped_line, headerless, .. } = reader.cases;
    let stated_answers = reader.answers.into_stated();
    Ok(Input { cases, skipped_lines, first_skipped_line, stated_answers, headerless })
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a mut dyn Read, puzzle: Puzzle, sink: Sink<'a>) -> Self {
        let (answers, run, tried) = Default::default();
        Self {
            lines: Lines::new(source),
            puzzle,
            cases: Cases::new(puzzle, sink),
            answers,
            run,
            tried,
        }
    }

    pub(super) fn read_file(&mut self, layout: Layout) -> Result<()> {
        let mut looks_counted = false;
        while let Some(kind) = self.kind(0)? {
            let is_data = !matches!(kind, Kind::Blank | Kind::Note | Kind::Rule);
            if self.lines.last_taken == 0 && layout == Layout::Counted {
                if is_data { self.read_count() } else { self.skip(kind) }?;
                continue;
            }
            looks_counted |=
                self.lines.last_taken == 0 && kind == Kind::Number && self.has_header_below()?;
            self.read_block(kind).map_err(|error| self.explain(error, looks_counted))?;
            clean::read_cases(self)?;
        }
        run::end_run(self).map_err(|error| self.explain(error, looks_counted))?;
        let (kind, cause) = match (self.cases.stated_count, self.cases.count) {
            (Some(stated), count) if count < stated => {
                let found = counted(count, "case");
                (BadCount, format!("the count is {stated}, but the input ends after {found}"))
            }
            (_, 0) if self.cases.skipped_lines == 0 => (Empty, "the input is empty".into()),
            (_, 0) => (Empty, "the input has no line of numbers".into()),
            _ => return self.cases.check_not_rows(),
        };
        Err(ReadError::new(kind, self.lines.end, cause))
    }

    /// The kind of a line ahead.
    pub(super) fn kind(&mut self, index: usize) -> Result<Option<Kind>> {
        let headed =
            self.cases.last.filter(|last| last.form == Form::Headed && self.run.is_empty());
        let (columns, takes_forms) =
            (headed.map(|last| last.columns), self.cases.takes_headerless());
        Ok(self.lines.peek(index)?.map(|line| match kind(line, columns) {
            Kind::Barred | Kind::Object if !takes_forms => Kind::Note,
            Kind::List if !takes_forms && !line.text.contains('[') => Kind::Note,
            Kind::Row if !takes_forms && line.is_marks() => Kind::Note,
            kind => kind,
        }))
    }

    /// Reads what starts at the next line, in the one form that it can have.
    fn read_block(&mut self, kind: Kind) -> Result<()> {
        let headerless = self.cases.takes_headerless();
        if hex::read(self, kind)? || headerless && (frame::read(self, kind)? || table::read(self)?)
        {
            return Ok(());
        }
        match kind {
            Kind::Note if headerless && self.is_one_list()? => list::read(self),
            Kind::Blank | Kind::Note | Kind::Rule => self.skip(kind),
            Kind::Number => self.read_number(),
            Kind::Row | Kind::Barred if headerless => row::read(self),
            Kind::Slashed if headerless => slashes::read(self),
            Kind::List | Kind::Object if headerless && json::is_ahead(self, kind)? => {
                json::read(self)
            }
            Kind::List if headerless => list::read(self),
            Kind::List => {
                let cause = format!(
                    "expected the header \"{}\" above a list",
                    self.puzzle.header().join(" ")
                );
                Err(ReadError::new(BadHeader, self.lines.take().start(), cause))
            }
            _ => run::end_run(self).and_then(|()| headed::read(self)),
        }
    }

    /// Whether the input is just a list such as `[2]`, which would otherwise number a case.
    fn is_one_list(&mut self) -> Result<bool> {
        let is_list = |line: &Line| line.text.starts_with('[') && words(&line.text).count() == 1;
        Ok(self.lines.last_taken + self.cases.skipped_lines == 0
            && self.lines.peek(0)?.is_some_and(is_list)
            && self.lines.peek(1)?.is_none_or(Line::is_blank)
            && self.lines.peek(2)?.is_none())
    }

    /// Takes a line of a board with no header.
    pub(super) fn take_cells(&mut self) -> Line {
        let line = self.lines.take();
        self.record_doubt(&line);
        line
    }

    pub(super) fn record_doubt(&mut self, line: &Line) {
        let padding = self.tried.is_padded(line.number()).then_some(Doubt::Padding);
        self.cases
            .doubts
            .extend(Doubt::in_comment(line).or(padding).map(|doubt| (line.number(), doubt)));
    }

    fn skip(&mut self, kind: Kind) -> Result<()> {
        if kind == Kind::Blank {
            return self.lines.skip().map(drop);
        }
        run::end_run(self)?;
        let line = self.lines.skip()?;
        self.answers.note(&line.text, self.cases.count, line.number());
        self.cases.count_as_skipped(line.number());
        self.cases.take_note(line, kind == Kind::Rule)
    }

    fn read_count(&mut self) -> Result<()> {
        let line = self.lines.take();
        let mut numbers = line.numbers(line.data())?;
        let word = numbers.next().unwrap_or(&line.text);
        let count = self.puzzle.number(&line, word)?;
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
        let length = self.puzzle.header().len();
        for index in 1..LINES {
            if matches!(self.kind(index)?, Some(Kind::Number | Kind::Row)) {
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
        run::end_run_at_number(self)?;
        if !self.answers.is_open(self.cases.count) {
            return headed::read(self);
        }
        let line = self.lines.take();
        let word = line.numbers(line.data())?.next().unwrap_or(&line.text);
        // A score can pass 2^64.
        let long = word.parse().ok().filter(|_| !word.starts_with('+'));
        let value = long.map_or_else(|| self.puzzle.number(&line, word).map(u128::from), Ok)?;
        if line.is_cut || self.puzzle.cells().is_some() && self.is_header(value)? {
            self.lines.put_back(line);
            return headed::read(self);
        }
        self.answers.bare(StatedAnswer { case: self.cases.count - 1, line: line.number(), value });
        self.cases.count_as_skipped(line.number());
        Ok(())
    }

    /// Whether a number that was alone on its line is a board's side, going by the next line.
    fn is_header(&mut self, number: u128) -> Result<bool> {
        let (is_announced, first) = (self.answers.is_announced(self.cases.count), self.cases.first);
        let is_headed = first.is_some_and(|first| first.form == Form::Headed);
        let Some(below) = self.lines.skip_blanks()? else {
            return Ok(!is_announced && is_only_a_side(number));
        };
        let (kind, width) = (kind(below, None), words(below.data()).count() as u128);
        Ok(match self.kind(0)?.filter(|_| kind != Kind::Row || width != number) {
            None => {
                is_headed || !is_announced && first.is_some_and(|first| first.form != Form::OneLine)
            }
            _ if !is_announced && is_only_a_side(number) => true,
            Some(Kind::Note | Kind::Rule | Kind::Barred | Kind::Object) => false,
            Some(Kind::Number) => number == 1 && !is_announced,
            Some(_) => is_headed,
        })
    }

    /// Adds what may have led to an error.
    fn explain(&self, mut error: ReadError, looks_counted: bool) -> ReadError {
        if !matches!(error.kind(), BadHeader | BadShape | BadValue) {
            return error;
        }
        // A damaged header can pass for a note, and then a row is blamed for being no header.
        if let Some((note, _)) = &self.cases.note {
            error = error.with_remark(format!("line {} was skipped as a note", note.number()));
        }
        error.looking_counted(looks_counted && self.cases.count < 2)
    }
}

/// No board's answer is 3, so that is a header even if its rows are missing.
fn is_only_a_side(number: u128) -> bool {
    (1..64).contains(&number) && !number.is_power_of_two()
}
