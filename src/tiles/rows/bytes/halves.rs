//! Both moves of a line of five or six cells with large tiles, from a look-up for each half.
//!
//! The half by the wall moves as if it were alone. If its last tile has not merged and equals the
//! other half's first, those two merge, and the rest of that half follows. Otherwise the other half
//! moves as if alone too.
//!
//! ```text
//! line    5 . 3 | 3 3 2        5 3 3 | 3 3 2
//! halves  5 3     +1, 3 2      5 4     4 2
//! moved   5 4 3 2              5 4 4 2
//! ```

use std::hint::select_unpredictable;

use super::{AxisMoves, MAX_SIDE, all_at_most, for_each_line, patterns};
use crate::support::once::BuiltOnce;
use crate::tiles::rows::packed::{WIDE, boxed};

const HALF: usize = 3;
pub(crate) const MAX_CELLS: usize = 2 * HALF;
/// Past any tile of a 5x5 game, while the two merges that a half can join in still sum in 32 bits.
const LARGEST: u8 = 30;
const SLOTS: usize = 1 << 16;
/// Equals no tile, nor the 0 of an empty half.
const NOT_OPEN: u8 = u8::MAX;

/// Whether the table holds the halves of every line of `cells` cells along or across these rows.
#[inline(always)]
pub(crate) fn holds(rows: &[u64], cells: usize) -> bool {
    cells <= MAX_CELLS && all_at_most(rows, LARGEST)
}

/// A perfect hash of a line's first three cells: the factor's zero low byte drops the fourth. It
/// comes from a random search, and a test checks that no two halves collide.
#[inline(always)]
fn slot(line: u64) -> usize {
    ((line as u32).wrapping_mul(0xaebf_0d00) >> (u32::BITS - SLOTS.ilog2())) as usize
}

/// A half as one move sees it, read from that move's wall. Its lines start at byte 1, which leaves
/// byte 0 for what it adds to the tile before.
#[derive(Clone, Copy, Default)]
struct Moved {
    alone: u32,
    /// If its first tile merges into the one before: 1, then the rest.
    joined: u32,
    first: u8,
    /// The last tile of `alone`, unless that has merged.
    open: u8,
    /// Bits in the tiles of `alone`.
    length: u8,
}

impl Moved {
    /// Also gives what it merges when alone and when joined.
    fn of(half: u64) -> (Self, [u32; 2]) {
        let forward = |line: u64| {
            let ([line, _], merged) = patterns::moves::<HALF>(line, HALF);
            (line as u32, merged as u32)
        };
        let (alone, merged) = forward(half);
        let mut tiles = half.to_le_bytes().into_iter().enumerate().filter(|&(_, tile)| tile != 0);
        let (place, first) = tiles.clone().next().unwrap_or((0, 0));
        let (rest, merged_in_rest) = forward(half >> ((place + 1) * WIDE));
        let length = (u32::BITS - alone.leading_zeros()).next_multiple_of(u8::BITS);
        let last = (u64::from(alone) << WIDE >> length) as u8;
        // A merge would have raised the last tile.
        let is_open = tiles.next_back().is_some_and(|(_, tile)| tile == last);
        let moved = Self {
            alone: alone << WIDE,
            joined: rest << WIDE | 1,
            first,
            open: if is_open { last } else { NOT_OPEN },
            length: length as u8,
        };
        (moved, [merged, (1 << first) + merged_in_rest])
    }

    /// This half and then `next`, from byte 1, and whether a pair spans them.
    #[inline(always)]
    fn followed_by(&self, next: &Self) -> (u64, bool) {
        let joins = self.open == next.first;
        let rest = select_unpredictable(joins, next.joined, next.alone);
        (u64::from(self.alone) + u64::from(rest).wrapping_shl(self.length.into()), joins)
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Half {
    forward: Moved,
    back: Moved,
    /// What the forward move merges, when alone and when joined.
    merged: [u32; 2],
}

#[cold]
fn build() -> Box<[Half; SLOTS]> {
    let mut table = boxed(vec![Half::default(); SLOTS]);
    for_each_line(HALF, LARGEST, |half| {
        let (forward, merged) = Moved::of(half);
        let (back, _) = Moved::of(half.swap_bytes() >> ((MAX_SIDE - HALF) * WIDE));
        table[slot(half)] = Half { forward, back, merged };
    });
    table
}

/// Moves lines whose halves the table [`holds`].
#[inline(always)]
pub(crate) fn along_rows<const ROWS: usize, const COLUMNS: usize>(
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    static TABLE: BuiltOnce<[Half; SLOTS]> = BuiltOnce::new();
    debug_assert!(holds(&rows, COLUMNS));
    let table = TABLE.get_or_init(build);
    AxisMoves::of_each(rows, ROWS, |_, line| {
        let (low, high) = (&table[slot(line)], &table[slot(line >> (HALF * WIDE))]);
        let (forward, joins) = low.forward.followed_by(&high.forward);
        let (back, _) = high.back.followed_by(&low.back);
        let merged_in_high = select_unpredictable(joins, high.merged[1], high.merged[0]);
        let back = back.swap_bytes() >> (MAX_SIDE.saturating_sub(COLUMNS + 1) * WIDE);
        ([forward >> WIDE, back], u64::from(low.merged[0]) + u64::from(merged_in_high))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_halves_share_a_slot() {
        let mut slots = std::collections::HashSet::new();
        for_each_line(HALF, LARGEST, |half| assert!(slots.insert(slot(half))));
        assert_eq!(slots.len(), 31 * 31 * 31);
    }
}
