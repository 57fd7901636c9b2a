//! How a file arranges its cases, and what reading it gives.

use crate::dice::Grid;

/// The most cases in a file.
pub const MAX_CASES: usize = 100_000;

/// How a file arranges its cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// One or more cases, up to the end of the file.
    #[default]
    Plain,
    /// The number of cases on a line of its own, then exactly that many.
    Counted,
}

/// How the cells of boards are written. It is never guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cells {
    /// Face values, such as 2048.
    #[default]
    Tiles,
    /// 1 for a 2, 11 for a 2048, and 0 for an empty cell.
    Exponents,
    /// A 4x4 board on each line, as 16 hexadecimal exponents in reading order.
    Hex,
    /// The same with the last cell first, which is `SmallBoard::to_raw` in hexadecimal.
    Raw,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input<T> {
    /// The cases, in order. There is at least one.
    pub cases: Vec<T>,
    /// The number of lines skipped as notes or answers.
    pub skipped_lines: u64,
    /// The first of those lines, from 1.
    pub first_skipped_line: Option<u64>,
    /// The answers among those lines, in order, and at most one for each case.
    pub stated_answers: Vec<StatedAnswer>,
    /// Of the boards with no header, the first that is not square, or else the first.
    pub headerless: Option<HeaderlessBoard>,
}

/// A board whose shape was taken from its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct HeaderlessBoard {
    /// Where it starts, or the list that holds it, from 1.
    pub line: u64,
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
}

/// An answer that a file gives after a case, as in `16` or `answer: 16`. It may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StatedAnswer {
    /// The index of its case in [`Input::cases`].
    pub case: usize,
    /// Its line, from 1.
    pub line: u64,
    /// The tile or the score.
    pub value: u128,
}

/// One case of the dice puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DiceCase {
    /// The grid. From [`read_dice`](super::read_dice), both sides are at least 2.
    pub grid: Grid,
    /// K, the number of rolls.
    pub rolls: u64,
}
