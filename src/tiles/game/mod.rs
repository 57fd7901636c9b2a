//! The real game: a move, then a spawn if the board changed.

mod batch;
mod batch_boards;
mod one_game;
mod turn;

pub use batch::Batch;
#[cfg(feature = "network")]
pub(super) use batch_boards::wyrand;
pub use batch_boards::{BatchError, BatchGame};
pub use one_game::{Game, ReplayError, StepAllError, step_all};
pub use turn::Turn;
