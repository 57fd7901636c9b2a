//! The strongest player: endgame tables where they fit, and the search elsewhere.
//!
//! Each file uses only those above it:
//!
//! ```text
//! set         the formations that have tables, and which of them a board fits
//! folder      the files of those tables: opening, building and mending them
//! endgames    the open tables, and their best move
//! hints       the public player and its answer
//! ```

mod endgames;
mod folder;
mod hints;
mod set;

pub use endgames::Endgames;
pub use folder::EndgameError;
pub use hints::{Hint, Player, Source};
