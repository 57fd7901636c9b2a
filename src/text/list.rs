//! Cells in brackets, as any programming language prints them.

use super::cases::{out_of_memory, ragged};
use super::class::{are_notes, uncommented};
use super::error::ReadErrorKind::{self, BadShape, NotANumber, TooLarge};
use super::error::{Position, ReadError, Result};
use super::fields::cell;
use super::input::MAX_CASES;
use super::line::{CLOSERS, Line, OPENERS, list_tokens};
use super::lines::Lines;
use super::puzzle::Puzzle;

/// Boards, their rows and a call around each cell, with room for calls around those.
const DEEPEST: usize = 8;
/// Words that name a side of the board.
const SIDES: [&str; 6] = ["rows", "cols", "columns", "width", "height", "shape"];

pub(super) struct List {
    pub(super) start: Position,
    pub(super) cells: Vec<u8>,
    /// The rows and columns of each board. A flat list has none.
    pub(super) shapes: Vec<(usize, usize)>,
}

/// What a pair of brackets holds, or is.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Cell,
    /// Of this many cells.
    Row(usize),
    Board,
    Boards,
}

/// An open bracket.
struct Level {
    closer: char,
    /// After a name, as in `np.int64(2)`, brackets around one item are no list.
    is_call: bool,
    item: Option<Item>,
    count: usize,
    /// Where semicolons end rows, as in `[2 0; 4 8]`: the items in the first, and before the latest.
    first_row: Option<usize>,
    before_row: usize,
    /// MATLAB also ends a row with its line, if the bracket ends one and there are no commas.
    lines_end_rows: bool,
}

struct Parser {
    list: List,
    levels: Vec<Level>,
    /// Whether a comma or a semicolon may come next.
    has_item: bool,
    /// The cells of the boards that are finished.
    finished_cells: usize,
}

type Fault = (ReadErrorKind, &'static str);
const BADLY_NESTED: Fault = (BadShape, "the brackets do not nest as rows of cells");

/// Reads the list that starts at a byte of the next line. Each board may have `most_cells`.
pub(super) fn read(
    lines: &mut Lines,
    puzzle: Puzzle,
    mut from: usize,
    most_cells: usize,
) -> Result<List> {
    let mut line = lines.take();
    let (before, start) = (line.text[..from].to_owned(), line.position(&line.text[from..]));
    let list = List { start, cells: Vec::new(), shapes: Vec::new() };
    let mut parser = Parser { list, levels: Vec::new(), has_item: false, finished_cells: 0 };
    loop {
        let data = uncommented(&line);
        for token in list_tokens(data.get(from..).unwrap_or_default()) {
            parser.take(&line, token, puzzle)?;
            if parser.list.cells.len() - parser.finished_cells > most_cells {
                return Err(line.error(BadShape, token, "the list has far too many cells".into()));
            }
            if parser.levels.is_empty() {
                let after = &data[line.offset(token) + token.len()..];
                check_surroundings(&line, &parser.list, (&before, after))?;
                return Ok(parser.list);
            }
        }
        if let Some(level) = parser.levels.last_mut().filter(|_| !line.is_cut) {
            level.lines_end_rows |= level.count == 0;
            if level.lines_end_rows {
                level.end_row(line.start())?;
            }
        }
        let unclosed = || ReadError::new(BadShape, start, "the list is not closed");
        (line, from) = (lines.next()?.ok_or_else(unclosed)?, 0);
    }
}

fn check_surroundings(line: &Line, list: &List, (before, after): (&str, &str)) -> Result<()> {
    if !are_notes(before, after) {
        let cause = "what stands before or after this list could be more cells";
        return Err(line.error(NotANumber, after, cause.into()));
    }
    [before, after].into_iter().try_for_each(|text| list.check_sides(text))
}

impl List {
    /// Refuses a flat list beside a text such as `rows: 2`, unless that is the side of its square.
    pub(super) fn check_sides(&self, text: &str) -> Result<()> {
        let words: Vec<_> = text
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stated = words.windows(2).filter(|pair| SIDES.contains(&pair[0]));
        let cells = self.cells.len();
        let mut sides = stated.filter_map(|pair| pair[1].parse::<usize>().ok());
        if self.shapes.is_empty()
            && sides.any(|side| side != cells && side.checked_mul(side) != Some(cells))
        {
            let cause = "the text gives sides that are not those of a square: write a nested list";
            return Err(ReadError::new(BadShape, self.start, cause));
        }
        Ok(())
    }
}

impl Level {
    fn end_row(&mut self, at: Position) -> Result<()> {
        let length = self.count - std::mem::replace(&mut self.before_row, self.count);
        match self.first_row {
            _ if length == 0 || self.item != Some(Item::Cell) => {}
            Some(first) if first != length => return Err(ragged(at, length, first)),
            _ => self.first_row = Some(length),
        }
        Ok(())
    }
}

impl Parser {
    fn take(&mut self, line: &Line, token: &str, puzzle: Puzzle) -> Result<()> {
        let refuse = |(kind, cause): Fault| line.error(kind, token, cause.into());
        let had_item = std::mem::replace(&mut self.has_item, true);
        if let Some(opener) = OPENERS.iter().position(|&opener| token.ends_with(opener)) {
            (self.levels.len() < DEEPEST).then_some(()).ok_or_else(|| refuse(BADLY_NESTED))?;
            let (closer, is_call) = (CLOSERS[opener], token.len() > 1 && token.ends_with('('));
            let (item, count, first_row, before_row, lines_end_rows) = Default::default();
            self.levels.push(Level {
                closer,
                is_call,
                item,
                count,
                first_row,
                before_row,
                lines_end_rows,
            });
            self.has_item = false;
            return Ok(());
        }
        let level = self.levels.last_mut().expect("a list starts with a bracket");
        let item = match token {
            "," | ";" if !had_item => {
                return Err(refuse((NotANumber, "this field is empty: write 0 in it")));
            }
            "," | ";" => {
                self.has_item = false;
                level.lines_end_rows &= token == ";";
                return if token == ";" { level.end_row(self.list.start) } else { Ok(()) };
            }
            _ if token.starts_with(level.closer) => {
                if level.first_row.is_some() {
                    level.end_row(self.list.start)?;
                }
                self.close().map_err(refuse)?
            }
            _ if token.starts_with(CLOSERS) => return Err(refuse(BADLY_NESTED)),
            _ => {
                let value = puzzle.read_cell(line, cell(token).unwrap_or(token))?;
                self.list.cells.try_reserve(1).map_err(|_| out_of_memory(self.list.start))?;
                self.list.cells.push(value);
                Item::Cell
            }
        };
        let Some(level) = self.levels.last_mut() else { return Ok(()) };
        level.count += 1;
        match (*level.item.get_or_insert(item), item) {
            (Item::Row(first), Item::Row(found)) if found != first => {
                Err(ragged(line.position(token), found, first))
            }
            (first, _) if first != item => Err(refuse(BADLY_NESTED)),
            _ => Ok(()),
        }
    }

    /// Ends the innermost level, and says what it was.
    fn close(&mut self) -> Result<Item, Fault> {
        let Level { is_call, item, count, first_row, .. } = self.levels.pop().expect("one is open");
        let shape = match (item.ok_or((BadShape, "this list is empty"))?, first_row) {
            (item, _) if is_call && count == 1 => return Ok(item),
            // OCaml has a semicolon between any two cells.
            (Item::Cell, Some(width)) if width > 1 && width < count => (count / width, width),
            (Item::Cell, _) => return Ok(Item::Row(count)),
            (Item::Row(width), _) => (count, width),
            (Item::Board, _) => return Ok(Item::Boards),
            (Item::Boards, _) => return Err(BADLY_NESTED),
        };
        if self.list.shapes.len() == MAX_CASES {
            return Err((TooLarge, "the list has more boards than a file may hold"));
        }
        self.list.shapes.push(shape);
        self.finished_cells = self.list.cells.len();
        Ok(Item::Board)
    }
}
