//! The states of the search.
//!
//! A node is a board together with the axis of its next move. That move starts by closing every
//! gap along the axis, and empty lines never matter again. So a node keeps only the *lines* that
//! hold a tile, without their gaps, and many boards share one node:
//!
//! ```text
//! 2 . 4      . 2 4
//! . . .      . 8 .      both, about to move along their rows, are    2 4
//! . . 8      . . .                                                   8
//! ```

use super::question::Path;
use super::ranks::RANKS;
use crate::Direction;
use crate::support::memory::has_room;
use crate::tiles::rows::packed::{MAX_CELLS, MAX_WORDS, NARROW, lane_at, words_for};

/// Room for the lines of the largest node.
pub(crate) type Lines = [u64; MAX_CELLS * MAX_WORDS];
pub(crate) const NO_LINES: Lines = [0; MAX_CELLS * MAX_WORDS];

#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// The merges of each rank since the root.
    pub(crate) merges: [u16; RANKS],
    pub(crate) path: Path,
    /// Moves still allowed, this node's own included.
    pub(crate) moves_left: u8,
    /// The move toward the first cell of the lines.
    pub(crate) forward: Direction,
    /// The move toward the first line.
    pub(crate) sideways: Direction,
    /// Whether the board is known to rest already on the wall of the forward move, and of the back.
    pub(crate) rests: [bool; 2],
    /// The number of lines.
    pub(crate) lines: u8,
    /// Cells in the longest line.
    pub(crate) width: u8,
    /// Where the lines are in its list's words.
    pub(crate) start: usize,
    /// How promising the node is, where nodes are sorted.
    pub(crate) score: f32,
}

impl Node {
    #[inline]
    pub(crate) fn span<const BITS: usize>(&self) -> std::ops::Range<usize> {
        self.start..self.start + usize::from(self.lines) * words_for(BITS, self.width.into())
    }

    /// The ranks in each line of a node with narrow lanes.
    pub(crate) fn ranks(
        &self,
        words: &[u64],
    ) -> impl Iterator<Item = impl Iterator<Item = u8>> + Clone {
        let width = self.width.into();
        words[self.span::<NARROW>()].chunks_exact(words_for(NARROW, width)).map(move |line| {
            (0..width).map(|cell| lane_at(line, NARROW, cell)).take_while(|&rank| rank != 0)
        })
    }
}

/// Nodes waiting to be expanded, with their lines end to end.
#[derive(Default)]
pub(crate) struct NodeList {
    pub(crate) nodes: Vec<Node>,
    pub(crate) words: Vec<u64>,
}

impl NodeList {
    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        self.words.clear();
    }

    pub(crate) fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.words.capacity() * size_of::<u64>()
    }

    pub(crate) fn bytes_in_use(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.words[..])
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.words.clone_from(&other.words);
    }

    /// Makes room for the children of a node, unless the system refuses it.
    #[inline]
    pub(crate) fn reserve_for_children<const BITS: usize>(&mut self, parent: &Node) -> bool {
        const CHILDREN: usize = 4;
        // A child's lines run along the parent's or across them.
        let side = usize::from(parent.lines.max(parent.width));
        reserve(&mut self.nodes, CHILDREN)
            && reserve(&mut self.words, CHILDREN * side * words_for(BITS, side))
    }

    /// Appends the first `kept` words of each line, and returns where they start.
    #[inline]
    pub(crate) fn push_lines(&mut self, lines: &[u64], stride: usize, kept: usize) -> usize {
        let start = self.words.len();
        match kept {
            _ if kept == stride => self.words.extend_from_slice(lines),
            1 => self.words.extend(lines.chunks_exact(stride).map(|line| line[0])),
            _ => self.words.extend(lines.chunks_exact(stride).flat_map(|line| &line[..kept])),
        }
        start
    }

    pub(crate) fn split_off_oldest<const BITS: usize>(&mut self) -> Self {
        let node = self.nodes.remove(0);
        Self {
            words: self.words[node.span::<BITS>()].to_vec(),
            nodes: vec![Node { start: 0, ..node }],
        }
    }
}

/// Whether a buffer may grow to this size. Small ones may without asking, which would take longer
/// than a small search.
pub(super) fn may_grow(bytes: usize) -> bool {
    const SMALL: usize = 32 << 10;
    bytes <= SMALL || has_room(bytes)
}

#[inline]
fn reserve<T>(items: &mut Vec<T>, more: usize) -> bool {
    items.capacity() - items.len() >= more
        || may_grow(2 * items.capacity() * size_of::<T>()) && items.try_reserve(more).is_ok()
}
