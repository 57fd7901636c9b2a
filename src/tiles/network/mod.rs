//! n-tuple networks: look-up tables over a few cells, summed over the board's symmetries.
//!
//! A [`Network`] estimates the score to come from an *afterstate*: the board after a move and before its spawn.
//! A [`Trainer`] teaches it by playing, and a [`Player`](super::Player) then searches with it.
//!
//! ```
//! use std::sync::Arc;
//! use slideroll::tiles::network::{Network, Trainer};
//! use slideroll::tiles::{Board, Meaning, Player};
//!
//! let mut network = Network::with_tuples(3, 3, &Network::parse_tuples("0134 012", 3)?)?;
//! let training = Trainer::new().games(2000).seed(1).train(&mut network)?;
//! assert!(training.last.mean_score > 1000.0);
//!
//! let board: Board = "2 . . / 4 2 . / 8 8 2".parse()?;
//! let hint = Player::new().network(Arc::new(network)).depth(1).best_move(&board)?;
//! assert_eq!(hint.meaning, Meaning::Score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// In reading order; each file uses only those above it.
//
// error                what can go wrong
// layout, features     where each weight lies; which weights a board has
// public               the network
// safetensors, tdl     the two formats
// file                 opening and saving
// playout, tally       a game in training; what the finished ones come to
// learner              one thread's games, and the update
// trainer              the settings, and the stages

mod error;
mod features;
mod file;
mod layout;
mod learner;
mod playout;
mod public;
mod safetensors;
mod tally;
mod tdl;
mod trainer;

pub use error::NetworkError;
pub use public::Network;
pub use tally::Report;
pub use trainer::{Trainer, Training};
