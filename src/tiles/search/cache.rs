//! The nodes that some thread has taken on, each with the moves it had left.
//!
//! Whoever claims a node searches it to the end unless the whole question ends, so a later visit
//! with no more moves left has nothing to add. A hit compares every word of the node; the hash
//! only says where to look. Forgetting an entry merely repeats work.

use std::hash::BuildHasher;
use std::sync::Mutex;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::lock;
use super::node::Node;

const SHARDS: usize = 16;

#[derive(Default)]
pub(super) struct Cache {
    shards: [Mutex<Shard>; SHARDS],
    shard_bytes: usize,
}

impl Cache {
    /// Forgets everything, and keeps the memory for reuse unless the cap has changed.
    pub(super) fn reset(&mut self, bytes: usize) {
        // Entries count words in 32 bits.
        let shard_bytes = (bytes / SHARDS).min(u32::MAX as usize);
        if shard_bytes != self.shard_bytes {
            *self = Self { shard_bytes, ..Self::default() };
        }
        for shard in &self.shards {
            let mut shard = lock(shard);
            shard.entries.clear();
            shard.words.clear();
        }
    }

    /// Whether the caller has to search this node.
    #[inline]
    pub(super) fn claim(&self, node: &Node, words: &[u64]) -> bool {
        let hash = FxBuildHasher.hash_one(words);
        let entry = Entry {
            hash: hash as u32,
            start: 0,
            length: words.len() as u16,
            lines: node.lines,
            moves_left: node.moves_left,
        };
        lock(&self.shards[(hash >> 32) as usize % SHARDS]).claim(entry, words, self.shard_bytes)
    }

    pub(super) fn bytes(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).bytes()).sum()
    }
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    start: u32,
    length: u16,
    lines: u8,
    moves_left: u8,
}

impl Entry {
    fn table_hash(&self) -> u64 {
        u64::from(self.hash) << 32 | u64::from(self.hash)
    }

    fn span(&self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Shard {
    entries: HashTable<Entry>,
    words: Vec<u64>,
}

impl Shard {
    fn bytes(&self) -> usize {
        self.entries.allocation_size() + self.words.capacity() * size_of::<u64>()
    }

    fn claim(&mut self, entry: Entry, words: &[u64], cap: usize) -> bool {
        let same = |other: &Entry| {
            (other.hash, other.lines) == (entry.hash, entry.lines)
                && self.words[other.span()] == *words
        };
        if let Some(known) = self.entries.find_mut(entry.table_hash(), same) {
            let deeper = entry.moves_left > known.moves_left;
            known.moves_left = known.moves_left.max(entry.moves_left);
            return deeper;
        }
        if self.has_room(words.len()) || self.make_room(words.len(), cap) {
            self.insert(entry, words);
        }
        true
    }

    fn insert(&mut self, entry: Entry, words: &[u64]) {
        let entry = Entry { start: self.words.len() as u32, ..entry };
        self.entries.insert_unique(entry.table_hash(), entry, Entry::table_hash);
        self.words.extend_from_slice(words);
    }

    fn has_room(&self, length: usize) -> bool {
        self.entries.len() < self.entries.capacity()
            && self.words.len() + length <= self.words.capacity()
    }

    /// Grows within the cap and what the system will give, or else evicts.
    #[cold]
    fn make_room(&mut self, length: usize, cap: usize) -> bool {
        /// Growth from nothing in smaller steps costs more than it saves.
        const FIRST_TABLE: usize = 56;
        const FIRST_TABLE_BYTES: usize = 1024;

        let spare = |shard: &Self| cap.saturating_sub(shard.bytes());
        // The old table and the new one, twice its size, are held together for a moment.
        let new_table_bytes = (2 * self.entries.allocation_size()).max(FIRST_TABLE_BYTES);
        if self.entries.len() == self.entries.capacity() && new_table_bytes <= spare(self) {
            let _ = self.entries.try_reserve(
                FIRST_TABLE.saturating_sub(self.entries.len()).max(1),
                Entry::table_hash,
            );
        }
        if self.words.len() + length > self.words.capacity() {
            let growth = self.words.capacity().max(8 * length).min(spare(self) / size_of::<u64>());
            let _ = self.words.try_reserve_exact(self.words.capacity() - self.words.len() + growth);
        }
        if !self.has_room(length) {
            self.evict();
        }
        self.has_room(length)
    }

    /// Keeps the quarter of the entries with the most moves left, which save the most work.
    fn evict(&mut self) {
        let mut kept: Vec<Entry> = self.entries.drain().collect();
        let quarter = kept.len() / 4;
        if quarter > 0 {
            kept.select_nth_unstable_by_key(quarter, |entry| std::cmp::Reverse(entry.moves_left));
        }
        kept.truncate(quarter);
        kept.sort_unstable_by_key(|entry| entry.start);
        let mut end = 0;
        for entry in kept {
            self.words.copy_within(entry.span(), end);
            let moved = Entry { start: end as u32, ..entry };
            self.entries.insert_unique(moved.table_hash(), moved, Entry::table_hash);
            end = moved.span().end;
        }
        self.words.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(moves_left: u8) -> Entry {
        Entry { hash: 7, start: 0, length: 2, lines: 2, moves_left }
    }

    #[test]
    fn equal_hashes_are_not_a_hit() {
        let mut shard = Shard::default();
        assert!(shard.claim(entry(3), &[1, 2], 4096));
        assert!(shard.claim(entry(3), &[1, 3], 4096));
        assert!(shard.claim(Entry { lines: 1, ..entry(3) }, &[1, 2], 4096));
        assert!(!shard.claim(entry(3), &[1, 2], 4096));
        assert!(shard.claim(entry(4), &[1, 2], 4096));
    }

    #[test]
    fn a_full_shard_stays_under_its_cap_and_keeps_the_deepest() {
        let mut shard = Shard::default();
        for word in 0..5000 {
            let moves_left = if word == 30 { 9 } else { 1 };
            assert!(shard.claim(entry(moves_left), &[word, word], 4096));
            assert!(shard.bytes() <= 4096);
        }
        assert!(!shard.claim(entry(9), &[30, 30], 4096));
    }
}
