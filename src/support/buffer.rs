//! Memory for weights. It starts as zeros, is taken only as it is written, and lies on huge pages where it can,
//! since the look-ups are scattered over far more small pages than a processor keeps track of.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use memmap2::MmapMut;
use zerocopy::FromBytes;

use super::memory::has_room;

const ALIGNED: &str = "a map starts on a page, and holds whole weights";

/// Some `f32`s.
#[derive(Debug)]
pub struct Buffer(MmapMut);

/// The system refused this many bytes.
#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory for {0} bytes of weights")]
pub struct Refused(pub u64);

/// A number that threads share with no lock. An update that races with another may be lost, which learning bears.
pub type Shared = AtomicU32;

/// Reads one.
#[inline(always)]
pub fn load(number: &Shared) -> f32 {
    f32::from_bits(number.load(Relaxed))
}

/// Writes one.
#[inline(always)]
pub fn store(number: &Shared, value: f32) {
    number.store(value.to_bits(), Relaxed);
}

impl Buffer {
    /// This many zeros.
    ///
    /// # Errors
    ///
    /// If the system has no room for them.
    pub fn new(count: usize) -> Result<Self, Refused> {
        let bytes = count.checked_mul(size_of::<f32>()).filter(|&bytes| has_room(bytes));
        let map = bytes.and_then(|bytes| MmapMut::map_anon(bytes).ok());
        let map = map.ok_or(Refused(count as u64 * size_of::<f32>() as u64))?;
        // Without them it is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    #[inline(always)]
    pub(crate) fn floats(&self) -> &[f32] {
        <[f32]>::ref_from_bytes(&self.0).expect(ALIGNED)
    }

    #[inline(always)]
    pub(crate) fn floats_mut(&mut self) -> &mut [f32] {
        <[f32]>::mut_from_bytes(&mut self.0).expect(ALIGNED)
    }

    /// The numbers, for threads to share.
    pub fn shared(&mut self) -> &[Shared] {
        <[Shared]>::mut_from_bytes(&mut self.0).expect(ALIGNED)
    }
}
