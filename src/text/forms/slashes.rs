//! Rows between slashes or semicolons, as in `2 . / 4 8`. After a last slash they go on in the
//! next line.

use super::row::{check_commas, decimal_commas};
use super::run::end_run;
use super::{MOST_CELLS, ragged, unseparated};
use crate::text::ReadError;
use crate::text::ReadErrorKind::{BadShape, NotANumber};
use crate::text::cases::Form;
use crate::text::error::Result;
use crate::text::line::fields;
use crate::text::reader::Reader;

pub(in crate::text) fn read(reader: &mut Reader) -> Result<()> {
    let first = reader.lines.peek(0)?.expect("its kind is known");
    let (start, divider) = (first.start(), if first.data().contains('/') { '/' } else { ';' });
    if reader.run.touches(start.line) {
        return Err(unseparated(start));
    }
    end_run(reader)?;
    let (mut cells, mut columns) = (Vec::new(), None);
    loop {
        let line = reader.take_cells();
        if line.is_cut || cells.len() > MOST_CELLS {
            return Err(ReadError::new(BadShape, start, "the board has far too many cells"));
        }
        let data = line.data().trim_end().trim_end_matches([',', ';']);
        for row in data.split_terminator(divider).map(str::trim) {
            if fields(row).map_or(row.contains(';'), |fields| fields.contains(&"")) {
                let cause = "this row has an empty field, or a semicolon that could end it";
                return Err(line.error(NotANumber, row, cause.into()));
            }
            let before = cells.len();
            for word in line.numbers(row)? {
                cells.push(reader.puzzle.read_cell(&line, word)?);
            }
            check_commas(&line, row)?;
            let found = cells.len() - before;
            if divider == ';' && found == 2 && row.contains(',') && !row.contains(' ') {
                return Err(decimal_commas(&line, row));
            }
            if found == 0 || *columns.get_or_insert(found) != found {
                return Err(ragged(line.position(row), found, columns.unwrap_or(1)));
            }
        }
        if !data.ends_with('/') || reader.lines.skip_blanks()?.is_none() {
            break;
        }
    }
    let columns = columns.expect("the first line has a row");
    reader.cases.push_board(Form::Closed, (start, reader.lines.last_taken), columns, cells)
}
