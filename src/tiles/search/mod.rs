//! The search for the best tile.
//!
//! Everything rests on one exact question: *can this tile be made in this many moves?*
//!
//! ```text
//! solver      raises the tile until the answer is no; shortest finds the play by asking too
//! hunt        answers the question depth first; threads and crew spread it over cores
//! beam        runs beside the hunt, to find a yes early
//! expand      makes the moves of one node, and children builds those that can still win
//! bound       says which those are, and lookahead and foresight say so before they are built
//! cache       remembers the nodes already taken
//! ```

mod beam;
mod bound;
mod cache;
mod children;
mod crew;
mod expand;

mod foresight;
mod hunt;

mod lookahead;
mod node;
mod outcome;
mod shortest;
mod solver;
mod threads;
mod watch;

pub use outcome::{Outcome, Progress, Statistics};
pub use solver::{Solver, best_tile};

/// No lock here guards a state that a panic could leave half-made: each question starts by
/// clearing what it uses.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
