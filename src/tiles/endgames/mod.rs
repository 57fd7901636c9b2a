//! The set of tables that makes the player strong on 4x4.
//!
//! Each file uses only those above it:
//!
//! ```text
//! set       the formations that have tables, and which of them a board fits
//! lock      one builder at a time in a folder
//! folder    the files of those tables: opening, building and mending them
//! tables    the open tables, and their best move
//! ```

mod folder;
mod lock;
mod set;
mod tables;
#[cfg(any(test, fuzzing))]
mod testing;
#[cfg(test)]
mod tests;

pub use folder::EndgameError;
pub use tables::Endgames;
#[cfg(fuzzing)]
pub use testing::TinyTables;
#[cfg(test)]
pub(super) use tests::{TOP, built};
