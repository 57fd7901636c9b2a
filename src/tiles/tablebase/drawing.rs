//! Formations as text.

use std::fmt;
use std::str::FromStr;

use super::formation::{Formation, FormationError, Rule, place_of};
use crate::Cell;
use crate::cell::common_length;

/// A cell as it is drawn, before its cap is checked.
#[derive(Default)]
struct Drawn {
    is_locked: bool,
    is_goal: bool,
    cap: Option<u64>,
}

impl FromStr for Formation {
    type Err = FormationError;

    fn from_str(text: &str) -> Result<Self, FormationError> {
        if let Some(named) = Self::named(text.trim()) {
            return Ok(named);
        }
        let mut drawings = text.split('+').map(Self::from_drawing);
        let first = drawings.next().expect("a text has a part")?;
        drawings.try_fold(first, |all, next| all.with_drawings(&next?))
    }
}

impl Formation {
    fn from_drawing(text: &str) -> Result<Self, FormationError> {
        // `4X4` could also be a locked cell between two caps, which is drawn `4 X 4`.
        if let Some((rows, columns)) = text.trim().split_once(['x', 'X'])
            && let (Ok(rows), Ok(columns)) = (rows.parse(), columns.parse())
        {
            return Self::new(rows, columns);
        }
        let lines = text.split(['/', '\n', '\r']).filter(|line| !line.trim().is_empty());
        let rows = lines.map(parse_row).collect::<Result<Vec<_>, _>>()?;
        let columns = common_length(&rows).map_err(|_| FormationError::Ragged)?;
        let mut formation = Self::new(rows.len(), columns)?;
        for (cell, drawn) in Cell::all(rows.len(), columns).zip(rows.iter().flatten()) {
            if drawn.is_locked {
                formation = formation.with_locked(cell)?;
            }
            if drawn.is_goal {
                formation = formation.with_goal_cell(cell)?;
            }
            if let Some(tile) = drawn.cap {
                formation = formation.with_cap(cell, tile)?;
            }
        }
        Ok(formation)
    }
}

fn parse_row(line: &str) -> Result<Vec<Drawn>, FormationError> {
    let (mut cells, mut marks) = (Vec::new(), line.chars().peekable());
    while let Some(mark) = marks.next() {
        cells.push(match mark {
            _ if mark.is_whitespace() => continue,
            'X' | 'x' => Drawn { is_locked: true, ..Drawn::default() },
            '.' | '_' | '*' => Drawn { is_goal: mark == '*', ..Drawn::default() },
            '0'..='9' => {
                let rest = std::iter::from_fn(|| marks.next_if(char::is_ascii_digit));
                let digits: String = std::iter::once(mark).chain(rest).collect();
                let cap = Some(digits.parse().unwrap_or(u64::MAX));
                Drawn { is_locked: false, is_goal: marks.next_if_eq(&'*').is_some(), cap }
            }
            _ => return Err(FormationError::Character(mark)),
        });
    }
    Ok(cells)
}

/// The drawings on one line, as they parse, or a name such as `free8`. The goal, the largest sum and the
/// odds are not in it.
impl fmt::Display for Formation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let free = self.free_places().count();
        if self.has_moving_tiles() && self.drawings == Self::free(free).drawings {
            return write!(out, "free{free}");
        }
        let cells = |index| Cell::all(self.rows, self.columns).map(move |cell| (index, cell));
        for (index, cell) in (0..self.drawings.len()).flat_map(cells) {
            out.write_str(match cell {
                Cell { row: 0, column: 0 } if index == 0 => "",
                Cell { row: 0, column: 0 } => " + ",
                Cell { column: 0, .. } => " / ",
                _ => " ",
            })?;
            match self.drawings[index][place_of(cell)] {
                Rule { is_locked: true, .. } => out.write_str("X"),
                Rule { cap: None, is_goal, .. } => out.write_str(if is_goal { "*" } else { "." }),
                Rule { cap: Some(cap), is_goal, .. } => {
                    write!(out, "{}{}", 1u64 << cap, if is_goal { "*" } else { "" })
                }
            }?;
        }
        Ok(())
    }
}
