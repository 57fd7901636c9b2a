//! The values of the afterstates met in one pass. An afterstate has one slot, and takes it from
//! whatever was there. A hit compares the whole board.
//!
//! Each slot also has a 16-bit tag from the hash, in a separate array. That array is small enough
//! to stay in the processor's cache, so a miss seldom waits for memory.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::tiles::boards::TileBoard;
use crate::tiles::rows::bytes::MAX_SIDE;

/// The fewest and the most slots that a pass starts with. A pass that outgrows them takes more.
const FIRST_SLOTS: [u64; 2] = [1 << 8, 1 << 14];
/// An entry stands for about this many nodes.
const NODES_PER_SLOT: u64 = 4;
/// Most hits are on recent entries, and a larger table is a slower one. So the slots grow only
/// after each has been written this many times.
const WRITES_PER_SLOT: usize = 16;
/// Growing forgets every entry, so it goes in large steps.
const GROWTH: usize = 8;
/// The tag of an empty slot. All others are odd.
const VACANT: u16 = 0;

/// Picks a board's slot and its tag.
#[derive(Clone, Copy)]
pub(super) struct Hash(u32);

impl Hash {
    #[inline(always)]
    pub(super) fn of(board: &impl TileBoard) -> Self {
        // The hasher ends by rotating its best bits down to bit 25.
        Self((FxBuildHasher.hash_one(board) as u32).rotate_left(6))
    }

    #[inline(always)]
    fn slot(self, slots: usize) -> usize {
        ((u64::from(self.0) * slots as u64) >> u32::BITS) as usize
    }

    #[inline(always)]
    fn tag(self) -> u16 {
        self.0 as u16 | 1
    }
}

pub(super) struct Cache<B, V> {
    /// One for each slot that this pass uses.
    tags: Vec<u16>,
    entries: Vec<Option<(B, V)>>,
    /// The most slots that the memory limit allows.
    most: usize,
    /// Writes since the tags were cleared.
    writes: usize,
}

impl<B: TileBoard, V: Copy> Cache<B, V> {
    pub(super) fn new() -> Self {
        Self { tags: Vec::new(), entries: Vec::new(), most: 0, writes: 0 }
    }

    /// Caps the memory for boards like `board`, and takes what passes of `expected` nodes need.
    pub(super) fn prepare(&mut self, board: &B, bytes: usize, expected: u64) {
        let is_on_heap = board.rows().max(board.columns()) > MAX_SIDE;
        let heap_bytes = board.rows() * board.columns().next_multiple_of(size_of::<u64>());
        let slot_bytes = size_of::<u16>() + size_of::<Option<(B, V)>>();
        self.most =
            (bytes / (slot_bytes + usize::from(is_on_heap) * heap_bytes)).min(u32::MAX as usize);
        if self.entries.len() > self.most {
            (self.tags, self.entries) = Default::default();
        }
        self.reserve(self.first_slots(expected));
    }

    fn first_slots(&self, expected: u64) -> usize {
        ((expected / NODES_PER_SLOT).clamp(FIRST_SLOTS[0], FIRST_SLOTS[1]) as usize).min(self.most)
    }

    /// Forgets every entry, so that no answer depends on the searches before it.
    pub(super) fn start_pass(&mut self, expected: u64) {
        self.clear(self.first_slots(expected));
    }

    fn clear(&mut self, slots: usize) {
        self.reserve(slots);
        self.tags.clear();
        self.tags.resize(slots.min(self.most), VACANT);
        self.writes = 0;
    }

    /// If the system refuses the memory, the search goes on with as much as it gives.
    fn reserve(&mut self, mut slots: usize) {
        while slots > self.entries.len() {
            // The old slots go first, so that old and new together never pass the cap.
            (self.tags, self.entries) = Default::default();
            if self.entries.try_reserve_exact(slots).and(self.tags.try_reserve_exact(slots)).is_ok()
            {
                self.entries.resize_with(slots, || None);
            } else {
                slots /= GROWTH;
                self.most = slots;
            }
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: Hash, board: &B) -> Option<V> {
        let slot = hash.slot(self.tags.len());
        self.tags.get(slot).filter(|&&tag| tag == hash.tag())?;
        let (known, value) = self.entries[slot].as_ref()?;
        (known == board).then_some(*value)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, hash: Hash, board: &B, value: V) {
        self.writes += 1;
        if self.writes / WRITES_PER_SLOT > self.tags.len() && self.tags.len() < self.most {
            self.clear(self.tags.len().saturating_mul(GROWTH).min(self.most));
        }
        let slot = hash.slot(self.tags.len());
        if let Some(tag) = self.tags.get_mut(slot) {
            (*tag, self.entries[slot]) = (hash.tag(), Some((board.clone(), value)));
        }
    }
}
