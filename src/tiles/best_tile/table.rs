//! The nodes that some thread has taken on, each with the moves it had left.
//!
//! **Claim.** A node can be left out if an equal one, with no fewer moves left, has been claimed.
//!
//! **Why.** Whoever claims a node searches it to the end, unless the whole question ends. The key is
//! the lines alone, compared word for word, since they decide all that can still be made. It leaves
//! out the orientation, which only names the moves of the path. It leaves out the merge counts,
//! which follow from the lines: the mass above a rank is the root's plus that rank's merges.
//!
//! ```text
//! 2 . 4     left, then up    2 4 .     up, then left    2 4 .     to move along the rows, both
//! . . .                      8 . .                      8 . .     are one node, searched once
//! 8 . .                      . . .                      . . .
//! ```
//!
//! The beam may drop nodes that it has claimed, so it has a table of its own, and then proves nothing.
//!
//! Forgetting an entry merely repeats work. When that happens depends only on the cap and on the
//! nodes claimed, never on memory kept from earlier searches, and it allocates nothing.

use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::node::{Node, may_grow};
use crate::support::lock::lock;

/// Enough that two threads seldom want the same lock.
const SHARDS: usize = 16;

#[derive(Default)]
pub(super) struct Table {
    shards: [Mutex<Shard>; SHARDS],
    capacity: Capacity,
    was_refused: AtomicBool,
}

/// What one shard may hold.
#[derive(Clone, Copy, Default, PartialEq)]
struct Capacity {
    entries: usize,
    words: usize,
}

impl Capacity {
    fn within(bytes: usize) -> Self {
        /// A bucket of the index, with its control byte.
        const BUCKET_BYTES: usize = size_of::<Entry>() + 1;
        // The index takes up to a quarter, and has a power of two of buckets, at most 7/8 full.
        // While it doubles, half as much again is held. Entries count words in 32 bits.
        let buckets = (bytes / 4 / BUCKET_BYTES).checked_ilog2().map_or(0, |power| 1 << power);
        let words = (bytes - buckets * BUCKET_BYTES * 3 / 2) / size_of::<u64>();
        Self { entries: buckets / 8 * 7, words: words.min(u32::MAX as usize) }
    }
}

impl Table {
    /// Forgets everything, and keeps the memory for reuse unless the cap has changed.
    pub(super) fn reset(&mut self, bytes: usize) {
        let capacity = Capacity::within(bytes / SHARDS);
        if capacity != self.capacity {
            *self = Self { capacity, ..Self::default() };
        }
        *self.was_refused.get_mut() = false;
        for shard in &self.shards {
            let mut shard = lock(shard);
            shard.index.clear();
            shard.records.clear();
        }
    }

    /// Whether the caller has to search this node.
    #[inline]
    pub(super) fn claim(&self, node: &Node, words: &[u64]) -> bool {
        // Only the low 32 bits are there on every target. They pick the shard too, by bits that
        // the index uses for neither its buckets nor its control bytes until it is very large.
        let hash = FxBuildHasher.hash_one(words) as u32;
        let Node { lines, moves_left, .. } = *node;
        let header = Header { hash, length: words.len() as u16, lines, moves_left };
        let mut shard = lock(&self.shards[shard_of(hash)]);
        let is_new = shard.claim(header, words, self.capacity);
        if std::mem::take(&mut shard.was_refused) {
            self.was_refused.store(true, Relaxed);
        }
        is_new
    }

    /// Whether the system has refused memory since the last reset.
    pub(super) fn was_refused(&self) -> bool {
        self.was_refused.load(Relaxed)
    }

    pub(super) fn bytes(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).bytes()).sum()
    }
}

#[inline]
fn shard_of(hash: u32) -> usize {
    /// The control bytes take the top seven bits.
    const BELOW_CONTROL_BITS: u32 = u32::BITS - 7 - SHARDS.ilog2();
    (hash >> BELOW_CONTROL_BITS) as usize % SHARDS
}

/// The word before a node's lines.
#[derive(Clone, Copy)]
struct Header {
    hash: u32,
    /// Words in the lines.
    length: u16,
    lines: u8,
    moves_left: u8,
}

impl Header {
    fn packed(self) -> u64 {
        let Self { hash, length, lines, moves_left } = self;
        u64::from(hash) << 32
            | u64::from(length) << 16
            | u64::from(lines) << 8
            | u64::from(moves_left)
    }

    fn unpack(word: u64) -> Self {
        Self {
            hash: (word >> 32) as u32,
            length: (word >> 16) as u16,
            lines: (word >> 8) as u8,
            moves_left: word as u8,
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    /// Where its header is in the records.
    start: u32,
}

/// The index takes its bucket from the low bits, and its control byte from the top of a `usize`.
fn index_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Default)]
#[repr(align(64))]
struct Shard {
    index: HashTable<Entry>,
    /// Each node's header and lines, end to end.
    records: Vec<u64>,
    was_refused: bool,
}

impl Shard {
    fn bytes(&self) -> usize {
        self.index.allocation_size() + self.records.capacity() * size_of::<u64>()
    }

    fn claim(&mut self, header: Header, words: &[u64], capacity: Capacity) -> bool {
        let is_same = |entry: &Entry| {
            let record = &self.records[entry.start as usize..];
            let known = || Header { moves_left: header.moves_left, ..Header::unpack(record[0]) };
            entry.hash == header.hash
                && known().packed() == header.packed()
                && record[1..].starts_with(words)
        };
        if let Some(entry) = self.index.find(index_hash(header.hash), is_same) {
            let known = &mut self.records[entry.start as usize];
            let is_deeper = header.moves_left > Header::unpack(*known).moves_left;
            if is_deeper {
                *known = header.packed();
            }
            return is_deeper;
        }
        // If the system refuses to grow the shard, it is as full as it will get.
        let length = 1 + words.len();
        if self.reserve(length, capacity) || (self.evict() && self.reserve(length, capacity)) {
            self.add_to_index(header.hash, self.records.len());
            self.records.push(header.packed());
            self.records.extend_from_slice(words);
        }
        true
    }

    fn add_to_index(&mut self, hash: u32, start: usize) {
        let entry = Entry { hash, start: start as u32 };
        self.index.insert_unique(index_hash(hash), entry, |entry| index_hash(entry.hash));
    }

    /// Makes room for one more record of `length` words, if the capacity and the system allow.
    #[inline]
    fn reserve(&mut self, length: usize, capacity: Capacity) -> bool {
        /// Growth from nothing in smaller steps costs more than it saves.
        const FIRST_ENTRIES: usize = 14;

        let (entries, words) = (self.index.len(), self.records.len());
        if entries == capacity.entries || words + length > capacity.words {
            return false;
        }
        let more_entries = FIRST_ENTRIES.min(capacity.entries).saturating_sub(entries).max(1);
        let more_words = words.max(FIRST_ENTRIES * length).min(capacity.words - words);
        let has_entry = entries + more_entries <= self.index.capacity()
            || may_grow(2 * self.index.allocation_size())
                && self.index.try_reserve(more_entries, |entry| index_hash(entry.hash)).is_ok();
        let has_words = words + length <= self.records.capacity()
            || may_grow((words + more_words) * size_of::<u64>())
                && self.records.try_reserve_exact(more_words).is_ok();
        self.was_refused |= !(has_entry && has_words);
        has_entry && has_words
    }

    /// Keeps the quarter of the nodes with the most moves left, which save the most work. Says
    /// whether there was any node.
    #[cold]
    fn evict(&mut self) -> bool {
        let mut counts = [0; 1 << u8::BITS];
        for entry in &self.index {
            counts[usize::from(Header::unpack(self.records[entry.start as usize]).moves_left)] += 1;
        }
        // From now on, how many nodes with each number of moves are still to be kept.
        let (had_any, mut room) = (!self.index.is_empty(), self.index.len() / 4);
        for count in counts.iter_mut().rev() {
            *count = room.min(*count);
            room -= *count;
        }

        self.index.clear();
        let (mut start, mut end) = (0, 0);
        while let Some(header) = self.records.get(start).copied().map(Header::unpack) {
            let (length, count) =
                (1 + usize::from(header.length), &mut counts[usize::from(header.moves_left)]);
            if *count > 0 {
                *count -= 1;
                self.records.copy_within(start..start + length, end);
                self.add_to_index(header.hash, end);
                end += length;
            }
            start += length;
        }
        self.records.truncate(end);
        had_any
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(moves_left: u8) -> Header {
        Header { hash: 7, length: 2, lines: 2, moves_left }
    }

    #[test]
    fn only_equal_lines_with_no_more_moves_are_a_hit() {
        let (mut shard, capacity) = (Shard::default(), Capacity::within(4096));
        assert!(shard.claim(header(3), &[1, 2], capacity));
        assert!(shard.claim(header(3), &[1, 3], capacity));
        assert!(shard.claim(Header { lines: 1, ..header(3) }, &[1, 2], capacity));
        assert!(shard.claim(Header { length: 1, ..header(3) }, &[1], capacity));
        assert!(!shard.claim(header(3), &[1, 2], capacity));
        assert!(shard.claim(header(4), &[1, 2], capacity));
        assert!(!shard.claim(header(4), &[1, 2], capacity));
    }

    #[test]
    fn a_full_shard_stays_under_its_cap_and_keeps_the_deepest() {
        let (mut shard, capacity) = (Shard::default(), Capacity::within(4096));
        for word in 0..5000 {
            let moves_left = if word == 30 { 9 } else { 1 };
            assert!(shard.claim(header(moves_left), &[word, word], capacity));
            assert!(shard.bytes() <= 4096);
        }
        assert!(!shard.claim(header(9), &[30, 30], capacity));
    }

    /// A hash has only 32 bits on a 32-bit target.
    #[test]
    fn the_low_half_of_the_hash_reaches_every_shard() {
        let shard = |word: u64| shard_of(FxBuildHasher.hash_one(&[word][..]) as u32);
        assert_eq!((0..200).map(shard).collect::<std::collections::HashSet<_>>().len(), SHARDS);
    }
}
