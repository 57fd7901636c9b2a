//! How many pairs of one code the next move could merge, without building its node.
//!
//! Most children miss their quota. One pass over the parent's lines finds that out for all of
//! them, at a fraction of the cost of transposing and closing gaps.

use crate::tiles::packed::{Lanes, Row};

#[derive(Clone, Copy, Default)]
pub(super) struct Pairs {
    /// For a move along the lines. Never too few: three in a row count as two pairs.
    pub(super) along: u16,
    /// Exactly, for a move across the lines when they rest on their first and on their last cell.
    pub(super) across: [u16; 2],
}

/// `lines` have no gaps, and none is empty.
#[inline(always)]
pub(super) fn count_pairs<const BITS: usize, const CHUNKS: usize>(
    lines: &[u64],
    lengths: &[u8],
    code: u8,
) -> Pairs {
    let mut pairs = Pairs::default();
    // A bit for each column whose last tile so far is a `code` with no partner. Lines on their
    // last cell are pushed to the top of the word.
    let mut waiting = [0u64; 2];
    for (line, &length) in lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS).zip(lengths) {
        let near =
            Row::<BITS, CHUNKS>::load(line).map(|word| Lanes::<BITS>::holding(word, code)).gather();
        let far = near << (64 - length);
        let (along, paired) = (near & near >> 1, [waiting[0] & near, waiting[1] & far]);
        if along | paired[0] | paired[1] != 0 {
            pairs.along += along.count_ones() as u16;
            pairs.across[0] += paired[0].count_ones() as u16;
            pairs.across[1] += paired[1].count_ones() as u16;
        }
        // Only a column that this line does not reach goes on waiting.
        waiting[0] = waiting[0] & (u64::MAX << 1) << (length - 1) | near ^ paired[0];
        waiting[1] = waiting[1] & (u64::MAX >> 1) >> (length - 1) | far ^ paired[1];
    }
    pairs
}
