//! Children that only repeat an earlier node are left out.
//!
//! **Claim.** If a node's move merges nothing, its child along the same axis can be left out. So can
//! the child across, after such a move toward a wall that the tiles already *rest* on.
//!
//! **Resting.** A root rests on nothing. A child along rests on the wall just moved to, and on both
//! if it serves both of its parent's moves (`twins`). A child across has its parent's lines side by
//! side on one wall, so its own line `j`, from 0 at that wall, has a tile from each of those that
//! is longer than `j`. No such line has a gap toward the first of them exactly if their lengths never grow, nor
//! toward the last if they never shrink. That is `rests_across`.
//!
//! ```text
//! 2 4 8     after left, the rows are 3, 2 and 2 long. They never grow downward, so no column has
//! 4 2 .     a gap: the tiles rest on the top wall, and up is idle unless it merges. They do not
//! 8 4 .     rest on the bottom wall, as the rows would then never shrink downward.
//! ```
//!
//! **Why.** Call two nodes *equal* if their lines are, up to a reflection of the whole board. A child
//! along that is left out equals its parent. A child across that is left out is the board after one
//! of its grandparent's moves, with the other axis to move: the move that made its parent, or the
//! one toward this wall if the parent serves both. Empty lines, which no node keeps, are all that can
//! differ. So it equals a child of the grandparent, and that child has one more move left.
//!
//! Now let a node's *need* be the fewest moves that win from it, which equal nodes share, and call
//! it *winning* if it has that many left. Suppose that a root is winning and no win is found. Of the
//! winning nodes that were searched, take one with the least need, n. Its own move does not win, so
//! it has a winning child of need n - 1, and no such node was searched. Why was this one not?
//!
//! - `quota`, `one_move` and `two_moves` leave out no winning node.
//! - The table leaves one out only for an equal node that was searched with no fewer moves left.
//! - `twins` leaves one out only for its equal after the forward move, which it never leaves out:
//!   ask again of that one.
//! - As a child along, it would equal its parent, which was searched and has more moves left.
//! - As a child across, it equals a winning child of its grandparent: ask again, one level up.
//!
//! The last case cannot go on past a root, which rests on nothing. That is a contradiction. It never
//! needed equal nodes to have the same `rests`, so the table's key leaves them out.

/// For the lines across some lines of these lengths, which all rest on one wall: whether they rest
/// on the side of the first line, and on that of the last.
#[inline(always)]
pub(crate) fn rests_across(lengths: &[u8]) -> [bool; 2] {
    debug_assert!(!lengths.contains(&0), "a node has no empty line");
    // Most nodes are ruled out by their first few lines.
    [lengths.is_sorted_by(|a, b| a >= b), lengths.is_sorted()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Just;

    use super::super::testing::{check, gapless_rows, lengths};
    use super::*;
    use crate::Direction::{Down, Up};
    use crate::reference::tiles::slide;

    #[test]
    fn a_move_that_merges_nothing_is_idle_exactly_where_the_tiles_rest() {
        let mut idle = 0;
        check(3000, gapless_rows(Just(4), 3, 9), |rows| {
            for (direction, rests) in [Up, Down].into_iter().zip(rests_across(&lengths(&rows))) {
                let (after, reward) = slide(&rows, direction);
                assert_eq!(after == rows, rests && reward == 0, "{rows:?}");
                idle += usize::from(after == rows);
            }
        });
        assert!(idle > 300);
    }
}
