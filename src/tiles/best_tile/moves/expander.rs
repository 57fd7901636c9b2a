//! Expands one node, in two steps: its own move, then its children.
//!
//! A next move along the same axis sees only the lines, while one across it also sees which wall
//! they rest on. So where both moves leave the same lines, a node has three children, not four:
//!
//! ```text
//!             along the same axis     across, after forward    across, after back
//! 2 2 8       4 8                     4 8  ->  4 2             4 8  ->  8 2
//! 2           2                       2 .      8               . 2      4
//! ```

use super::children::{ChildBuffers, Sink, Wanted};
use super::merge::MergedLines;
use crate::tiles::best_tile::monitor::Counters;
use crate::tiles::best_tile::node::Node;
use crate::tiles::best_tile::question::Path;
use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::best_tile::rules::one_move::{Marks, Pairs};
use crate::tiles::best_tile::rules::quota::{Due, Quotas};
use crate::tiles::rows::packed::{Row, with_chunks};

/// One thread's buffers, and its work since it last polled the limits.
#[derive(Default)]
pub(crate) struct Expander {
    merged: MergedLines,
    children: ChildBuffers,
    marks: Marks,
    pub(crate) counters: Counters,
}

pub(crate) enum Verdict {
    /// The node's move makes the target, by this path from the root.
    Won(Path),
    /// The node's move misses a quota, or is the last.
    Lost,
    /// The children are worth a look.
    Open,
}

impl Expander {
    /// Makes the node's forward move, and adds its merges of ranks above `uncounted` to the node.
    ///
    /// A win is read from the counts alone, and the merged lines are then never used. So the target
    /// may be one too high for its lane, as 16 is for a narrow one.
    #[inline]
    pub(crate) fn slide<const BITS: usize>(
        &mut self,
        node: &mut Node,
        words: &[u64],
        quotas: &Quotas,
        uncounted: Rank,
    ) -> Verdict {
        debug_assert!(uncounted < quotas.target - 1 && usize::from(quotas.target) <= 1 << BITS);
        self.counters.nodes += 1;
        let lines = &words[node.span::<BITS>()];
        with_chunks!(node.width.into(), CHUNKS => {
            self.merged.merge_forward::<BITS, CHUNKS>(lines, &mut node.merges, uncounted)
        });
        if quotas.is_won(&node.merges) {
            let mut path = node.path;
            path.push(node.forward);
            Verdict::Won(path)
        } else if node.moves_left == 1 || quotas.due(&node.merges, node.moves_left).needed > 0 {
            Verdict::Lost
        } else {
            Verdict::Open
        }
    }

    /// Pushes the children of the node that `slide` has just found open.
    #[inline]
    pub(crate) fn push_children<const BITS: usize>(&mut self, node: &Node, sink: &mut Sink<'_>) {
        with_chunks!(node.width.into(), CHUNKS => self.push_children_in::<BITS, CHUNKS>(node, sink));
    }

    #[inline(never)]
    fn push_children_in<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        node: &Node,
        sink: &mut Sink<'_>,
    ) {
        let (merged, count) = (&mut self.merged, usize::from(node.lines));
        let Due { rank, needed } = sink.quotas.due(&node.merges, node.moves_left - 1);
        let (words, longest) = (count * Row::<BITS, CHUNKS>::WORDS, node.width.into());
        let mut pairs_in = |lines: &[u64], lengths: &_| match needed {
            0 => Pairs::default(),
            _ => self.marks.pairs_of::<BITS, CHUNKS>(rank, &lines[..words], (lengths, longest)),
        };
        let forward = pairs_in(&merged.forward, &merged.lengths);
        let back_is_alike = needed == 0 || !merged.may_differ_in::<BITS, CHUNKS>(rank);
        if back_is_alike && forward.most() < needed {
            return;
        }
        let differs = merged.merge_back::<BITS, CHUNKS>(count);
        let back = if back_is_alike { forward } else { pairs_in(merged.back(), &merged.lengths) };

        // Without a merge, these children would repeat a node: see `rules::idle`.
        let is_idle = node.rests.map(|rests| rests && !merged.has_merged);
        let wanted = Wanted {
            along: [merged.has_merged && forward.along >= needed, differs && back.along >= needed],
            across: [
                !is_idle[0] && forward.across[0] >= needed,
                !is_idle[1] && back.across[1] >= needed,
            ],
            differs,
        };
        if wanted.along != [false; 2] || wanted.across != [false; 2] {
            self.counters.cache_hits +=
                self.children.push::<BITS, CHUNKS>(node, merged, wanted, sink);
        }
    }
}
