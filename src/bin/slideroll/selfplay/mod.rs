//! Whole games by the built-in player.

mod game;
mod record;
mod summary;

pub use game::{Played, Settings, play};
pub use summary::Summary;
