//! One node's two moves, and its children.
//!
//! Both moves merge the same pairs of values, and leave the same lines unless three equal tiles
//! stand in a row. A next move on the same axis sees only those lines, while one across it also
//! sees which wall they rest on. So a node often has three children, not four:
//!
//! ```text
//!             along the same axis     across, after forward    across, after back
//! 2 2 8       4 8                     4 8  ->  4 2             4 8  ->  8 2
//! 2           2                       2 .      8               . 2      4
//! ```

use super::bound::{CODES, Goal, Ladder};
use super::children::{Brood, Nursery, Sides};
use super::lookahead::Pairs;
use super::node::{Frontier, Node, Path};
use super::watch::Tally;
use crate::bits::ones;
use crate::tiles::packed::{
    self, Lanes, MAX_CELLS, MAX_WORDS, Row, RowTables, close_gaps, with_chunks, words_for,
};
use crate::tiles::{Board, TileBoard};
use crate::{Cell, Direction};

pub(super) type Lines = [u64; MAX_CELLS * MAX_WORDS];
pub(super) const NO_LINES: Lines = [0; MAX_CELLS * MAX_WORDS];

/// Scratch space for expanding nodes, and a tally of the work.
pub(super) struct Expander {
    /// The lines after the forward move.
    forward: Lines,
    /// The lines after the back move, starting at cell 0 too.
    back: Lines,
    /// Of each line after either move.
    lengths: [u8; MAX_CELLS],
    /// A bit for each line that had three equal tiles in a row.
    with_triples: u64,
    /// Those lines as the node had them.
    unmerged: Lines,
    nursery: Nursery,
    pub(super) tally: Tally,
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
        Self {
            forward: NO_LINES,
            back: NO_LINES,
            lengths: [0; MAX_CELLS],
            with_triples: 0,
            unmerged: NO_LINES,
            nursery: Nursery::default(),
            tally: Tally::default(),
        }
    }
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
        let by_rows = &mut self.forward[..rows * stride];
        by_rows.fill(0);
        for (cell, code) in Cell::all(rows, columns).zip(board.bit_lengths()) {
            packed::set_lane(
                &mut by_rows[cell.row * stride..],
                BITS,
                cell.column,
                ladder.renumber(code),
            );
        }
        let by_columns = &mut self.back[..columns * words_for(BITS, rows)];
        packed::transpose::<BITS>(by_rows, stride, (rows, columns), by_columns);

        for (forward, sideways, lines, length) in [
            (Direction::Up, Direction::Left, by_columns, rows),
            (Direction::Left, Direction::Up, by_rows, columns),
        ] {
            close_gaps::<BITS>(lines, length);
            let lines = lines.chunks_exact(words_for(BITS, length)).filter(|line| line[0] != 0);
            let is_reached =
                |&cell: &usize| lines.clone().any(|line| packed::lane_at(line, BITS, cell) != 0);
            let width = (0..length).take_while(is_reached).count();
            frontier.nodes.push(Node {
                merges: [0; CODES],
                path: Path::EMPTY,
                moves_left: moves,
                forward,
                sideways,
                lines: lines.clone().count() as u8,
                width: width as u8,
                start: frontier.words.len(),
                promise: 0.0,
            });
            frontier.words.extend(lines.flat_map(|line| &line[..words_for(BITS, width)]));
        }
    }

    /// Makes the node's forward move, and counts its merges of codes above `uncounted`.
    #[inline]
    pub(super) fn slide<const BITS: usize>(
        &mut self,
        node: &mut Node,
        words: &[u64],
        goal: &Goal,
        uncounted: u8,
    ) -> Verdict {
        self.tally.nodes += 1;
        let lines = &words[node.span::<BITS>()];
        with_chunks!(node.width.into(), CHUNKS => self.merge_lines::<BITS, CHUNKS>(lines, &mut node.merges, uncounted));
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
        with_chunks!(node.width.into(), CHUNKS => self.add_children::<BITS, CHUNKS>(node, brood));
    }

    #[inline(never)]
    fn merge_lines<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        lines: &[u64],
        merges: &mut [u16; CODES],
        uncounted: u8,
    ) {
        let (tables, stride) = (RowTables::get::<BITS>(), Row::<BITS, CHUNKS>::WORDS);
        // Half the lines have no pair. Listing the others first spares an unpredictable branch.
        let mut with_pairs = 0;
        let outputs = self.forward.chunks_exact_mut(stride).zip(&mut self.lengths);
        for (line, (merged, length)) in lines.chunks_exact(stride).zip(outputs).rev() {
            let line = Row::<BITS, CHUNKS>::load(line);
            line.store(merged);
            let (cells, is_still) = match line.shortened() {
                Some(short) => (short.length(), short.repeats().is_zero()),
                None => (line.length(), line.repeats().is_zero()),
            };
            *length = cells as u8;
            with_pairs = with_pairs << 1 | u64::from(!is_still);
        }
        let mut with_triples = 0;
        for index in ones(with_pairs) {
            let line = Row::<BITS, CHUNKS>::load(&self.forward[index * stride..]);
            line.store(&mut self.unmerged[index * stride..]);
            let (after, cells, has_triple) = match line.shortened() {
                Some(short) => merge_line(short, tables, merges, uncounted),
                None => merge_line(line, tables, merges, uncounted),
            };
            Row::<BITS, CHUNKS>::store(after, &mut self.forward[index * stride..]);
            self.lengths[index] = cells;
            with_triples |= u64::from(has_triple) << index;
        }
        self.with_triples = with_triples;
    }

    /// Whether the back move may leave tiles of `code` in other cells than the forward move. A run
    /// shrinks by as much from either end, so only a run of that code or the one below can do it.
    #[inline(always)]
    fn back_may_displace<const BITS: usize, const CHUNKS: usize>(&self, code: u8) -> bool {
        ones(self.with_triples).any(|index| {
            let line =
                Row::<BITS, CHUNKS>::load(&self.unmerged[index * Row::<BITS, CHUNKS>::WORDS..]);
            let high = line.map(|word| Lanes::<BITS>::above(word, code.saturating_sub(2)));
            !triples(line).zip(high, |triples, high| triples & high).is_zero()
        })
    }

    /// Makes the back move, and says whether its lines differ from the forward move's.
    #[inline(always)]
    fn merge_backward<const BITS: usize, const CHUNKS: usize>(&mut self, count: usize) -> bool {
        let stride = Row::<BITS, CHUNKS>::WORDS;
        self.back[..count * stride].copy_from_slice(&self.forward[..count * stride]);
        let mut differs = false;
        for index in ones(self.with_triples) {
            let (line, length) = (
                Row::<BITS, CHUNKS>::load(&self.unmerged[index * stride..]),
                self.lengths[index].into(),
            );
            let back: Row<BITS, CHUNKS> = match line.shortened() {
                Some(short) => merged_backward(short, length).resized(),
                None => merged_backward(line, length),
            };
            let words = &mut self.back[index * stride..];
            differs |= back.words() != Row::<BITS, CHUNKS>::load(words).words();
            back.store(words);
        }
        differs
    }

    #[inline(never)]
    fn add_children<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        node: &Node,
        brood: &mut Brood<'_>,
    ) {
        let count = usize::from(node.lines);
        let (due, owed) = brood.goal.owed(&node.merges, node.moves_left - 1);
        let pairs_in = |lines: &Lines, lengths: &[u8]| match owed {
            0 => Pairs::default(),
            _ => Pairs::in_lines::<BITS, CHUNKS>(lines, &lengths[..count], due),
        };
        let forward = pairs_in(&self.forward, &self.lengths);
        let back_is_alike = owed == 0 || !self.back_may_displace::<BITS, CHUNKS>(due);
        if back_is_alike && forward.most() < owed {
            return;
        }
        let differs = self.merge_backward::<BITS, CHUNKS>(count);
        let back = if back_is_alike { forward } else { pairs_in(&self.back, &self.lengths) };

        let words = count * Row::<BITS, CHUNKS>::WORDS;
        let sides = Sides {
            lines: [&self.forward[..words], &self.back[..words]],
            lengths: &self.lengths[..count],
            along: [forward.along >= owed, differs && back.along >= owed],
            across: [forward.across[0] >= owed, back.across[1] >= owed],
        };
        if sides.along == [false; 2] && sides.across == [false; 2] {
            return;
        }
        self.tally.cache_hits += self.nursery.raise::<BITS, CHUNKS>(node, sides, brood);
    }
}

/// Returns the merged line, its length, and whether three equal tiles stood in a row.
#[inline(always)]
fn merge_line<const BITS: usize, const CHUNKS: usize, const FULL: usize>(
    line: Row<BITS, CHUNKS>,
    tables: &RowTables,
    merges: &mut [u16; CODES],
    uncounted: u8,
) -> (Row<BITS, FULL>, u8, bool) {
    let (merged, pairs) = line.merge(tables);
    let counted = pairs.zip(line, |pairs, word| pairs & Lanes::<BITS>::above(word, uncounted));
    line.for_each_flagged(counted, |code| merges[usize::from(code) % CODES] += 1);
    (merged.resized(), merged.length() as u8, !triples(line).is_zero())
}

/// The line after the back move, where it is `length` long.
#[inline(always)]
fn merged_backward<const BITS: usize, const CHUNKS: usize>(
    line: Row<BITS, CHUNKS>,
    length: usize,
) -> Row<BITS, CHUNKS> {
    line.mirrored(line.length()).merge(RowTables::get::<BITS>()).0.mirrored(length)
}

/// Flags the tiles that equal the next two.
#[inline(always)]
fn triples<const BITS: usize, const CHUNKS: usize>(line: Row<BITS, CHUNKS>) -> Row<BITS, CHUNKS> {
    let repeats = line.repeats();
    repeats.zip(repeats.successors(), |this, next| this & next)
}
