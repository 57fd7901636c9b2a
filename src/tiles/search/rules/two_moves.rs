//! Whether a child across can meet the quota that is due a move after its own, without building it.
//!
//! **Claim.** The bound is at least the merges of one rank in the child's move and the next.
//!
//! **Why.** The child's move is played down all columns of a word at once, keeping only each
//! column's length so far. That is also the place where the latest tile comes to rest. The place is
//! *noted* for each tile that may have the rank afterwards: those that have it now, and those of the
//! rank below that follow their equal. A run of equal tiles shrinks to the same cells whichever end
//! its pairs form from, so the notes cover both of the child's moves. Two tiles of the rank that
//! merge in the child's move are noted in one place, which counts that merge. The one-move bound on
//! the noted places then counts the next move's.
//!
//! ```text
//! rank of 4    board    after up    noted places
//!              2 .      4 4         x x       the second 2 follows its equal, and rests in place 0
//!              2 4      8 .         . .       so 1 pair of 4s can merge in the next move
//!              8 .      . .         . .
//! ```
//!
//! A noted place may hold another rank in the end. That can only raise the count, which keeps a
//! child that is then found to lose.

use std::ops;

use super::one_move::Pairs;
use super::quota::Due;
use crate::tiles::packed::{Lanes, MAX_CELLS, WIDE, words_for};

/// The same word of two boards. One loop serves both, so that their work overlaps.
#[derive(Clone, Copy, Default)]
struct Both([u64; 2]);

impl Both {
    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self([change(self.0[0]), change(self.0[1])])
    }
}

impl ops::Not for Both {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(|word| !word)
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl ops::$operator for Both {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
word_by_word!(Add::add, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

/// Twice the rows, so that the place written after the last entry is never one still to be read.
const QUEUE: usize = 2 * MAX_CELLS;

/// The columns of one word, after some row.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// Flags the tiles of this row to note. Until `play_down` has run, it holds the row itself.
    noted: Both,
    /// Each column's length in a byte: narrow lanes take turns between two words.
    lengths: [Both; 2],
}

/// Buffers for the bound.
pub(crate) struct TwoMoveBound {
    marks: [Mark; MAX_CELLS],
    /// A ring of flags still to note, each with its row. It never holds a row twice.
    queue: [(u64, u8); QUEUE],
    columns: [Columns; 2],
}

/// One board's columns after the child's move.
struct Columns {
    /// A bit for each place that may hold the rank.
    places: [u64; MAX_CELLS],
    lengths: [u8; MAX_CELLS],
    /// At least the merges of the rank in the child's own move.
    merges: u16,
}

impl Default for TwoMoveBound {
    fn default() -> Self {
        const NO_COLUMNS: Columns =
            Columns { places: [0; MAX_CELLS], lengths: [0; MAX_CELLS], merges: 0 };
        Self {
            marks: [Mark::default(); MAX_CELLS],
            queue: [(0, 0); QUEUE],
            columns: [NO_COLUMNS; 2],
        }
    }
}

impl TwoMoveBound {
    /// For each wanted board, whether a move along its columns and one more move could merge
    /// `needed` pairs of `rank`. Both boards have the same shape, with a tile in every column.
    #[inline(never)]
    pub(crate) fn may_meet<const BITS: usize>(
        &mut self,
        boards: [&[u64]; 2],
        mut wanted: [bool; 2],
        (rows, columns): (usize, usize),
        Due { rank, needed }: Due,
    ) -> [bool; 2] {
        debug_assert!(rank > 0 && boards[0].len() == boards[1].len());
        let stride = boards[0].len() / rows;
        self.columns.iter_mut().for_each(|columns| columns.merges = 0);
        for word in 0..words_for(BITS, columns) {
            // The later words are empty in all but the first few rows.
            let mut height = rows;
            while boards.iter().all(|board| board[(height - 1) * stride + word] == 0) {
                height -= 1;
            }
            for (side, board) in boards.iter().enumerate() {
                let words = board[word..].iter().step_by(stride);
                self.marks[..height]
                    .iter_mut()
                    .zip(words)
                    .for_each(|(mark, &word)| mark.noted.0[side] = word);
            }
            play_down::<BITS>(rank, &mut self.marks[..height]);
            for side in (0..2).filter(|&side| wanted[side]) {
                self.note::<BITS>(side, word, height);
            }
        }
        for (wanted, Columns { places, lengths, merges }) in wanted.iter_mut().zip(&self.columns) {
            let lines = places[..columns].iter().copied().zip(lengths.iter().copied());
            *wanted = *wanted && merges + Pairs::among(lines, rows).most() >= needed;
        }
        wanted
    }

    /// Turns the marks of one word into its columns.
    #[inline(always)]
    fn note<const BITS: usize>(&mut self, side: usize, word: usize, height: usize) {
        let length_at = |mark: &Mark, lane: usize| {
            let turns = WIDE / BITS;
            (mark.lengths[lane % turns].0[side] >> (lane / turns * WIDE)) as u8
        };
        let (columns, lanes) = (&mut self.columns[side], Lanes::<BITS>::PER_WORD);
        for (lane, length) in columns.lengths[word * lanes..][..lanes].iter_mut().enumerate() {
            *length = length_at(&self.marks[height - 1], lane);
        }
        let places = &mut columns.places[word * lanes..][..lanes];
        places.fill(0);

        // A loop over each row's few flags would mispredict on most rows. A queue has one loop.
        let (queue, mut end) = (&mut self.queue, 0);
        for (row, mark) in self.marks[..height].iter().enumerate() {
            queue[end % QUEUE] = (mark.noted.0[side], row as u8);
            end += usize::from(mark.noted.0[side] != 0);
        }
        let (mut next, mut merges) = (0, 0);
        while next < end {
            let (flags, row) = queue[next % QUEUE];
            next += 1;
            queue[end % QUEUE] = (flags & (flags - 1), row);
            end += usize::from(flags & (flags - 1) != 0);

            let lane = flags.trailing_zeros() as usize / BITS % lanes;
            let place = 1 << (length_at(&self.marks[usize::from(row) % MAX_CELLS], lane) - 1);
            // Two tiles of the rank that merge are noted in the same place.
            merges += u16::from(places[lane] & place != 0);
            places[lane] |= place;
        }
        columns.merges += merges;
    }
}

/// Replaces the row of tiles in each mark's `noted` with the mark itself.
#[inline(never)]
fn play_down<const BITS: usize>(rank: u8, marks: &mut [Mark]) {
    let (mut last_tiles, mut just_merged) = (Both::default(), Both::default());
    let mut lengths = [Both::default(); 2];
    for mark in marks {
        let row = mark.noted;
        let occupied = row.map(Lanes::<BITS>::occupied);
        let repeats = occupied & (row ^ last_tiles).map(Lanes::<BITS>::empty);
        let merged = repeats & !just_merged;
        just_merged = just_merged & !occupied | merged;
        last_tiles = last_tiles & !occupied.map(Lanes::<BITS>::filled) | row;
        for (turn, lengths) in lengths.iter_mut().enumerate().take(WIDE / BITS) {
            let landed = (occupied ^ merged)
                .map(|flags| flags >> (turn * BITS + BITS - 1) & Lanes::<WIDE>::ONES);
            *lengths = *lengths + landed;
        }
        let holding = |rank: u8| row.map(|word| Lanes::<BITS>::holding(word, rank));
        *mark = Mark { noted: holding(rank) | holding(rank - 1) & repeats, lengths };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Strategy;
    use proptest::sample::select;
    use rand::RngExt;

    use super::super::testing::{Cases, Rows, grids, merges_between, packed};
    use super::*;
    use crate::Direction;
    use crate::reference::tiles::slide;
    use crate::tiles::packed::NARROW;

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

    /// A bound that is one too low seldom changes a search's answer, so it is tested directly.
    fn assert_bounds_the_reference<const BITS: usize>() {
        let mut exact = 0;
        Cases::seeded(BITS as u64).check(4000, (boards(), 1..=3u8), |(tiles, rank)| {
            let (rows, columns) = (tiles.len(), tiles[0].len());
            let words = packed::<BITS>(&tiles);
            let firsts = [Direction::Up, Direction::Down].map(|first| slide(&tiles, first).0);
            let seconds =
                firsts.iter().flat_map(|after| Direction::ALL.map(|to| slide(after, to).0));
            let merges = seconds.map(|after| merges_between(&tiles, &after, rank)).max().unwrap();

            let may_meet = |needed| {
                TwoMoveBound::default().may_meet::<BITS>(
                    [&words; 2],
                    [true; 2],
                    (rows, columns),
                    Due { rank, needed },
                )
            };
            assert_eq!(may_meet(merges), [true; 2], "rank {rank} in {tiles:?}");
            exact += usize::from(may_meet(merges + 1) == [false; 2]);
        });
        assert!(exact > 1000, "the bound was exact only {exact} times");
    }

    #[test]
    fn the_bound_is_never_below_the_merges_of_two_real_moves() {
        assert_bounds_the_reference::<NARROW>();
        assert_bounds_the_reference::<WIDE>();
    }
}
