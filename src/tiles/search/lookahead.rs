//! Whether a child can meet its quota, without building it.
//!
//! That depends only on where the tiles of one code lie in the parent's lines. The count may be
//! too high, which only costs time, and is never too low.

use crate::bits::ones;
use crate::tiles::packed::{Lanes, Row};

/// By a line's length, the columns that it leaves free at the top and at the bottom of a word.
const UNREACHED: [[u64; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut length = 0;
    while length < 64 {
        table[length] = [u64::MAX << length, u64::MAX >> length];
        length += 1;
    }
    table
};

/// The most pairs of one code that the next move can merge.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairs {
    /// For a move along the lines. Three in a row count as two pairs.
    pub(super) along: u16,
    /// For a move across the lines, when they rest on their first and on their last cell.
    pub(super) across: [u16; 2],
}

impl Pairs {
    pub(super) fn most(self) -> u16 {
        self.along.max(self.across[0]).max(self.across[1])
    }

    /// Each line comes as a bit for each cell that may hold the code, and its length, never 0.
    /// Pairing greedily finds as many pairs as there can be, so a spare bit never loses one.
    #[inline(always)]
    pub(super) fn among(lines: impl Iterator<Item = (u64, u8)>) -> Self {
        let mut found = [BitCount::default(); 3];
        // A bit for each column whose last tile so far has the code and no partner. Lines that
        // rest on their last cell are pushed to the top of the word.
        let mut waiting = [0u64; 2];
        for (near, length) in lines {
            let (placed, unreached) =
                ([near, near.rotate_right(length.into())], UNREACHED[usize::from(length)]);
            for wall in 0..2 {
                let paired = waiting[wall] & placed[wall];
                found[wall].add(paired);
                waiting[wall] = waiting[wall] & unreached[wall] | placed[wall] ^ paired;
            }
            found[2].add(near & near >> 1);
        }
        let [near, far, along] = found.map(BitCount::total);
        Self { along, across: [near, far] }
    }

    /// One move ahead: the pairs of `code` in these gapless lines.
    #[inline(never)]
    pub(super) fn in_lines<const BITS: usize, const CHUNKS: usize>(
        lines: &[u64],
        lengths: &[u8],
        code: u8,
    ) -> Self {
        let places = lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS).map(|line| {
            Row::<BITS, CHUNKS>::load(line).map(|word| Lanes::<BITS>::holding(word, code)).gather()
        });
        Self::among(places.zip(lengths.iter().copied()))
    }
}

/// Counts set bits in words that have few, and seldom the same ones twice.
#[derive(Clone, Copy, Default)]
struct BitCount {
    bits: u64,
    repeats: u32,
}

impl BitCount {
    #[inline(always)]
    fn add(&mut self, bits: u64) {
        if self.bits & bits != 0 {
            self.repeats += ones(self.bits & bits).count() as u32;
        }
        self.bits |= bits;
    }

    #[inline(always)]
    fn total(self) -> u16 {
        (self.repeats + self.bits.count_ones()) as u16
    }
}
