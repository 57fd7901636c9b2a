//! The bound for a child across. Its move is played down all columns of a word at once, keeping
//! only each column's length so far. That is also the place where the latest tile comes to rest.

use super::both::Both;
use crate::tiles::best_tile::node::Lines;
use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::best_tile::rules::one_move::Marks;
use crate::tiles::best_tile::rules::quota::Due;
use crate::tiles::rows::packed::{Lanes, MAX_CELLS, WIDE, words_for};

/// The bytes that hold the lengths of one word's columns after a row, for both boards.
const ROW_BYTES: usize = 32;
/// A `u8` wraps round the queue by itself. At most 32 entries wait, so the place written after the
/// last is never one still to be read.
const QUEUE: usize = 256;

/// Where a lane's length is among a row's bytes. Lengths need a byte each, so narrow lanes take
/// turns between two words, and each word is there for both boards.
const fn length_index(bits: usize, lane: usize, side: usize) -> usize {
    let turns = WIDE / bits;
    lane % turns * 16 + side * 8 + lane / turns
}

pub(crate) struct BoundAcross {
    /// For each row of one word, flags on the tiles to note. Empty rows fill the last group.
    noted: [Both; MAX_CELLS + WIDE],
    /// For each row of one word, the lengths of the columns so far.
    lengths_so_far: [u8; MAX_CELLS * ROW_BYTES],
    /// A ring of tiles still to note: a bit for each, in a few rows of one board.
    queued_tiles: [u64; QUEUE],
    /// Where the lengths of those rows and that board start.
    queued_starts: [u16; QUEUE],
    /// Each board's columns after the child's move.
    columns: [Marks; 2],
    /// At least the merges of the rank in the child's own move.
    merges: [u16; 2],
}

impl Default for BoundAcross {
    fn default() -> Self {
        Self {
            noted: [Both::default(); MAX_CELLS + WIDE],
            lengths_so_far: [0; MAX_CELLS * ROW_BYTES],
            queued_tiles: [0; QUEUE],
            queued_starts: [0; QUEUE],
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
            // The later words are empty in all but the first few rows.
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

    /// Fills `noted` and `lengths_so_far` for one word of the first `height` rows.
    #[inline(never)]
    fn play_down<const BITS: usize>(
        &mut self,
        boards: [&Lines; 2],
        (word, stride): (usize, usize),
        height: usize,
        rank: Rank,
    ) {
        let (mut last_tiles, mut just_merged) = (Both::default(), Both::default());
        let mut lengths = [Both::default(); 2];
        let rows_of_bytes = self.lengths_so_far.as_chunks_mut::<ROW_BYTES>().0;
        for (index, (noted, bytes)) in
            self.noted[..height].iter_mut().zip(rows_of_bytes).enumerate()
        {
            let row = Both(boards.map(|board| board[(index * stride + word) % board.len()]));
            let occupied = row.map(Lanes::<BITS>::occupied);
            let repeats = occupied & (row ^ last_tiles).map(Lanes::<BITS>::empty);
            let merged = repeats & !just_merged;
            just_merged = just_merged & !occupied | merged;
            last_tiles = last_tiles & !occupied.map(Lanes::<BITS>::filled) | row;
            for (turn, lengths) in lengths.iter_mut().enumerate().take(WIDE / BITS) {
                let landed = (occupied ^ merged)
                    .map(|flags| flags >> (turn * BITS + BITS - 1) & Lanes::<WIDE>::ONES);
                *lengths = *lengths + landed;
                for side in 0..2 {
                    bytes[length_index(BITS, turn, side)..][..8]
                        .copy_from_slice(&lengths.0[side].to_le_bytes());
                }
            }
            let holding = |rank: Rank| row.map(|word| Lanes::<BITS>::holding(word, rank));
            *noted = holding(rank) | holding(rank - 1) & repeats;
        }
    }

    /// Turns what `play_down` left into the columns of that word.
    #[inline(never)]
    fn note<const BITS: usize>(&mut self, word: usize, height: usize, wanted: [bool; 2]) {
        let first_column = word * Lanes::<BITS>::PER_WORD % MAX_CELLS;
        self.start_columns::<BITS>(first_column, height);
        // By a bit of a queued word: how far its tile's length is from the start queued with it.
        let length_offsets: &[u8; 64] = &const {
            let (mut offsets, mut bit) = ([0; 64], 0);
            while bit < 64 {
                offsets[bit] = (bit % BITS * ROW_BYTES + length_index(BITS, bit / BITS, 0)) as u8;
                bit += 1;
            }
            offsets
        };
        // A loop over each word's few tiles would mispredict its end. Instead a word gives one tile,
        // and goes to the back of the queue if it has more.
        let (mut next, mut end) = (0u8, self.fill_queue::<BITS>(height, wanted));
        while next != end {
            let (tiles, start) =
                (self.queued_tiles[usize::from(next)], self.queued_starts[usize::from(next)]);
            next = next.wrapping_add(1);
            end = self.enqueue(end, tiles & (tiles - 1), start);

            // The top bit changes nothing, as the word has a tile. It shows the compiler the range.
            let (bit, start) = ((tiles | 1 << 63).trailing_zeros() as usize, usize::from(start));
            let side = start / length_index(BITS, 0, 1) % 2;
            let at = (start + usize::from(length_offsets[bit])) % self.lengths_so_far.len();
            let place = 1 << (self.lengths_so_far[at] - 1);
            let places = &mut self.columns[side].cells[first_column + bit / BITS];
            // Two tiles of the rank that merge are noted in the same place.
            self.merges[side] += u16::from(*places & place != 0);
            *places |= place;
        }
    }

    /// Gives the columns of one word their final lengths, and no notes.
    #[inline(always)]
    fn start_columns<const BITS: usize>(&mut self, first_column: usize, height: usize) {
        let lanes = Lanes::<BITS>::PER_WORD;
        let last_row = &self.lengths_so_far.as_chunks::<ROW_BYTES>().0[height - 1];
        for (side, Marks { cells, lengths }) in self.columns.iter_mut().enumerate() {
            cells[first_column..][..lanes].fill(0);
            for (lane, length) in lengths[first_column..][..lanes].iter_mut().enumerate() {
                *length = last_row[length_index(BITS, lane, side)];
            }
        }
    }

    /// Queues the wanted boards' tiles to note, and returns the end of the queue. A flag takes one
    /// bit of its lane, so a group of `BITS` rows fits one word: bit `lane * BITS + row`.
    #[inline(always)]
    fn fill_queue<const BITS: usize>(&mut self, height: usize, wanted: [bool; 2]) -> u8 {
        self.noted[height..][..BITS].fill(Both::default());
        let wanted = Both(wanted.map(|is_wanted| if is_wanted { u64::MAX } else { 0 }));
        let mut end = 0;
        for group in 0..height.div_ceil(BITS) {
            let rows = &self.noted.as_chunks::<BITS>().0[group];
            let add_row = |tiles: Both, &row| tiles.map(|bits| bits >> 1) | row;
            let tiles = rows.iter().fold(Both::default(), add_row) & wanted;
            for side in 0..2 {
                let start = group * BITS * ROW_BYTES + length_index(BITS, 0, side);
                end = self.enqueue(end, tiles.0[side], start as u16);
            }
        }
        end
    }

    /// Adds an entry, unless it has no tile, without a branch. Returns the new end.
    #[inline(always)]
    fn enqueue(&mut self, end: u8, tiles: u64, start: u16) -> u8 {
        self.queued_tiles[usize::from(end)] = tiles;
        self.queued_starts[usize::from(end)] = start;
        end.wrapping_add(u8::from(tiles != 0))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Strategy;
    use proptest::sample::select;
    use rand::RngExt;

    use super::super::most_merges;
    use super::*;
    use crate::Direction::{Down, Up};
    use crate::tiles::best_tile::node::NO_LINES;
    use crate::tiles::best_tile::rules::testing::{Cases, Rows, grids, packed};
    use crate::tiles::rows::packed::NARROW;

    /// Boards of ranks with no gap in the first row.
    fn boards() -> impl Strategy<Value = Rows> {
        let shapes = select(&[4usize, 8, 20, 64]).prop_flat_map(|most| (1..=most, 1..=most));
        let boards = grids(shapes, |rng, rows, columns| {
            let top = rng.random_range(2..=8);
            let mut tile = |row: usize| 1 << rng.random_range(u8::from(row == 0)..=top) & !1;
            (0..rows).map(|row| (0..columns).map(|_| tile(row)).collect()).collect()
        });
        boards.prop_filter("ranks", |rows: &Rows| {
            !rows[0].contains(&0) && !rows.concat().contains(&1)
        })
    }

    fn assert_bounds_the_reference<const BITS: usize>() {
        let mut exact = 0;
        Cases::seeded(BITS as u64).check(2000, (boards(), 1..=3u8), |(first, rank)| {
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
