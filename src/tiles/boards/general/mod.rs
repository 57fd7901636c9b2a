//! The general board: inline up to 8x8, and on the heap beyond.

mod heap;
mod inline;
mod methods;
mod storage;

pub use storage::Board;
