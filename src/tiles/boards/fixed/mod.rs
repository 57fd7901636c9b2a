//! The board whose shape, up to 8x8, is known when compiling.

mod board;
mod line_table;

pub use board::FixedBoard;
pub use line_table::FixedLineTable;
