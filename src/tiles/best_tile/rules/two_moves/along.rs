//! The bound for a child along. Its parent has just merged these lines, so few of them merge again,
//! and in the others every tile stays in its place.

use crate::support::bits::ones;
use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::best_tile::rules::one_move::Marks;
use crate::tiles::best_tile::rules::quota::Due;
use crate::tiles::rows::packed::{Lanes, MAX_CELLS, Row};

pub(crate) struct BoundAlong {
    /// The lines after the child's move.
    noted: Marks,
    /// For each line, the merges of the rank in that move.
    merges: [u8; MAX_CELLS],
}

impl Default for BoundAlong {
    fn default() -> Self {
        Self { noted: Marks::default(), merges: [0; MAX_CELLS] }
    }
}

impl BoundAlong {
    /// For each wanted board, whether a move along its gapless lines and one more move could merge
    /// `needed` pairs of `rank`. The lines of both have these lengths, of at most `longest`, and are
    /// equal but for those with a bit in `differing`.
    #[inline(never)]
    pub(crate) fn may_meet<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        ([first, second], differing): ([&[u64]; 2], u64),
        wanted: [bool; 2],
        (lengths, longest): (&[u8; MAX_CELLS], usize),
        Due { rank, needed }: Due,
    ) -> [bool; 2] {
        debug_assert!(rank > 0 && first.len() == second.len());
        let stride = Row::<BITS, CHUNKS>::WORDS;
        let count = first.len() / stride;
        let mut with_pairs = 0;
        for (line, cells) in first.chunks_exact(stride).zip(&mut self.noted.cells).rev() {
            let line = Row::<BITS, CHUNKS>::load(line);
            let has_pair;
            (*cells, has_pair) = match line.shortened() {
                Some(short) => (short.cells_holding(rank), short.has_pair()),
                None => (line.cells_holding(rank), line.has_pair()),
            };
            with_pairs = with_pairs << 1 | u64::from(has_pair);
        }
        (self.noted.lengths, self.merges) = (*lengths, [0; MAX_CELLS]);

        let mut merges = 0;
        self.note_lines::<BITS, CHUNKS>((first, with_pairs), lengths, rank, &mut merges);
        let first_may = wanted[0] && merges + self.noted.pairs(count, longest).most() >= needed;
        if !wanted[1] {
            return [first_may, false];
        }
        let has_changed =
            self.note_lines::<BITS, CHUNKS>((second, differing), lengths, rank, &mut merges);
        if wanted[0] && !has_changed {
            return [first_may; 2];
        }
        [first_may, merges + self.noted.pairs(count, longest).most() >= needed]
    }

    /// Notes the chosen lines of a board anew, and corrects the sum of all lines' `merges`. Says
    /// whether any note changed.
    #[inline(always)]
    fn note_lines<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        (board, chosen): (&[u64], u64),
        lengths: &[u8; MAX_CELLS],
        rank: Rank,
        merges: &mut u16,
    ) -> bool {
        let mut has_changed = false;
        for index in ones(chosen) {
            let line = Row::<BITS, CHUNKS>::load(&board[index * Row::<BITS, CHUNKS>::WORDS..]);
            let new = match line.shortened() {
                Some(short) => note(short, lengths[index], rank),
                None => note(line, lengths[index], rank),
            };
            let old = (self.noted.cells[index], self.noted.lengths[index], self.merges[index]);
            (self.noted.cells[index], self.noted.lengths[index], self.merges[index]) = new;
            *merges = *merges + u16::from(new.2) - u16::from(old.2);
            has_changed |= (old.0 != new.0) | (old.1 != new.1) | (old.2 != new.2);
        }
        has_changed
    }
}

/// A line's noted places and its length after the move, and the move's merges of `rank`.
#[inline(always)]
fn note<const BITS: usize, const CHUNKS: usize>(
    line: Row<BITS, CHUNKS>,
    mut length: u8,
    rank: Rank,
) -> (u64, u8, u8) {
    debug_assert!(!line.has_gap() && line.length() == usize::from(length));
    let mut repeats = line.repeats().gather();
    let below = line.map(|word| Lanes::<BITS>::holding(word, rank - 1)).gather();
    let (mut noted, mut merges) = (line.cells_holding(rank) | (below & repeats) << 1, 0);
    // Each turn merges the first pair: the cells after its first tile go down by one place.
    while repeats != 0 {
        let before = !repeats & (repeats - 1);
        let (first, up_to_first) = (before + 1, before << 1 | 1);
        merges += u8::from(noted & noted >> 1 & first != 0);
        noted = noted & up_to_first | noted >> 1 & !before;
        repeats = repeats >> 1 & !up_to_first;
        length -= 1;
    }
    (noted, length, merges)
}

#[cfg(test)]
mod tests {
    use super::super::most_merges;
    use super::*;
    use crate::Direction::{Left, Right};
    use crate::tiles::best_tile::rules::testing::{all_lengths, check, gapless_rows, packed};
    use crate::tiles::rows::packed::{CHUNK, NARROW, WIDE};

    fn assert_bounds_the_reference<const BITS: usize, const CHUNKS: usize>() {
        let mut exact = 0;
        let inputs = (gapless_rows(1..=CHUNKS * CHUNK, CHUNKS * CHUNK, 7), 1..=3u8);
        check(1200, inputs, |(first, rank)| {
            // The second board has every third line reversed.
            let (lengths, mut second, mut differing) = (all_lengths(&first), first.clone(), 0);
            for index in (0..first.len()).step_by(3) {
                second[index][..lengths[index].into()].reverse();
                differing |= 1 << index;
            }
            let words = [&first, &second].map(packed::<BITS>);
            for (side, tiles) in [&first, &second].into_iter().enumerate() {
                let may_meet = |needed| {
                    BoundAlong::default().may_meet::<BITS, CHUNKS>(
                        ([&words[0], &words[1]], differing),
                        [side == 0 || rank > 1, true],
                        (&lengths, first[0].len()),
                        Due { rank, needed },
                    )[side]
                };
                let merges = most_merges(tiles, [Left, Right], rank);
                assert!(may_meet(merges), "rank {rank} in {tiles:?}");
                exact += usize::from(!may_meet(merges + 1));
            }
        });
        assert!(exact > 200, "the bound was exact only {exact} times");
    }

    #[test]
    fn the_bound_is_never_below_the_merges_of_two_real_moves() {
        assert_bounds_the_reference::<NARROW, 1>();
        assert_bounds_the_reference::<NARROW, 3>();
        assert_bounds_the_reference::<WIDE, 5>();
        assert_bounds_the_reference::<NARROW, 8>();
    }
}
