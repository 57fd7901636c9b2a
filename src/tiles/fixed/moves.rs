//! Chooses the fastest kernel that can move a board along each axis.

use crate::tiles::byte_rows::whole_lines::{self, SHORT};
use crate::tiles::byte_rows::{AxisMoves, patterns};

#[inline(always)]
pub(super) fn along_rows<const ROWS: usize, const COLUMNS: usize>(
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    if whole_lines::holds(&rows, COLUMNS) {
        return whole_lines::along_rows::<ROWS, COLUMNS>(rows);
    }
    if COLUMNS <= SHORT {
        rarely();
    }
    patterns::along_rows::<ROWS, COLUMNS>(rows, COLUMNS)
}

#[inline(always)]
pub(super) fn along_columns<const ROWS: usize, const COLUMNS: usize>(
    rows: [u64; ROWS],
) -> AxisMoves<ROWS> {
    if whole_lines::holds(&rows, ROWS) {
        return whole_lines::along_columns::<ROWS, COLUMNS>(rows);
    }
    if ROWS <= SHORT {
        rarely();
    }
    patterns::along_columns::<ROWS, COLUMNS>(rows, ROWS)
}

/// Tells the compiler to keep the calling branch out of the way.
#[cold]
#[inline(always)]
fn rarely() {}
