//! Whether a child can meet the quota that is due a move after its own, without building it.
//!
//! **Claim.** The bound is at least the merges of one rank in the child's move and the next.
//!
//! **Why.** The child's move is played only as far as the *place* where each tile comes to rest: its
//! index in the line, from 0. The place is *noted* for each tile that may have the rank afterwards:
//! those that have it now, and those of the rank below that follow their equal. A run of equal tiles
//! shrinks to the same places whichever end its pairs form from, and all of them are noted, the odd
//! tile's too. So the notes cover both of the child's moves. Two tiles of the rank that merge in that
//! move are noted in one place, which counts the merge. The largest of the one-move bounds on the
//! noted places, along and on either wall, then counts the next move's.
//!
//! ```text
//! rank of 4    board    after up    noted places
//!              2 .      4 4         x x       the second 2 follows its equal, and the 4 has the rank;
//!              2 4      8 .         . .       both rest in place 0, so 1 pair of 4s can merge in the
//!              8 .      . .         . .       next move
//! ```
//!
//! A noted place may hold another rank in the end, and two tiles of the rank below may be noted in
//! one place. That can only raise the count, which keeps a child that is then found to lose.
//!
//! `along` finds the places for a child whose move runs along its parent's lines, and `across` for
//! one whose move runs across them. A bound that is one too low seldom changes a search's answer, so
//! each is tested directly.

mod across;
mod along;
mod bit_queue;
mod both;

pub(crate) use across::BoundAcross;
pub(crate) use along::BoundAlong;

/// The most merges of `rank` that one of these moves and any next one make.
#[cfg(test)]
fn most_merges(tiles: &super::testing::Rows, firsts: [crate::Direction; 2], rank: u8) -> u16 {
    use crate::reference::tiles::slide;

    let firsts = firsts.map(|first| slide(tiles, first).0);
    let seconds =
        firsts.iter().flat_map(|after| crate::Direction::ALL.map(|to| slide(after, to).0));
    seconds.map(|after| super::testing::merges_between(tiles, &after, rank)).max().unwrap()
}
