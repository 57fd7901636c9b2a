//! The search for the best tile.
//!
//! Everything rests on one exact question: *can this tile be made in this many moves?* Each part
//! uses only those above it:
//!
//! ```text
//! outcome, monitor     what a search reports; its limits and counters
//! ranks, question      tiles renumbered as ranks; the question and its answer
//! node                 the states of the search
//! rules/               why a child can be left out, a file for each rule
//! table                the nodes already taken
//! moves/               the roots, a node's two moves, and the children that the rules leave
//! depth_first, beam    the exhaustive search, and one that finds a yes early
//! sliced/              the exhaustive search on 64 nodes at once, for large boards
//! subtrees             splits a large search, and orders the parts
//! work_queue, threads  how other threads help
//! engine               answers a question with all of those
//! shortest             finds the first shortest play by asking further questions
//! small_board          a plain search that settles most small boards before any of this is set up
//! solver               raises the tile until the answer is no
//! ```

mod beam;
mod depth_first;
mod engine;
mod monitor;
mod moves;
mod node;
mod outcome;
mod question;
mod ranks;
mod rules;
mod shortest;
mod sliced;
mod small_board;
mod solver;
mod subtrees;
mod table;
mod threads;
mod work_queue;

pub use outcome::{Outcome, Progress, Statistics};
pub use solver::{Solver, best_tile};
