//! A move that changes nothing is never searched.
//!
//! **Claim.** If a node's move merges nothing, its child along the same axis can be left out. So can
//! the child across, after a move toward a wall that the tiles already *rest* on.
//!
//! **Why.** The first child has the node's own lines. In the second case the move is idle, so that
//! child is the board after the parent's move, with the other axis to move. That is a child of the
//! parent too, up to reflection and empty lines, which change nothing that can be made. A child
//! along rests on the wall just moved to, and on both if it serves both of its parent's moves
//! (`twins`). `rests_across` tells for a child across.
//!
//! No win is lost between this rule and the table. Of the searched nodes that can win in time, take
//! the one with the shortest win. Its next node has a shorter one, so neither that nor an equal node
//! was searched, and no bound left it out. So it was left out as idle, and is a child of the parent
//! as well. The same then holds there, and so on up to a root, which rests on nothing: a
//! contradiction. That is also why the table's key needs no `rests`.
//!
//! ```text
//! 2 4 8     after left, the rows are 3, 2 and 2 long. They never grow downward, so no column has
//! 4 2 .     a gap: the tiles rest on the top wall, and up is idle unless it merges. They do not
//! 8 4 .     rest on the bottom wall, as the rows would then never shrink downward.
//! ```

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

    use super::super::testing::{Cases, gapless_rows, lengths};
    use super::*;
    use crate::Direction::{Down, Up};
    use crate::reference::tiles::slide;

    #[test]
    fn a_move_that_merges_nothing_is_idle_exactly_where_the_tiles_rest() {
        let mut idle = 0;
        Cases::seeded(1).check(3000, gapless_rows(Just(4), 3, 9), |rows| {
            for (direction, rests) in [Up, Down].into_iter().zip(rests_across(&lengths(&rows))) {
                let (after, reward) = slide(&rows, direction);
                assert_eq!(after == rows, rests && reward == 0, "{rows:?}");
                idle += usize::from(after == rows);
            }
        });
        assert!(idle > 300);
    }
}
