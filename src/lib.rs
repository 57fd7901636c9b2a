//! Exact, bit-packed engines for two grid puzzles.

mod cell;
mod direction;
pub mod reference;
pub mod tiles;

pub use cell::Cell;
pub use direction::Direction;
