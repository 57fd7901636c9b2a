//! What differs between the puzzles' files: the header, and what a cell may be.

use super::error::ReadErrorKind::BadValue;
use super::error::{ReadError, Remedy, Result};
use super::input::Cells;
use super::large;
use super::line::{Line, excerpt};
use super::numbers::{is_mark, thousands, whole_number};
use crate::dice::{Grid, Walk};
use crate::tiles::{Board, checked_bit_length};

const LARGEST_EXPONENT: u64 = 40;
/// That of 131072, the largest tile of 4x4.
const LARGEST_LIKELY_EXPONENT: u64 = 17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Puzzle {
    Squares(Cells),
    Rectangles(Cells),
    Dice,
    Codetree,
}

impl Puzzle {
    /// How the cells of a board are written, unless this is a grid.
    pub(super) fn cells(self) -> Option<Cells> {
        match self {
            Self::Squares(cells) | Self::Rectangles(cells) => Some(cells),
            Self::Dice | Self::Codetree => None,
        }
    }

    pub(super) fn takes_rectangles(self) -> bool {
        matches!(self, Self::Rectangles(_))
    }

    pub(super) fn header(self) -> &'static [&'static str] {
        match self {
            Self::Dice => &["N", "M", "K"],
            Self::Codetree => &["n", "m"],
            _ => &["N"],
        }
    }

    /// Rows and columns, or the index of the header's bad number and its fault.
    pub(super) fn shape(self, header: &[u64]) -> Result<(usize, usize), (usize, String)> {
        let [rows, columns] = [0, usize::from(self == Self::Dice)]
            .map(|index| usize::try_from(header[index]).unwrap_or(usize::MAX));
        if self.cells().is_none() {
            Walk::check_shape(rows, columns)
                .map_err(|fault| (usize::from(columns < rows), fault.to_string()))?;
            Grid::cell_count(rows, columns).map_err(|fault| (0, fault.to_string()))?;
        } else if !(1..=Board::MAX_SIDE).contains(&rows) {
            return Err((0, format!("N is {}, but a board's side is 1 to 64", header[0])));
        }
        Ok((rows, columns))
    }

    /// The byte that stands for a cell: a grid's number, or a tile's bit length.
    #[inline]
    pub(super) fn cell(self, number: u64) -> Option<u8> {
        match self.cells() {
            None => number.try_into().ok(),
            Some(Cells::Tiles) => {
                checked_bit_length(number).ok().filter(|_| number <= 1 << LARGEST_EXPONENT)
            }
            Some(_) => (number <= LARGEST_EXPONENT).then(|| number as u8 + u8::from(number > 0)),
        }
    }

    /// Reads a word of a line. On a board, a mark for an empty cell is 0.
    pub(super) fn number(self, line: &Line, word: &str) -> Result<u64> {
        if self.cells().is_some() && (word.is_empty() || is_mark(word) && word != "...") {
            return Ok(0);
        }
        if let Some(cells) = self.cells().filter(|_| word == large::MARK) {
            return Ok(if cells == Cells::Tiles {
                1 << large::EXPONENT
            } else {
                large::EXPONENT.into()
            });
        }
        if let Some(thousands) = thousands(word).filter(|_| self.cells() == Some(Cells::Tiles)) {
            return Ok(u64::from(thousands) << 10);
        }
        whole_number(word)
            .map_err(|(kind, fault)| line.error(kind, word, format!("{} {fault}", excerpt(word))))
    }

    pub(super) fn read_cell(self, line: &Line, word: &str) -> Result<u8> {
        let number = self.number(line, word)?;
        self.cell(number).ok_or_else(|| self.no_cell(line, word, number))
    }

    /// Why a number is no cell.
    pub(super) fn no_cell(self, line: &Line, word: &str, number: u64) -> ReadError {
        let fault = match self.cells() {
            None => "is past the largest cell, 255",
            Some(Cells::Tiles) if number.is_power_of_two() => "is past the largest tile, 2^40",
            Some(Cells::Tiles) => "is not a power of two",
            Some(_) => "is past the largest exponent, 40",
        };
        let is_likely = self.cells() == Some(Cells::Tiles) && number <= LARGEST_LIKELY_EXPONENT;
        line.error(BadValue, word, format!("{number} {fault}"))
            .with_remedy(is_likely.then_some(Remedy::Exponents))
    }
}
