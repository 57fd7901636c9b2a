//! Rows of small values, packed into words, and the kernels that move them.
//!
//! A value is 0 for an empty cell, and a merge adds 1 to it. Cell 0 is the lowest lane of a row's
//! first word, and lanes past the last cell are 0. A lane is [`NARROW`] or [`WIDE`]:
//!
//! ```text
//! 20 narrow cells   word 0: cells 15..0   word 1: cells 19..16
//! 20 wide cells     word 0: cells 7..0    word 1: cells 15..8    word 2: cells 19..16
//! ```

mod gaps;
mod layout;
mod row;
mod tables;
mod transpose;

pub(crate) use crate::support::lanes::{Lanes, NARROW, WIDE};
pub(crate) use gaps::close_gaps;
pub(crate) use layout::{CHUNK, MAX_CELLS, MAX_WORDS, lane_at, set_lane, words_for};
pub(crate) use row::{Row, with_chunks};
pub(crate) use tables::{Merge, RowTables, boxed};
pub(crate) use transpose::{swap_corners, transpose, transpose_whole_blocks};
