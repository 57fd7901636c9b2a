//! The exhaustive search, with an explicit stack that threads can split.

use super::moves::{Expander, Sink, Verdict};
use super::node::NodeList;
use super::question::Path;
use super::rules::quota::Quotas;
use super::table::Table;

/// Expands up to `count` nodes from the top of the stack. Returns a winning path if it meets one.
pub(super) fn expand<const BITS: usize>(
    count: u64,
    stack: &mut NodeList,
    expander: &mut Expander,
    quotas: &Quotas,
    table: &Table,
) -> Option<Path> {
    for _ in 0..count {
        let mut node = stack.nodes.pop()?;
        let uncounted = quotas.met_up_to(&node.merges, node.moves_left);
        let verdict = expander.slide::<BITS>(&mut node, &stack.words, quotas, uncounted);
        stack.words.truncate(node.start);
        match verdict {
            Verdict::Won(path) => return Some(path),
            Verdict::Lost => {}
            Verdict::Open => {
                expander.push_children::<BITS>(&node, &mut Sink { quotas, table, list: stack })
            }
        }
    }
    None
}
