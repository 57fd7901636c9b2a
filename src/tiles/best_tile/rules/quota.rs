//! What the numbers of tiles alone say about a board.
//!
//! **Claim.** To make rank `t`, each lower rank `c` needs a *quota* of merges, counted from the
//! root. It is *due* on the move that is made with `t - c` moves left, that move included.
//!
//! **Why.** A tile doubles at most once a move. So after that move, with `t - c - 1` left, only
//! tiles above `c` can still become part of the target, and they must have its mass already. Their
//! mass grows only when two tiles of exactly rank `c` merge, by 2^(c+1) each time.
//!
//! ```text
//! tiles 16 4 4 2 2 2 2, target 32
//!
//! tile   mass above it   missing   quota   due with
//!  16          0           32        1     1 move left
//!   8         16           16        1     2
//!   4         16           16        2     3
//!   2         24            8        2     4
//! ```
//!
//! A play may win with moves to spare. The target is then on the board, so every quota is met, and
//! none of those that are checked on the way fails either: a play that wins within `r` moves also
//! wins within more. That is why neither this rule, `one_move` nor `two_moves`
//! drops a child that wins early.

use crate::tiles::best_tile::ranks::{RANKS, Rank, Ranks};

/// The merges of each rank since the root. A board has at most 4096 tiles to merge.
///
/// A count may be left *stale*, too low, once it has met its quota: counts are only compared with
/// quotas, and the true count can only grow.
pub(crate) type MergeCounts = [u16; RANKS];

/// The highest rank that the quotas allow within `moves`: those due before the first move must be
/// met already.
pub(crate) fn ceiling(ranks: &Ranks, moves: u8) -> Rank {
    let is_allowed = |&rank: &Rank| ranks.mass_from(rank.saturating_sub(moves)) >> rank != 0;
    (ranks.top + 1..RANKS as Rank).take_while(is_allowed).last().unwrap_or(ranks.top)
}

/// A rank to make, and the merges that it takes.
pub(crate) struct Quotas {
    pub(crate) target: Rank,
    merges: MergeCounts,
}

/// The rank that is due on some move, and how many more of its merges are needed.
#[derive(Clone, Copy)]
pub(crate) struct Due {
    pub(crate) rank: Rank,
    pub(crate) needed: u16,
}

impl Quotas {
    pub(crate) const NONE: Self = Self { target: 0, merges: [0; RANKS] };

    /// `target` is above the top rank, and at most the [`ceiling`].
    pub(crate) fn new(ranks: &Ranks, target: Rank) -> Self {
        debug_assert!(target > ranks.top && ranks.mass_from(0) >> target != 0);
        let mut merges = [0; RANKS];
        for rank in 1..target {
            let missing = (1u64 << target).saturating_sub(ranks.mass_from(rank + 1));
            // All tiles together have the target's mass, so those up to `rank` have what is missing.
            // There are at most 4096 of them, of at most 2^rank each: a quota is at most 2048.
            debug_assert!(missing >> (rank + 1) <= 2048);
            merges[usize::from(rank)] = (missing >> (rank + 1)) as u16;
        }
        Self { target, merges }
    }

    #[inline]
    pub(crate) fn is_won(&self, counts: &MergeCounts) -> bool {
        counts[usize::from(self.target - 1) % RANKS] > 0
    }

    /// The highest rank up to which every quota is met, so that their counts may go stale.
    #[inline]
    pub(crate) fn met_up_to(&self, counts: &MergeCounts, moves_left: u8) -> Rank {
        // No root has the target, so the rank below it has a quota of 1. A node that has not won
        // has not met that, and the loop ends there at the latest.
        debug_assert!(moves_left > 0 && !self.is_won(counts));
        // Lower ranks were due on earlier moves, and were checked then.
        let mut rank = usize::from(self.target.saturating_sub(moves_left).max(1));
        while counts[rank % RANKS] >= self.merges[rank % RANKS] {
            rank += 1;
        }
        rank as Rank - 1
    }

    /// How near the merges so far seem to be to the target. It orders nodes, and proves nothing.
    pub(crate) fn score(&self, counts: &MergeCounts) -> f32 {
        /// A merge counts for this many of the rank below.
        const RANK_WEIGHT: f32 = 3.0;
        let counts = counts[..usize::from(self.target)].iter();
        counts.fold(0.0, |lower, &merges| lower / RANK_WEIGHT + f32::from(merges))
    }

    /// What is due on the move that is made with `moves_left`.
    #[inline]
    pub(crate) fn due(&self, counts: &MergeCounts, moves_left: u8) -> Due {
        let rank = self.target.saturating_sub(moves_left);
        let index = usize::from(rank) % RANKS;
        Due { rank, needed: self.merges[index].saturating_sub(counts[index]) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Just;

    use super::super::testing::{check, gapless_rows, merges_between};
    use super::*;
    use crate::reference::tiles::{best_play, slide};
    use crate::tiles::boards::{Board, TileBoard};

    #[test]
    fn the_worked_board_has_those_quotas() {
        let ranks = Ranks::of(&"16 4 4 2 2 2 2".parse().unwrap());
        assert_eq!(Quotas::new(&ranks, 5).merges[..5], [0, 2, 2, 1, 1]);
        assert_eq!([3, 4, 9].map(|moves| ceiling(&ranks, moves)), [4, 5, 5]);
    }

    #[test]
    fn every_winning_play_meets_each_quota_when_it_is_due() {
        let mut exact = 0;
        check(1500, (1..=4u8, gapless_rows(Just(4), 5, 3)), |(moves, root)| {
            let (ranks, (tile, play)) =
                (Ranks::of(&Board::from_rows(&root).unwrap()), best_play(&root, moves));
            // With all three values there, the ranks are the exponents.
            if play.is_empty() || ![2, 4, 8].iter().all(|tile| root.concat().contains(tile)) {
                return;
            }
            assert!(ceiling(&ranks, moves) >= tile.ilog2() as Rank);
            let (quotas, mut board) = (Quotas::new(&ranks, tile.ilog2() as Rank), root.clone());
            for (direction, moves_left) in play.into_iter().zip((1..=moves).rev()) {
                board = slide(&board, direction).0;
                let Due { rank, needed } = quotas.due(&[0; RANKS], moves_left);
                assert!(merges_between(&root, &board, rank) >= needed, "{root:?}");
                exact += usize::from(needed > 0 && merges_between(&root, &board, rank) == needed);
            }
        });
        assert!(exact > 500, "a quota was just met only {exact} times");
    }
}
