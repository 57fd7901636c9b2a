//! The file of weights. It has a little-endian `f32` for each class of stage, the risk of a tidy start,
//! and then a bucket of eight bytes for each 128 slots. That keeps the four which matter most:
//!
//! ```text
//! bytes 0 to 3    the low seven bits of each slot's number
//! bytes 4 to 7    its weight, as a signed number of units
//! ```

use super::features::SLOTS;
use super::stage::CLASSES;

pub const UNIT: f32 = 1.0 / 64.0;
pub const SLOTS_PER_BUCKET: usize = 128;
const BUCKETS_START: usize = CLASSES * size_of::<f32>();
pub const FILE_BYTES: usize = BUCKETS_START + SLOTS / SLOTS_PER_BUCKET * size_of::<u64>();

#[derive(Clone, Copy)]
pub struct Weights<'a>(pub &'a [u8; FILE_BYTES]);

impl Weights<'_> {
    pub fn tidy_risk(self, class: usize) -> f32 {
        f32::from_le_bytes(self.0.as_chunks().0[class])
    }

    /// A slot's weight in units, or 0 if it was not kept.
    #[inline(always)]
    pub fn get(self, slot: usize) -> i8 {
        const BYTES: u32 = 0x0101_0101;
        let buckets = self.0[BUCKETS_START..].as_chunks().0;
        let bucket = u64::from_le_bytes(buckets[slot / SLOTS_PER_BUCKET]);
        let differences = bucket as u32 ^ ((slot % SLOTS_PER_BUCKET) as u32 * BYTES);
        debug_assert_eq!(differences & BYTES << 7, 0);
        // Adding 127 sets the top bit of each byte but one that is 0. With none, the shift takes all bits.
        let found = !(differences + 127 * BYTES) >> 7 & BYTES;
        (bucket >> u32::BITS >> found.trailing_zeros()) as i8
    }
}
