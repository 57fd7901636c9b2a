//! The search for the best move of the real game, where a tile spawns after each move.
//!
//! ```text
//! position      the player moves: worth the best of its afterstates, or the loss if it has none
//! afterstate    a tile spawns: worth the mean of its positions, or its evaluation at the horizon
//! ```
//!
//! Each file uses only those above it:
//!
//! ```text
//! evaluation    what the search asks of an evaluation, and a caller's own
//! line_sum      evaluations that sum over rows and columns, which allow a faster last move
//! heuristic     the built-in one of those; `weights` holds its formula
//! cache         the afterstates already valued
//! tree          one search to a fixed horizon
//! passes        ever deeper searches, within a depth or a budget of nodes
//! player        the public settings and answer
//! ```

mod cache;
mod evaluation;
mod heuristic;
mod line_sum;
mod passes;
mod player;
mod tree;
mod weights;

pub use player::{Advice, Expectimax};
