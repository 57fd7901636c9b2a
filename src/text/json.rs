//! A JSON object with a board among its keys, or the web game's `gameState`.

use std::io::{self, Read};

use serde_json::{Deserializer, Value};

use super::cases::ragged;
use super::class::are_notes;
use super::error::ReadErrorKind::{BadShape, NotANumber, TooLarge};
use super::error::{Position, ReadError, Result};
use super::input::Cells;
use super::line::Line;
use super::lines::{LONGEST, Lines};
use super::list::List;
use super::puzzle::Puzzle;

/// The lines as bytes, of which the parser takes just those of the object.
struct Source<'a, 'b> {
    lines: &'a mut Lines<'b>,
    line: Line,
    taken: usize,
    /// Why the lines ended early.
    error: Option<ReadError>,
}

impl Read for Source<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken < self.line.text.len() {
            let count = (&self.line.text.as_bytes()[self.taken..]).read(buffer)?;
            self.taken += count;
            return Ok(count);
        }
        match self.lines.next() {
            Ok(Some(line)) => (self.line, self.taken) = (line, 0),
            ended => {
                self.error = ended.err();
                return Ok(0);
            }
        }
        b"\n".as_slice().read(buffer)
    }
}

/// Reads the object that starts at a byte of the next line.
pub(super) fn read(lines: &mut Lines, puzzle: Puzzle, from: usize) -> Result<List> {
    let line = lines.take();
    let (before, start) = (line.text[..from].to_owned(), line.position(&line.text[from..]));
    let mut source = Source { lines, line, taken: from, error: None };
    let mut bytes = source.by_ref().take(LONGEST as u64);
    let parsed = Deserializer::from_reader(&mut bytes).into_iter::<Value>().next();
    let is_cut = bytes.limit() == 0;
    let Source { line, taken, error, .. } = source;
    let refuse = |kind, cause: &str| ReadError::new(kind, start, cause);
    let object = match (parsed.expect("a brace was found"), error) {
        (Ok(object), _) => object,
        (_, Some(error)) => return Err(error),
        _ if is_cut => return Err(refuse(TooLarge, "the object has 1 MiB")),
        (Err(cause), _) => {
            let cause = cause.to_string();
            let cause = cause.split(" at line").next().unwrap_or_default();
            let at = Position { column: 1, ..line.origin };
            return Err(ReadError::new(NotANumber, at, format!("the object is not JSON: {cause}")));
        }
    };
    if !are_notes(&before, line.data().get(taken..).unwrap_or_default()) {
        return Err(refuse(
            NotANumber,
            "what stands before or after this object could be more cells",
        ));
    }

    let only =
        object.as_object().filter(|keys| keys.len() == 1).and_then(|keys| keys.values().next());
    let board = match object.get("board").or(object.get("grid")).or(only) {
        Some(Value::Array(items)) => Some(items.clone()),
        Some(grid) if puzzle.cells() == Some(Cells::Tiles) => {
            grid["cells"].as_array().and_then(|cells| web_rows(cells))
        }
        _ => None,
    };
    let missing =
        || refuse(BadShape, "the object has no list named \"board\", and is no gameState of tiles");
    let list =
        list_of(&board.filter(|items| !items.is_empty()).ok_or_else(missing)?, puzzle, start)?;
    list.check_sides(&object.to_string()).map(|()| list)
}

/// Cells, or rows of them. Their own places are not known, so errors point at the object.
fn list_of(items: &[Value], puzzle: Puzzle, start: Position) -> Result<List> {
    let width = items[0].as_array().map(Vec::len).filter(|&width| width > 0);
    let mut list = List {
        start,
        cells: Vec::new(),
        shapes: Vec::from_iter(width.map(|width| (items.len(), width))),
    };
    for item in items {
        let cells = match (item.as_array(), width) {
            (Some(row), Some(width)) if row.len() == width => row,
            (row, Some(width)) => return Err(ragged(start, row.map_or(1, Vec::len), width)),
            (_, None) => std::slice::from_ref(item),
        };
        for cell in cells {
            let text = cell.as_str().map_or_else(|| cell.to_string(), |text| text.trim().into());
            let line = Line { origin: start, text, is_cut: false };
            list.cells.push(puzzle.read_cell(&line, &line.text)?);
        }
    }
    Ok(list)
}

/// The game lists its cells by column, each as null or a tile that repeats its own place.
fn web_rows(columns: &[Value]) -> Option<Vec<Value>> {
    let cell = |x: usize, y: usize| {
        let tile = &columns[x].as_array().filter(|column| column.len() == columns.len())?[y];
        let is_in_place = tile["position"]["x"] == x && tile["position"]["y"] == y;
        if tile.is_null() {
            Some(Value::Null)
        } else {
            tile.get("value").filter(|_| is_in_place).cloned()
        }
    };
    let row = |y| (0..columns.len()).map(|x| cell(x, y)).collect::<Option<_>>().map(Value::Array);
    (0..columns.len()).map(row).collect()
}
