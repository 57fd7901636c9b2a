//! Seeded inputs.

use rand::{RngExt, SeedableRng};
pub use rand_xoshiro::Xoshiro256PlusPlus as Random;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Tiles from a narrow band of exponents, since uniform ones seldom merge.
pub fn tiles(rng: &mut Random, rows: usize, columns: usize) -> Vec<Vec<u64>> {
    let lowest = [0, 1, 1, 9, 12, 13, 14, 30][rng.random_range(0..8)];
    let band = rng.random_range(1..=7);
    let filled = [0.15, 0.5, 0.9, 1.0][rng.random_range(0..4)];
    let strays = [0.0, 0.0, 0.3][rng.random_range(0..3)];
    let mut tile = || match (rng.random_bool(filled), rng.random_bool(strays)) {
        (false, _) => 0,
        (true, false) => 1 << (lowest + rng.random_range(0..band)),
        (true, true) => 1 << rng.random_range(0..=lowest),
    };
    (0..rows).map(|_| (0..columns).map(|_| tile()).collect()).collect()
}
