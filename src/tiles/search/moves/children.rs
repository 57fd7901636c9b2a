//! Building a node's children from its merged lines.
//!
//! The lines across are listed from the wall, so the long ones come first. That puts the tiles of
//! the next lines across near cell 0, where most fit one word.

use super::merge::MergedLines;
use crate::Direction;
use crate::tiles::packed::{Row, close_gaps, transpose, words_for};
use crate::tiles::search::node::{Lines, NO_LINES, Node, NodeList};
use crate::tiles::search::rules::idle::rests_across;
use crate::tiles::search::rules::quota::Quotas;
use crate::tiles::search::rules::two_moves::TwoMoveBound;
use crate::tiles::search::table::Table;

/// Nodes with more lines than this seldom meet again: under 1% do at 20x20. So they skip the table
/// from three moves before a quota is due, and the others from one. At 20x20 that costs 1% more
/// nodes; at 12x12, a limit of 8 would cost 3% more.
const MANY_LINES: u8 = 12;

/// Where children go.
pub(crate) struct Sink<'a> {
    pub(crate) quotas: &'a Quotas,
    pub(crate) table: &'a Table,
    pub(crate) list: &'a mut NodeList,
}

/// The children that the one-move bound has left, after the forward and after the back move.
pub(super) struct Wanted {
    pub(super) along: [bool; 2],
    pub(super) across: [bool; 2],
}

pub(super) struct ChildBuffers {
    /// The back move's lines, read from the wall that they rest on.
    mirrored: Lines,
    transposed: Lines,
    two_moves: TwoMoveBound,
}

impl Default for ChildBuffers {
    fn default() -> Self {
        Self { mirrored: NO_LINES, transposed: NO_LINES, two_moves: TwoMoveBound::default() }
    }
}

impl ChildBuffers {
    /// Pushes the wanted children that the two-move bound leaves. Returns the hits in the table.
    #[inline(always)]
    pub(super) fn push<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        parent: &Node,
        merged: &MergedLines,
        wanted: Wanted,
        sink: &mut Sink<'_>,
    ) -> u64 {
        let (count, stride) = (usize::from(parent.lines), Row::<BITS, CHUNKS>::WORDS);
        let lines = [&merged.forward[..count * stride], &merged.back()[..count * stride]];
        let (lengths, Wanted { along, mut across }) = (&merged.lengths[..count], wanted);
        let width = usize::from(lengths.iter().copied().fold(0, u8::max));
        let turned_words = width * words_for(BITS, count);

        let mirrored = &mut self.mirrored[..count * stride];
        if across[1] {
            mirror::<BITS, CHUNKS>(lines[1], lengths, mirrored);
        }
        let on_wall = [lines[0], if across[1] { mirrored } else { lines[0] }];

        let due = sink.quotas.due(&parent.merges, parent.moves_left - 2);
        if parent.moves_left > 2 && due.needed > 0 && across != [false; 2] {
            across = self.two_moves.may_meet::<BITS>(on_wall, across, (count, width), due);
        }

        let mut cache_hits = 0;
        for (side, direction) in [parent.forward, parent.forward.opposite()].into_iter().enumerate()
        {
            if along[side] {
                let start = sink.list.push_lines(lines[side], stride, words_for(BITS, width));
                cache_hits += u64::from(!sink.push_if_new(
                    Node { width: width as u8, start, rests: [side == 0, side == 1], ..*parent },
                    direction,
                ));
            }
            if across[side] {
                let turned = &mut self.transposed[..turned_words];
                transpose::<BITS>(on_wall[side], stride, (count, width), turned);
                close_gaps::<BITS>(turned, count);
                let start = sink.list.push_lines(turned, 1, 1);
                // Every line has a tile on the wall, so the longest line across has one from each.
                let (lines, width) = (width as u8, parent.lines);
                let child = Node {
                    forward: parent.sideways,
                    sideways: direction,
                    rests: rests_across(lengths),
                    lines,
                    width,
                    start,
                    ..*parent
                };
                cache_hits += u64::from(!sink.push_if_new(child, direction));
            }
        }
        cache_hits
    }
}

#[inline(always)]
fn mirror<const BITS: usize, const CHUNKS: usize>(
    lines: &[u64],
    lengths: &[u8],
    mirrored: &mut [u64],
) {
    let stride = Row::<BITS, CHUNKS>::WORDS;
    for ((line, &length), words) in
        lines.chunks_exact(stride).zip(lengths).zip(mirrored.chunks_exact_mut(stride))
    {
        let line = Row::<BITS, CHUNKS>::load(line);
        match line.shortened() {
            Some(short) => short.mirrored(length.into()).resized::<CHUNKS>().store(words),
            None => line.mirrored(length.into()).store(words),
        }
    }
}

impl Sink<'_> {
    /// Keeps a child whose lines are the last of the list's words, unless it is taken.
    #[inline(always)]
    fn push_if_new(&mut self, mut child: Node, direction: Direction) -> bool {
        child.moves_left -= 1;
        // A child with a quota due soon has few children, and is quicker to search again
        // than to store.
        let moves_ahead = if child.lines > MANY_LINES { 3 } else { 1 };
        let due =
            self.quotas.due(&child.merges, child.moves_left.saturating_sub(moves_ahead).max(1));
        let is_cheap = due.needed > 0;
        let is_new = is_cheap || self.table.claim(&child, &self.list.words[child.start..]);
        if is_new {
            child.path.push(direction);
            self.list.nodes.push(child);
        } else {
            self.list.words.truncate(child.start);
        }
        is_new
    }
}
