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
//! weights       the formula of the built-in one of those
//! cache         the afterstates already valued
//! tree          one search to a fixed horizon
//! passes        ever deeper searches, within a depth or a budget of nodes
//! search        the passes that the settings ask for
//! least_risk    a search of its own, on the learned evaluation for 4x4
//! built_in      the built-in player: one form of each board, on the fastest kind
//! public        `Expectimax`, with its settings
//! lookahead     a search of its own, for a caller who values all afterstates at once
//! ```

mod built_in;
mod cache;
mod evaluation;
#[cfg(feature = "survival")]
mod least_risk;
mod line_sum;
mod lookahead;
mod passes;
mod public;
mod search;
mod tree;
mod weights;

pub use lookahead::{Lookahead, LookaheadError};
pub(super) use public::DEFAULT_EFFORT;
pub use public::Expectimax;
pub(super) use search::Reach;
