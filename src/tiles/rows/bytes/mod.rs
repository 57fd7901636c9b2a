//! Rows of up to eight cells: a `u64` a row and a byte a cell.
//!
//! A byte is 0 for an empty cell, a merge adds 1 to it, and it stays below 64. Cell 0 is the lowest
//! byte, and bytes outside the board are 0.
//!
//! ```text
//! exponents 1 0 3 17 2    0x00_00_00_02_11_03_00_01
//! ```
//!
//! Three kernels move lines, and columns are transposed into lines and back. From the fastest:
//!
//! ```text
//! whole_lines   up to 4 cells with bytes to 17, or 5 with bytes to 14
//! halves        up to 6 cells with bytes to 30
//! patterns      any line; the other two tabulate it
//! ```

mod axis;
pub(crate) mod fastest;
mod halves;
mod line;
pub(crate) mod patterns;
pub(crate) mod whole_lines;

pub(crate) use axis::{AxisMoves, MAX_SIDE, transposed};
pub(crate) use line::{Bytes, all_at_most, first_cells, for_each_line};
