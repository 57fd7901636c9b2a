//! Row-move tables for rows of any length.
//!
//! A table of whole rows stops at five cells. But where tiles go depends only on a *pattern*:
//! which cells are occupied, or which equal the next. So these tables take the pattern of eight
//! cells and give the masks that move them, whatever their values. They stay in the first-level
//! cache and take microseconds to build.

use once_cell::sync::Lazy;

use super::{CHUNK, Lanes, NARROW, WIDE};

const PATTERNS: usize = 1 << CHUNK;

/// A boxed array, built without passing through the stack.
pub(crate) fn boxed<T, const N: usize>(entries: Vec<T>) -> Box<[T; N]> {
    entries.try_into().unwrap_or_else(|_| unreachable!("a table has a fixed length"))
}

/// Moves some of a chunk's lanes together at its low end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Squeeze {
    /// The lanes that go down by 1, then by 2, then by 4 places.
    stages: [u64; 3],
    /// Bits in the lanes kept.
    pub(crate) length: usize,
}

impl Squeeze {
    /// Keeps the lanes whose bits are set in `kept`.
    pub(crate) fn keeping<const BITS: usize>(kept: usize) -> Self {
        let mut squeeze = Self::default();
        for lane in (0..CHUNK).filter(|lane| kept >> lane & 1 == 1) {
            let distance = lane - squeeze.length / BITS;
            for (stage, mask) in squeeze.stages.iter_mut().enumerate() {
                let place = lane - distance % (1 << stage);
                *mask |= (Lanes::<BITS>::MAX * (distance >> stage & 1) as u64) << (place * BITS);
            }
            squeeze.length += BITS;
        }
        squeeze
    }

    /// Every lane that is not kept must be 0.
    #[inline(always)]
    pub(super) fn apply<const BITS: usize>(&self, chunk: u64) -> u64 {
        self.apply_stages::<BITS>(chunk, self.stages.len())
    }

    /// [`apply`](Self::apply), where no lane goes down by 2^`stages` places or more.
    #[inline(always)]
    pub(crate) fn apply_stages<const BITS: usize>(&self, mut chunk: u64, stages: usize) -> u64 {
        debug_assert!(self.stages[stages..].iter().all(|&mask| mask == 0));
        for (stage, mask) in self.stages[..stages].iter().enumerate() {
            let moving = chunk & mask;
            chunk = chunk ^ moving | moving >> (BITS << stage);
        }
        chunk
    }
}

/// Merges the pairs that start in a chunk, from its low end.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Merge {
    /// 1 in the first lane of each pair.
    pub(super) increments: u64,
    /// All lanes but the second of each pair.
    pub(super) survivors: u64,
    pub(super) squeeze: Squeeze,
    /// Whether the last pair takes the next chunk's first tile.
    pub(super) takes_next: bool,
}

pub(crate) struct RowTables {
    /// By the cells that are occupied.
    pub(super) gaps: [Squeeze; PATTERNS],
    /// By whether the first tile is taken, then by the cells that equal the next.
    pub(super) merges: [[Merge; PATTERNS]; 2],
}

impl RowTables {
    /// Take this once, outside any loop over rows.
    #[inline]
    pub(crate) fn get<const BITS: usize>() -> &'static Self {
        static FOR_NARROW: Lazy<Box<RowTables>> = Lazy::new(RowTables::build::<NARROW>);
        static FOR_WIDE: Lazy<Box<RowTables>> = Lazy::new(RowTables::build::<WIDE>);
        if BITS == NARROW { &FOR_NARROW } else { &FOR_WIDE }
    }

    fn build<const BITS: usize>() -> Box<Self> {
        let ones: [u64; PATTERNS] = std::array::from_fn(|pattern| {
            (0..CHUNK).map(|lane| (pattern as u64 >> lane & 1) << (lane * BITS)).sum()
        });

        let mut tables = Box::new(Self {
            gaps: [Squeeze::default(); PATTERNS],
            merges: [[Merge::default(); PATTERNS]; 2],
        });
        for pattern in 0..PATTERNS {
            tables.gaps[pattern] = Squeeze::keeping::<BITS>(pattern);
        }
        for first_taken in 0..2 {
            for pattern in 0..PATTERNS {
                let mut taken = first_taken;
                for lane in 0..CHUNK {
                    taken |= (pattern & !taken & 1 << lane) << 1;
                }
                let kept = !taken % PATTERNS;
                tables.merges[first_taken][pattern] = Merge {
                    increments: ones[taken >> 1],
                    survivors: ones[kept] * Lanes::<BITS>::MAX,
                    squeeze: tables.gaps[kept],
                    takes_next: taken >= PATTERNS,
                };
            }
        }
        tables
    }
}
