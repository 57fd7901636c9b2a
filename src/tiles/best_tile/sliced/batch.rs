//! Up to 64 nodes with the same number of moves left.
//!
//! No lane ever reads another. Among children, one that is not *live* may hold anything. In a [`Batch`] it holds
//! zeros, so that new lanes can be ORed in.

use super::plane::{NONE, Numbers, Plane, Tile};
use crate::tiles::best_tile::node::Node;
use crate::tiles::best_tile::question::Path;
use crate::tiles::best_tile::rules::quota::Quotas;
use crate::tiles::rows::packed::NARROW;

/// Five bits count the cells of such a line, and four its merges.
pub(crate) const MOST_SIDE: usize = 30;
pub(crate) const MOST_MOVES: usize = 24;
const ROOT_BITS: usize = 8;
/// In one search.
pub(crate) const MOST_ROOTS: usize = 1 << ROOT_BITS;
const NEED_BITS: usize = 8;
/// A tile's four bits hold ranks below this, which may itself be the target.
const RANKS: usize = 1 << NARROW;

/// Cells are read in pairs, each beside the next, so two empty cells follow every line.
pub(super) type Line = [Tile; MOST_SIDE + 2];
/// Merges that are still needed. A larger quota counts as the largest that fits, which drops no winner.
pub(super) type Need = Numbers<NEED_BITS>;

/// The lines of the nodes, without gaps.
pub(super) struct Grid {
    pub(super) cells: Vec<Line>,
    /// No live lane has a longer line.
    pub(super) lengths: [usize; MOST_SIDE],
    pub(super) lines: usize,
}

impl Grid {
    pub(super) fn new(side: usize) -> Self {
        Self { cells: vec![[Tile::ZERO; MOST_SIDE + 2]; side], lengths: [0; MOST_SIDE], lines: 0 }
    }

    #[inline(always)]
    pub(super) fn end_line(&mut self, line: usize, length: usize) {
        self.lengths[line] = length;
        self.cells[line][length..][..2].fill(Tile::ZERO);
    }

    /// For each line, and two more: the longest from there on.
    pub(super) fn longest_from(&self) -> [usize; MOST_SIDE + 2] {
        let mut longest = [0; MOST_SIDE + 2];
        (0..self.lines)
            .rev()
            .for_each(|line| longest[line] = longest[line + 1].max(self.lengths[line]));
        longest
    }
}

/// The bits of a step: whether the parent made its back move, and whether the child's lines run across the parent's.
pub(super) const BACK: usize = 0;
pub(super) const ACROSS: usize = 1;

/// All of the nodes but their lines.
#[derive(Clone)]
pub(super) struct Facts {
    /// By rank. Valid only for those that a later bound takes, and for the one below the target, which shows a win.
    pub(super) needs: [Need; RANKS + 1],
    /// By the moves that the parent had left: [`BACK`] and [`ACROSS`].
    pub(super) steps: [Numbers<2>; MOST_MOVES + 1],
    /// The index of the root.
    pub(super) root: Numbers<ROOT_BITS>,
    /// As in a [`Node`].
    pub(super) rests: Numbers<2>,
}

impl Facts {
    pub(super) const NONE: Self = Self {
        needs: [Need::ZERO; RANKS + 1],
        steps: [Numbers::ZERO; MOST_MOVES + 1],
        root: Numbers::ZERO,
        rests: Numbers::ZERO,
    };

    /// The path of a lane with this many moves left, up to and with its own move.
    pub(super) fn path(&self, lane: u32, moves_left: usize, roots: &[Node]) -> Path {
        let Node { mut path, mut forward, mut sideways, moves_left: first, .. } =
            roots[self.root.get(lane) as usize];
        for step in
            self.steps[moves_left + 1..=first.into()].iter().rev().map(|step| step.get(lane))
        {
            let direction = if step >> BACK & 1 == 1 { forward.opposite() } else { forward };
            path.push(direction);
            if step >> ACROSS & 1 == 1 {
                (forward, sideways) = (sideways, direction);
            }
        }
        path.push(forward);
        path
    }
}

pub(super) struct Batch {
    pub(super) grid: Grid,
    pub(super) facts: Facts,
    pub(super) live: Plane,
}

impl Batch {
    pub(super) fn new(side: usize) -> Self {
        Self { grid: Grid::new(side), facts: Facts::NONE, live: NONE }
    }

    pub(super) fn clear(&mut self) {
        let Grid { cells, lengths, lines } = &mut self.grid;
        for (line, length) in cells.iter_mut().zip(lengths).take(std::mem::take(lines)) {
            line[..std::mem::take(length)].fill(Tile::ZERO);
        }
        (self.facts, self.live) = (Facts::NONE, NONE);
    }

    /// Puts the root with this index in a free lane.
    pub(super) fn push(&mut self, (index, node): (usize, &Node), words: &[u64], quotas: &Quotas) {
        let lane = self.live.0.trailing_ones();
        self.live.0 |= 1 << lane;
        self.grid.lines = self.grid.lines.max(node.lines.into());
        for ((ranks, line), length) in
            node.ranks(words).zip(&mut self.grid.cells).zip(&mut self.grid.lengths)
        {
            let count = ranks.zip(line).map(|(rank, tile)| tile.set(lane, rank.into())).count();
            *length = count.max(*length);
        }
        for moves_left in 1..=node.moves_left.min(quotas.target - 1) {
            let due = quotas.due(&node.merges, moves_left);
            self.facts.needs[usize::from(due.rank)]
                .set(lane, due.needed.min((1 << NEED_BITS) - 1).into());
        }
        self.facts.root.set(lane, index as u64);
        self.facts.rests.set(lane, u64::from(node.rests[0]) | u64::from(node.rests[1]) << 1);
    }
}
