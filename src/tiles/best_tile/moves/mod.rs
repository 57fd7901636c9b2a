//! Move generation: the roots, a node's two moves, and the children that the rules leave.

mod children;
mod expander;
mod merge;
mod roots;

pub(super) use children::Sink;
pub(super) use expander::{Expander, Verdict};
pub(super) use roots::push_roots;
