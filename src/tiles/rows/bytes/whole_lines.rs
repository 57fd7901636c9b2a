//! Both moves of a line of up to five small tiles, in one look-up.
//!
//! An entry holds both moved lines in one word, so one transposition serves up and down together.
//!
//! ```text
//!                 cells       largest byte   the two lines              size
//! ShortLines      1 to 4      17             low and high half          3 MiB a width
//! FiveCellLines   5           14             low and high nibbles       8 MiB
//! ```

use super::{AxisMoves, Bytes, all_at_most, first_cells, for_each_line, patterns, transposed};
use crate::support::once::BuiltOnce;
use crate::tiles::rows::packed::{WIDE, boxed};

/// Whether a table holds every line of `cells` cells along or across these rows.
#[inline(always)]
pub(crate) fn holds(rows: &[u64], cells: usize) -> bool {
    match cells {
        ..=SHORT => all_at_most(rows, SHORT_LARGEST),
        5 => all_at_most(rows, FIVE_LARGEST),
        _ => false,
    }
}

/// Moves rows that a table [`holds`].
#[inline(always)]
pub(crate) fn along_rows<const ROWS: usize, const COLUMNS: usize>(
    table: Table<COLUMNS>,
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    let (both, summary) = table.look_up(rows);
    if COLUMNS > SHORT {
        return summary.with_lines(split(both, 4, first_cells(COLUMNS) & LOW_NIBBLES));
    }
    summary.with_lines(split(both, 32, u32::MAX.into()))
}

/// Moves columns that a table [`holds`], and gives the rows.
#[inline(always)]
pub(crate) fn along_columns<const ROWS: usize, const COLUMNS: usize>(
    table: Table<ROWS>,
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    let (both, summary) = table.look_up::<COLUMNS>(transposed(rows));
    if ROWS > SHORT {
        return summary.with_lines(split(transposed(both), 4, LOW_NIBBLES));
    }
    let stacked: [u64; 2 * SHORT] = transposed(both);
    let mut lines = [[0; ROWS]; 2];
    lines[0].copy_from_slice(&stacked[..ROWS]);
    lines[1].copy_from_slice(&stacked[SHORT..][..ROWS]);
    summary.with_lines(lines)
}

const LOW_NIBBLES: u64 = Bytes::ONES * 0x0f;

#[inline(always)]
fn split<const LINES: usize>(both: [u64; LINES], distance: u32, mask: u64) -> [[u64; LINES]; 2] {
    let mut lines = [both; 2];
    for index in 0..LINES {
        lines[0][index] &= mask;
        lines[1][index] = both[index] >> distance & mask;
    }
    lines
}

/// For each line: the forward move, the back move and the summary.
type ShortLines = [[u32; 3]; SHORT_SLOTS];
/// For each line: five bytes with a nibble of each move, then the summary.
type FiveCellLines = [u64; FIVE_SLOTS];

static SHORT_LINES: [BuiltOnce<ShortLines>; SHORT] = [const { BuiltOnce::new() }; SHORT];
static FIVE_CELL_LINES: BuiltOnce<FiveCellLines> = BuiltOnce::new();

/// The table for lines of `CELLS` cells.
#[derive(Clone, Copy)]
pub(crate) enum Table<const CELLS: usize> {
    Short(ShortMoves),
    Five(&'static FiveCellLines),
}

impl<const CELLS: usize> Table<CELLS> {
    #[inline(always)]
    pub(crate) fn get() -> Self {
        match CELLS {
            ..=SHORT => Self::Short(ShortMoves::get(CELLS)),
            _ => Self::Five(FIVE_CELL_LINES.get_or_init(build_five)),
        }
    }

    #[inline(always)]
    pub(crate) fn if_built() -> Option<Self> {
        match SHORT_LINES.get(CELLS - 1) {
            Some(table) => table.get().map(ShortMoves).map(Self::Short),
            None => FIVE_CELL_LINES.get().map(Self::Five),
        }
    }

    #[inline(always)]
    fn look_up<const LINES: usize>(self, lines: [u64; LINES]) -> ([u64; LINES], Summary) {
        debug_assert!(holds(&lines, CELLS));
        let (mut entries, mut total) = (lines, 0);
        for entry in &mut entries {
            match self {
                Self::Short(table) => {
                    let ([forward, back], summary) = table.look_up(*entry);
                    *entry = forward | back << 32;
                    total += summary;
                }
                Self::Five(table) => {
                    *entry = table[five_slot(*entry)];
                    total += (*entry >> FIVE_SUMMARY_SHIFT) as u32;
                }
            }
        }
        (entries, Summary(total))
    }
}

/// The table for short lines of some length.
#[derive(Clone, Copy)]
pub(crate) struct ShortMoves(&'static ShortLines);

impl ShortMoves {
    #[inline(always)]
    pub(crate) fn get(cells: usize) -> Self {
        Self(SHORT_LINES[cells - 1].get_or_init(|| build_short(cells)))
    }

    /// Both moves of a line, and a summary that can be added to those of other lines.
    #[inline(always)]
    pub(crate) fn look_up(self, line: u64) -> ([u64; 2], u32) {
        let [forward, back, summary] = self.0[short_slot(line)];
        ([forward.into(), back.into()], summary)
    }

    /// Whether each move changes any of the lines whose summaries have this sum.
    #[inline(always)]
    pub(crate) fn moved(summaries: u32) -> [bool; 2] {
        [summaries & 0x0f != 0, summaries & 0xf0 != 0]
    }
}

/// Three counters that are summed over up to eight lines in one addition each: from the low end,
/// 4 bits for the lines that move forward, 4 for those that move back, and half of what they merge.
#[derive(Clone, Copy)]
struct Summary(u32);

impl Summary {
    #[inline(always)]
    fn of(line: u64, [forward, back]: [u64; 2], merged: u64) -> Self {
        // Each term of `merged` is even, so its lowest bit leaves the counters alone.
        debug_assert!(merged.is_multiple_of(2) && merged <= 2 << SHORT_LARGEST);
        Self(u32::from(forward != line) | u32::from(back != line) << 4 | (merged as u32) << 7)
    }

    #[inline(always)]
    fn with_lines<const LINES: usize>(self, lines: [[u64; LINES]; 2]) -> AxisMoves<LINES> {
        AxisMoves { lines, moved: ShortMoves::moved(self.0), merged: u64::from(self.0 >> 8) << 1 }
    }
}

/// The most cells of a short line.
pub(crate) const SHORT: usize = 4;
/// 131072, the largest tile of a 4x4 game.
pub(crate) const SHORT_LARGEST: u8 = 17;
pub(crate) const SHORT_SLOTS: usize = 1 << 18;

/// A perfect hash of the short lines, which costs a product and a shift; a test checks that no two
/// collide. Cell 3 counts for 1 slot and cell 0 for 18, so similar lines share cache lines. The
/// weights of the other two follow from those, and spread such blocks over the table.
#[inline(always)]
pub(crate) fn short_slot(line: u64) -> usize {
    slot_of_product(short_product(line))
}

/// The first step of [`short_slot`]. It is linear, so a change to a line adds the change's product.
#[inline(always)]
pub(crate) fn short_product(line: u64) -> u64 {
    line.wrapping_mul(0x0004_8100_0040_0000)
}

#[inline(always)]
pub(crate) fn slot_of_product(product: u64) -> usize {
    (product >> (u64::BITS - SHORT_SLOTS.ilog2())) as usize
}

#[cold]
fn build_short(cells: usize) -> Box<ShortLines> {
    let mut table = boxed(vec![[0; 3]; SHORT_SLOTS]);
    for_each_line(cells, SHORT_LARGEST, |line| {
        let (lines, merged) = patterns::moves::<SHORT>(line, cells);
        let summary = Summary::of(line, lines, merged);
        table[short_slot(line)] = [lines[0] as u32, lines[1] as u32, summary.0];
    });
    table
}

/// Two of these merge into the largest nibble.
const FIVE_LARGEST: u8 = 14;
const FIVE_SLOTS: usize = 1 << 20;
const FIVE_SUMMARY_SHIFT: usize = 5 * WIDE;

/// Cells 3 and 4 move into the empty high nibbles of cells 0 and 1.
#[inline(always)]
fn five_slot(line: u64) -> usize {
    (line | line >> 20) as usize % FIVE_SLOTS
}

#[cold]
fn build_five() -> Box<FiveCellLines> {
    let mut table = boxed(vec![0; FIVE_SLOTS]);
    for_each_line(5, FIVE_LARGEST, |line| {
        let (lines, merged) = patterns::moves::<5>(line, 5);
        let summary = u64::from(Summary::of(line, lines, merged).0);
        debug_assert!(summary >> (64 - FIVE_SUMMARY_SHIFT) == 0);
        table[five_slot(line)] = lines[0] | lines[1] << 4 | summary << FIVE_SUMMARY_SHIFT;
    });
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_short_lines_share_a_slot() {
        let mut slots = std::collections::HashSet::new();
        for_each_line(SHORT, SHORT_LARGEST, |line| assert!(slots.insert(short_slot(line))));
        assert_eq!(slots.len(), 18 * 18 * 18 * 18);
    }
}
