//! The board that fits one word.

mod board;
mod line_table;

pub use board::SmallBoard;
pub use line_table::LineTable;
