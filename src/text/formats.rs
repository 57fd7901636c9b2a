//! What differs between the two puzzles' files.

use super::scanner::Scanner;
use super::{DiceCase, ReadError, ReadErrorKind};
use crate::dice::{Grid, Walk};
use crate::tiles::{Board, checked_bit_length};

const LARGEST_TILE: u64 = 1 << 40;

/// The cases that may come without a header.
#[derive(PartialEq, Eq)]
pub(super) enum Headerless {
    Never,
    Squares,
    Rectangles,
}

pub(super) trait Format {
    type Case;
    /// The header's numbers, by name.
    const HEADER: &[&str];
    /// Whether each of 0 to 9 is a cell, and is stored as itself.
    const DIGITS_ARE_CELLS: bool;
    /// Whether a dot may stand for 0.
    const HAS_EMPTY_CELLS: bool;
    const HEADERLESS: Headerless;

    /// What to add to the message, if a header of this length is another format's.
    fn other_header(_length: usize) -> Option<&'static str> {
        None
    }

    /// Rows and columns, or the index of the header's bad number and its fault.
    fn shape(header: &[u64]) -> Result<(usize, usize), (usize, String)>;

    /// The byte that stands for a cell.
    fn cell(number: u64) -> Option<u8>;

    /// Why `cell` refused a number.
    fn cell_fault(number: u64) -> String;

    /// Whether rows of this shape would be a case, given a header.
    fn could_be_cells(rows: usize, columns: usize) -> bool;

    fn case(header: &[u64], shape: (usize, usize), cells: Vec<u8>) -> Self::Case;
}

/// Reads the word here as a cell.
#[inline]
pub(super) fn read_cell<F: Format>(scanner: &mut Scanner) -> Result<u8, ReadError> {
    let position = scanner.position();
    let number = scanner.cell_number(F::HAS_EMPTY_CELLS)?;
    F::cell(number)
        .ok_or_else(|| ReadError::new(ReadErrorKind::BadValue, position, F::cell_fault(number)))
}

pub(super) type Tiles = Boards<false>;
pub(super) type Positions = Boards<true>;

pub(super) struct Boards<const RECTANGLES: bool>;

impl<const RECTANGLES: bool> Format for Boards<RECTANGLES> {
    type Case = Board;
    const HEADER: &[&str] = &["N"];
    const DIGITS_ARE_CELLS: bool = false;
    const HAS_EMPTY_CELLS: bool = true;
    const HEADERLESS: Headerless =
        if RECTANGLES { Headerless::Rectangles } else { Headerless::Squares };

    fn shape(header: &[u64]) -> Result<(usize, usize), (usize, String)> {
        match usize::try_from(header[0]) {
            Ok(side @ 1..=Board::MAX_SIDE) => Ok((side, side)),
            _ => Err((
                0,
                format!("N is {}, but a board's side is 1 to {}", header[0], Board::MAX_SIDE),
            )),
        }
    }

    #[inline]
    fn cell(number: u64) -> Option<u8> {
        checked_bit_length(number).ok().filter(|_| number <= LARGEST_TILE)
    }

    fn cell_fault(number: u64) -> String {
        checked_bit_length(number).map_or_else(
            |fault| fault.to_string(),
            |_| format!("{number} is past the largest tile, 2^40"),
        )
    }

    fn could_be_cells(rows: usize, columns: usize) -> bool {
        rows == columns
    }

    fn case(_: &[u64], (rows, columns): (usize, usize), cells: Vec<u8>) -> Board {
        Board::from_bit_lengths(rows, columns, &cells)
    }
}

pub(super) type Dice = Grids<false>;
pub(super) type CodetreeDice = Grids<true>;

pub(super) struct Grids<const SQUARE: bool>;

impl<const SQUARE: bool> Format for Grids<SQUARE> {
    type Case = DiceCase;
    const HEADER: &[&str] = if SQUARE { &["n", "m"] } else { &["N", "M", "K"] };
    const DIGITS_ARE_CELLS: bool = true;
    const HAS_EMPTY_CELLS: bool = false;
    // Only the header gives the number of rolls.
    const HEADERLESS: Headerless = Headerless::Never;

    fn other_header(length: usize) -> Option<&'static str> {
        match (SQUARE, length) {
            (false, 2) => {
                Some("; for Codetree's \"n m\" and its mirrored die, add --format codetree")
            }
            (true, 3) => Some("; for Baekjoon's \"N M K\", leave out --format codetree"),
            _ => None,
        }
    }

    fn shape(header: &[u64]) -> Result<(usize, usize), (usize, String)> {
        let [rows, columns] = [0, usize::from(!SQUARE)]
            .map(|index| usize::try_from(header[index]).unwrap_or(usize::MAX));
        Walk::check_shape(rows, columns)
            .map_err(|fault| (usize::from(columns < rows), fault.to_string()))?;
        Grid::cell_count(rows, columns).map_err(|fault| (0, fault.to_string()))?;
        Ok((rows, columns))
    }

    #[inline]
    fn cell(number: u64) -> Option<u8> {
        number.try_into().ok()
    }

    fn cell_fault(number: u64) -> String {
        format!("{number} is past the largest cell, 255")
    }

    fn could_be_cells(rows: usize, columns: usize) -> bool {
        Walk::check_shape(rows, columns).is_ok()
    }

    fn case(header: &[u64], (rows, columns): (usize, usize), cells: Vec<u8>) -> DiceCase {
        let grid =
            Grid::from_vec(rows, columns, cells).expect("the shape and the cells were checked");
        DiceCase { grid, rolls: header[header.len() - 1] }
    }
}
