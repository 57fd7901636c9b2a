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
//!
//! The lines across are listed from the wall, so the long ones come first. That puts the tiles of
//! the next lines across near cell 0, where most fit one word.

use super::bound::{CODES, Goal, Ladder};
use super::cache::Cache;
use super::lookahead::{Pairs, count_pairs};
use super::node::{Frontier, Node, Path};
use crate::bits::ones;
use crate::tiles::packed::{
    self, Lanes, MAX_CELLS, MAX_WORDS, Row, RowTables, with_chunks, words_for,
};
use crate::tiles::{Board, TileBoard};
use crate::{Cell, Direction};

type Lines = [u64; MAX_CELLS * MAX_WORDS];

/// Scratch space for expanding nodes, and a tally of the work.
pub(super) struct Expander {
    /// The lines after the forward move, later changed to those after the back move.
    merged: Lines,
    lengths: [u8; MAX_CELLS],
    /// A bit for each line that had three equal tiles in a row.
    with_triples: u64,
    /// The node's own lines, and later the mirrored ones.
    spare: Lines,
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

/// Where children go.
pub(super) struct Brood<'a> {
    pub(super) goal: &'a Goal,
    pub(super) cache: &'a Cache,
    /// Whether to look up even the children that have little work under them.
    pub(super) caches_all: bool,
    pub(super) frontier: &'a mut Frontier,
}

impl Default for Expander {
    fn default() -> Self {
        const BLANK: Lines = [0; MAX_CELLS * MAX_WORDS];
        Self {
            merged: BLANK,
            lengths: [0; MAX_CELLS],
            with_triples: 0,
            spare: BLANK,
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
        let by_rows = &mut self.merged[..rows * stride];
        by_rows.fill(0);
        for (cell, code) in Cell::all(rows, columns).zip(board.codes()) {
            packed::set_code(
                &mut by_rows[cell.row * stride..],
                BITS,
                cell.column,
                ladder.renumber(code),
            );
        }
        let by_columns = &mut self.spare[..columns * words_for(BITS, rows)];
        packed::transpose::<BITS>(by_rows, stride, (rows, columns), by_columns);

        for (forward, sideways, lines, length) in [
            (Direction::Up, Direction::Left, by_columns, rows),
            (Direction::Left, Direction::Up, by_rows, columns),
        ] {
            with_chunks!(length, CHUNKS => close_gaps::<BITS, CHUNKS>(lines));
            let lines = lines.chunks_exact(words_for(BITS, length)).filter(|line| line[0] != 0);
            let is_reached =
                |&cell: &usize| lines.clone().any(|line| packed::code_at(line, BITS, cell) != 0);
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
        let outputs = self.merged.chunks_exact_mut(stride).zip(&mut self.lengths);
        for (line, (merged, length)) in lines.chunks_exact(stride).zip(outputs).rev() {
            let line = Row::<BITS, CHUNKS>::load(line);
            line.store(merged);
            *length = line.length() as u8;
            with_pairs = with_pairs << 1 | u64::from(!line.repeats().is_zero());
        }
        let mut with_triples = 0;
        for index in ones(with_pairs) {
            let line = Row::<BITS, CHUNKS>::load(&self.merged[index * stride..]);
            line.store(&mut self.spare[index * stride..]);
            let (after, cells, has_triple) = match line.shortened() {
                Some(short) => merge_line(short, tables, merges, uncounted),
                None => merge_line(line, tables, merges, uncounted),
            };
            Row::<BITS, CHUNKS>::store(after, &mut self.merged[index * stride..]);
            self.lengths[index] = cells;
            with_triples |= u64::from(has_triple) << index;
        }
        self.with_triples = with_triples;
    }

    /// The lines with triples, as the node had them.
    #[inline(always)]
    fn triple_lines<const BITS: usize, const CHUNKS: usize>(
        spare: &Lines,
        with_triples: u64,
    ) -> impl Iterator<Item = (usize, Row<BITS, CHUNKS>)> {
        let starts = ones(with_triples).map(|index| index * Row::<BITS, CHUNKS>::WORDS);
        starts.map(|start| (start, Row::load(&spare[start..])))
    }

    /// Whether the back move may leave tiles of `code` in other cells than the forward move. A run
    /// shrinks by as much from either end, so only a run of that code or the one below can do it.
    #[inline(always)]
    fn back_may_displace<const BITS: usize, const CHUNKS: usize>(&self, code: u8) -> bool {
        Self::triple_lines::<BITS, CHUNKS>(&self.spare, self.with_triples).any(|(_, line)| {
            let high = line.map(|word| Lanes::<BITS>::above(word, code.saturating_sub(2)));
            !triples(line).zip(high, |triples, high| triples & high).is_zero()
        })
    }

    /// Changes the merged lines to those of the back move, and says whether they differ.
    #[inline(always)]
    fn redo_backward<const BITS: usize, const CHUNKS: usize>(&mut self) -> bool {
        let mut differ = false;
        for (start, line) in Self::triple_lines::<BITS, CHUNKS>(&self.spare, self.with_triples) {
            let merged = line.mirrored(line.length()).merge(RowTables::get::<BITS>()).0;
            let back = merged.mirrored(merged.length());
            differ |= back.words() != Row::<BITS, CHUNKS>::load(&self.merged[start..]).words();
            back.store(&mut self.merged[start..]);
        }
        differ
    }

    #[inline(never)]
    fn add_children<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        node: &Node,
        brood: &mut Brood<'_>,
    ) {
        let (stride, count) = (Row::<BITS, CHUNKS>::WORDS, usize::from(node.lines));
        let (due, owed) = brood.goal.owed(&node.merges, node.moves_left - 1);
        let look_ahead =
            |this: &Self| count_pairs::<BITS, CHUNKS>(&this.merged, &this.lengths[..count], due);
        let mut pairs = if owed > 0 { look_ahead(self) } else { Pairs::default() };
        let must_look_again = owed > 0 && self.back_may_displace::<BITS, CHUNKS>(due);
        if !must_look_again && pairs.along.max(pairs.across[0]).max(pairs.across[1]) < owed {
            return;
        }

        let width = self.lengths[..count].iter().copied().max().unwrap_or(0);
        let family = Family { parent: node, width, stride };
        if pairs.along >= owed {
            family.add_along::<BITS, CHUNKS>(node.forward, &self.merged, brood, &mut self.tally);
        }
        if pairs.across[0] >= owed {
            family.add_across::<BITS>(node.forward, &self.merged, brood, &mut self.tally);
        }

        let (back, differs) = (node.forward.opposite(), self.redo_backward::<BITS, CHUNKS>());
        if must_look_again {
            pairs = look_ahead(self);
        }
        if differs && pairs.along >= owed {
            family.add_along::<BITS, CHUNKS>(back, &self.merged, brood, &mut self.tally);
        }
        if pairs.across[1] >= owed {
            for (words, &length) in self.merged.chunks_exact_mut(stride).zip(&self.lengths[..count])
            {
                let line = Row::<BITS, CHUNKS>::load(words);
                match line.shortened() {
                    Some(short) => short.mirrored(length.into()).store(words),
                    None => line.mirrored(length.into()).store(words),
                }
            }
            family.add_across::<BITS>(back, &self.merged, brood, &mut self.tally);
        }
    }
}

/// A node, and the shape of its merged lines.
struct Family<'a> {
    parent: &'a Node,
    width: u8,
    stride: usize,
}

impl Family<'_> {
    /// Adds the child that follows `direction` with a move on the same axis.
    #[inline(always)]
    fn add_along<const BITS: usize, const CHUNKS: usize>(
        &self,
        direction: Direction,
        lines: &Lines,
        brood: &mut Brood<'_>,
        tally: &mut Tally,
    ) {
        let start = brood.frontier.words.len();
        let lines = &lines[..usize::from(self.parent.lines) * self.stride];
        match words_for(BITS, self.width.into()) {
            kept if kept == self.stride => brood.frontier.words.extend_from_slice(lines),
            1 => brood.frontier.words.extend(lines.chunks_exact(self.stride).map(|line| line[0])),
            kept => brood
                .frontier
                .words
                .extend(lines.chunks_exact(self.stride).flat_map(|line| &line[..kept])),
        }
        brood.adopt(Node { width: self.width, start, ..*self.parent }, direction, tally);
    }

    /// Adds the child that follows `direction` with a move on the other axis. The lines start at
    /// the wall that `direction` leads to.
    #[inline(always)]
    fn add_across<const BITS: usize>(
        &self,
        direction: Direction,
        lines: &Lines,
        brood: &mut Brood<'_>,
        tally: &mut Tally,
    ) {
        let (count, width) = (usize::from(self.parent.lines), usize::from(self.width));
        let start = brood.frontier.words.len();
        brood.frontier.words.resize(start + width * words_for(BITS, count), 0);
        let across = &mut brood.frontier.words[start..];
        packed::transpose::<BITS>(lines, self.stride, (count, width), across);
        with_chunks!(count, CHUNKS => close_gaps::<BITS, CHUNKS>(across));
        // Every line has a tile on the wall, so the longest line across has one from each.
        let child = Node {
            forward: self.parent.sideways,
            sideways: direction,
            lines: self.width,
            width: self.parent.lines,
            start,
            ..*self.parent
        };
        brood.adopt(child, direction, tally);
    }
}

impl Brood<'_> {
    /// Keeps a child whose lines are the last of the frontier's words, unless it is taken.
    #[inline(always)]
    fn adopt(&mut self, mut child: Node, direction: Direction, tally: &mut Tally) {
        child.moves_left -= 1;
        // A child whose own children face a quota is most likely a leaf, and quicker to search
        // again than to store.
        let is_cheap =
            !self.caches_all && self.goal.owed(&child.merges, child.moves_left - 1).1 > 0;
        if is_cheap || self.cache.claim(&child, &self.frontier.words[child.start..]) {
            child.path.push(direction);
            self.frontier.nodes.push(child);
        } else {
            self.frontier.words.truncate(child.start);
            tally.cache_hits += 1;
        }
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

/// Flags the tiles that equal the next two.
#[inline(always)]
fn triples<const BITS: usize, const CHUNKS: usize>(line: Row<BITS, CHUNKS>) -> Row<BITS, CHUNKS> {
    let repeats = line.repeats();
    repeats.zip(repeats.successors(), |this, next| this & next)
}

#[inline(never)]
fn close_gaps<const BITS: usize, const CHUNKS: usize>(lines: &mut [u64]) {
    let (tables, stride) = (RowTables::get::<BITS>(), Row::<BITS, CHUNKS>::WORDS);
    let with_gaps = lines.chunks_exact(stride).rfold(0, |with_gaps, line| {
        with_gaps << 1 | u64::from(Row::<BITS, CHUNKS>::load(line).has_gap())
    });
    for index in ones(with_gaps) {
        let words = &mut lines[index * stride..];
        let line = Row::<BITS, CHUNKS>::load(words);
        match line.shortened() {
            Some(short) => short.close_gaps(tables).store(words),
            None => line.close_gaps(tables).store(words),
        }
    }
}
