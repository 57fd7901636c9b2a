//! Transposition by delta swaps, a square block of one word's lanes at a time.

use std::hint::select_unpredictable;

use super::{Lanes, NARROW, words_for};
use crate::support::bits::delta_swap_between;

/// Writes the `columns` columns of `source`, whose rows are `stride` words apart, to `target` as
/// rows with no spare word between them.
pub(crate) fn transpose<const BITS: usize>(
    source: &[u64],
    stride: usize,
    shape: (usize, usize),
    target: &mut [u64],
) {
    transpose_with::<BITS, false>(source, stride, shape, target);
}

/// [`transpose`], for buffers that both have room for whole blocks. It reads and writes those whole,
/// which spares a branch for each row, so the rest of the target's last block is overwritten too.
pub(crate) fn transpose_whole_blocks<const BITS: usize>(
    source: &[u64],
    stride: usize,
    shape: (usize, usize),
    target: &mut [u64],
) {
    transpose_with::<BITS, true>(source, stride, shape, target);
}

#[inline(always)]
fn transpose_with<const BITS: usize, const WHOLE: bool>(
    source: &[u64],
    stride: usize,
    shape: (usize, usize),
    target: &mut [u64],
) {
    // Constant strides turn the blocks' index arithmetic and bounds checks into plain offsets.
    match (stride, words_for(BITS, shape.0)) {
        (1, 1) => transpose_blocks::<BITS, WHOLE>(source, (1, 1), shape, target),
        (1, 2) => transpose_blocks::<BITS, WHOLE>(source, (1, 2), shape, target),
        (2, 1) => transpose_blocks::<BITS, WHOLE>(source, (2, 1), shape, target),
        (2, 2) => transpose_blocks::<BITS, WHOLE>(source, (2, 2), shape, target),
        strides => transpose_blocks::<BITS, WHOLE>(source, strides, shape, target),
    }
}

#[inline(always)]
fn transpose_blocks<const BITS: usize, const WHOLE: bool>(
    source: &[u64],
    (stride, target_stride): (usize, usize),
    (rows, columns): (usize, usize),
    target: &mut [u64],
) {
    let side = Lanes::<BITS>::PER_WORD;
    for down in 0..target_stride {
        for across in 0..words_for(BITS, columns) {
            let mut source = &source[down * side * stride + across..];
            let mut target = &mut target[across * side * target_stride + down..];
            if WHOLE {
                // One check here serves every row.
                source = &source[..(side - 1) * stride + 1];
                target = &mut target[..(side - 1) * target_stride + 1];
            }
            let block = Block::<BITS, WHOLE> {
                source,
                stride,
                target,
                target_stride,
                rows: side.min(rows - down * side),
                columns: side.min(columns - across * side),
            };
            // The edge blocks of a 20x20 board are thin, and need 4 swaps where a full one needs 32.
            match (block.rows, block.columns) {
                (_, ..=4) => block.with_few_columns::<4>(),
                (..=4, _) => block.with_few_rows::<4>(),
                (_, 9..) if BITS == NARROW => block.with_few_columns::<16>(),
                _ => block.with_few_columns::<8>(),
            }
        }
    }
}

struct Block<'a, const BITS: usize, const WHOLE: bool> {
    source: &'a [u64],
    stride: usize,
    target: &'a mut [u64],
    target_stride: usize,
    rows: usize,
    columns: usize,
}

impl<const BITS: usize, const WHOLE: bool> Block<'_, BITS, WHOLE> {
    /// Rows past the last are empty.
    #[inline(always)]
    fn row(&self, row: usize) -> u64 {
        match row < self.rows {
            is_real if WHOLE => select_unpredictable(is_real, self.source[row * self.stride], 0),
            true => self.source[row * self.stride],
            false => 0,
        }
    }

    /// Lays the squares of `N` by `N` cells side by side, and transposes them together.
    #[inline(always)]
    fn with_few_columns<const N: usize>(self) {
        let mut words = [0; N];
        for row in 0..Lanes::<BITS>::PER_WORD {
            words[row % N] |= self.row(row) << (row / N * N * BITS);
        }
        Self::transpose_squares(&mut words);
        for (column, word) in words.into_iter().enumerate() {
            if WHOLE || column < self.columns {
                self.target[column * self.target_stride] = word;
            }
        }
    }

    /// The squares are side by side already, and are taken apart afterwards.
    #[inline(always)]
    fn with_few_rows<const N: usize>(self) {
        let mut words: [u64; N] = std::array::from_fn(|row| self.row(row));
        Self::transpose_squares(&mut words);
        for column in 0..Lanes::<BITS>::PER_WORD {
            if WHOLE || column < self.columns {
                self.target[column * self.target_stride] =
                    words[column % N] >> (column / N * N * BITS) & u64::MAX >> (64 - N * BITS);
            }
        }
    }

    #[inline(always)]
    fn transpose_squares<const N: usize>(words: &mut [u64; N]) {
        swap_corners::<BITS, N, 8>(words);
        swap_corners::<BITS, N, 4>(words);
        swap_corners::<BITS, N, 2>(words);
        swap_corners::<BITS, N, 1>(words);
    }
}

/// In each square of twice `SPAN` cells a side, swaps the quarters off the diagonal. Doing so for
/// each power of two below `N`, in any order, transposes the squares of `N` cells a side.
#[inline(always)]
pub(crate) fn swap_corners<const BITS: usize, const N: usize, const SPAN: usize>(
    words: &mut [u64; N],
) {
    if SPAN >= N {
        return;
    }
    let shift = SPAN * BITS;
    let low_halves = u64::MAX / ((1 << shift) + 1);
    for pair in 0..N / 2 {
        let upper = pair / SPAN * 2 * SPAN + pair % SPAN;
        [words[upper], words[upper + SPAN]] =
            delta_swap_between([words[upper], words[upper + SPAN]], low_halves, shift);
    }
}
