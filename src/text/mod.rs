//! The two contest formats and pasted boards, read as people save them.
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
//! let error = text::read_tiles("2\n2 2\n0 24\n".as_bytes(), Layout::Plain).unwrap_err();
//! assert_eq!(error.to_string(), "line 3, column 3: 24 is not a power of two");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// In reading order; each file uses only those above it.
//
// error, input        what a caller gives and gets
// large               large tiles, for tables
// numbers, line       numbers as people write them; one line, and its words
// fields, class       a line's fields, and what it is by itself
// puzzle, lines       what a header and a cell may be; decoded lines, with a look ahead
// cases, answers      what has been read so far
// list, json, code    cells in brackets, in an object, and in one word
// clean, headed       a contest's case: the fast path, and the rest
// shape, blocks       rows with no header: their one reading, and where they end
// reader              the whole file
mod answers;
mod blocks;
mod cases;
mod class;
mod clean;
mod code;
mod error;
mod fields;
mod headed;
mod input;
#[cfg(feature = "json")]
mod json;
mod large;
mod line;
mod lines;
mod list;
mod numbers;
mod puzzle;
mod reader;
mod shape;

use std::io::Read;

pub use error::{ReadError, ReadErrorKind, Remedy};
pub use input::{Cells, DiceCase, Input, Layout, MAX_CASES, Options, StatedAnswer};
use puzzle::Puzzle;

use crate::dice::Grid;
use crate::tiles::Board;

/// Reads square boards of side 1 to 64, with tiles up to 2<sup>40</sup>. It buffers the source.
///
/// The headers may be left out, and a board may be a list, as in [`read_positions`].
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails.
pub fn read_tiles(source: impl Read, layout: Layout) -> Result<Input<Board>, ReadError> {
    Options { layout, ..Options::default() }.read_tiles(source)
}

/// Reads boards as players paste them, with sides of 1 to 64. It buffers the source.
///
/// It takes rows, spreadsheets and frames, with a blank line or a note between boards. Those must be
/// square, unless [`Options`] give the size. Rows between slashes, nested lists and JSON objects
/// show their own shape. A dot, a dash or an empty field is an empty cell, and one line of 9, 16 or 25
/// cells is a square.
///
/// ```
/// use slideroll::text::{self, Layout};
///
/// let pasted = "2 .\n4 8\n\narray([[2, 0],\n       [4, 8]])\n2 . 4 / . 8 .\n";
/// let input = text::read_positions(pasted.as_bytes(), Layout::Plain)?;
/// assert_eq!(input.cases, ["2 . / 4 8".parse()?, "2 . / 4 8".parse()?, "2 . 4 / . 8 .".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails. Lines that could be
/// either several boards or the rows of one are refused.
pub fn read_positions(source: impl Read, layout: Layout) -> Result<Input<Board>, ReadError> {
    Cells::Tiles.read_positions(source, layout)
}

#[expect(clippy::missing_errors_doc, reason = "it names the function whose errors it has")]
impl Cells {
    /// As [`read_positions`], with cells written this way.
    pub fn read_positions(
        self,
        source: impl Read,
        layout: Layout,
    ) -> Result<Input<Board>, ReadError> {
        Options { cells: self, layout, ..Options::default() }.read_positions(source)
    }
}

#[expect(clippy::missing_errors_doc, reason = "each names the function whose errors it has")]
impl Options {
    /// As [`read_tiles`], with these options.
    pub fn read_tiles(&self, mut source: impl Read) -> Result<Input<Board>, ReadError> {
        reader::read(&mut source, (Puzzle::Squares(self.cells), self), &board)
    }

    /// As [`read_positions`], with these options.
    pub fn read_positions(&self, mut source: impl Read) -> Result<Input<Board>, ReadError> {
        reader::read(
            &mut source,
            (Puzzle::Rectangles(self.cells), self),
            &|rows, columns, cells, _| {
                let (size, cells) = match self.large_tiles {
                    true => large::resolve((rows, columns), cells, self),
                    false => ((rows, columns), cells),
                };
                Board::from_bit_lengths(size.0, size.1, &cells)
            },
        )
    }

    /// Sets the options to read boards for a table too: its size either way round, and large tiles.
    #[cfg(feature = "tablebase")]
    pub fn add_table(&mut self, table: &crate::tiles::tablebase::Table) -> &mut Self {
        let (rows, columns) = (table.formation().rows(), table.formation().columns());
        self.other_sizes.extend([(rows, columns), (columns, rows)]);
        self.large_tiles = true;
        self
    }
}

/// Reads grids of up to 2<sup>28</sup> cells, each with its number of rolls. It buffers the source,
/// and holds only the cells in memory.
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails.
pub fn read_dice(mut source: impl Read, layout: Layout) -> Result<Input<DiceCase>, ReadError> {
    reader::read(&mut source, (Puzzle::Dice, &Options { layout, ..Options::default() }), &dice_case)
}

/// Reads as [`read_dice`] does, but with Codetree's header: `n m`, the side of a square grid and the
/// number of rolls. That problem's die is `Die::STANDARD.mirrored()`.
///
/// ```
/// use slideroll::dice::{Die, Pose, Walk};
/// use slideroll::text::{self, Layout};
///
/// let case = &text::read_codetree_dice("2 3\n1 2\n4 4\n".as_bytes(), Layout::Plain)?.cases[0];
/// let start = Pose { die: Die::STANDARD.mirrored(), ..Pose::default() };
/// assert_eq!(Walk::new(&case.grid, start)?.after(case.rolls).score, 2 + 8 + 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails.
pub fn read_codetree_dice(
    mut source: impl Read,
    layout: Layout,
) -> Result<Input<DiceCase>, ReadError> {
    reader::read(
        &mut source,
        (Puzzle::Codetree, &Options { layout, ..Options::default() }),
        &dice_case,
    )
}

fn board(rows: usize, columns: usize, cells: Vec<u8>, _: u64) -> Board {
    Board::from_bit_lengths(rows, columns, &cells)
}

fn dice_case(rows: usize, columns: usize, cells: Vec<u8>, rolls: u64) -> DiceCase {
    DiceCase { grid: Grid::from_vec(rows, columns, cells).expect("the shape was checked"), rolls }
}
