//! Both moves of any line of up to eight cells, in two look-ups.
//!
//! Where tiles go depends only on a pattern of eight bits, never on their values. The first
//! pattern closes the gaps. The second then gives the pairs from either end, and the length.
//!
//! ```text
//! line                     3 . 3 3 5 .
//! occupied                 1 0 1 1 1 0
//! gaps closed              3 3 3 5 . .
//! differs from the next    0 0 1 1 0 0     the last 1 is the last tile
//! merged from cell 0       4 3 5 . . .
//! merged from the end      3 4 5 . . .     then shifted to . . . 3 4 5
//! ```

use once_cell::race::OnceBox;

use super::{AxisMoves, Bytes, MAX_SIDE};
use crate::bits::bit_length;
use crate::tiles::rows::packed::{Squeeze, WIDE};

const PATTERNS: usize = 1 << MAX_SIDE;

/// Merges the pairs that form from one end, and leaves the result at cell 0.
#[derive(Clone, Copy, Default)]
struct Merge {
    /// 1 in the lower cell of each pair.
    increments: u64,
    /// All cells but the higher of each pair.
    survivors: u64,
    squeeze: Squeeze,
}

impl Merge {
    /// Takes the lower cells of the possible pairs, in the order in which pairs form.
    fn of(length: usize, candidates: impl Iterator<Item = usize>) -> Self {
        let (mut increments, mut paired, mut kept) = (0, 0, (1 << length) - 1);
        for cell in candidates {
            if paired >> cell & 0b11 == 0 {
                increments |= 1 << (cell * WIDE);
                paired |= 0b11 << cell;
                kept ^= 0b10 << cell;
            }
        }
        let survivors = !((increments << WIDE) * Bytes::MAX);
        Self { increments, survivors, squeeze: Squeeze::keeping::<WIDE>(kept) }
    }

    #[inline(always)]
    fn apply<const CELLS: usize>(&self, closed: u64) -> u64 {
        // The last cell has at most this many whole pairs before it.
        let farthest = (CELLS - 1) / 2;
        let merged = (closed + self.increments) & self.survivors;
        self.squeeze.apply_stages::<WIDE>(merged, bit_length(farthest as u64).into())
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Merges {
    from_each_end: [Merge; 2],
    /// Every bit of the lower cell of each pair that forms from cell 0.
    pairs: u64,
}

pub(crate) struct PatternTables {
    /// By the cells that are occupied.
    gaps: [Squeeze; PATTERNS],
    /// By the cells of a gapless line that differ from the next.
    merges: [Merges; PATTERNS],
    /// 2^byte, or 0 for an empty cell.
    powers: [u64; 256],
}

impl PatternTables {
    /// Take this once, outside any loop over lines.
    #[inline(always)]
    pub(crate) fn get() -> &'static Self {
        static TABLES: OnceBox<PatternTables> = OnceBox::new();
        TABLES.get_or_init(Self::build)
    }

    #[cold]
    fn build() -> Box<Self> {
        let merges = |differs: usize| {
            let length = usize::from(bit_length(differs as u64));
            let candidates = (0..length).filter(|cell| differs >> cell & 1 == 0);
            let forward = Merge::of(length, candidates.clone());
            let back = Merge::of(length, candidates.rev());
            debug_assert_eq!(forward.squeeze.length, back.squeeze.length);
            Merges { from_each_end: [forward, back], pairs: forward.increments * Bytes::MAX }
        };
        Box::new(Self {
            gaps: std::array::from_fn(Squeeze::keeping::<WIDE>),
            merges: std::array::from_fn(merges),
            powers: std::array::from_fn(|byte| 1u64.unbounded_shl(byte as u32) & !1),
        })
    }

    /// Both moves of a line of `cells` cells, which is at most `CELLS`, and what they merge.
    #[inline(always)]
    pub(super) fn moves<const CELLS: usize>(&self, line: u64, cells: usize) -> ([u64; 2], u64) {
        self.merge::<CELLS>(self.close_gaps::<CELLS>(line), cells)
    }

    #[inline(always)]
    fn close_gaps<const CELLS: usize>(&self, line: u64) -> u64 {
        self.gaps[pattern(line)].apply_stages::<WIDE>(line, bit_length(CELLS as u64 - 1).into())
    }

    #[inline(always)]
    fn merge<const CELLS: usize>(&self, closed: u64, cells: usize) -> ([u64; 2], u64) {
        debug_assert!(cells <= CELLS && closed & !super::first_cells(cells) == 0);
        let Merges { from_each_end: [forward, back], pairs } =
            &self.merges[pattern(closed ^ closed >> WIDE)];

        // The shift wraps only for an empty line of eight cells, which is 0 anyway.
        let spare_bits = (cells * WIDE - back.squeeze.length) as u32;
        let lines =
            [forward.apply::<CELLS>(closed), back.apply::<CELLS>(closed).wrapping_shl(spare_bits)];

        // No two pairs start side by side, so the odd cells can be folded onto the even ones.
        let folded = (closed & pairs) | (closed & pairs) >> WIDE;
        let mut merged = 0;
        for pair in 0..CELLS / 2 {
            merged += self.powers[usize::from((folded >> (2 * pair * WIDE)) as u8)];
        }
        (lines, merged)
    }
}

/// Moves the first `count` lines, of `cells` cells, which is at most `CELLS`.
#[inline(always)]
pub(crate) fn along_rows<const LINES: usize, const CELLS: usize>(
    lines: [u64; LINES],
    count: usize,
    cells: usize,
) -> AxisMoves<LINES> {
    // A line's steps all wait for each other. In two passes, the processor overlaps more lines.
    let (tables, mut closed) = (PatternTables::get(), lines);
    for line in closed.iter_mut().take(count) {
        *line = tables.close_gaps::<CELLS>(*line);
    }
    AxisMoves::of_each(lines, count, |index, _| tables.merge::<CELLS>(closed[index], cells))
}

/// A bit for each cell that is not 0.
#[inline(always)]
fn pattern(line: u64) -> usize {
    Bytes::gather(Bytes::occupied_if_small(line)) as usize
}
