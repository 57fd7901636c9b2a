//! A node's lines after each of its two moves.

use crate::support::bits::ones;
use crate::tiles::best_tile::node::{Lines, NO_LINES};
use crate::tiles::best_tile::ranks::{RANKS, Rank};
use crate::tiles::best_tile::rules::quota::MergeCounts;
use crate::tiles::best_tile::rules::twins::{self, triples};
use crate::tiles::rows::packed::{Lanes, MAX_CELLS, Row, RowTables};

pub(super) struct MergedLines {
    /// The lines after the forward move.
    pub(super) forward: Lines,
    /// The lines after the back move, starting at cell 0 too, if any had three equal tiles in a row.
    back: Lines,
    /// Of each line after either move.
    pub(super) lengths: [u8; MAX_CELLS],
    /// Whether any pair merged.
    pub(super) has_merged: bool,
    /// A bit for each line that had three equal tiles in a row.
    pub(super) with_triples: u64,
    /// Those lines as the node had them.
    unmerged: Lines,
}

impl Default for MergedLines {
    fn default() -> Self {
        Self {
            forward: NO_LINES,
            back: NO_LINES,
            lengths: [0; MAX_CELLS],
            has_merged: false,
            with_triples: 0,
            unmerged: NO_LINES,
        }
    }
}

impl MergedLines {
    /// Makes the forward move, and counts its merges of ranks above `uncounted`.
    #[inline(never)]
    pub(super) fn merge_forward<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        lines: &[u64],
        merges: &mut MergeCounts,
        uncounted: Rank,
    ) {
        let (tables, stride) = (RowTables::get::<BITS>(), Row::<BITS, CHUNKS>::WORDS);
        // Half the lines have no pair. Listing the others first spares an unpredictable branch.
        let mut with_pairs = 0;
        let outputs = self.forward.chunks_exact_mut(stride).zip(&mut self.lengths);
        for (line, (merged, length)) in lines.chunks_exact(stride).zip(outputs).rev() {
            let line = Row::<BITS, CHUNKS>::load(line);
            line.store(merged);
            let (cells, has_pair) = match line.shortened() {
                Some(short) => (short.length(), short.has_pair()),
                None => (line.length(), line.has_pair()),
            };
            *length = cells as u8;
            with_pairs = with_pairs << 1 | u64::from(has_pair);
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
        (self.has_merged, self.with_triples) = (with_pairs != 0, with_triples);
    }

    /// Whether the back move may leave tiles of `rank` in other cells than the forward move.
    #[inline(always)]
    pub(super) fn may_differ_in<const BITS: usize, const CHUNKS: usize>(&self, rank: Rank) -> bool {
        ones(self.with_triples).any(|index| {
            let words = &self.unmerged[index * Row::<BITS, CHUNKS>::WORDS..];
            twins::may_differ_in(Row::<BITS, CHUNKS>::load(words), rank)
        })
    }

    /// The lines after [`merge_back`](Self::merge_back), starting at cell 0.
    #[inline(always)]
    pub(super) fn back(&self) -> &Lines {
        if self.with_triples == 0 { &self.forward } else { &self.back }
    }

    /// Makes the back move, and says whether its lines differ from the forward move's.
    #[inline(always)]
    pub(super) fn merge_back<const BITS: usize, const CHUNKS: usize>(
        &mut self,
        count: usize,
    ) -> bool {
        if self.with_triples == 0 {
            return false;
        }
        let stride = Row::<BITS, CHUNKS>::WORDS;
        self.back[..count * stride].copy_from_slice(&self.forward[..count * stride]);
        let mut differs = false;
        for index in ones(self.with_triples) {
            let (line, length) = (
                Row::<BITS, CHUNKS>::load(&self.unmerged[index * stride..]),
                self.lengths[index].into(),
            );
            let words = &mut self.back[index * stride..];
            differs |= match line.shortened() {
                Some(short) => merge_backward(short, length, words),
                None => merge_backward(line, length, words),
            };
        }
        differs
    }
}

/// Returns the merged line, its length, and whether three equal tiles stood in a row.
#[inline(always)]
fn merge_line<const BITS: usize, const CHUNKS: usize, const FULL: usize>(
    line: Row<BITS, CHUNKS>,
    tables: &RowTables,
    merges: &mut MergeCounts,
    uncounted: Rank,
) -> (Row<BITS, FULL>, u8, bool) {
    let (merged, pairs) = line.merge(tables);
    let counted = pairs.zip(line, |pairs, word| pairs & Lanes::<BITS>::above(word, uncounted));
    for (&word, &flags) in line.words().iter().zip(counted.words()) {
        // A word seldom has two, so counting the first without a branch spares most mispredictions.
        let first = Lanes::<BITS>::flagged(word, flags | 1 << 63).next().unwrap_or(0);
        merges[usize::from(first) % RANKS] += u16::from(flags != 0);
        for rank in Lanes::<BITS>::flagged(word, flags & flags.wrapping_sub(1)) {
            merges[usize::from(rank) % RANKS] += 1;
        }
    }
    (merged.resized(), merged.length() as u8, !triples(line).is_zero())
}

/// Overwrites the forward move's line, which is `length` long, with the back move's. Says whether
/// they differ.
#[inline(always)]
fn merge_backward<const BITS: usize, const CHUNKS: usize>(
    line: Row<BITS, CHUNKS>,
    length: usize,
    words: &mut [u64],
) -> bool {
    let back = line.mirrored(line.length()).merge(RowTables::get::<BITS>()).0.mirrored(length);
    let differs = !back.zip(Row::load(words), |back, forward| back ^ forward).is_zero();
    back.store(words);
    differs
}
