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

use crate::support::bits::ones;
use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::rows::packed::{MAX_CELLS, Row};

/// Lines of up to this many cells, as in the contests, fit one word three times: resting on the
/// first cell, as their pairs along, and resting on the last cell.
const SHORT: usize = 21;

/// By a short line's length: the factor that copies its bits to the top of the word, and the
/// columns that neither copy reaches. With an entry for every `u8`, a look-up needs no check.
const BOTH_WAYS: [[u64; 256]; 2] = {
    let mut table = [[0; 256]; 2];
    let mut length = 1;
    while length <= SHORT {
        table[0][length] = 1 | 1 << (64 - length);
        table[1][length] = u64::MAX << length & u64::MAX >> length;
        length += 1;
    }
    table
};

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
}

/// Gapless lines, with a bit for each cell that may hold some rank.
pub(crate) struct Marks {
    pub(super) cells: [u64; MAX_CELLS],
    pub(super) lengths: [u8; MAX_CELLS],
}

impl Default for Marks {
    fn default() -> Self {
        Self { cells: [0; MAX_CELLS], lengths: [0; MAX_CELLS] }
    }
}

impl Marks {
    /// The pairs of `rank` in these lines, none of which has more than `longest` cells.
    #[inline(never)]
    pub(crate) fn pairs_of<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        rank: Rank,
        lines: &[u64],
        (lengths, longest): (&[u8; MAX_CELLS], usize),
    ) -> Pairs {
        let lines = lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS);
        let count = lines.len();
        for (line, cells) in lines.zip(&mut self.cells) {
            let line = Row::<BITS, CHUNKS>::load(line);
            *cells = match line.shortened() {
                Some(short) => short.cells_holding(rank),
                None => line.cells_holding(rank),
            };
        }
        self.lengths = *lengths;
        self.pairs(count, longest)
    }

    /// The pairs in the first `count` lines, which have 1 to `longest` cells. Pairing greedily finds
    /// as many pairs as there can be, so marking a cell that does not hold the rank never lowers
    /// the count.
    #[inline(always)]
    pub(super) fn pairs(&self, count: usize, longest: usize) -> Pairs {
        debug_assert!(self.lines(count).all(|(cells, length)| {
            (1..=longest).contains(&length.into()) && cells.unbounded_shr(length.into()) == 0
        }));
        if longest <= SHORT { self.pairs_if_short(count) } else { self.pairs_if_long(count) }
    }

    #[inline(always)]
    fn lines(&self, count: usize) -> impl Iterator<Item = (u64, u8)> {
        (0..count.min(MAX_CELLS)).map(|line| (self.cells[line], self.lengths[line]))
    }

    #[inline(never)]
    fn pairs_if_short(&self, count: usize) -> Pairs {
        let (mut columns, mut pairs) = (Columns::default(), BitCount::default());
        for (cells, length) in self.lines(count) {
            let [factor, unreached] = [0, 1].map(|part| BOTH_WAYS[part][usize::from(length)]);
            // The bits of a line stay below `SHORT`, so those of the three kinds of pair never meet.
            let along = (cells & cells << 1) << SHORT;
            pairs.add(columns.pair(cells * factor, unreached) | along);
        }
        let [first, along, last] = pairs.thirds();
        Pairs { along, across: [first, last] }
    }

    #[inline(never)]
    fn pairs_if_long(&self, count: usize) -> Pairs {
        let [mut first, mut last] = [Columns::default(); 2];
        let mut pairs = [BitCount::default(); 3];
        for (cells, length) in self.lines(count) {
            let length = length.into();
            pairs[0].add(first.pair(cells, u64::MAX.unbounded_shl(length)));
            pairs[1].add(cells & cells << 1);
            pairs[2].add(last.pair(cells.rotate_right(length), u64::MAX.unbounded_shr(length)));
        }
        let [first, along, last] = pairs.map(BitCount::total);
        Pairs { along, across: [first, last] }
    }
}

/// The columns across some lines, a bit each, as the lines go by.
#[derive(Clone, Copy, Default)]
struct Columns {
    /// Those whose last tile so far has the rank and no partner.
    waiting: u64,
}

impl Columns {
    /// Takes the next line, and returns the columns in which it completes a pair.
    #[inline(always)]
    fn pair(&mut self, holding: u64, unreached: u64) -> u64 {
        let paired = self.waiting & holding;
        self.waiting = self.waiting & unreached | holding ^ paired;
        paired
    }
}

/// Counts set bits in words that have few, and seldom the same ones twice.
#[derive(Clone, Copy, Default)]
struct BitCount {
    seen: u64,
    /// In each third of the word, how many bits of that third came again.
    seen_again: u64,
}

impl BitCount {
    /// Where each third starts. The last has the 64th bit too.
    const THIRDS: [usize; 3] = [0, SHORT, 2 * SHORT];

    #[inline(always)]
    fn add(&mut self, bits: u64) {
        const ONE_IN_THIRD: [u64; 64] = {
            let (mut ones, mut bit) = ([1 << (2 * SHORT); 64], 0);
            while bit < 2 * SHORT {
                ones[bit] = 1 << (bit / SHORT * SHORT);
                bit += 1;
            }
            ones
        };
        for bit in ones(self.seen & bits) {
            self.seen_again += ONE_IN_THIRD[bit];
        }
        self.seen |= bits;
    }

    #[inline(always)]
    fn thirds(self) -> [u16; 3] {
        Self::THIRDS.map(|start| {
            let third = if start < 2 * SHORT { (1 << SHORT) - 1 } else { u32::MAX };
            ((self.seen >> start) as u32 & third).count_ones() as u16
                + (self.seen_again >> start) as u16
        })
    }

    #[inline(always)]
    fn total(self) -> u16 {
        self.thirds().iter().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{
        all_lengths, check, gapless_rows, lengths, merges_between, packed,
    };
    use super::*;
    use crate::Direction::{Down, Left, Right, Up};
    use crate::reference::tiles::slide;
    use crate::tiles::rows::packed::{NARROW, WIDE};

    fn assert_bounds_the_reference<const BITS: usize, const CHUNKS: usize>(cells: usize) {
        let inputs = (gapless_rows(1..=MAX_CELLS.min(2 * cells), cells, 4), 1..=3u8);
        check(1000, inputs, |(near, rank)| {
            let mut far = near.clone();
            for (row, length) in far.iter_mut().zip(lengths(&near)) {
                row.rotate_left(length.into());
            }
            let (words, shape) = (packed::<BITS>(&near), (&all_lengths(&near), near[0].len()));
            let pairs = Marks::default().pairs_of::<BITS, CHUNKS>(rank, &words, shape);
            let merges = |rows, direction| merges_between(&near, &slide(rows, direction).0, rank);
            assert!(pairs.along >= merges(&near, Left).max(merges(&near, Right)));
            assert_eq!(pairs.across, [merges(&near, Up), merges(&far, Down)], "{near:?}");
        });
    }

    #[test]
    fn pairs_are_never_fewer_than_the_merges_of_a_real_move() {
        assert_bounds_the_reference::<NARROW, 1>(8);
        assert_bounds_the_reference::<NARROW, 3>(SHORT);
        assert_bounds_the_reference::<NARROW, 3>(SHORT + 1);
        assert_bounds_the_reference::<WIDE, 5>(40);
        assert_bounds_the_reference::<NARROW, 8>(64);
    }
}
