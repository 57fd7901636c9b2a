//! Masks and tests on a line of bytes.

use crate::tiles::rows::packed::{Lanes, WIDE};

pub(crate) type Bytes = Lanes<WIDE>;

/// Every bit of a row's first `cells` cells.
#[inline(always)]
pub(crate) const fn first_cells(cells: usize) -> u64 {
    !u64::MAX.unbounded_shl((cells * WIDE) as u32)
}

/// Whether no byte is above `limit`: adding `127 - limit` would set the top bit of one that is.
#[inline(always)]
pub(crate) fn all_at_most(rows: &[u64], limit: u8) -> bool {
    let addend = Bytes::ONES * u64::from(127 - limit);
    rows.iter().fold(0, |sums, row| sums | (row + addend)) & Bytes::FLAGS == 0
}

/// Visits every line of `cells` bytes from 0 to `largest`.
#[inline(always)]
pub(crate) fn for_each_line(cells: usize, largest: u8, mut visit: impl FnMut(u64)) {
    let mut bytes = [0; 8];
    loop {
        visit(u64::from_le_bytes(bytes));
        let Some(cell) = bytes[..cells].iter().position(|&byte| byte < largest) else { return };
        let line = u64::from_le_bytes(bytes) & !first_cells(cell);
        bytes = (line + (1 << (cell * WIDE))).to_le_bytes();
    }
}
