//! The sizes of rows, and where a cell lies in one.

use crate::support::lanes::WIDE;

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
