//! Rows of small values, packed into words, and the kernels that move them.
//!
//! A value is 0 for an empty cell, and a merge adds 1 to it. Cell 0 is the lowest lane of a row's
//! first word, and lanes past the last cell are 0. A lane is [`NARROW`] or [`WIDE`]:
//!
//! ```text
//! 20 narrow cells   word 0: cells 15..0   word 1: cells 19..16
//! 20 wide cells     word 0: cells 7..0    word 1: cells 15..8    word 2: cells 19..16
//! ```

mod gaps;
mod row;
mod tables;
mod transpose;

pub(crate) use crate::lanes::{Lanes, NARROW, WIDE};
pub(crate) use gaps::close_gaps;
pub(crate) use row::{Row, with_chunks};
pub(crate) use tables::{RowTables, Squeeze, boxed};
pub(crate) use transpose::{swap_corners, transpose, transpose_whole_blocks};

/// Cells that one table look-up moves.
pub(crate) const CHUNK: usize = 8;
/// Cells in the longest row.
pub(crate) const MAX_CELLS: usize = 64;
/// Words in the longest row.
pub(crate) const MAX_WORDS: usize = words_for(WIDE, MAX_CELLS);

/// Words in a row of `cells` lanes of `bits` bits.
#[inline]
pub(crate) const fn words_for(bits: usize, cells: usize) -> usize {
    (cells * bits).div_ceil(64)
}

/// The value in one cell of a row.
#[inline]
pub(crate) fn lane_at(row: &[u64], bits: usize, cell: usize) -> u8 {
    (row[cell * bits / 64] >> (cell * bits % 64) & ((1 << bits) - 1)) as u8
}

/// Overwrites one cell of a row.
#[inline]
pub(crate) fn set_lane(row: &mut [u64], bits: usize, cell: usize, value: u8) {
    let change = lane_at(row, bits, cell) ^ value;
    row[cell * bits / 64] ^= u64::from(change) << (cell * bits % 64);
}
