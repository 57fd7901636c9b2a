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

// `lines` decodes the bytes, and `kind` says what each line starts. `reader` hands it to one of the
// `forms`, which reads the whole block into `cases` or refuses it. `notes` checks what is skipped.
mod answers;
mod cases;
mod error;
mod forms;
mod input;
mod kind;
mod line;
mod lines;
mod notes;
mod numbers;
mod puzzle;
mod reader;

use std::io::Read;

pub use error::{ReadError, ReadErrorKind};
pub use input::{Cells, DiceCase, HeaderlessBoard, Input, Layout, MAX_CASES, StatedAnswer};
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
    Cells::Tiles.read_tiles(source, layout)
}

/// Reads boards as players paste them, with sides of 1 to 64. It buffers the source.
///
/// It takes the forms that [`read_tiles`] takes, and rectangles: rows with no header and a blank line
/// or a note between boards, rows between slashes, spreadsheets, frames, lists and JSON objects. A
/// dot, a dash or an empty field is an empty cell. One line or flat list of a square number of cells is a square.
///
/// ```
/// use slideroll::text::{self, Layout};
///
/// let pasted = "2 . 4\n. 8 .\n\narray([[2, 0],\n       [4, 8]])\n[2, 0, 4, 8]\n";
/// let input = text::read_positions(pasted.as_bytes(), Layout::Plain)?;
/// assert_eq!(input.cases, ["2 . 4 / . 8 .".parse()?, "2 . / 4 8".parse()?, "2 . / 4 8".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails. Lines that could be
/// either several boards or the rows of one are refused. That includes touching lines such as
/// `2 2 0 4 8`, which `read_tiles` takes as a header and its cells.
pub fn read_positions(source: impl Read, layout: Layout) -> Result<Input<Board>, ReadError> {
    Cells::Tiles.read_positions(source, layout)
}

#[expect(clippy::missing_errors_doc, reason = "each names the function whose errors it has")]
impl Cells {
    /// As [`read_tiles`], with cells written this way.
    pub fn read_tiles(
        self,
        mut source: impl Read,
        layout: Layout,
    ) -> Result<Input<Board>, ReadError> {
        reader::read(&mut source, Puzzle::Squares(self), layout, board)
    }

    /// As [`read_positions`], with cells written this way.
    pub fn read_positions(
        self,
        mut source: impl Read,
        layout: Layout,
    ) -> Result<Input<Board>, ReadError> {
        reader::read(&mut source, Puzzle::Rectangles(self), layout, board)
    }
}

/// Reads grids of up to 2<sup>28</sup> cells, each with its number of rolls. It buffers the source,
/// and holds only the cells in memory.
///
/// # Errors
///
/// At the first thing that is wrong or past a limit, or if the source fails.
pub fn read_dice(mut source: impl Read, layout: Layout) -> Result<Input<DiceCase>, ReadError> {
    reader::read(&mut source, Puzzle::Dice, layout, dice_case)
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
    reader::read(&mut source, Puzzle::Codetree, layout, dice_case)
}

fn board(rows: usize, columns: usize, cells: Vec<u8>, _: u64) -> Board {
    Board::from_bit_lengths(rows, columns, &cells)
}

fn dice_case(rows: usize, columns: usize, cells: Vec<u8>, rolls: u64) -> DiceCase {
    DiceCase { grid: Grid::from_vec(rows, columns, cells).expect("the shape was checked"), rolls }
}
