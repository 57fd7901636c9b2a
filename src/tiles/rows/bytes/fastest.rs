//! Chooses the fastest kernel that can move a board along each axis.

use super::whole_lines::{self, Table};
use super::{AxisMoves, halves, patterns, transposed};

#[inline(always)]
pub(crate) fn along_rows<const ROWS: usize, const COLUMNS: usize>(
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    if whole_lines::holds(&rows, COLUMNS) {
        whole_lines::along_rows::<ROWS, COLUMNS>(Table::get(), rows)
    } else {
        in_two_look_ups::<ROWS, COLUMNS>(rows)
    }
}

#[inline(always)]
pub(crate) fn along_columns<const ROWS: usize, const COLUMNS: usize>(
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    if whole_lines::holds(&rows, ROWS) {
        whole_lines::along_columns::<ROWS, COLUMNS>(Table::get(), rows)
    } else {
        in_two_look_ups::<COLUMNS, ROWS>(transposed(rows)).transposed()
    }
}

#[inline(always)]
fn in_two_look_ups<const LINES: usize, const CELLS: usize>(
    lines: [u64; LINES],
) -> AxisMoves<LINES> {
    if CELLS > whole_lines::SHORT && halves::holds(&lines, CELLS) {
        halves::along_rows::<LINES, CELLS>(lines)
    } else if CELLS > halves::MAX_CELLS {
        patterns::along_rows::<LINES, CELLS>(lines, LINES, CELLS)
    } else {
        with_huge_tiles::<LINES, CELLS>(lines)
    }
}

#[cold]
#[inline(never)]
fn with_huge_tiles<const LINES: usize, const CELLS: usize>(
    lines: [u64; LINES],
) -> AxisMoves<LINES> {
    patterns::along_rows::<LINES, CELLS>(lines, LINES, CELLS)
}

/// Along the rows, then along the columns.
#[inline(always)]
pub(crate) fn along_both<const ROWS: usize, const COLUMNS: usize>(
    rows: &[u64; ROWS],
) -> [AxisMoves<ROWS>; 2] {
    // The fastest path makes no call, not even to build a table, so its lines stay in registers.
    if whole_lines::holds(rows, ROWS.max(COLUMNS))
        && let (Some(for_rows), Some(for_columns)) = (Table::if_built(), Table::if_built())
    {
        return [
            whole_lines::along_rows::<ROWS, COLUMNS>(for_rows, *rows),
            whole_lines::along_columns::<ROWS, COLUMNS>(for_columns, *rows),
        ];
    }
    let [along_rows, along_columns] = &along_each::<ROWS, COLUMNS>(rows);
    [copied(along_rows), copied(along_columns)]
}

#[inline(never)]
fn along_each<const ROWS: usize, const COLUMNS: usize>(rows: &[u64; ROWS]) -> [AxisMoves<ROWS>; 2] {
    [along_rows::<ROWS, COLUMNS>(*rows), along_columns::<ROWS, COLUMNS>(*rows)]
}

/// A copy word by word. After a copy in one piece, the compiler would pass the fastest path's
/// result through memory too.
#[inline(always)]
fn copied<const ROWS: usize>(moves: &AxisMoves<ROWS>) -> AxisMoves<ROWS> {
    let word_by_word = |end: usize| std::array::from_fn(|row| moves.lines[end][row]);
    AxisMoves {
        lines: [word_by_word(0), word_by_word(1)],
        moved: [moves.moved[0], moves.moved[1]],
        merged: moves.merged,
    }
}
