//! The general board: inline up to 8x8, and on the heap beyond.

mod general;
mod heap;
mod inline;
mod storage;

pub use storage::Board;
