//! Seeds and generators.

use std::hash::{BuildHasher, RandomState};

use rand::{RngExt, SeedableRng};

use crate::shared::console;

/// A generator whose output is the same on every machine.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

/// A new seed is printed, so that the run can be repeated.
pub fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = fresh_seed();
        console::say(format_args!("seed {seed}"));
        seed
    })
}

/// One of a seed's independent generators.
pub fn random_stream(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(Random::seed_from_u64(seed).random::<u64>() ^ stream)
}
