//! Whether a child can meet its quota, without building it.
//!
//! That depends only on where the tiles of one code lie in the parent's lines. The count may be
//! too high, which only costs time, and is never too low.

use crate::bits::ones;
use crate::tiles::packed::{CHUNK, Lanes, Row};

/// By a line's length, the columns that it does not reach when it rests on the bottom of a word,
/// when it rests on the top, and in each half of a word that holds it both ways.
const UNREACHED: [[u64; 3]; 65] = {
    let mut table = [[0; 3]; 65];
    let mut length = 0;
    while length < 64 {
        let (near, far) = (u64::MAX << length, u64::MAX >> length);
        table[length] = [near, far, near & far];
        length += 1;
    }
    table
};
const LOW_HALF: u64 = u32::MAX as u64;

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

    /// Each line comes as a bit for each cell that may hold the code, and its length, which is 1
    /// to `longest`. Pairing greedily finds as many pairs as there can be, so a bit to spare never
    /// loses one.
    #[inline(always)]
    pub(super) fn among(lines: impl Iterator<Item = (u64, u8)>, longest: usize) -> Self {
        let mut along = BitCount::default();
        let mut walls = [Columns::default(); 2];
        let one_word = longest <= 32;
        for (near, length) in lines {
            along.add(near & near >> 1);
            let (far, unreached) =
                (near.rotate_right(length.into()), &UNREACHED[usize::from(length).min(64)]);
            if one_word {
                walls[0].add(near | far, unreached[2]);
            } else {
                walls[0].add(near, unreached[0]);
                walls[1].add(far, unreached[1]);
            }
        }
        let [first, second] = walls.map(|columns| columns.pairs);
        let across = if one_word { first.halves() } else { [first.total(), second.total()] };
        Self { along: along.total(), across }
    }

    /// The pairs of `code` in these gapless lines.
    #[inline(never)]
    pub(super) fn in_lines<const BITS: usize, const CHUNKS: usize>(
        lines: &[u64],
        lengths: &[u8],
        code: u8,
    ) -> Self {
        let holding = |word: u64| Lanes::<BITS>::holding(word, code);
        let places = lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS).map(|line| {
            let line = Row::<BITS, CHUNKS>::load(line);
            match line.shortened() {
                Some(short) => short.map(holding).gather(),
                None => line.map(holding).gather(),
            }
        });
        Self::among(places.zip(lengths.iter().copied()), CHUNKS * CHUNK)
    }
}

/// The columns across some lines, a bit each, as the lines go by.
#[derive(Clone, Copy, Default)]
struct Columns {
    /// Those whose last tile so far has the code and no partner.
    waiting: u64,
    pairs: BitCount,
}

impl Columns {
    #[inline(always)]
    fn add(&mut self, holding: u64, unreached: u64) {
        let paired = self.waiting & holding;
        self.pairs.add(paired);
        self.waiting = self.waiting & unreached | holding ^ paired;
    }
}

/// Counts set bits in words that have few, and seldom the same ones twice.
#[derive(Clone, Copy, Default)]
struct BitCount {
    seen: u64,
    /// In the low and in the high half of the word.
    seen_again: [u16; 2],
}

impl BitCount {
    #[inline(always)]
    fn add(&mut self, bits: u64) {
        for bit in ones(self.seen & bits) {
            self.seen_again[0] += u16::from(bit < 32);
            self.seen_again[1] += u16::from(bit >= 32);
        }
        self.seen |= bits;
    }

    #[inline(always)]
    fn halves(self) -> [u16; 2] {
        let [low, high] = [LOW_HALF, !LOW_HALF].map(|half| (self.seen & half).count_ones() as u16);
        [self.seen_again[0] + low, self.seen_again[1] + high]
    }

    #[inline(always)]
    fn total(self) -> u16 {
        self.seen_again[0] + self.seen_again[1] + self.seen.count_ones() as u16
    }
}
