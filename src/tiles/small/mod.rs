//! The board that fits one word.

mod board;
mod line_table;
mod tables;
mod word;

pub use board::SmallBoard;
pub use line_table::LineTable;
