//! Building a node's children from its merged lines.
//!
//! The lines across are listed from the wall, so the long ones come first. That puts the tiles of
//! the next lines across near cell 0, where most fit one word.

use super::bound::Goal;
use super::cache::Cache;
use super::expand::{Lines, NO_LINES};
use super::foresight::Foresight;
use super::node::{Frontier, Node};
use crate::Direction;
use crate::tiles::packed::{Row, close_gaps, transpose, words_for};

/// Where children go.
pub(super) struct Brood<'a> {
    pub(super) goal: &'a Goal,
    pub(super) cache: &'a Cache,
    pub(super) frontier: &'a mut Frontier,
}

/// A node's lines after its forward and after its back move, and the children wanted of each.
pub(super) struct Sides<'a> {
    pub(super) lines: [&'a [u64]; 2],
    pub(super) lengths: &'a [u8],
    pub(super) along: [bool; 2],
    pub(super) across: [bool; 2],
}

/// Scratch space for building children.
pub(super) struct Nursery {
    /// The back move's lines, read from the wall that they rest on.
    mirrored: Lines,
    transposed: Lines,
    foresight: Foresight,
}

impl Default for Nursery {
    fn default() -> Self {
        Self { mirrored: NO_LINES, transposed: NO_LINES, foresight: Foresight::default() }
    }
}

impl Nursery {
    /// Adds the wanted children whose own children may meet their quota. Returns the cache hits.
    #[inline(always)]
    pub(super) fn raise<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        parent: &Node,
        sides: Sides<'_>,
        brood: &mut Brood<'_>,
    ) -> u64 {
        let Sides { lines, lengths, along, mut across } = sides;
        let (count, stride) = (lengths.len(), Row::<BITS, CHUNKS>::WORDS);
        let width = usize::from(lengths.iter().copied().fold(0, u8::max));
        let turned_words = width * words_for(BITS, count);

        let mirrored = &mut self.mirrored[..count * stride];
        if across[1] {
            mirror::<BITS, CHUNKS>(lines[1], lengths, mirrored);
        }
        let on_wall = [lines[0], if across[1] { mirrored } else { lines[0] }];

        let (due, owed) = brood.goal.owed(&parent.merges, parent.moves_left - 2);
        if parent.moves_left > 2 && owed > 0 && across != [false; 2] {
            across = self.foresight.may_pay::<BITS>(on_wall, across, (count, width), (due, owed));
        }

        let mut cache_hits = 0;
        for (side, direction) in [parent.forward, parent.forward.opposite()].into_iter().enumerate()
        {
            if along[side] {
                let start = brood.frontier.push_lines(lines[side], stride, words_for(BITS, width));
                cache_hits += u64::from(
                    !brood.adopt(Node { width: width as u8, start, ..*parent }, direction),
                );
            }
            if across[side] {
                let turned = &mut self.transposed[..turned_words];
                transpose::<BITS>(on_wall[side], stride, (count, width), turned);
                close_gaps::<BITS>(turned, count);
                let start = brood.frontier.push_lines(turned, 1, 1);
                // Every line has a tile on the wall, so the longest line across has one from each.
                let (lines, width) = (width as u8, parent.lines);
                let child = Node {
                    forward: parent.sideways,
                    sideways: direction,
                    lines,
                    width,
                    start,
                    ..*parent
                };
                cache_hits += u64::from(!brood.adopt(child, direction));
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

impl Brood<'_> {
    /// Keeps a child whose lines are the last of the frontier's words, unless it is taken.
    #[inline(always)]
    fn adopt(&mut self, mut child: Node, direction: Direction) -> bool {
        child.moves_left -= 1;
        // A child with a quota two moves ahead has few children, and is quicker to search again
        // than to store.
        let is_cheap = self
            .goal
            .owed(
                &child.merges,
                child.moves_left.saturating_sub(if child.lines > 12 { 2 } else { 1 }),
            )
            .1
            > 0;
        let is_new = is_cheap || self.cache.claim(&child, &self.frontier.words[child.start..]);
        if is_new {
            child.path.push(direction);
            self.frontier.nodes.push(child);
        } else {
            self.frontier.words.truncate(child.start);
        }
        is_new
    }
}
