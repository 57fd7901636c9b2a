//! Rows with no header: where each block of them ends, and what in it is only padding.

use std::collections::VecDeque;

use super::cases::Cases;
use super::class::{Class, uncommented};
use super::error::ReadErrorKind::BadShape;
use super::error::{ReadError, Result};
use super::fields;
use super::input::Cells;
use super::line::BARS;
use super::lines::Lines;
use super::list::{self, List};
use super::puzzle::Puzzle;
use super::shape::{self, Empty, Field, Row, fits};
use crate::tiles::Board;

/// A board's rows, its labels, and one to show that there are too many.
const MOST_ROWS: usize = Board::MAX_SIDE + 2;
/// A frame may have a rule and two blank rows for each row of cells.
const LONGEST_PARAGRAPH: usize = 4 * MOST_ROWS;
pub(super) const MOST_CELLS: usize = Board::MAX_SIDE * Board::MAX_SIDE;

enum Item {
    Blank,
    Rule {
        is_markdown: bool,
    },
    Row(Row),
    /// A list that is one or more whole boards.
    Boards(List),
}

/// What stands between two rows.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gap {
    blanks: usize,
    rules: usize,
}

/// Which empty fields are no cells. Whoever writes 0 or a mark has no need of a blank field for an empty
/// cell, nor of a dash.
#[derive(Clone, Copy, Default)]
struct Padding {
    has_blanks: bool,
    has_dashes: bool,
}

impl Padding {
    fn with(self, empty: Empty) -> Self {
        let has_blanks = self.has_blanks || empty != Empty::Blank;
        let has_dashes = self.has_dashes || !matches!(empty, Empty::Blank | Empty::Written('-'));
        Self { has_blanks, has_dashes }
    }

    fn covers(self, field: &Field) -> bool {
        field.is_blank() && self.has_blanks
            || field.empty == Some(Empty::Written('-')) && self.has_dashes
    }
}

struct Blocks<'a, 'b, 'c> {
    lines: &'a mut Lines<'b>,
    cases: &'a mut Cases<'c>,
    ahead: VecDeque<Item>,
    /// Whether the last line that was taken was a row or a rule.
    is_in_paragraph: bool,
    has_ended: bool,
}

/// Reads rows, rules, lists and blank lines, up to a line of any other kind.
pub(super) fn read(lines: &mut Lines, cases: &mut Cases) -> Result<()> {
    let mut blocks =
        Blocks { lines, cases, ahead: VecDeque::new(), is_in_paragraph: false, has_ended: false };
    let (mut is_under_rule, mut padding, mut known_items) = (false, Padding::default(), 0);
    while let Some(item) = blocks.peek(0)? {
        let is_rule = matches!(item, Item::Rule { .. });
        if let Item::Row(_) = item {
            if known_items == 0 {
                (padding, known_items) = blocks.paragraph()?;
            }
            known_items = known_items.saturating_sub(blocks.read_block(padding, is_under_rule)?);
            is_under_rule = false;
            continue;
        }
        if let Some(Item::Boards(list)) = blocks.ahead.pop_front() {
            push_list(list, blocks.cases)?;
        }
        (is_under_rule, known_items) = (is_rule, known_items.saturating_sub(1));
    }
    Ok(())
}

/// Adds the boards of a nested list, or the one of a flat list.
pub(super) fn push_list(list: List, cases: &mut Cases) -> Result<()> {
    if list.shapes.is_empty() {
        return shape::read(vec![Row::of_list(list)], cases);
    }
    let mut cells = &list.cells[..];
    list.shapes.iter().try_for_each(|&(rows, columns)| {
        let board =
            cells.split_off(..rows * columns).expect("the list has the cells of its shapes");
        cases.push_board(list.start, columns, board.to_vec())
    })
}

/// Whether the next line is a header or an answer between empty fields, as in `4,,,`, and no row of a
/// sheet whose empty fields are cells.
pub(super) fn starts_with_number(lines: &mut Lines, cases: &Cases) -> Result<bool> {
    // For each row: its fields, and which are filled.
    let (mut rows, mut first_word, mut is_no_sheet) =
        (Vec::<(usize, Vec<usize>)>::new(), None, false);
    while rows.len() < MOST_ROWS && lines.class(rows.len())? == Some(Class::Row) {
        let line = lines.peek(rows.len())?.expect("it has a class");
        let words = fields::row(uncommented(line)).unwrap_or_default();
        let filled: Vec<_> = (0..words.len()).filter(|&index| !words[index].is_empty()).collect();
        let numbers = || filled.iter().map(|&index| cases.puzzle.number(line, words[index]).ok());
        if first_word.is_none() && !filled.is_empty() {
            let is_number = words[filled[0]].starts_with(|letter: char| letter.is_ascii_digit());
            if filled.len() > 1 || line.text.contains(BARS) || !is_number {
                return Ok(false);
            }
            first_word = numbers().next().flatten().map(|number| (number, rows.len()));
        }
        // A tab before cells with spaces between them is an indent, and no empty field.
        let is_indented = line.text.starts_with('\t') && filled.first() == Some(&0);
        is_no_sheet |= is_indented || numbers().any(|number| number == Some(0));
        rows.push((words.len(), filled));
    }
    let Some((number, first)) = first_word else { return Ok(false) };
    let (side, width) = (usize::try_from(number).unwrap_or(usize::MAX), rows[0].0);
    let below: Vec<_> = rows[first + 1..]
        .iter()
        .map(|row| &row.1)
        .filter(|filled| !filled.is_empty())
        .take(side)
        .collect();
    let has_its_rows = below.len() == side
        && below.iter().all(|filled| filled.len() == side && *filled == below[0]);
    let is_tile = cases.puzzle.cell(number).is_some()
        && (number != 1 || cases.puzzle.cells() != Some(Cells::Tiles) || !has_its_rows);
    let is_sheet =
        is_tile && !is_no_sheet && rows.len() > 1 && rows.iter().all(|row| row.0 == width);
    let is_whole = cases.options.allows(rows.len(), width);
    if is_sheet
        && is_whole
        && has_its_rows
        && rows.len() == side + 1
        && cases.options.size.is_none()
    {
        let start = lines.peek(0)?.expect("it has a class").start();
        return Err(ReadError::new(
            BadShape,
            start,
            "the first number could be a header, or a tile",
        ));
    }
    // A contest's file is far likelier than a sheet that has lost its last, empty rows.
    let is_contest = has_its_rows
        && !cases.puzzle.takes_rectangles()
        && rows.last().is_some_and(|row| !row.1.is_empty());
    Ok(!is_sheet || !is_whole && (width <= side || is_contest))
}

impl Blocks<'_, '_, '_> {
    fn peek(&mut self, index: usize) -> Result<Option<&Item>> {
        while self.ahead.len() <= index && !self.has_ended {
            self.has_ended = !self.take_line()?;
        }
        Ok(self.ahead.get(index))
    }

    /// Adds the next line to the items ahead, if it is one.
    fn take_line(&mut self) -> Result<bool> {
        let (puzzle, was_in_paragraph): (Puzzle, _) = (self.cases.puzzle, self.is_in_paragraph);
        let item = match self.lines.class(0)? {
            Some(Class::Blank) => self.lines.skip().map(|_| Item::Blank)?,
            Some(Class::Rule) => Item::Rule { is_markdown: self.lines.skip()?.text.contains('|') },
            Some(Class::Row)
                if !was_in_paragraph && starts_with_number(self.lines, self.cases)? =>
            {
                return Ok(false);
            }
            Some(Class::Row) => {
                Item::Row(Row::of_line(self.lines.next()?.expect("it has a class"), puzzle)?)
            }
            Some(Class::List(from)) => {
                let list = list::read(self.lines, puzzle, from, MOST_CELLS)?;
                let is_flat_board = self.cases.options.flat_columns(list.cells.len()).is_some();
                // With a table's size, four lists of four are still the rows of one board.
                let is_board =
                    is_flat_board && (list.cells.len() > 4 || self.cases.options.size.is_some());
                if is_board || !list.shapes.is_empty() {
                    Item::Boards(list)
                } else {
                    Item::Row(Row::of_list(list))
                }
            }
            _ => return Ok(false),
        };
        self.is_in_paragraph = matches!(item, Item::Row(_) | Item::Rule { .. });
        self.ahead.push_back(item);
        Ok(true)
    }

    /// The padding of the rows and rules ahead, and how many of those there are.
    fn paragraph(&mut self) -> Result<(Padding, usize)> {
        let mut padding = Padding::default();
        for index in 0..LONGEST_PARAGRAPH {
            match self.peek(index)? {
                Some(Item::Row(row)) => {
                    padding = row
                        .fields
                        .iter()
                        .filter_map(|field| field.empty)
                        .fold(padding, Padding::with)
                }
                Some(Item::Rule { .. }) => {}
                _ => return Ok((padding, index)),
            }
        }
        Ok((padding, LONGEST_PARAGRAPH))
    }

    /// Reads the rows up to the gap that ends them, and says how many items that took.
    fn read_block(&mut self, padding: Padding, is_under_rule: bool) -> Result<usize> {
        let options = self.cases.options;
        let has_markdown_rule = matches!(self.peek(1)?, Some(Item::Rule { is_markdown: true }));
        // `run` counts the last rows that touch each other.
        let (mut rows, mut run, mut gap, mut taken) = (Vec::<Row>::new(), 0, Gap::default(), 0);
        while rows.len() < MOST_ROWS && self.peek(0)?.is_some() {
            match &self.ahead[0] {
                Item::Boards(_) => break,
                Item::Blank => gap.blanks += 1,
                Item::Rule { .. } => gap.rules += 1,
                Item::Row(row) if row.fields.iter().all(|field| padding.covers(field)) => {
                    let is_blank = row.fields.iter().all(Field::is_blank);
                    *(if is_blank { &mut gap.blanks } else { &mut gap.rules }) += 1;
                }
                Item::Row(row) => {
                    let touches = std::mem::take(&mut gap);
                    if let Some(last) = rows.last().filter(|_| touches != Gap::default()) {
                        let width =
                            last.fields.iter().filter(|field| !padding.covers(field)).count();
                        let is_flat =
                            !row.has_bars && options.flat_columns(last.fields.len()).is_some();
                        let ends = match touches {
                            Gap { rules: 2.., .. } => true,
                            Gap { rules: 1, blanks: 0 } => run > 1 && !row.has_bars,
                            // A blank line is passed over only after a lone row of an unfinished board.
                            _ => run > 1 || rows.len() >= options.most_rows(width),
                        };
                        if is_flat || ends {
                            break;
                        }
                        run = 0;
                    }
                    run += 1;
                    let Some(Item::Row(row)) = self.ahead.pop_front() else { unreachable!() };
                    rows.push(row);
                    taken += 1;
                    continue;
                }
            }
            self.ahead.pop_front();
            taken += 1;
        }

        let is_blank = |row: &Row| row.fields.iter().all(Field::is_blank);
        // A markdown table must have a header, so it may have an empty one.
        if has_markdown_rule
            && !is_under_rule
            && !padding.has_blanks
            && rows.first().is_some_and(is_blank)
        {
            rows.remove(0);
        }
        if rows.iter().any(|row| row.has_bars || !is_blank(row)) {
            self.trim(&mut rows, padding)?;
            shape::read(rows, self.cases)?;
        }
        Ok(taken)
    }

    /// Drops the fields that are no cells.
    fn trim(&self, rows: &mut [Row], padding: Padding) -> Result<()> {
        let (options, has_bars) = (self.cases.options, rows[0].has_bars);
        if has_bars
            && rows.len() == 1
            && !options.allows(1, rows[0].fields.len().saturating_sub(2))
            && !fits(rows, options)
        {
            return Err(ReadError::new(BadShape, rows[0].start, "found just one row between bars"));
        }
        let has_outer_bars = |row: &Row| matches!(&row.fields[..], [first, _, .., last] if first.is_blank() && last.is_blank());
        let has_trailer = |row: &Row| matches!(&row.fields[..], [cells @ .., last] if last.is_blank() && !cells.is_empty() && !cells.iter().any(Field::is_blank));
        let is_board = fits(rows, options) || options.flat_columns(rows[0].fields.len()).is_some();
        if has_bars && rows.iter().all(has_outer_bars) {
            rows.iter_mut().for_each(|row| _ = (row.fields.pop(), row.fields.remove(0)));
        } else if has_bars
            && rows.iter().any(has_outer_bars)
            && rows.iter().all(|row| row.fields.first().is_some_and(Field::is_blank))
        {
            let row = rows.iter().find(|row| !has_outer_bars(row)).unwrap_or(&rows[0]);
            return Err(ReadError::new(
                BadShape,
                row.start,
                "this row does not end with a bar, as others do",
            ));
        } else if !is_board && rows.iter().all(has_trailer) {
            rows.iter_mut().for_each(|row| _ = row.fields.pop());
        }
        if padding.has_blanks {
            let is_used = |column| {
                rows.iter().any(|row| {
                    row.fields.get(column).is_some_and(|field: &Field| !field.is_blank())
                })
            };
            let used: Vec<_> = (0..rows.iter().map(|row| row.fields.len()).max().unwrap_or(0))
                .map(is_used)
                .collect();
            for row in rows {
                let mut used = used.iter();
                row.fields.retain(|_| used.next() == Some(&true));
            }
        }
        Ok(())
    }
}
