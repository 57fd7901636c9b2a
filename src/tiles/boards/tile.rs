//! The two small numbers that stand for a tile. Each is 0 for an empty cell, and grows by 1 in a
//! merge.
//!
//! ```text
//! tile         .  1  2  4  8
//! exponent     0  -  1  2  3     on the small and the fixed board, which have no tile of 1
//! bit length   0  1  2  3  4     on the general board
//! ```

use super::BoardError;
pub(crate) use crate::support::bits::bit_length;

/// The largest sum of tiles that a board can be given. No merge or reward can overflow below it.
pub(crate) const MAX_TILE_SUM: u64 = 1 << 60;

/// The bit length of a number, if it is a tile or 0.
#[inline]
pub(crate) fn checked_bit_length(tile: u64) -> Result<u8, BoardError> {
    if tile == 0 || tile.is_power_of_two() {
        Ok(bit_length(tile))
    } else {
        Err(BoardError::NotPowerOfTwo(tile))
    }
}

#[inline]
pub(crate) fn tile_with_bit_length(length: u8) -> u64 {
    1 << length >> 1
}

/// The exponent of a number, if it is 0 or a tile from 2 to `largest`.
#[inline]
pub(crate) fn checked_exponent(tile: u64, largest: u64) -> Result<u8, BoardError> {
    let length = checked_bit_length(tile)?;
    if tile == 1 || tile > largest {
        return Err(BoardError::TileOutOfRange(tile));
    }
    Ok(length.saturating_sub(1))
}

#[inline]
pub(crate) fn tile_with_exponent(exponent: u8) -> u64 {
    1 << exponent & !1
}

/// Adds a tile to a sum, within [`MAX_TILE_SUM`].
#[inline]
pub(crate) fn add_tile(sum: u64, tile: u64) -> Result<u64, BoardError> {
    let sum = sum.checked_add(tile).filter(|&sum| tile == 0 || sum <= MAX_TILE_SUM);
    sum.ok_or(BoardError::TileOutOfRange(tile))
}
