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
    /// A board on each line, as a *code*: a hexadecimal exponent for each cell in reading order, with `g`
    /// for 65536 and `h` for 131072. A 4x4 word after `0x` may lack its leading zeros, and a link that
    /// ends in `/p/CODE` is that code.
    Hex,
    /// A 4x4 code with the last cell first, which is `SmallBoard::to_raw` in hexadecimal.
    Raw,
}

/// All that can be said about a text of boards before it is read.
///
/// ```
/// let mut options = slideroll::text::Options::default();
/// options.size = Some((2, 3));
/// assert_eq!(options.read_positions(&b"2 . 4\n. 8 ."[..])?.cases, ["2 . 4 / . 8 .".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How the cells are written.
    pub cells: Cells,
    /// How the cases are arranged.
    pub layout: Layout,
    /// The rows and columns of every board.
    pub size: Option<(usize, usize)>,
    /// Without a `size`: those that a board may have besides a square's, such as a table's.
    pub other_sizes: Vec<(usize, usize)>,
    /// Whether `x` in rows and `f` in a code stand for any large tile. They become different tiles from
    /// 2<sup>40</sup> down, and walls of them that pad one of the `other_sizes` to 4x4 are taken off. A 4x4
    /// code with an `f` then needs no `cells`.
    pub large_tiles: bool,
    /// The lines of the source that come before this text, so that errors count from there.
    pub lines_before: u64,
}

impl Options {
    fn sizes(&self) -> &[(usize, usize)] {
        if self.size.is_some() { self.size.as_slice() } else { &self.other_sizes }
    }

    /// Whether rows that are not nested may have this shape.
    pub(super) fn allows(&self, rows: usize, columns: usize) -> bool {
        self.sizes().contains(&(rows, columns))
            || self.size.is_none() && rows == columns && rows > 1
    }

    /// The most rows that such a board has, if they are this wide.
    pub(super) fn most_rows(&self, columns: usize) -> usize {
        let others = self.other_sizes.iter().filter(|size| size.1 == columns).map(|size| size.0);
        self.size.map_or_else(|| others.fold(columns, usize::max), |size| size.0)
    }

    /// The columns of the board that has this many cells on one line. Four are more likely a row.
    pub(super) fn flat_columns(&self, cells: usize) -> Option<usize> {
        let given = self.sizes().iter().find(|size| size.0.checked_mul(size.1) == Some(cells));
        let side = Some(cells.isqrt())
            .filter(|&side| self.size.is_none() && side > 2 && side * side == cells);
        given.map(|size| size.1).filter(|_| cells > 0).or(side)
    }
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
