//! The two contest formats, read as people save them.
//!
//! A tiles case is `N`, then N rows of N tiles. A dice case is `N M K`, then N rows of M numbers.
//! Any number of cases may follow one another, with notes between them. Line ends, encodings and
//! separators are forgiven; whatever would need a guess is a [`ReadError`].
//!
//! ```
//! use slideroll::text::{self, Layout};
//!
//! let input = text::read_tiles("Example\r\n2\r\n2,2\r\n0,4\r\n".as_bytes(), Layout::Plain)?;
//! assert_eq!(input.cases, ["2 2 / . 4".parse()?]);
//! assert_eq!((input.skipped_lines, input.first_skipped_line), (1, Some(1)));
//!
//! let error = text::read_tiles("2\n2 2\n0 6\n".as_bytes(), Layout::Plain).unwrap_err();
//! assert_eq!(error.to_string(), "line 3, column 3: 6 is not a power of two");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod characters;
mod decoder;
mod error;
mod formats;
mod notes;
mod scanner;

use std::io::Read;

pub use error::{ReadError, ReadErrorKind};

use crate::dice::Grid;
use crate::tiles::Board;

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

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input<T> {
    /// The cases, in order. There is at least one.
    pub cases: Vec<T>,
    /// The number of lines skipped as notes.
    pub skipped_lines: u64,
    /// The first of those lines, from 1.
    pub first_skipped_line: Option<u64>,
}

/// One case of the dice puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DiceCase {
    /// The grid. From [`read_dice`], both sides are at least 2.
    pub grid: Grid,
    /// K, the number of rolls.
    pub rolls: u64,
}

/// Reads square boards of side 1 to 64, with tiles up to 2<sup>40</sup>. It buffers the source.
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails.
pub fn read_tiles(mut source: impl Read, layout: Layout) -> Result<Input<Board>, ReadError> {
    cases::read::<formats::Tiles>(&mut source, layout)
}

/// Reads grids of up to 2<sup>28</sup> cells, each with its number of rolls. It buffers the source,
/// and holds only the cells in memory.
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails.
pub fn read_dice(mut source: impl Read, layout: Layout) -> Result<Input<DiceCase>, ReadError> {
    cases::read::<formats::Dice>(&mut source, layout)
}
