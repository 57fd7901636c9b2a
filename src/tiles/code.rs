//! Tiles and the codes that stand for them on the general board.

use super::BoardError;

/// The code of a tile on the general board: its exponent plus 1, or 0 for an empty cell.
#[inline]
pub(crate) fn checked_code(tile: u64) -> Result<u8, BoardError> {
    if tile == 0 || tile.is_power_of_two() {
        Ok(code_of(tile))
    } else {
        Err(BoardError::NotPowerOfTwo(tile))
    }
}

/// The code of a number known to be a tile.
#[inline]
pub(super) fn code_of(tile: u64) -> u8 {
    (u64::BITS - tile.leading_zeros()) as u8
}

/// The tile with a code.
#[inline]
pub(super) fn tile_of(code: u8) -> u64 {
    1 << code >> 1
}
