//! Packed rows, their move tables and transposition: every kernel, and no board.
//!
//! ```text
//! packed     rows of up to 64 cells, moved eight cells at a time by pattern tables
//! bytes      rows of up to 8 cells in one word, with tables of whole lines where those fit
//! nibbles    a whole 4x4 square in one word, with a table of every line
//! ```

pub(super) mod bytes;
pub(super) mod nibbles;
pub(super) mod packed;
