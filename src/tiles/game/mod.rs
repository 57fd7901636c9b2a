//! The real game: a move, then a spawn if the board changed.

mod batch;
mod batch_boards;
mod one_game;

pub use batch::{Batch, BatchError};
pub use batch_boards::BatchGame;
pub use one_game::{Game, StepAllError, Turn, step_all};
