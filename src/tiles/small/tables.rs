//! Both moves of every line of four cells.

use once_cell::sync::Lazy;

use super::word::{flipped_left_right, lines, transposed};
use crate::tiles::packed::{Lanes, NARROW, Row, RowTables};

pub(super) const LINES: usize = 1 << 16;

/// The reward of a line that merges two 32768s. No four real rewards reach it, and four of these
/// still fit, so one comparison after summing finds an overflow.
pub(super) const OVERFLOW: u32 = 1 << 24;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Entry {
    /// The line moved toward its first and its last cell, laid out as column 0.
    columns: [u64; 2],
    /// The same as row 0.
    rows: [u16; 2],
    /// Both moves merge the same values.
    reward: u32,
}

pub(super) struct LineMoves(Box<[Entry; LINES]>);

/// Both moves along one axis: toward the first cell, then toward the last.
pub(super) struct AxisMoves {
    pub(super) words: [u64; 2],
    pub(super) reward: u32,
}

/// A boxed table with an entry for each line, built without passing through the stack.
pub(super) fn table_of<T>(entry: impl FnMut(u64) -> T) -> Box<[T; LINES]> {
    let entries: Box<[T]> = (0..LINES as u64).map(entry).collect();
    entries.try_into().unwrap_or_else(|_| unreachable!("there is one entry a line"))
}

impl LineMoves {
    #[inline(always)]
    pub(super) fn get() -> &'static Self {
        static TABLE: Lazy<LineMoves> = Lazy::new(LineMoves::build);
        &TABLE
    }

    fn build() -> Self {
        let tables = RowTables::get::<NARROW>();
        let slide = |line: u64| {
            let closed = Row::<NARROW, 1>::load(&[line]).close_gaps(tables);
            let (merged, pairs) = closed.merge(tables);
            let mut reward = 0;
            closed.for_each_flagged(pairs, |exponent| {
                let fits = u64::from(exponent) < Lanes::<NARROW>::MAX_CODE;
                reward += if fits { 2 << exponent } else { OVERFLOW };
            });
            (merged.words()[0] & 0xffff, reward)
        };
        Self(table_of(|line| {
            let (to_first, reward) = slide(line);
            let moves = [to_first, flipped_left_right(slide(flipped_left_right(line)).0)];
            Entry { columns: moves.map(transposed), rows: moves.map(|row| row as u16), reward }
        }))
    }

    #[inline(always)]
    pub(super) fn along_rows<const COLUMNS: usize>(&self, word: u64) -> AxisMoves {
        // A short line is moved to the far end of the four cells, then shifted back to its own.
        let mut moves =
            self.gather(word, |entry, index| entry.rows.map(|row| u64::from(row) << (16 * index)));
        moves.words[1] >>= 4 * (4 - COLUMNS);
        moves
    }

    #[inline(always)]
    pub(super) fn along_columns<const ROWS: usize>(&self, word: u64) -> AxisMoves {
        let mut moves = self.gather(transposed(word), |entry, index| {
            entry.columns.map(|column| column << (4 * index))
        });
        moves.words[1] >>= 16 * (4 - ROWS);
        moves
    }

    #[inline(always)]
    fn gather(&self, word: u64, placed: impl Fn(&Entry, usize) -> [u64; 2]) -> AxisMoves {
        let mut moves = AxisMoves { words: [0; 2], reward: 0 };
        for (index, line) in lines(word).into_iter().enumerate() {
            let entry = &self.0[line];
            let [to_first, to_last] = placed(entry, index);
            moves.words[0] |= to_first;
            moves.words[1] |= to_last;
            moves.reward += entry.reward;
        }
        moves
    }
}
