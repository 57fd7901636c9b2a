//! A JSON object with a `board` among its keys, or the web game's `gameState`.

use tinyjson::JsonValue::{self, Array, Null, Number, Object};

use super::run::end_run;
use super::{MOST_CELLS, list, square_side};
use crate::text::ReadErrorKind::{BadShape, NotANumber, TooLarge};
use crate::text::error::Result;
use crate::text::kind::Kind;
use crate::text::line::Line;
use crate::text::lines::LONGEST;
use crate::text::reader::Reader;
use crate::text::{Cells, ReadError};

/// The parser recurses for each, so many more could overflow the stack.
const MOST_BRACKETS: usize = 1000;

/// A brace alone on its line may open an object or a list.
pub(in crate::text) fn is_ahead(reader: &mut Reader, kind: Kind) -> Result<bool> {
    let has_key = |line: &Line| line.text.trim_start().starts_with('"');
    Ok(kind == Kind::Object
        || reader.lines.peek(0)?.is_some_and(|line| line.text.trim() == "{")
            && reader.lines.peek(1)?.is_some_and(has_key))
}

pub(in crate::text) fn read(reader: &mut Reader) -> Result<()> {
    end_run(reader)?;
    let first = reader.lines.take();
    let (start, mut text) = (first.start(), first.text.clone());
    let refuse = |kind, cause: &str| ReadError::new(kind, start, cause);
    let opened =
        |text: &str| text.matches('{').count() as isize - text.matches('}').count() as isize;
    let mut depth =
        if text.trim_end().ends_with('}') && !text.contains(":{") { 0 } else { opened(&text) };
    while depth > 0 && text.len() <= LONGEST && reader.lines.peek(0)?.is_some() {
        let line = reader.lines.take();
        depth += opened(&line.text);
        text.extend(["\n", &line.text]);
    }
    if first.is_cut || text.len() > LONGEST || text.matches(['[', '{']).count() > MOST_BRACKETS {
        return Err(refuse(TooLarge, "the object has 1 MiB, or over 1000 lists and objects"));
    }
    let object: JsonValue =
        text.trim().trim_end_matches(',').parse().map_err(|error: tinyjson::JsonParseError| {
            refuse(
                NotANumber,
                &format!(
                    "the object is not JSON, from column {} of its line {}",
                    error.column(),
                    error.line()
                ),
            )
        })?;

    let board = match (
        key(&object, "board"),
        key(&object, "grid").and_then(|grid| key(grid, "cells")),
        &object,
    ) {
        (Some(board), ..) => Some(board.clone()),
        (None, Some(columns), _) if reader.puzzle.cells() == Some(Cells::Tiles) => {
            web_board(columns)
        }
        (None, None, Object(keys)) if keys.len() == 1 => keys.values().next().cloned(),
        _ => None,
    };
    let list = board.filter(JsonValue::is_array).and_then(|board| board.stringify().ok());
    let text = list.ok_or_else(|| {
        refuse(BadShape, "the object has no list named \"board\", and is no gameState of tiles")
    })?;
    // The list's own line and columns are not known, so its errors point at the object.
    reader.lines.put_back(Line { origin: first.origin, text, is_cut: false });
    let list = list::parse(reader, MOST_CELLS, list::OF_BOARDS).map_err(|error| error.at(start))?;
    let columns = list.columns.or(square_side(list.cells.len())).unwrap_or(list.cells.len());
    list::push_board(reader, start, columns, list.cells)
}

fn key<'a>(object: &'a JsonValue, name: &str) -> Option<&'a JsonValue> {
    if let Object(keys) = object { keys.get(name) } else { None }
}

/// The game lists its cells by column, each as null or a tile that repeats its own place.
fn web_board(columns: &JsonValue) -> Option<JsonValue> {
    let columns: &Vec<_> = columns.get()?;
    let cell = |x: usize, y: usize| {
        let tile =
            columns[x].get::<Vec<_>>().filter(|column| column.len() == columns.len())?.get(y)?;
        let is_at = |axis, place| {
            key(tile, "position").and_then(|at| key(at, axis)) == Some(&Number(place as f64))
        };
        if tile.is_null() {
            Some(Null)
        } else {
            key(tile, "value").filter(|_| is_at("x", x) && is_at("y", y)).cloned()
        }
    };
    let row = |y| (0..columns.len()).map(|x| cell(x, y)).collect::<Option<_>>().map(Array);
    (0..columns.len()).map(row).collect::<Option<_>>().map(Array)
}
