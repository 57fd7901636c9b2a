//! The depth-first search on 64 nodes at once.
//!
//! Bit `l` of every word belongs to the node in *lane* `l`, so each operation works on 64 boards.
//! Lanes make only real moves, and are dropped only by the rules that `rules` proves. There is no table,
//! which large boards seldom hit. Each file uses only those above it:
//!
//! ```text
//! plane      a bit, a tile and a count for each lane
//! batch      64 nodes: their lines, quotas and paths
//! holes      closing the holes in a line
//! moves      both moves of a batch, and its four batches of children
//! bound      the two-move bound, which drops most of those
//! pool       where the lanes that are left wait for enough others
//! search     the recursion over the levels
//! ```

mod batch;
mod bound;
mod holes;
mod moves;
mod plane;
mod pool;
mod search;
#[cfg(test)]
mod tests;

pub(super) use batch::{MOST_MOVES, MOST_ROOTS, MOST_SIDE};
pub(super) use search::Sliced;
