//! Both moves of every line of four cells.
//!
//! One word holds both, with room between them for the next line's, so four look-ups fill two
//! words that one swap turns into two boards. With `a` for the move toward the first cell and `b`
//! for the other, from the low end:
//!
//! ```text
//! as a row      aaaa .... bbbb ....
//! as a column   a.b. a.b. a.b. a.b.
//! ```

use std::hint::select_unpredictable;

use super::word::{columns, flipped_left_right, rows, transposed};
use crate::Direction;
use crate::support::bits::delta_swap_between;
use crate::support::once::BuiltOnce;
use crate::tiles::rows::packed::{Lanes, NARROW, Row, RowTables, boxed};

pub(crate) const LINES: usize = 1 << 16;

/// The reward of a line that merges two 32768s. No four real rewards reach it, and four of these
/// still fit, so one comparison after summing finds an overflow.
pub(crate) const OVERFLOW: u32 = 1 << 24;

const CACHE_LINE: usize = 64;
/// The tables' sizes are powers of two, so a line's three entries would fall in one cache set.
/// Any few cache lines of zeros before each table keep them apart.
const PADDING_LINES: usize = 13;
const PADDING: usize = PADDING_LINES * CACHE_LINE;
const AS_ROW: usize = PADDING;
const AS_COLUMN: usize = AS_ROW + 8 * LINES + PADDING;
/// Four bytes a line. Both moves merge the same values.
const REWARDS: usize = AS_COLUMN + 8 * LINES + PADDING;

/// The three tables, little-endian.
type Bytes = [u8; REWARDS + 4 * LINES];

#[derive(Clone, Copy)]
pub(crate) struct LineMoves(&'static Bytes);

/// Both moves along one axis: toward the first cell, then toward the last.
pub(crate) struct AxisMoves {
    pub(crate) words: [u64; 2],
    pub(crate) reward: u32,
}

impl LineMoves {
    #[inline(always)]
    pub(crate) fn get() -> Self {
        static TABLES: BuiltOnce<Bytes> = BuiltOnce::new();
        Self(TABLES.get_or_init(build))
    }

    #[inline(always)]
    fn bytes<const N: usize>(self, start: usize) -> [u8; N] {
        self.0[start..start + N].try_into().unwrap_or([0; N])
    }

    #[inline(always)]
    fn word(self, start: usize) -> u64 {
        u64::from_le_bytes(self.bytes(start))
    }

    #[inline(always)]
    fn reward(self, lines: [usize; 4]) -> u32 {
        lines.into_iter().map(|line| u32::from_le_bytes(self.bytes(REWARDS + 4 * line))).sum()
    }

    /// One move of a 4x4 board, and its reward. A game's moves cannot be predicted, so nothing branches on them.
    #[inline(always)]
    pub(crate) fn one_way(self, word: u64, direction: Direction) -> (u64, u32) {
        /// For each direction: where its first entry starts, the bits of its move there, and the bits between lines.
        const WAYS: [(usize, u64, u32); 4] = {
            let (row, column) = (0xffff, 0x000f_000f_000f_000f);
            [
                (AS_ROW, row, 16),
                (AS_COLUMN, column, 4),
                (AS_ROW + 4, row, 16),
                (AS_COLUMN + 1, column, 4),
            ]
        };
        let (start, mask, step) = WAYS[direction.index()];
        let lines = rows(select_unpredictable(direction.is_horizontal(), word, transposed(word)));
        // No start is past this one. Saying so spares the checks of bounds.
        let moved = |line: usize| self.word(start.min(AS_COLUMN + 1) + 8 * line) & mask;
        (lines.into_iter().rfold(0, |word, line| word << step | moved(line)), self.reward(lines))
    }

    #[inline(always)]
    pub(crate) fn along_rows<const COLUMNS: usize>(self, word: u64) -> AxisMoves {
        let rows = rows(word);
        // Reading two bytes early brings in the zeros that end the entry before: a free shift.
        let pair = |first: usize| {
            self.word(AS_ROW + 8 * rows[first]) | self.word(AS_ROW - 2 + 8 * rows[first + 1])
        };
        let [left, right] = delta_swap_between([pair(0), pair(2)], 0xffff_ffff, 32);
        // A short line is moved to the far end of the four cells, then shifted back to its own.
        AxisMoves { words: [left, right >> (4 * (4 - COLUMNS))], reward: self.reward(rows) }
    }

    #[inline(always)]
    pub(crate) fn along_columns<const ROWS: usize>(self, word: u64) -> AxisMoves {
        let columns = columns(word);
        let pair = |first: usize| {
            self.word(AS_COLUMN + 8 * columns[first])
                | self.word(AS_COLUMN + 8 * columns[first + 1]) << 4
        };
        let [up, down] = delta_swap_between([pair(0), pair(2)], 0x00ff_00ff_00ff_00ff, 8);
        AxisMoves { words: [up, down >> (16 * (4 - ROWS))], reward: self.reward(columns) }
    }
}

#[cold]
fn build() -> Box<Bytes> {
    let tables = RowTables::get::<NARROW>();
    let slide = |line: u64| {
        let closed = Row::<NARROW, 1>::load(&[line]).close_gaps(tables);
        let (merged, pairs) = closed.merge(tables);
        let mut reward = 0;
        closed.for_each_flagged(pairs, |exponent| {
            let fits = u64::from(exponent) < Lanes::<NARROW>::MAX;
            reward += if fits { 2 << exponent } else { OVERFLOW };
        });
        (merged.words()[0] & 0xffff, reward)
    };
    let mut bytes: Box<Bytes> = boxed(vec![0; size_of::<Bytes>()]);
    for line in 0..LINES {
        let (forward, reward) = slide(line as u64);
        let back = flipped_left_right(slide(flipped_left_right(line as u64)).0);
        let as_column = transposed(forward) | transposed(back) << 8;
        bytes[AS_ROW + 8 * line..][..8].copy_from_slice(&(forward | back << 32).to_le_bytes());
        bytes[AS_COLUMN + 8 * line..][..8].copy_from_slice(&as_column.to_le_bytes());
        bytes[REWARDS + 4 * line..][..4].copy_from_slice(&reward.to_le_bytes());
    }
    bytes
}
