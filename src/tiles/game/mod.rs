//! The real game: a move, then a spawn if the board changed.

mod one_game;

pub use one_game::{Game, StepAllError, Turn, step_all};
