//! The bound for a child across, in the steps of the proof. Its rows are the parent's lines, on
//! two *boards*: after the forward move, and mirrored after the back move. Both go through the steps
//! together, a word of columns at a time. No `%` here ever wraps; each only spares a bounds check.
//!
//! 1. `play_down` reads the rows from the top, and keeps each column's length so far. A tile that
//!    merges adds nothing to it, so every tile comes to rest at that length less one. It also flags
//!    the tiles that may have the rank afterwards.
//! 2. `note` notes the place of each flagged tile, and counts the places noted twice as merges.
//! 3. `may_meet` adds the one-move bound on those places.
//!
//! ```text
//! rank of 4    column    length so far    flagged               place
//!              2         1
//!              2         1                follows its equal     0
//!              4         2                has the rank          1
//!              4         2                has the rank          1, again: one merge
//! ```

use super::bit_queue::BitQueue;
use super::both::Both;
use crate::tiles::best_tile::node::Lines;
use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::best_tile::rules::one_move::Marks;
use crate::tiles::best_tile::rules::quota::Due;
use crate::tiles::rows::packed::{Lanes, MAX_CELLS, WIDE, words_for};

/// The bytes of `lengths_so_far` for one row: four words.
const ROW_BYTES: usize = 32;

/// Where the length of a lane's column is, after a row of one board. Lengths need a byte each, so
/// narrow lanes take turns between two words. Row, side and lane each add a term of their own.
const fn length_at(bits: usize, row: usize, side: usize, lane: usize) -> usize {
    let turns = WIDE / bits;
    row * ROW_BYTES + lane % turns * 16 + side * 8 + lane / turns
}

pub(crate) struct BoundAcross {
    /// For each row of one word, the flagged tiles. There is room for empty rows after the last.
    flagged: [Both; MAX_CELLS + WIDE],
    lengths_so_far: [u8; MAX_CELLS * ROW_BYTES],
    queue: BitQueue,
    /// Each board's columns after the child's move, with the noted places.
    columns: [Marks; 2],
    /// At least the merges of the rank in the child's own move.
    merges: [u16; 2],
}

impl Default for BoundAcross {
    fn default() -> Self {
        Self {
            flagged: [Both::default(); MAX_CELLS + WIDE],
            lengths_so_far: [0; MAX_CELLS * ROW_BYTES],
            queue: BitQueue::EMPTY,
            columns: Default::default(),
            merges: [0; 2],
        }
    }
}

impl BoundAcross {
    /// For each wanted board, whether a move along its columns and one more move could merge
    /// `needed` pairs of `rank`. The rows of both are `stride` words apart, and end after these
    /// lengths, of which the greatest is `columns`. Every column has a tile.
    #[inline(never)]
    pub(crate) fn may_meet<const BITS: usize>(
        &mut self,
        (boards, stride): ([&Lines; 2], usize),
        wanted: [bool; 2],
        (lengths, columns): (&[u8], usize),
        Due { rank, needed }: Due,
    ) -> [bool; 2] {
        debug_assert!(rank > 0 && lengths.iter().max() == Some(&(columns as u8)));
        self.merges = [0; 2];
        let mut height = lengths.len();
        for word in 0..words_for(BITS, columns) {
            // Skips the last rows that do not reach this word.
            while usize::from(lengths[height - 1]) <= word * Lanes::<BITS>::PER_WORD {
                height -= 1;
            }
            self.play_down::<BITS>(boards, (word, stride), height, rank);
            self.note::<BITS>(word, height, wanted);
        }
        [0, 1].map(|side| {
            wanted[side]
                && self.merges[side] + self.columns[side].pairs(columns, lengths.len()).most()
                    >= needed
        })
    }

    /// Fills `flagged` and `lengths_so_far` for one word of the first `height` rows.
    #[inline(never)]
    fn play_down<const BITS: usize>(
        &mut self,
        boards: [&Lines; 2],
        (word, stride): (usize, usize),
        height: usize,
        rank: Rank,
    ) {
        // For each column: its last tile so far, and whether that merged into the one before.
        let (mut last_tiles, mut last_merged) = (Both::default(), Both::default());
        let mut lengths = [Both::default(); 2];
        let rows_of_bytes = self.lengths_so_far.as_chunks_mut::<ROW_BYTES>().0;
        for (index, (flagged, bytes)) in
            self.flagged[..height].iter_mut().zip(rows_of_bytes).enumerate()
        {
            let row = Both(boards.map(|board| board[(index * stride + word) % board.len()]));
            let occupied = row.map(Lanes::<BITS>::occupied);
            let follows_equal = occupied & (row ^ last_tiles).map(Lanes::<BITS>::empty);
            let merges = follows_equal & !last_merged;
            last_merged = last_merged & !occupied | merges;
            last_tiles = last_tiles & !occupied.map(Lanes::<BITS>::filled) | row;

            let takes_new_place = occupied ^ merges;
            for (turn, lengths) in lengths.iter_mut().enumerate().take(WIDE / BITS) {
                // A flag is the top bit of its lane. Those of this turn's lanes become bytes of 1.
                let as_bytes = |flags| flags >> (turn * BITS + BITS - 1) & Lanes::<WIDE>::ONES;
                *lengths = *lengths + takes_new_place.map(as_bytes);
                for side in 0..2 {
                    bytes[length_at(BITS, 0, side, turn)..][..8]
                        .copy_from_slice(&lengths.0[side].to_le_bytes());
                }
            }
            let holding = |rank: Rank| row.map(|word| Lanes::<BITS>::holding(word, rank));
            *flagged = holding(rank) | holding(rank - 1) & follows_equal;
        }
    }

    /// Gives the columns of one word their final lengths, and the places of their flagged tiles.
    #[inline(never)]
    fn note<const BITS: usize>(&mut self, word: usize, height: usize, wanted: [bool; 2]) {
        let Self { flagged, lengths_so_far, queue, columns, merges } = self;
        let lanes = Lanes::<BITS>::PER_WORD;
        let first_column = word * lanes % MAX_CELLS;
        let last_row = &lengths_so_far.as_chunks::<ROW_BYTES>().0[height - 1];
        for (side, Marks { cells, lengths }) in columns.iter_mut().enumerate() {
            cells[first_column..][..lanes].fill(0);
            for (lane, length) in lengths[first_column..][..lanes].iter_mut().enumerate() {
                *length = last_row[length_at(BITS, 0, side, lane)];
            }
        }

        // A flag is the top bit of its lane, so a group of `BITS` rows fits one word, with a tile at
        // bit `lane * BITS + row`. The word's label is `length_at` of its first row and its board.
        flagged[height..][..BITS].fill(Both::default());
        let wanted = Both(wanted.map(|is_wanted| if is_wanted { u64::MAX } else { 0 }));
        let groups = flagged.as_chunks::<BITS>().0[..height.div_ceil(BITS)].iter().enumerate();
        let words = groups.flat_map(|(group, rows)| {
            let add_row = |tiles: Both, &row| tiles.map(|bits| bits >> 1) | row;
            let tiles = rows.iter().fold(Both::default(), add_row) & wanted;
            [0, 1].map(|side| (tiles.0[side], length_at(BITS, group * BITS, side, 0) as u16))
        });
        // The terms of `length_at` that the bit adds to the label.
        let by_bit: &[u8; 64] = &const {
            let (mut terms, mut bit) = ([0; 64], 0);
            while bit < 64 {
                terms[bit] = length_at(BITS, bit % BITS, 0, bit / BITS) as u8;
                bit += 1;
            }
            terms
        };
        queue.for_each_bit(words, |label, bit| {
            let (side, lane) = (label / length_at(BITS, 0, 1, 0) % 2, bit / BITS);
            let length = lengths_so_far[(label + usize::from(by_bit[bit])) % lengths_so_far.len()];
            let (places, place) =
                (&mut columns[side].cells[first_column + lane], 1 << (length - 1));
            merges[side] += u16::from(*places & place != 0);
            *places |= place;
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::Strategy;
    use proptest::sample::select;

    use super::super::most_merges;
    use super::*;
    use crate::Direction::{Down, Up};
    use crate::tiles::best_tile::node::NO_LINES;
    use crate::tiles::best_tile::rules::testing::{Rows, check, packed};
    use crate::tiles::rows::packed::NARROW;

    /// Boards of ranks with no gap in the first row.
    fn boards() -> impl Strategy<Value = Rows> {
        let shapes = select(&[4usize, 8, 20, 64]).prop_flat_map(|most| (1..=most, 1..=most));
        (shapes, 2..=8u8).prop_flat_map(|((rows, columns), top)| {
            let row = |least: u8| vec((least..=top).prop_map(|rank| 1 << rank & !1), columns);
            (row(1), vec(row(0), rows - 1)).prop_map(|(first, rest)| [vec![first], rest].concat())
        })
    }

    fn assert_bounds_the_reference<const BITS: usize>() {
        let mut exact = 0;
        check(2000, (boards(), 1..=3u8), |(first, rank)| {
            // The second board has its rows turned by different amounts.
            let mut second = first.clone();
            for (index, row) in second.iter_mut().enumerate() {
                row.rotate_left(index % first[0].len());
            }
            let (columns, mut words) = (first[0].len(), [NO_LINES; 2]);
            for (words, tiles) in words.iter_mut().zip([&first, &second]) {
                let packed = packed::<BITS>(tiles);
                words[..packed.len()].copy_from_slice(&packed);
            }
            for (side, tiles) in [&first, &second].into_iter().enumerate() {
                let may_meet = |needed| {
                    BoundAcross::default().may_meet::<BITS>(
                        ([&words[0], &words[1]], words_for(BITS, columns)),
                        [side == 0 || rank > 1, side == 1 || rank > 1],
                        (&vec![columns as u8; tiles.len()], columns),
                        Due { rank, needed },
                    )[side]
                };
                let merges = most_merges(tiles, [Up, Down], rank);
                assert!(may_meet(merges), "rank {rank} in {tiles:?}");
                exact += usize::from(!may_meet(merges + 1));
            }
        });
        assert!(exact > 1000, "the bound was exact only {exact} times");
    }

    #[test]
    fn the_bound_is_never_below_the_merges_of_two_real_moves() {
        assert_bounds_the_reference::<NARROW>();
        assert_bounds_the_reference::<WIDE>();
    }
}
