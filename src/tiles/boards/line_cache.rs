//! Remembers a function's value for the lines met lately, where a table of all lines is too large.
//!
//! A slot is one atomic word, so threads share the cache without locks: the line's low 32 bits,
//! and the value. Those bits and the slot's place identify the line, so a hit is never wrong.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::tiles::rows::bytes::all_at_most;
use crate::tiles::rows::packed::boxed;

const SLOT_BITS: u32 = 18;
const SLOTS: usize = 1 << SLOT_BITS;
/// Eight cells of six bits.
const KEY_BITS: u32 = 48;
/// 2^48 over the golden ratio, which spreads similar lines well. It must be odd.
const FACTOR: u64 = 0x9e37_79b9_7f4b;
/// Matches no key, whose cells are all below 63.
const VACANT: u64 = u64::MAX;

pub(super) struct LineCache(Box<[AtomicU64; SLOTS]>);

impl LineCache {
    pub(super) fn new() -> Self {
        Self(boxed((0..SLOTS).map(|_| AtomicU64::new(VACANT)).collect()))
    }

    /// The value of a line of `cells` cells: remembered, or else from `compute`.
    #[inline(always)]
    pub(super) fn get(&self, line: u64, cells: usize, compute: impl FnOnce() -> f32) -> f32 {
        debug_assert!(all_at_most(&[line], 62));
        let key = if cells <= 6 { line } else { six_bits_a_cell(line) };
        // Among keys with the same low 32 bits, an odd factor gives each its own top 16 bits of the
        // 48-bit product, and those are part of the place.
        let place = key.wrapping_mul(FACTOR << (64 - KEY_BITS)) >> (64 - SLOT_BITS);
        let slot = &self.0[place as usize];
        let entry = slot.load(Relaxed);
        if entry as u32 == key as u32 {
            return f32::from_bits((entry >> 32) as u32);
        }
        let value = compute();
        slot.store(u64::from(value.to_bits()) << 32 | u64::from(key as u32), Relaxed);
        value
    }
}

/// Closes the two spare bits of each byte: between pairs of cells, of pairs, and of halves.
#[inline(always)]
fn six_bits_a_cell(line: u64) -> u64 {
    let close = |word: u64, lower: u64, gap: u32| word & lower | (word & !lower) >> gap;
    let pairs = close(line, 0x00ff_00ff_00ff_00ff, 2);
    close(close(pairs, 0x0000_ffff_0000_ffff, 4), 0xffff_ffff, 8)
}
