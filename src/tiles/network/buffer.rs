//! Memory for weights. It starts as zeros, is taken only as it is written, and lies on huge pages where it can,
//! since the look-ups are scattered over far more small pages than a processor keeps track of.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use memmap2::MmapMut;
use zerocopy::FromBytes;

use super::error::{NetworkError, Result};
use crate::support::memory::has_room;

const ALIGNED: &str = "a map starts on a page, and holds whole weights";

pub(super) struct Buffer(MmapMut);

/// A number that threads share with no lock. An update that races with another may be lost, which learning bears.
pub(super) type Shared = AtomicU32;

#[inline(always)]
pub(super) fn load(number: &Shared) -> f32 {
    f32::from_bits(number.load(Relaxed))
}

#[inline(always)]
pub(super) fn store(number: &Shared, value: f32) {
    number.store(value.to_bits(), Relaxed);
}

impl Buffer {
    pub(super) fn new(count: usize) -> Result<Self> {
        let bytes = count.checked_mul(size_of::<f32>()).filter(|&bytes| has_room(bytes));
        let map = bytes.and_then(|bytes| MmapMut::map_anon(bytes).ok());
        let map = map.ok_or(NetworkError::OutOfMemory(count as u64 * size_of::<f32>() as u64))?;
        // Without them it is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    #[inline(always)]
    pub(super) fn floats(&self) -> &[f32] {
        <[f32]>::ref_from_bytes(&self.0).expect(ALIGNED)
    }

    #[inline(always)]
    pub(super) fn floats_mut(&mut self) -> &mut [f32] {
        <[f32]>::mut_from_bytes(&mut self.0).expect(ALIGNED)
    }

    pub(super) fn shared(&mut self) -> &[Shared] {
        <[Shared]>::mut_from_bytes(&mut self.0).expect(ALIGNED)
    }
}
