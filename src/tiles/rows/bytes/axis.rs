//! The two moves along an axis, and the transposition that turns one axis into the other.

use crate::tiles::rows::packed::{Lanes, WIDE, swap_corners};

pub(crate) const MAX_SIDE: usize = Lanes::<WIDE>::PER_WORD;

/// The lines after the move toward their first cell, then after the move toward their last.
#[derive(Clone, Copy)]
pub(crate) struct AxisMoves<const LINES: usize> {
    pub(crate) lines: [[u64; LINES]; 2],
    pub(crate) moved: [bool; 2],
    /// The sum of 2^byte over the merged pairs, by the byte before the merge. A run of equal tiles
    /// has as many pairs from either end, so both moves share it.
    pub(crate) merged: u64,
}

impl<const LINES: usize> AxisMoves<LINES> {
    /// From both moves of each of the first `count` lines, and what they merge. The others are 0.
    #[inline(always)]
    pub(super) fn of_each(
        before: [u64; LINES],
        count: usize,
        moves: impl Fn(usize, u64) -> ([u64; 2], u64),
    ) -> Self {
        let (mut lines, mut changes, mut merged) = ([[0; LINES]; 2], [0; 2], 0);
        for (index, &line) in before.iter().enumerate().take(count) {
            let (after, merged_here) = moves(index, line);
            for end in 0..2 {
                lines[end][index] = after[end];
                changes[end] |= after[end] ^ line;
            }
            merged += merged_here;
        }
        Self { lines, moved: [changes[0] != 0, changes[1] != 0], merged }
    }

    /// The same moves, with the lines turned from columns back into rows.
    #[inline(always)]
    pub(crate) fn transposed<const ROWS: usize>(self) -> AxisMoves<ROWS> {
        let Self { lines: [up, down], moved, merged } = self;
        AxisMoves { lines: [transposed(up), transposed(down)], moved, merged }
    }
}

/// The first `COLUMNS` columns of `rows`, as rows.
#[inline(always)]
pub(crate) fn transposed<const ROWS: usize, const COLUMNS: usize>(
    rows: [u64; ROWS],
) -> [u64; COLUMNS] {
    // The padding is constant, so the swaps that touch only zeros are compiled away.
    let mut square = [0; MAX_SIDE];
    square[..ROWS].copy_from_slice(&rows);
    if ROWS > 1 || COLUMNS > 1 {
        swap_corners::<WIDE, MAX_SIDE, 1>(&mut square);
    }
    if ROWS > 2 || COLUMNS > 2 {
        swap_corners::<WIDE, MAX_SIDE, 2>(&mut square);
    }
    if ROWS > 4 || COLUMNS > 4 {
        swap_corners::<WIDE, MAX_SIDE, 4>(&mut square);
    }
    let mut columns = [0; COLUMNS];
    columns.copy_from_slice(&square[..COLUMNS]);
    columns
}
