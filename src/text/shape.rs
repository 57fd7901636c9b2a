//! The one reading of some rows that has the right shape.
//!
//! A board with no header must be square, or have a size that was given. So a line that was wrongly
//! dropped or kept gives an error, and not another board.

use std::ops::Range;

use super::cases::{Cases, Form, Outline, cases_or_rows, ragged, too_large_a_board};
use super::class::uncommented;
use super::error::ReadErrorKind::{BadShape, NotANumber};
use super::error::{Position, ReadError, Remedy, Result};
use super::fields;
use super::input::Options;
use super::line::{BARS, Line};
use super::list::List;
use super::puzzle::Puzzle;
use crate::support::plural::counted;
use crate::tiles::Board;

/// Players write a board of up to 5x5 on one line, so that many such lines could be boards or rows.
const MOST_LIKELY_CELLS: usize = 25;

/// How a field says that its cell is empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Empty {
    /// By nothing at all.
    Blank,
    /// By a word that starts with this, such as `0` or `.`.
    Written(char),
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) empty: Option<Empty>,
    /// As it is written, which may be a label or a header instead of a cell.
    number: u64,
    cell: Option<u8>,
    /// In its line.
    offset: usize,
}

impl Field {
    pub(super) fn is_blank(&self) -> bool {
        self.empty == Some(Empty::Blank)
    }
}

pub(super) struct Row {
    pub(super) fields: Vec<Field>,
    pub(super) has_bars: bool,
    pub(super) start: Position,
    line: Line,
}

impl Row {
    /// The line must have the class of a row.
    pub(super) fn of_line(line: Line, puzzle: Puzzle) -> Result<Self> {
        let (data, start) = (uncommented(&line), line.start());
        let words = fields::row(data).unwrap_or_default();
        if line.is_cut || words.len() > 2 * Board::MAX_SIDE.pow(2) {
            return Err(too_large_a_board(start));
        }
        let field = |word: &str| {
            let number = puzzle.number(&line, word)?;
            let empty =
                (number == 0).then(|| word.chars().next().map_or(Empty::Blank, Empty::Written));
            Ok(Field { empty, number, cell: puzzle.cell(number), offset: line.offset(word) })
        };
        let fields = words.into_iter().map(field).collect::<Result<_>>()?;
        Ok(Self { fields, has_bars: data.contains(BARS), start, line })
    }

    /// Brackets hold no labels, and show where each cell is.
    pub(super) fn of_list(List { start, cells, .. }: List) -> Self {
        let field = |cell| Field { empty: None, number: u64::MAX, cell: Some(cell), offset: 0 };
        let line = Line { origin: start, text: String::new(), is_cut: false };
        Self { fields: cells.into_iter().map(field).collect(), has_bars: false, start, line }
    }

    /// The side and the place of the first cell, if this is a header and then its cells. Empty fields may
    /// stand around those, as they may in any case with a header.
    fn case(&self) -> Option<(usize, usize)> {
        let header = self.fields.iter().position(|field| !field.is_blank())?;
        let side = usize::try_from(self.fields[header].number).ok().filter(|&side| side > 0)?;
        let (cells, rest) = self.fields[header + 1..].split_at_checked(side.checked_mul(side)?)?;
        (!cells.iter().any(Field::is_blank) && rest.iter().all(Field::is_blank))
            .then_some((side, header + 1))
    }
}

/// Whether the numbers count up from 0 or from 1, as labels do.
fn counts<'a>(fields: impl Iterator<Item = &'a Field> + Clone) -> bool {
    let starts_at = |first| {
        fields.clone().zip(first..).all(|(field, label)| field.number == label && !field.is_blank())
    };
    fields.clone().count() > 1 && (starts_at(0) || starts_at(1))
}

pub(super) fn fits(rows: &[Row], options: &Options) -> bool {
    !rows.is_empty()
        && rows.iter().all(|row| options.allows(rows.len(), row.fields.len()))
        && rows.iter().all(|row| row.fields.len() == rows[0].fields.len())
}

/// A first row that counts is labels if it is one row too many, or if the first column counts too
/// under a blank corner.
fn drop_labels(rows: &mut Vec<Row>, options: &Options) {
    let (first, rest) = (&rows[0].fields, &rows[1..]);
    let labels = &first[usize::from(first.first().is_some_and(Field::is_blank))..];
    let has_column = rest.iter().all(|row| row.fields.len() == labels.len() + 1)
        && counts(labels.iter())
        && counts(rest.iter().map(|row| &row.fields[0]));
    if has_column || counts(first.iter()) && fits(rest, options) {
        rows.remove(0);
        rows.iter_mut().filter(|_| has_column).for_each(|row| _ = row.fields.remove(0));
    }
}

/// Adds the board that the rows are, or the boards that each of them is.
pub(super) fn read(mut rows: Vec<Row>, cases: &mut Cases) -> Result<()> {
    let (options, start) = (cases.options, rows[0].start);
    drop_labels(&mut rows, options);
    let is_one = fits(&rows, options);
    let are_flat = rows.iter().all(|row| options.flat_columns(row.fields.len()).is_some());
    // Among rectangles, a header and four cells are more likely a row of five.
    let least_side = if cases.puzzle.takes_rectangles() && options.size.is_none() { 3 } else { 1 };
    let filled = || rows.iter().filter(|row| !row.fields.iter().all(Field::is_blank));
    let are_cases = filled().next().is_some()
        && filled().all(|row| row.case().is_some_and(|(side, _)| side >= least_side));
    let could_be_boards =
        cases.puzzle.takes_rectangles() && (2..=MOST_LIKELY_CELLS).contains(&rows.len());
    let follows_cases = cases.last_form() == Some(Form::OneLine);

    if are_cases && (follows_cases || !is_one) {
        filled().try_for_each(|row| {
            let (side, first) = row.case().expect("each is a case");
            cases.puzzle.shape(&[side as u64]).map_err(|_| too_large_a_board(row.start))?;
            let outline =
                Outline { form: Form::OneLine, rows: side, columns: side, start: row.start };
            cases.push(
                outline,
                &[side as u64],
                cells(std::slice::from_ref(row), first..first + side * side, cases.puzzle)?,
            )
        })
    } else if is_one && (are_cases || are_flat && could_be_boards) {
        Err(cases_or_rows(start)
            .with_remedy(Some(Remedy::Size { rows: rows.len(), columns: rows.len() })))
    } else if is_one {
        cases.push_board(
            start,
            rows[0].fields.len(),
            cells(&rows, 0..rows[0].fields.len(), cases.puzzle)?,
        )
    } else if are_flat && (rows.len() == 1 || options.size.is_some()) {
        rows.chunks(1).try_for_each(|row| {
            let columns = options.flat_columns(row[0].fields.len()).expect("each is flat");
            cases.push_board(
                row[0].start,
                columns,
                cells(row, 0..row[0].fields.len(), cases.puzzle)?,
            )
        })
    } else {
        Err(wrong_shape(&rows, cases))
    }
}

/// The cells of one board, from these fields of each row.
fn cells(rows: &[Row], columns: Range<usize>, puzzle: Puzzle) -> Result<Vec<u8>> {
    let (mut cells, mut spelling) = (Vec::new(), None);
    for Row { fields, line, .. } in rows {
        for &Field { empty, number, cell, offset } in &fields[columns.clone()] {
            let word = &line.text[offset..];
            // One of them may then be a bullet, a border or padding.
            if empty.is_some_and(|empty| *spelling.get_or_insert(empty) != empty) {
                return Err(line.error(
                    NotANumber,
                    word,
                    "empty cells are written in two ways".into(),
                ));
            }
            cells.push(cell.ok_or_else(|| puzzle.no_cell(line, word, number))?);
        }
    }
    Ok(cells)
}

fn wrong_shape(rows: &[Row], cases: &Cases) -> ReadError {
    let (height, width, start) = (rows.len(), rows[0].fields.len(), rows[0].start);
    let no_cell = rows.iter().find_map(|row| {
        row.fields.iter().find(|field| field.cell.is_none()).map(|field| (row, field))
    });
    if let Some((Row { line, .. }, field)) = no_cell {
        return cases.puzzle.no_cell(line, &line.text[field.offset..], field.number);
    }
    if let Some(row) = rows.iter().find(|row| row.fields.len() != width) {
        return ragged(row.start, row.fields.len(), width);
    }
    if height > Board::MAX_SIDE {
        return too_large_a_board(start);
    }
    let found = format!("found {} of {}", counted(height, "row"), counted(width, "cell"));
    if let Some((rows, columns)) = cases.options.size {
        return ReadError::new(
            BadShape,
            start,
            format!("{found}, but the size is given as {rows}x{columns}"),
        );
    }
    // Several lines that are each a square are most likely boards, and so is a lone line of four.
    let (side, is_square) = (width.isqrt(), width.isqrt().pow(2) == width && width > 1);
    let (rows, columns) =
        if is_square && (height == 1 || side > 2) { (side, side) } else { (height, width) };
    let remedy = (rows == columns || cases.puzzle.takes_rectangles())
        .then_some(Remedy::Size { rows, columns });
    ReadError::new(BadShape, start, format!("{found}, but a board with no header is square"))
        .with_remedy(remedy)
}
