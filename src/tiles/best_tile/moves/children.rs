//! Building a node's children from its merged lines.
//!
//! The lines across are listed from the wall, so the long ones come first. That puts the tiles of
//! the next lines across near cell 0, where most fit one word.

use super::merge::MergedLines;
use crate::Direction;
use crate::tiles::best_tile::node::{Lines, NO_LINES, Node, NodeList};
use crate::tiles::best_tile::rules::idle::rests_across;
use crate::tiles::best_tile::rules::quota::Quotas;
use crate::tiles::best_tile::rules::two_moves::{BoundAcross, BoundAlong};
use crate::tiles::best_tile::table::Table;
use crate::tiles::rows::packed::{Row, close_gaps, transpose_whole_blocks, words_for};

/// Nodes with more lines than this seldom meet again. So they skip the table from four moves before
/// a quota is due, and the others from one.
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
    /// Whether the two moves leave different lines. If not, the first child along serves both.
    pub(super) differs: bool,
}

pub(super) struct ChildBuffers {
    /// The back move's lines, read from the wall that they rest on.
    mirrored: Lines,
    transposed: Lines,
    along: BoundAlong,
    across: BoundAcross,
}

impl Default for ChildBuffers {
    fn default() -> Self {
        Self {
            mirrored: NO_LINES,
            transposed: NO_LINES,
            along: BoundAlong::default(),
            across: BoundAcross::default(),
        }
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
        let (lengths, Wanted { mut along, mut across, differs }) =
            (&merged.lengths[..count], wanted);
        let width = usize::from(lengths.iter().copied().fold(0, u8::max));
        let turned_words = width * words_for(BITS, count);

        if across[1] {
            mirror::<BITS, CHUNKS>(lines[1], lengths, &mut self.mirrored);
        }
        let on_wall = [&merged.forward, if across[1] { &self.mirrored } else { &merged.forward }];

        let due = sink.quotas.due(&parent.merges, parent.moves_left - 2);
        if parent.moves_left > 2 && due.needed > 0 {
            if along != [false; 2] {
                let (lines, shape) = ((lines, merged.with_triples), (&merged.lengths, width));
                along = self.along.may_meet::<BITS, CHUNKS>(lines, along, shape, due);
            }
            if across != [false; 2] {
                across =
                    self.across.may_meet::<BITS>((on_wall, stride), across, (lengths, width), due);
            }
        }

        let mut cache_hits = 0;
        let with_gaps = if across == [false; 2] { 0 } else { columns_with_gaps(lengths) };
        for (side, direction) in [parent.forward, parent.forward.opposite()].into_iter().enumerate()
        {
            if along[side] {
                let start = sink.list.push_lines(lines[side], stride, words_for(BITS, width));
                let child = sink.push_child(parent, direction, start);
                (child.width, child.rests) = (width as u8, [side == 0, side == 1 || !differs]);
                cache_hits += u64::from(sink.pop_if_taken());
            }
            if across[side] {
                transpose_whole_blocks::<BITS>(
                    on_wall[side],
                    stride,
                    (count, width),
                    &mut self.transposed,
                );
                let turned = &mut self.transposed[..turned_words];
                close_gaps::<BITS>(turned, count, with_gaps);
                let start = sink.list.push_lines(turned, 1, 1);
                let child = sink.push_child(parent, direction, start);
                (child.forward, child.sideways) = (parent.sideways, direction);
                // Every line has a tile on the wall, so the longest line across has one from each.
                (child.lines, child.width) = (width as u8, parent.lines);
                child.rests = rests_across(lengths);
                cache_hits += u64::from(sink.pop_if_taken());
            }
        }
        cache_hits
    }
}

/// A bit for each column that one line is too short for, and a later one reaches.
#[inline(always)]
fn columns_with_gaps(lengths: &[u8]) -> u64 {
    /// By a line's length. With an entry for every `u8`, a look-up needs no check.
    const UNREACHED: [u64; 256] = {
        let (mut table, mut length) = ([0; 256], 0);
        while length < 64 {
            table[length] = u64::MAX << length;
            length += 1;
        }
        table
    };
    let (mut missed, mut with_gaps) = (0, 0);
    for &length in lengths {
        let unreached = UNREACHED[usize::from(length)];
        with_gaps |= missed & !unreached;
        missed |= unreached;
    }
    with_gaps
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
    /// Appends the node after a move, whose lines are the list's words from `start` on.
    #[inline(always)]
    fn push_child(&mut self, parent: &Node, direction: Direction, start: usize) -> &mut Node {
        // Changing the copy where it stands spares a second one.
        self.list.nodes.extend_from_slice(std::slice::from_ref(parent));
        let child = self.list.nodes.last_mut().expect("it has just been pushed");
        child.path.push(direction);
        (child.moves_left, child.start) = (parent.moves_left - 1, start);
        child
    }

    /// Drops the last child if the table has it already, and says whether it did.
    #[inline(always)]
    fn pop_if_taken(&mut self) -> bool {
        let NodeList { nodes, words } = self.list;
        let child = nodes.last().expect("it has just been pushed");
        // A child with a quota due soon has few children, and is quicker to search again
        // than to store.
        let moves_ahead = if child.lines > MANY_LINES { 4 } else { 1 };
        let due =
            self.quotas.due(&child.merges, child.moves_left.saturating_sub(moves_ahead).max(1));
        let is_taken = due.needed == 0 && !self.table.claim(child, &words[child.start..]);
        if is_taken {
            words.truncate(child.start);
            nodes.pop();
        }
        is_taken
    }
}
