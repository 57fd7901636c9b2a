//! Both moves of any line of up to eight cells, in two look-ups.
//!
//! Where tiles go depends only on a pattern of eight bits, never on their values. The first
//! pattern closes the gaps. The second then gives the pairs from either end, and the length.
//!
//! ```text
//! line                     3 . 3 3 5 .
//! occupied                 1 0 1 1 1 0
//! gaps closed              3 3 3 5 . .
//! differs from the next    0 0 1 1 0 0     the last 1 is the last tile
//! merged from cell 0       4 3 5 . . .
//! merged from the end      3 4 5 . . .     then shifted to . . . 3 4 5
//! ```

use super::{AxisMoves, Bytes};
use crate::support::bits::bit_length;
use crate::tiles::rows::packed::{Merge, RowTables, WIDE};

/// Both moves of a line of `cells` cells, which is at most `CELLS`, and what they merge.
#[inline(always)]
pub(super) fn moves<const CELLS: usize>(line: u64, cells: usize) -> ([u64; 2], u64) {
    let tables = RowTables::get::<WIDE>();
    merge::<CELLS>(tables, close_gaps::<CELLS>(tables, line), cells)
}

#[inline(always)]
fn close_gaps<const CELLS: usize>(tables: &RowTables, line: u64) -> u64 {
    tables.gaps[pattern(line)].apply_stages::<WIDE>(line, bit_length(CELLS as u64 - 1).into())
}

#[inline(always)]
fn merge<const CELLS: usize>(tables: &RowTables, closed: u64, cells: usize) -> ([u64; 2], u64) {
    debug_assert!(cells <= CELLS && closed & !super::first_cells(cells) == 0);
    let [forward, back] = &tables.row_merges[pattern(closed ^ closed >> WIDE)];
    // The last cell has at most this many whole pairs before it.
    let stages = bit_length((CELLS as u64 - 1) / 2).into();
    let apply = |merge: &Merge| {
        merge.squeeze.apply_stages::<WIDE>((closed + merge.increments) & merge.survivors, stages)
    };

    // The shift wraps only for an empty line of eight cells, which is 0 anyway.
    let spare_bits = (cells * WIDE - back.squeeze.length) as u32;
    let lines = [apply(forward), apply(back).wrapping_shl(spare_bits)];

    // No two pairs start side by side, so the odd cells can be folded onto the even ones.
    let folded = (closed & forward.pairs) | (closed & forward.pairs) >> WIDE;
    let mut merged = 0;
    for pair in 0..CELLS / 2 {
        merged += tables.powers[usize::from((folded >> (2 * pair * WIDE)) as u8)];
    }
    (lines, merged)
}

/// Moves the first `count` lines, of `cells` cells, which is at most `CELLS`.
#[inline(always)]
pub(crate) fn along_rows<const LINES: usize, const CELLS: usize>(
    lines: [u64; LINES],
    count: usize,
    cells: usize,
) -> AxisMoves<LINES> {
    // A line's steps all wait for each other. In two passes, the processor overlaps more lines.
    let (tables, mut closed) = (RowTables::get::<WIDE>(), lines);
    for line in closed.iter_mut().take(count) {
        *line = close_gaps::<CELLS>(tables, *line);
    }
    AxisMoves::of_each(lines, count, |index, _| merge::<CELLS>(tables, closed[index], cells))
}

/// A bit for each cell that is not 0.
#[inline(always)]
fn pattern(line: u64) -> usize {
    Bytes::gather(Bytes::occupied_if_small(line)) as usize
}
