//! A generator for each input of each stage, so that threads can make the inputs in any order.

use crate::shared::random::{Random, random_stream};

#[derive(Clone, Copy)]
pub enum Stream {
    /// The suite has the streams below these.
    Search = 1,
    Sample,
    Moves,
    Candidates,
}

impl Stream {
    pub fn random(self, seed: u64, index: usize) -> Random {
        random_stream(seed, (self as u64) << u32::BITS | index as u64)
    }
}
