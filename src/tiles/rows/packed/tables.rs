//! Row-move tables for rows of any length.
//!
//! A table of whole rows stops at five cells. But where tiles go depends only on a *pattern*:
//! which cells are occupied, or which equal the next. So these tables take the pattern of eight
//! cells and give the masks that move them, whatever their values. They stay in the first-level
//! cache and take microseconds to build.

use super::{CHUNK, Lanes, NARROW};
use crate::support::bits::bit_length;
use crate::support::once::BuiltOnce;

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
    fn keeping<const BITS: usize>(kept: usize) -> Self {
        let mut squeeze = Self::default();
        for lane in ones_in(kept) {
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

/// Merges some pairs of a chunk, and leaves the result at its low end.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Merge {
    /// 1 in the lower lane of each pair.
    pub(crate) increments: u64,
    /// Every bit of those lanes.
    pub(crate) pairs: u64,
    /// The lanes that are not merged away.
    pub(crate) survivors: u64,
    pub(crate) squeeze: Squeeze,
    /// Whether the last pair takes the next chunk's first tile.
    pub(super) takes_next: bool,
}

pub(crate) struct RowTables {
    /// By the cells that are occupied.
    pub(crate) gaps: [Squeeze; PATTERNS],
    /// For a chunk of a longer row: by whether its first tile is taken, then by the cells that
    /// equal the next.
    pub(super) chunk_merges: [[Merge; PATTERNS]; 2],
    /// For a whole gapless row: by the cells that differ from the next, which also gives its length,
    /// then by the end that pairs form from.
    pub(crate) row_merges: [[Merge; 2]; PATTERNS],
    /// 2^lane, or 0 for an empty cell.
    pub(crate) powers: [u64; 256],
}

impl RowTables {
    const EMPTY: Self = {
        let squeeze = Squeeze { stages: [0; 3], length: 0 };
        let merge = Merge { increments: 0, pairs: 0, survivors: 0, squeeze, takes_next: false };
        let (chunk_merges, row_merges) = ([[merge; PATTERNS]; 2], [[merge; 2]; PATTERNS]);
        Self { gaps: [squeeze; PATTERNS], chunk_merges, row_merges, powers: [0; 256] }
    };

    /// Take this once, outside any loop over rows.
    #[inline(always)]
    pub(crate) fn get<const BITS: usize>() -> &'static Self {
        static TABLES: [BuiltOnce<RowTables>; 2] = [const { BuiltOnce::new() }; 2];
        TABLES[usize::from(BITS == NARROW)].get_or_init(Self::build::<BITS>)
    }

    fn build<const BITS: usize>() -> Box<Self> {
        let gaps: [_; PATTERNS] = std::array::from_fn(Squeeze::keeping::<BITS>);
        let ones: [u64; PATTERNS] = std::array::from_fn(|cells| {
            (0..CHUNK).map(|lane| (cells as u64 >> lane & 1) << (lane * BITS)).sum()
        });
        // Takes the cells that are there, and the lower cells of the possible pairs in the order
        // in which pairs form.
        let merge = |cells: usize, candidates: &mut dyn Iterator<Item = usize>| {
            let mut lower = 0;
            for cell in candidates {
                let is_free =
                    (cells & !(lower | lower << 1)) >> cell & 1 == 1 && lower & 2 << cell == 0;
                lower |= usize::from(is_free) << cell;
            }
            let kept = cells & !(lower << 1);
            Merge {
                increments: ones[lower],
                pairs: ones[lower] * Lanes::<BITS>::MAX,
                survivors: ones[kept] * Lanes::<BITS>::MAX,
                squeeze: gaps[kept],
                takes_next: lower << 1 >= PATTERNS,
            }
        };
        let chunk_merge = |first_taken: usize, equal: usize| {
            merge(PATTERNS - 1 - first_taken, &mut ones_in(equal))
        };
        let row_merges = |differs: usize| {
            let cells = (1 << bit_length(differs as u64)) - 1;
            let candidates = || ones_in(cells & !differs);
            [merge(cells, &mut candidates()), merge(cells, &mut candidates().rev())]
        };
        // Filled in place: copies on the stack would touch more pages than a short search does.
        let mut tables = Box::new(Self::EMPTY);
        for (pattern, &squeeze) in gaps.iter().enumerate() {
            tables.gaps[pattern] = squeeze;
            tables.chunk_merges[0][pattern] = chunk_merge(0, pattern);
            tables.chunk_merges[1][pattern] = chunk_merge(1, pattern);
            tables.row_merges[pattern] = row_merges(pattern);
        }
        for (lane, power) in (0..).zip(&mut tables.powers) {
            *power = 1u64.unbounded_shl(lane) & !1;
        }
        tables
    }
}

fn ones_in(pattern: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..CHUNK).filter(move |lane| pattern >> lane & 1 == 1)
}
