//! When the two moves along an axis can share their work.
//!
//! **Claim.** Both moves merge the same values, and leave lines of the same lengths. Their lines,
//! read without gaps, differ only inside a run of three or more equal tiles.
//!
//! **Why.** Tiles merge only within a run of equal tiles, and a run of `n` has `n / 2` pairs from
//! either end. So each run shrinks to the same cells, and only the place of its odd tile can
//! differ. Those cells hold the run's rank or the next.
//!
//! ```text
//! line       8 2 2 4 4 4        forward    8 4 8 4        back    8 4 4 8
//! ```
//!
//! So the merges are counted once, and the back move is made only for lines with such a run. A next
//! move on the same axis sees only the lines, so where they are equal, one child serves both moves.

use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::rows::packed::{Lanes, Row};

/// Flags the tiles of a gapless line that equal the next two.
#[inline(always)]
pub(crate) fn triples<const BITS: usize, const CHUNKS: usize>(
    line: Row<BITS, CHUNKS>,
) -> Row<BITS, CHUNKS> {
    debug_assert!(!line.has_gap());
    let repeats = line.repeats();
    repeats.zip(repeats.successors(), |this, next| this & next)
}

/// Whether the two moves may leave the tiles of `rank` in different cells of a gapless line. That
/// takes three in a row of `rank` or the one below; three of a higher rank say yes too, needlessly.
#[inline(always)]
pub(crate) fn may_differ_in<const BITS: usize, const CHUNKS: usize>(
    line: Row<BITS, CHUNKS>,
    rank: Rank,
) -> bool {
    let high = line.map(|word| Lanes::<BITS>::above(word, rank.saturating_sub(2)));
    !triples(line).zip(high, |triples, high| triples & high).is_zero()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Just;

    use super::super::testing::{check, gapless_rows, packed};
    use super::*;
    use crate::Direction;
    use crate::reference::tiles::slide;
    use crate::tiles::rows::packed::NARROW;

    #[test]
    fn the_two_moves_differ_only_where_the_rule_allows() {
        let mut differing = 0;
        check(5000, gapless_rows(Just(1), 20, 4), |rows| {
            let line = Row::<NARROW, 3>::load(&packed::<NARROW>(&rows));
            let [forward, back] = [Direction::Left, Direction::Right].map(|direction| {
                let (after, reward) = slide(&rows, direction);
                (after.concat().into_iter().filter(|&tile| tile != 0).collect::<Vec<_>>(), reward)
            });
            assert_eq!((forward.0.len(), forward.1), (back.0.len(), back.1));
            assert!(forward == back || !triples(line).is_zero());
            for rank in 1..=5 {
                let mut cells = forward.0.iter().zip(&back.0);
                let differs = cells.any(|(&a, &b)| (a == 1 << rank) != (b == 1 << rank));
                assert!(!differs || may_differ_in(line, rank), "rank {rank} in {rows:?}");
                differing += usize::from(differs);
            }
        });
        assert!(differing > 1000);
    }
}
