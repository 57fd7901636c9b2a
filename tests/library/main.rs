//! The library against its naive twins, through the public API.

mod api;
mod boards;
mod dice;
mod random;
mod reading;
mod search;
mod small_boards;
