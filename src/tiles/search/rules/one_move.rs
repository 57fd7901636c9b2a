//! Whether a child can meet its quota, without building it.
//!
//! **Claim.** [`Pairs`] is at least the merges of one rank that each child's move makes.
//!
//! **Why.** Two tiles merge only if nothing lies between them. Along the lines, which have no gaps,
//! they are neighbours. Across them, they are in one column, and every line between them is too
//! short to reach it. Which column a tile is in depends on the wall that the lines rest on. Pairing
//! each tile with the first that it can meet finds as many pairs as any move does.
//!
//! ```text
//! lines     on their first cell    on their last cell
//! 8 4 4     8 4 4                  8 4 4       along: 1 pair of 4s
//! 2         2 . .                  . . 2       across, on the first cell: 1, in column 1
//! 2 4       2 4 .                  . 2 4       across, on the last cell: 0, as the 2 is between
//! ```
//!
//! So only a bit for each cell is needed. A count that is too high keeps a child that is then found
//! to lose, which costs time and never an answer.

use crate::bits::ones;
use crate::tiles::packed::{CHUNK, Lanes, Row};
use crate::tiles::search::ranks::Rank;

/// By a line's length, the columns that it does not reach when it rests on the bottom of a word,
/// when it rests on the top, and in each half of a word that holds it both ways.
const UNREACHED: [[u64; 3]; 65] = {
    let mut table = [[0; 3]; 65];
    let mut length = 0;
    while length < 64 {
        let (near, far) = (u64::MAX << length, u64::MAX >> length);
        table[length] = [near, far, near & far];
        length += 1;
    }
    table
};
const LOW_HALF: u64 = u32::MAX as u64;

/// The most pairs of one rank that the next move can merge.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pairs {
    /// For a move along the lines. Three in a row count as two pairs.
    pub(crate) along: u16,
    /// For a move across the lines, when they rest on their first and on their last cell.
    pub(crate) across: [u16; 2],
}

impl Pairs {
    pub(crate) fn most(self) -> u16 {
        self.along.max(self.across[0]).max(self.across[1])
    }

    /// Each line comes as a bit for each cell that may hold the rank, and its length, which is 1
    /// to `longest`. Pairing greedily finds as many pairs as there can be, so marking a cell that
    /// does not hold the rank never lowers the count.
    #[inline(always)]
    pub(crate) fn among(lines: impl Iterator<Item = (u64, u8)>, longest: usize) -> Self {
        let mut along = BitCount::default();
        let mut walls = [Columns::default(); 2];
        let one_word = longest <= 32;
        for (near, length) in lines {
            debug_assert!(
                (1..=longest).contains(&length.into()) && near.unbounded_shr(length.into()) == 0
            );
            along.add(near & near >> 1);
            // Rotating puts the last cell of every line on bit 63. Up to 32 cells, both ways of
            // resting fit one word without meeting.
            let (far, unreached) =
                (near.rotate_right(length.into()), &UNREACHED[usize::from(length).min(64)]);
            if one_word {
                walls[0].add(near | far, unreached[2]);
            } else {
                walls[0].add(near, unreached[0]);
                walls[1].add(far, unreached[1]);
            }
        }
        let [first, second] = walls.map(|columns| columns.pairs);
        let across = if one_word { first.halves() } else { [first.total(), second.total()] };
        Self { along: along.total(), across }
    }

    /// The pairs of `rank` in these gapless lines.
    #[inline(never)]
    pub(crate) fn in_lines<const BITS: usize, const CHUNKS: usize>(
        lines: &[u64],
        lengths: &[u8],
        rank: Rank,
    ) -> Self {
        let holding = |word: u64| Lanes::<BITS>::holding(word, rank);
        let places = lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS).map(|line| {
            let line = Row::<BITS, CHUNKS>::load(line);
            match line.shortened() {
                Some(short) => short.map(holding).gather(),
                None => line.map(holding).gather(),
            }
        });
        Self::among(places.zip(lengths.iter().copied()), CHUNKS * CHUNK)
    }
}

/// The columns across some lines, a bit each, as the lines go by.
#[derive(Clone, Copy, Default)]
struct Columns {
    /// Those whose last tile so far has the rank and no partner.
    waiting: u64,
    pairs: BitCount,
}

impl Columns {
    #[inline(always)]
    fn add(&mut self, holding: u64, unreached: u64) {
        let paired = self.waiting & holding;
        self.pairs.add(paired);
        self.waiting = self.waiting & unreached | holding ^ paired;
    }
}

/// Counts set bits in words that have few, and seldom the same ones twice.
#[derive(Clone, Copy, Default)]
struct BitCount {
    seen: u64,
    /// In the low and in the high half of the word.
    seen_again: [u16; 2],
}

impl BitCount {
    #[inline(always)]
    fn add(&mut self, bits: u64) {
        for bit in ones(self.seen & bits) {
            self.seen_again[0] += u16::from(bit < 32);
            self.seen_again[1] += u16::from(bit >= 32);
        }
        self.seen |= bits;
    }

    #[inline(always)]
    fn halves(self) -> [u16; 2] {
        let [low, high] = [LOW_HALF, !LOW_HALF].map(|half| (self.seen & half).count_ones() as u16);
        [self.seen_again[0] + low, self.seen_again[1] + high]
    }

    #[inline(always)]
    fn total(self) -> u16 {
        self.seen_again[0] + self.seen_again[1] + self.seen.count_ones() as u16
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Cases, gapless_rows, lengths, merges_between, packed};
    use super::*;
    use crate::Direction::{Down, Left, Right, Up};
    use crate::reference::tiles::slide;
    use crate::tiles::packed::{NARROW, WIDE};

    fn assert_bounds_the_reference<const BITS: usize, const CHUNKS: usize>() {
        let inputs = (gapless_rows(1..=CHUNKS * CHUNK, CHUNKS * CHUNK, 4), 1..=3u8);
        Cases::seeded(CHUNKS as u64).check(1000, inputs, |(near, rank)| {
            let mut far = near.clone();
            for (row, length) in far.iter_mut().zip(lengths(&near)) {
                row.rotate_left(length.into());
            }
            let pairs =
                Pairs::in_lines::<BITS, CHUNKS>(&packed::<BITS>(&near), &lengths(&near), rank);
            let merges = |rows, direction| merges_between(&near, &slide(rows, direction).0, rank);
            assert!(pairs.along >= merges(&near, Left).max(merges(&near, Right)));
            assert_eq!(pairs.across, [merges(&near, Up), merges(&far, Down)], "{near:?}");
        });
    }

    #[test]
    fn pairs_are_never_fewer_than_the_merges_of_a_real_move() {
        assert_bounds_the_reference::<NARROW, 1>();
        assert_bounds_the_reference::<NARROW, 4>();
        assert_bounds_the_reference::<WIDE, 5>();
        assert_bounds_the_reference::<NARROW, 8>();
    }
}
