//! A spreadsheet's cells, where an empty field is an empty cell. But empty fields also pad rows and
//! part cases, so each block is tried both ways:
//!
//! ```text
//! 2,8,         2,8,          2,8,
//! ,,           4,4,          4,4,
//! 4,,4                       8,8,
//! a 3x3 board  a padded 2x2  a 3x3 board, since the blank column makes a square
//! ```

use super::row::case_side;
use super::run::{self, Row};
use super::{WIDEST_LIKELY_ROW, ragged, square_side};
use crate::text::ReadErrorKind::BadShape;
use crate::text::cases::Form;
use crate::text::error::Result;
use crate::text::line::{DELIMITERS, Line, fields, tokens, words};
use crate::text::numbers::resembles_cell;
use crate::text::reader::Reader;
use crate::text::{Layout, ReadError};
use crate::tiles::Board;

/// The last block that was tried.
#[derive(Default)]
pub(in crate::text) struct Tried {
    /// The line after it.
    end: u64,
    /// Whether its empty fields were taken as padding, though they could be cells.
    is_padded: bool,
}

impl Tried {
    pub(in crate::text) fn is_padded(&self, line: u64) -> bool {
        self.is_padded && line < self.end
    }
}

/// Reads the block ahead, if its empty fields are cells.
pub(in crate::text) fn read(reader: &mut Reader) -> Result<bool> {
    let first = reader.lines.peek(0)?.filter(|line| line.text.contains(DELIMITERS));
    let Some(start) = first.map(Line::start).filter(|start| start.line >= reader.tried.end) else {
        return Ok(false);
    };
    let block = reader.lines.block(Board::MAX_SIDE + 1, could_be_in_table)?;
    let is_too_tall =
        block.len() > Board::MAX_SIDE || start.line == reader.tried.end && reader.tried.is_padded;
    reader.tried = Tried { end: start.line + block.len() as u64, is_padded: false };
    let rows: Vec<_> = block.iter().map(|line| fields(line.data()).unwrap_or_default()).collect();
    let counts: Vec<_> = block.iter().map(|line| words(line.data()).count()).collect();
    if let [row] = &rows[..] {
        check_not_double_spaced(reader, row.len())?;
    }
    // Under rows with spaces between their cells, a lone tab is an indent.
    let is_spaced = |(row, line): (&Vec<_>, &Line)| row.is_empty() || line.text == "\t";
    let Some(first_row) = counts.iter().position(|&count| count > 0) else { return Ok(false) };
    if rows.iter().zip(&block).all(is_spaced) || !rows.iter().any(|row| row.contains(&"")) {
        return Ok(false);
    }

    let (height, width) = (rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0));
    let filled = rows
        .iter()
        .filter_map(|row| row.iter().rposition(|field| !field.is_empty()))
        .max()
        .map_or(0, |last| last + 1);
    let is_flat = height == 1 && counts[0] > 1 && square_side(width).is_some();
    let is_square = is_flat || height > 1 && (filled..=width).contains(&height);
    let columns = if is_flat {
        width
    } else if is_square {
        height
    } else {
        filled
    };
    let is_even = !is_too_tall && rows.iter().all(|row| row.len() == width);
    // Whoever writes a 0 has no need of an empty field for it.
    let has_zero = rows.iter().any(|row| row.contains(&"0"));
    let may_be_header = counts[first_row] == 1;
    let is_table = if !is_even {
        // All rows but one may be those of a sparse square, whose slip would pass for padding.
        let is_sparse = counts[usize::from(may_be_header)..].iter().any(|&count| count < 2);
        for side in [height, height + 1].into_iter().filter(|_| height > 2 && is_sparse) {
            let mut odd = block.iter().zip(&rows).filter(|(_, row)| row.len() != side);
            if let (Some((line, row)), None) = (odd.next(), odd.next())
                && case_side(line).is_none()
                && (!may_be_header || line.number() == start.line + first_row as u64)
                && counts.iter().sum::<usize>() > 1
            {
                return Err(ragged(line.start(), row.len().max(words(line.data()).count()), side));
            }
        }
        false
    } else if !rows.iter().any(|row| row[..columns].contains(&"")) {
        return Ok(false);
    } else if may_be_header {
        let side = words(block[first_row].data()).next();
        match is_square && !reader.answers.is_announced(reader.cases.count) {
            true if !reads_with_headers(reader, &block) => true,
            // Only so small a board is likely to look like a header and its rows.
            true if side == Some("2")
                && !has_zero
                && reader.cases.last_form() != Some(Form::Headed) =>
            {
                let cause = "the first number could be a header, or a tile: write 0 for each empty cell, or remove the padding";
                return Err(ReadError::new(BadShape, start, cause));
            }
            _ => false,
        }
    } else if is_square || !reader.puzzle.takes_rectangles() {
        is_square
    } else if could_be_padded(&counts) && has_zero {
        false
    } else if could_be_padded(&counts) {
        let cause = format!(
            "the empty fields could be padding, or cells of a {height}x{columns} board: write 0 for an empty cell, or remove them"
        );
        return Err(ReadError::new(BadShape, start, cause));
    } else {
        true
    };
    reader.tried.is_padded = !is_table;
    for (line, row) in block.iter().zip(&rows).filter(|_| is_table) {
        let cells = row[..columns]
            .iter()
            .map(|field| reader.puzzle.read_cell(line, field))
            .collect::<Result<_, _>>()?;
        run::add(
            reader,
            Row { cells, start: line.origin, last_line: line.number(), ..Row::default() },
        )?;
        reader.take_cells();
    }
    Ok(is_table)
}

fn could_be_in_table(line: &Line) -> bool {
    let (data, is_in_row) =
        (line.data(), |token: &str| token.starts_with(DELIMITERS) || resembles_cell(token));
    (data.contains(DELIMITERS) || !data.trim().is_empty()) && tokens(data).all(is_in_row)
}

/// Whether lines with these numbers of words would be squares or flat boards, with answers between.
fn could_be_padded(counts: &[usize]) -> bool {
    let rows: Vec<_> = counts.iter().copied().filter(|&count| count > 1).collect();
    let (height, width) = (rows.len(), rows[0]);
    let are_flat = width > WIDEST_LIKELY_ROW || height == 1 && square_side(width).is_some();
    rows.iter().all(|&count| count == width) && (height % width == 0 || are_flat)
}

fn reads_with_headers(reader: &Reader, block: &[Line]) -> bool {
    let text: String = block.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let (source, mut sink) = (&mut text.as_bytes(), |_, _, _, _| Ok(()));
    let mut trial = Reader::new(source, reader.puzzle, &mut sink);
    trial.tried = Tried { end: u64::MAX, is_padded: true };
    trial.read_file(Layout::Plain).is_ok()
}

/// Refuses a square with empty fields and a blank line after each row, whose rows would be lost.
fn check_not_double_spaced(reader: &mut Reader, width: usize) -> Result<()> {
    let is_row = |line: &Line| {
        could_be_in_table(line) && fields(line.data()).is_some_and(|row| row.len() == width)
    };
    let lines = reader
        .lines
        .block(2 * width.min(WIDEST_LIKELY_ROW) + 1, |line| is_row(line) || line.text.is_empty())?;
    let rows: Vec<_> = lines.iter().step_by(2).take_while(|line| !line.text.is_empty()).collect();
    let is_sparse = rows.iter().any(|line| words(line.data()).count() < 2)
        && !rows.iter().all(|line| line.is_blank());
    if width > 2 && rows.len() == width && is_sparse {
        Err(run::blank_lines(rows[0].origin))
    } else {
        Ok(())
    }
}
