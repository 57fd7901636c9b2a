//! The real game: a move, then a spawn if the board changed.

mod batch;
mod batch_boards;
mod one_game;

pub use batch::Batch;
pub use batch_boards::{BatchError, BatchGame};
pub use one_game::{Game, StepAllError, Turn, step_all};
