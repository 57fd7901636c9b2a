//! Tiles renumbered without the values that can never appear.
//!
//! **Claim.** The board of ranks plays move for move as the real one does.
//!
//! **Why.** A value can appear only if it is on the board, or two of the value below can. So
//! wherever values are skipped, at most one tile of the value below ever exists. It never merges,
//! and nothing notices that the next rank follows it directly. Above the largest tile nothing is
//! skipped that could be made, so each rank there is one doubling.
//!
//! ```text
//! tiles   2  64  64  1024      4 to 32 cannot appear, nor can 256 and 512; 128 can
//! ranks   1   2   2     4
//! ```
//!
//! Ranks keep more boards in narrow lanes. The *mass* of a tile is 2^rank, which a merge keeps.

use crate::tiles::boards::Board;

/// More than any rank, since tiles sum to less than 2^61.
pub(super) const RANKS: usize = 64;

/// 0 for an empty cell, and one more after each merge.
pub(super) type Rank = u8;

#[derive(Clone)]
pub(super) struct Ranks {
    /// By the bit length of a tile on the board.
    by_bit_length: [Rank; RANKS],
    /// The mass of the tiles of each rank or more.
    mass_from: [u64; RANKS],
    /// The rank of the largest tile.
    pub(super) top: Rank,
}

impl Ranks {
    pub(super) const NONE: Self = Self { by_bit_length: [0; RANKS], mass_from: [0; RANKS], top: 0 };

    pub(super) fn of(board: &Board) -> Self {
        let mut counts = [0u64; RANKS];
        board.for_each_row(|row| row.iter().for_each(|&length| counts[usize::from(length)] += 1));

        let (mut ranks, mut possible, mut rank) = (Self::NONE, 0, 0);
        for (length, &count) in counts.iter().enumerate().skip(1) {
            // The most tiles of this value that can ever exist.
            possible = count + possible / 2;
            rank += u8::from(possible > 0);
            if count > 0 {
                ranks.by_bit_length[length] = rank;
                ranks.mass_from[usize::from(rank)] = count << rank;
                ranks.top = rank;
            }
        }
        for rank in (1..=usize::from(ranks.top)).rev() {
            ranks.mass_from[rank - 1] += ranks.mass_from[rank];
        }
        ranks
    }

    #[inline]
    pub(super) fn of_bit_length(&self, length: u8) -> Rank {
        let rank = self.by_bit_length[usize::from(length) % RANKS];
        debug_assert_eq!(rank == 0, length == 0, "that tile is not on the board");
        rank
    }

    /// The mass of the tiles of `rank` or more.
    pub(super) fn mass_from(&self, rank: Rank) -> u64 {
        self.mass_from[usize::from(rank)]
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::Strategy;
    use proptest::sample::select;

    use super::super::rules::testing::check;
    use super::*;
    use crate::Direction;
    use crate::reference::tiles::slide;
    use crate::tiles::boards::TileBoard;
    use crate::tiles::boards::tile::{bit_length, tile_with_exponent};

    fn ranked(rows: &[Vec<u64>]) -> Vec<Vec<u64>> {
        let ranks = Ranks::of(&Board::from_rows(rows).unwrap());
        let tile = |&tile: &u64| tile_with_exponent(ranks.of_bit_length(bit_length(tile)));
        rows.iter().map(|row| row.iter().map(tile).collect()).collect()
    }

    #[test]
    fn the_worked_board_has_those_ranks() {
        assert_eq!(ranked(&[vec![2, 64, 64, 1024]]), [[1 << 1, 1 << 2, 1 << 2, 1 << 4]]);
    }

    #[test]
    fn ranks_move_and_double_as_their_tiles_do() {
        let boards = vec(vec((0..9).prop_map(|length| 1u64 << length >> 1), 3), 3);
        let plays = [(); 12].map(|()| select(&Direction::ALL[..]));
        check(3000, (boards, plays), |(mut real, play)| {
            let mut twin = ranked(&real);
            let top = |rows: &[Vec<u64>]| rows.concat().into_iter().max().unwrap();
            let (real_top, twin_top) = (top(&real), top(&twin));
            for direction in play {
                (real, twin) = (slide(&real, direction).0, slide(&twin, direction).0);
                assert!(
                    real.concat().iter().zip(twin.concat()).all(|(&a, b)| (a == 0) == (b == 0))
                );
                assert_eq!(top(&real) * twin_top, top(&twin) * real_top);
            }
        });
    }
}
