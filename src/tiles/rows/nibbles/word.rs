//! Rearranging a 4x4 square of nibbles. Row `r`, column `c` is at bit `16 r + 4 c`.

use crate::support::bits::delta_swap;

/// The four rows, as table indices.
#[inline(always)]
pub(crate) fn rows(word: u64) -> [usize; 4] {
    [0, 16, 32, 48].map(|shift| usize::from((word >> shift) as u16))
}

/// The four columns, as table indices. A product gathers each sooner than a transposition would.
#[inline(always)]
pub(crate) fn columns(word: u64) -> [usize; 4] {
    [0, 4, 8, 12].map(|shift| {
        ((word >> shift & 0x000f_000f_000f_000f).wrapping_mul(0x0001_0010_0100_1000) >> 48) as usize
    })
}

#[inline(always)]
pub(crate) fn transposed(word: u64) -> u64 {
    delta_swap(delta_swap(word, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

#[inline(always)]
pub(crate) fn flipped_left_right(word: u64) -> u64 {
    delta_swap(delta_swap(word, 0x0f0f_0f0f_0f0f_0f0f, 4), 0x00ff_00ff_00ff_00ff, 8)
}

#[inline(always)]
pub(crate) fn flipped_up_down(word: u64) -> u64 {
    delta_swap(word.rotate_left(32), 0x0000_ffff_0000_ffff, 16)
}

/// A byte a cell: the first two rows, then the last two.
#[inline(always)]
pub(crate) fn as_bytes(word: u64) -> [u64; 2] {
    // Spread the rows apart, then the bytes of each, then the nibbles.
    let spread = |half: u64| {
        let rows = (half | half << 16) & 0x0000_ffff_0000_ffff;
        let bytes = (rows | rows << 8) & 0x00ff_00ff_00ff_00ff;
        (bytes | bytes << 4) & 0x0f0f_0f0f_0f0f_0f0f
    };
    [spread(word & u64::from(u32::MAX)), spread(word >> u32::BITS)]
}
