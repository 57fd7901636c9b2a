//! The values of the afterstates met in one pass, by board and depth. Nothing is forgotten until
//! the memory limit is reached, and then everything is.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::tiles::boards::TileBoard;
use crate::tiles::rows::bytes::MAX_SIDE;

/// Room for the passes of the default effort, so that a game's later moves allocate nothing.
const FIRST_ENTRIES: usize = 1 << 15;
/// A bucket of the index takes 5 bytes. It may be only 7/16 full, and held twice while it doubles.
const INDEX_BYTES_PER_ENTRY: usize = 18;

struct Entry<B, V> {
    board: B,
    depth: u8,
    value: V,
}

pub(super) struct Cache<B, V> {
    /// Places in `entries`. Those are written in order, so a small pass touches little memory.
    index: HashTable<u32>,
    entries: Vec<Entry<B, V>>,
    /// The most entries that the memory limit allows.
    most: usize,
}

#[inline(always)]
fn hash(board: &impl TileBoard, depth: u8) -> u64 {
    FxBuildHasher.hash_one((board, depth))
}

impl<B: TileBoard, V: Copy> Cache<B, V> {
    pub(super) fn new() -> Self {
        Self { index: HashTable::new(), entries: Vec::new(), most: 0 }
    }

    /// Caps the memory for boards like `board`.
    pub(super) fn limit(&mut self, board: &B, bytes: usize) {
        let is_on_heap = board.rows().max(board.columns()) > MAX_SIDE;
        let heap_bytes = board.rows() * board.columns().next_multiple_of(size_of::<u64>());
        let entry_bytes = size_of::<Entry<B, V>>() + usize::from(is_on_heap) * heap_bytes;
        let most = (bytes / (entry_bytes + INDEX_BYTES_PER_ENTRY)).min(u32::MAX as usize);
        if self.entries.capacity() > most {
            *self = Self::new();
        }
        self.most = most;
    }

    pub(super) fn clear(&mut self) {
        self.index.clear();
        self.entries.clear();
    }

    #[inline(always)]
    pub(super) fn get(&mut self, board: &B, depth: u8) -> Option<&mut V> {
        let is_same = |&place: &u32| {
            let entry = &self.entries[place as usize];
            entry.depth == depth && entry.board == *board
        };
        let place = *self.index.find(hash(board, depth), is_same)?;
        Some(&mut self.entries[place as usize].value)
    }

    /// Adds a board that the cache does not have at this depth.
    #[inline(always)]
    pub(super) fn insert(&mut self, board: &B, depth: u8, value: V) {
        let room = self.index.capacity().min(self.entries.capacity());
        if self.entries.len() < room || self.make_room() {
            let place = self.entries.len() as u32;
            self.index.insert_unique(hash(board, depth), place, |_| unreachable!("there is room"));
            self.entries.push(Entry { board: board.clone(), depth, value });
        }
    }

    /// Grows, or at the limit starts afresh. If the system refuses memory, that is the limit.
    #[cold]
    fn make_room(&mut self) -> bool {
        let Self { index, entries, most } = self;
        let more = entries.len().max(FIRST_ENTRIES).min(*most - entries.len());
        let has_entry = entries.len() < entries.capacity()
            || more > 0 && entries.try_reserve_exact(more).is_ok();
        let rehash = |&place: &u32| {
            let Entry { board, depth, .. } = &entries[place as usize];
            hash(board, *depth)
        };
        if !(has_entry && index.try_reserve(1, rehash).is_ok()) {
            self.clear();
        }
        self.index.capacity().min(self.entries.capacity()) > 0
    }
}
