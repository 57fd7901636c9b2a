//! One node's two moves, and its children.
//!
//! Both moves merge the same tiles' worth, and leave the same lines unless three equal tiles
//! stand in a row. A next move on the same axis sees only those lines, while one across it also
//! sees which wall they rest on. So a node usually has three children, not four:
//!
//! ```text
//!                 along the same axis     across, after forward    across, after back
//! 2 2 8           4 8                     4 8  ->  4 2             4 8  ->  4
//! 2               2                       2 .      8               . 2      8 2
//! ```

use super::bound::{CODES, Goal, Ladder};
use super::cache::Cache;
use super::node::{Frontier, Node, Path};
use crate::tiles::packed::{
    self, Lanes, MAX_CELLS, MAX_WORDS, Row, RowTables, with_chunks, words_for,
};
use crate::tiles::{Board, TileBoard};
use crate::{Cell, Direction};

type Lines = [u64; MAX_CELLS * MAX_WORDS];

/// Scratch space for expanding nodes, and a tally of the work.
pub(super) struct Expander {
    /// The lines after the forward move and after the back move, all starting at cell 0.
    merged: [Lines; 2],
    /// The lines after the back move, resting on the far wall.
    far: Lines,
    child: Lines,
    /// Whether the two moves leave different lines.
    moves_differ: bool,
    /// Cells in the longest merged line.
    width: usize,
    pub(super) tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) nodes: u64,
    pub(super) cache_hits: u64,
}

pub(super) enum Verdict {
    /// The node's move makes the target, by this path from the root.
    Won(Path),
    /// The node's move misses a quota, or is the last.
    Lost,
    /// The children are worth a look.
    Open,
}

impl Default for Expander {
    fn default() -> Self {
        const BLANK: Lines = [0; MAX_CELLS * MAX_WORDS];
        Self {
            merged: [BLANK; 2],
            far: BLANK,
            child: BLANK,
            moves_differ: false,
            width: 0,
            tally: Tally::default(),
        }
    }
}

/// Where children go.
pub(super) struct Brood<'a> {
    pub(super) goal: &'a Goal,
    pub(super) cache: &'a Cache,
    pub(super) frontier: &'a mut Frontier,
}

impl Expander {
    /// Adds the two nodes of a board that has a tile.
    pub(super) fn plant<const BITS: usize>(
        &mut self,
        board: &Board,
        ladder: &Ladder,
        moves: u8,
        frontier: &mut Frontier,
    ) {
        let (rows, columns) = (board.rows(), board.columns());
        let stride = words_for(BITS, columns);
        let cells = &mut self.far[..rows * stride];
        cells.fill(0);
        for (cell, code) in Cell::all(rows, columns).zip(board.codes()) {
            packed::set_code(
                &mut cells[cell.row * stride..],
                BITS,
                cell.column,
                ladder.renumber(code),
            );
        }
        packed::transpose::<BITS>(&self.far, stride, (rows, columns), &mut self.child);

        for (forward, cells, count, length) in [
            (Direction::Up, &mut self.child, columns, rows),
            (Direction::Left, &mut self.far, rows, columns),
        ] {
            let width = with_chunks!(length, CHUNKS => close_gaps::<BITS, CHUNKS>(cells, count));
            let start = frontier.words.len();
            let lines =
                cells.chunks_exact(words_for(BITS, length)).take(count).filter(|line| line[0] != 0);
            frontier.words.extend(lines.flat_map(|line| &line[..words_for(BITS, width)]));
            frontier.nodes.push(Node {
                merges: [0; CODES],
                path: Path::EMPTY,
                moves_left: moves,
                forward,
                lines: ((frontier.words.len() - start) / words_for(BITS, width)) as u8,
                width: width as u8,
                start,
                promise: 0.0,
            });
        }
    }

    /// Makes the node's two moves, and adds their merges to its counts.
    #[inline]
    pub(super) fn slide<const BITS: usize>(
        &mut self,
        node: &mut Node,
        words: &[u64],
        goal: &Goal,
    ) -> Verdict {
        self.tally.nodes += 1;
        let lines = &words[node.span::<BITS>()];
        with_chunks!(node.width.into(), CHUNKS => self.merge::<BITS, CHUNKS>(node, lines, goal.uncounted));
        if node.merges[usize::from(goal.target - 1)] > 0 {
            let mut path = node.path;
            path.push(node.forward);
            Verdict::Won(path)
        } else if node.moves_left == 1 || goal.owed(&node.merges, node.moves_left).1 > 0 {
            Verdict::Lost
        } else {
            Verdict::Open
        }
    }

    /// Adds the children of the node that `slide` has just found open.
    #[inline]
    pub(super) fn branch<const BITS: usize>(&mut self, node: &Node, brood: &mut Brood<'_>) {
        with_chunks!(node.width.into(), CHUNKS => self.branch_with::<BITS, CHUNKS>(node, brood));
    }

    #[inline(never)]
    fn merge<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        node: &mut Node,
        lines: &[u64],
        uncounted: u8,
    ) {
        let (tables, stride) = (RowTables::get::<BITS>(), Row::<BITS, CHUNKS>::WORDS);
        let [forward, back] = self.merged.each_mut().map(|lines| lines.chunks_exact_mut(stride));
        let mut outline = Row::<BITS, CHUNKS>::default();
        self.moves_differ = false;
        for (line, (forward, back)) in lines.chunks_exact(stride).zip(forward.zip(back)) {
            let line = Row::<BITS, CHUNKS>::load(line);
            let (merged, pairs) = line.merge(tables);
            merged.store(forward);
            merged.store(back);
            outline = outline.zip(merged, |outline, word| outline | word);

            let counted =
                pairs.zip(line, |pairs, word| pairs & Lanes::<BITS>::above(word, uncounted));
            line.for_each_flagged(counted, |code| node.merges[usize::from(code) % CODES] += 1);

            // The end that pairs form from matters only where three equal tiles stand together.
            let repeats = line.repeats();
            if !repeats.zip(repeats.successors(), |this, next| this & next).is_zero() {
                let cells = CHUNKS * packed::CHUNK;
                line.mirrored(cells).merge(tables).0.mirrored(cells).close_gaps(tables).store(back);
                self.moves_differ |= forward != back;
            }
        }
        self.width = outline.length();
    }

    #[inline(never)]
    fn branch_with<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        node: &Node,
        brood: &mut Brood<'_>,
    ) {
        let (stride, count, width) =
            (Row::<BITS, CHUNKS>::WORDS, usize::from(node.lines), self.width);
        let (due, owed) = brood.goal.owed(&node.merges, node.moves_left - 1);
        let moves = [node.forward, node.forward.opposite()];
        let child = |direction: Direction| {
            let mut child = Node { moves_left: node.moves_left - 1, ..*node };
            child.path.push(direction);
            child
        };

        for (lines, direction) in
            self.merged.iter().zip(moves).take(1 + usize::from(self.moves_differ))
        {
            let lines = &lines[..count * stride];
            if owed == 0 || repeats_along::<BITS, CHUNKS>(lines, due) >= owed {
                let kept = words_for(BITS, width);
                for (index, line) in lines.chunks_exact(stride).enumerate() {
                    Row::<BITS, CHUNKS>::load(line).store(&mut self.child[index * kept..]);
                }
                let child = Node { width: width as u8, ..child(direction) };
                brood.adopt(&child, &self.child[..count * kept], &mut self.tally);
            }
        }

        let back = self.merged[1].chunks_exact(stride).take(count);
        for (line, far) in back.zip(self.far.chunks_exact_mut(stride)) {
            Row::<BITS, CHUNKS>::load(line).ending_at(width).store(far);
        }
        for (lines, direction) in [&self.merged[0], &self.far].into_iter().zip(moves) {
            let lines = &lines[..count * stride];
            if owed == 0 || pairs_across::<BITS, CHUNKS>(lines, due) >= owed {
                packed::transpose::<BITS>(lines, stride, (count, width), &mut self.child);
                with_chunks!(count, ACROSS => close_gaps::<BITS, ACROSS>(&mut self.child, width));
                // Every line has a tile on the wall, so the longest line across is `count` long.
                let child = Node {
                    forward: Direction::from_low_bits(node.forward.index() ^ 1),
                    lines: width as u8,
                    width: count as u8,
                    ..child(direction)
                };
                brood.adopt(&child, &self.child[..width * words_for(BITS, count)], &mut self.tally);
            }
        }
    }
}

impl Brood<'_> {
    #[inline]
    fn adopt(&mut self, child: &Node, lines: &[u64], tally: &mut Tally) {
        if self.cache.claim(child, lines) {
            self.frontier.push(child, lines);
        } else {
            tally.cache_hits += 1;
        }
    }
}

/// Closes the gaps in the first `count` lines, and returns the longest's length.
#[inline(never)]
fn close_gaps<const BITS: usize, const CHUNKS: usize>(lines: &mut Lines, count: usize) -> usize {
    let tables = RowTables::get::<BITS>();
    let mut outline = Row::<BITS, CHUNKS>::default();
    for words in lines.chunks_exact_mut(Row::<BITS, CHUNKS>::WORDS).take(count) {
        let line = Row::<BITS, CHUNKS>::load(words).close_gaps(tables);
        line.store(words);
        outline = outline.zip(line, |outline, word| outline | word);
    }
    outline.length()
}

/// At least the merges of `code` that a move along these gapless lines makes: each needs two
/// neighbours, and three in a row count twice here.
#[inline(always)]
fn repeats_along<const BITS: usize, const CHUNKS: usize>(lines: &[u64], code: u8) -> u16 {
    let mut repeats = 0;
    for line in lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS) {
        let holding =
            Row::<BITS, CHUNKS>::load(line).map(|word| Lanes::<BITS>::holding(word, code));
        repeats += holding.zip(holding.successors(), |this, next| this & next).count_rare_flags();
    }
    repeats
}

/// Exactly the merges of `code` that a move across these lines makes, without transposing them.
/// It walks down all columns at once, flagging those whose last tile is an unpaired `code`.
#[inline(always)]
fn pairs_across<const BITS: usize, const CHUNKS: usize>(lines: &[u64], code: u8) -> u16 {
    let mut waiting = Row::<BITS, CHUNKS>::default();
    let mut pairs = 0;
    for line in lines.chunks_exact(Row::<BITS, CHUNKS>::WORDS) {
        let line = Row::<BITS, CHUNKS>::load(line);
        let holding = line.map(|word| Lanes::<BITS>::holding(word, code));
        let paired = waiting.zip(holding, |waiting, holding| waiting & holding);
        pairs += paired.count_rare_flags();
        let unblocked = waiting.zip(line, |waiting, word| waiting & Lanes::<BITS>::empty(word));
        waiting = holding
            .zip(paired, |holding, paired| holding ^ paired)
            .zip(unblocked, |new, old| new | old);
    }
    pairs
}
