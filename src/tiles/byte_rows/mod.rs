//! Boards of up to 8x8 as a `u64` a row and a byte a cell, and the kernels that move them.
//!
//! A byte is 0 for an empty cell, a merge adds 1 to it, and it stays below 64. Cell 0 is the lowest
//! byte, and bytes outside the board are 0.
//!
//! ```text
//! exponents 1 0 3 17 2    0x00_00_00_02_11_03_00_01
//! ```
//!
//! `whole_lines` moves a short line of small tiles in one look-up, and `patterns` moves any line in
//! two. Both move columns by transposing them into rows and back.

mod axis;
pub(super) mod patterns;
mod rows;
pub(super) mod whole_lines;

pub(super) use axis::{AxisMoves, transposed};
pub(super) use rows::{ByteRows, Bytes, MAX_SIDE, all_at_most, cell_at, first_cells};
