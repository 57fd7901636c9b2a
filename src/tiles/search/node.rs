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

use super::bound::CODES;
use crate::Direction;
use crate::tiles::packed::words_for;

/// Up to 255 moves, two bits each.
#[derive(Clone, Copy)]
pub(super) struct Path {
    moves: [u8; 64],
    length: u8,
}

impl Path {
    pub(super) const EMPTY: Self = Self { moves: [0; 64], length: 0 };

    #[inline]
    pub(super) fn push(&mut self, direction: Direction) {
        self.moves[usize::from(self.length / 4)] |= (direction as u8) << (self.length % 4 * 2);
        self.length += 1;
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Direction> {
        (0..usize::from(self.length)).map(|index| {
            Direction::from_low_bits(usize::from(self.moves[index / 4]) >> (index % 4 * 2))
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The merges of each code since the root.
    pub(super) merges: [u16; CODES],
    pub(super) path: Path,
    /// Moves still allowed, this node's own included.
    pub(super) moves_left: u8,
    /// The move toward the first cell of the lines.
    pub(super) forward: Direction,
    /// The move toward the first line.
    pub(super) sideways: Direction,
    /// The number of lines.
    pub(super) lines: u8,
    /// Cells in the longest line.
    pub(super) width: u8,
    /// Where the lines are in the frontier's words.
    pub(super) start: usize,
    /// The beam's opinion of the node.
    pub(super) promise: f32,
}

impl Node {
    #[inline]
    pub(super) fn span<const BITS: usize>(&self) -> std::ops::Range<usize> {
        self.start..self.start + usize::from(self.lines) * words_for(BITS, self.width.into())
    }
}

/// Nodes waiting to be expanded, with their lines end to end.
#[derive(Default)]
pub(super) struct Frontier {
    pub(super) nodes: Vec<Node>,
    pub(super) words: Vec<u64>,
}

impl Frontier {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.words.clear();
    }

    /// Appends the first `kept` words of each line, and returns where they start.
    #[inline]
    pub(super) fn push_lines(&mut self, lines: &[u64], stride: usize, kept: usize) -> usize {
        let start = self.words.len();
        match kept {
            _ if kept == stride => self.words.extend_from_slice(lines),
            1 => self.words.extend(lines.chunks_exact(stride).map(|line| line[0])),
            _ => self.words.extend(lines.chunks_exact(stride).flat_map(|line| &line[..kept])),
        }
        start
    }

    pub(super) fn split_off_oldest<const BITS: usize>(&mut self) -> Self {
        let node = self.nodes.remove(0);
        Self {
            words: self.words[node.span::<BITS>()].to_vec(),
            nodes: vec![Node { start: 0, ..node }],
        }
    }
}
