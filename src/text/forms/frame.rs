//! A drawn board: bars between or around the cells, or rules between the rows.
//!
//! ```text
//! +---+---+     | 2 |   |     | 2 . |     2 .
//! | 2 |   |     |---|---|     | 4 8 |     ---
//! | 4 | 8 |     | 4 | 8 |                 4 8
//! +---+---+
//! ```

use super::row::case_side;
use super::run::end_run;
use super::{WIDEST_LIKELY_ROW, check_apart, ragged};
use crate::text::ReadError;
use crate::text::ReadErrorKind::BadShape;
use crate::text::cases::Form;
use crate::text::error::Result;
use crate::text::kind::{Kind, kind};
use crate::text::line::{BARS, Line, words};
use crate::text::reader::Reader;
use crate::tiles::Board;

/// Enough for one row too many, with a rule under each.
const MOST_LINES: usize = 2 * Board::MAX_SIDE + 4;

/// Reads the block ahead, if it is drawn.
pub(in crate::text) fn read(reader: &mut Reader, first: Kind) -> Result<bool> {
    let top = usize::from(first == Kind::Rule);
    let has_bars = match if top == 0 { Some(first) } else { reader.kind(top)? } {
        Some(Kind::Barred) => true,
        Some(Kind::Row) if starts_ruled_rows(reader, top)? => false,
        _ => return Ok(false),
    };
    let is_drawn = |line: &Line| {
        matches!(kind(line, None), Kind::Rule | Kind::Barred | Kind::Row | Kind::Slashed)
    };
    let block = reader.lines.block(MOST_LINES, is_drawn)?;
    let is_rule = |line: &Line| kind(line, None) == Kind::Rule;
    let lines: Vec<_> = block.iter().filter(|line| !is_rule(line)).collect();
    if lines.is_empty()
        || !has_bars
            && lines.len() != words(lines[0].data()).count()
            && lines.iter().all(|line| case_side(line).is_some())
    {
        return Ok(false);
    }
    let start = block[0].start();
    let refuse = |cause: &str| Err(ReadError::new(BadShape, start, cause));
    check_apart(reader, start)?;
    end_run(reader)?;

    let mut rows: Vec<Vec<_>> =
        lines.iter().map(|line| line.data().split(BARS).map(str::trim).collect()).collect();
    let (height, width) = (rows.len(), rows[0].len());
    let is_blank =
        |column: usize| rows.iter().all(|row| row.get(column).is_none_or(|field| field.is_empty()));
    let has_corner = block
        .iter()
        .any(|line| is_rule(line) && !line.text.trim().starts_with(['-', '=', '─', ':']));
    let outside = match (is_blank(0), is_blank(width - 1)) {
        _ if width == 1 => (0, 0),
        (true, true) if has_corner || width == 3 || !(width - 1..=width).contains(&height) => {
            (1, 1)
        }
        (left, right) if has_corner && left != right => {
            return refuse("a cell stands outside the border");
        }
        (left, right) if left != right && height == width - 1 => (left.into(), right.into()),
        (left, right) if !left && !right || left != right && height == width => (0, 0),
        _ => {
            return refuse(
                "the outer bars could be a border, or stand beside empty cells: write 0 for those",
            );
        }
    };
    for (row, line) in rows.iter_mut().zip(&lines) {
        if row.len() != width {
            return Err(ragged(
                line.start(),
                row.len().saturating_sub(outside.0 + outside.1),
                width - outside.0 - outside.1,
            ));
        }
        *row = match row[outside.0..width - outside.1] {
            [only] => line.numbers(only)?.collect(),
            ref fields => fields.to_vec(),
        };
    }
    let columns = rows[0].len();
    if let Some((row, line)) =
        rows.iter().zip(&lines).find(|(row, _)| row.is_empty() || row.len() != columns)
    {
        return Err(ragged(line.start(), row.len(), columns));
    }

    // The numbers of rows between the rules, from the first row to the last.
    let inside = &block[top..=(lines[height - 1].number() - start.line) as usize];
    let heights: Vec<_> = inside.split(is_rule).map(<[_]>::len).collect();
    let is_markdown = top == 0 && has_bars && matches!(heights[..], [1, _]);
    let counts = |row: &[&str]| {
        (0..2).any(|from| row.iter().zip(from..).all(|(word, label)| word.parse() == Ok(label)))
    };
    let has_header =
        is_markdown && (rows[0].iter().all(|field| field.is_empty()) || counts(&rows[0]));
    let has_index = columns > 2 && rows[0][0].is_empty() && counts(&rows[0][1..]) && is_markdown;
    let has_dashes = block.len() == height
        && rows.get(1).is_some_and(|row| row.iter().all(|&field| field == "-"));
    let has_barred_rule = block.iter().any(|line| is_rule(line) && line.text.contains(BARS));
    if height == 1 && block.len() == 1 {
        return refuse(
            "one line with bars could be a board, or a row of one: write it as a nested list",
        );
    } else if !(is_markdown || heights.len() == 1 || heights.iter().all(|&height| height == 1))
        || !has_bars && height != columns
    {
        return refuse(
            "the rules could stand between boards, or between the rows of one: put a blank line between boards",
        );
    } else if has_index || has_header && !(columns..=columns + 1).contains(&height) {
        return refuse("the first row could be cells, or the table's header: leave out the labels");
    } else if has_dashes && height == columns + 1
        || has_barred_rule && height < columns && block.len() == columns
    {
        return refuse(
            "a line of dashes could be a rule, or empty cells: write the board as a nested list",
        );
    }
    let mut cells = Vec::new();
    for (row, line) in rows.iter().zip(&lines).skip(usize::from(has_header && height > columns)) {
        for field in row {
            cells.push(reader.puzzle.read_cell(line, field)?);
        }
    }
    block.iter().for_each(|_| drop(reader.take_cells()));
    reader
        .cases
        .push_board(Form::Frame, (start, reader.lines.last_taken), columns, cells)
        .map(|()| true)
}

/// Whether a rule parts this lone row from another as short, which are then not two boards.
fn starts_ruled_rows(reader: &mut Reader, top: usize) -> Result<bool> {
    let number = reader.lines.peek(top)?.map_or(0, Line::number);
    let is_lone = !reader.run.touches(number) && reader.cases.last_form() != Some(Form::OneLine);
    if !is_lone
        || reader.kind(top + 1)? != Some(Kind::Rule)
        || !matches!(reader.kind(top + 2)?, Some(Kind::Row | Kind::Slashed))
    {
        return Ok(false);
    }
    let mut width =
        |index| Ok(reader.lines.peek(index)?.map_or(0, |line| words(line.data()).count()));
    Ok::<_, ReadError>(width(top)? <= WIDEST_LIKELY_ROW && width(top + 2)? <= WIDEST_LIKELY_ROW)
}
