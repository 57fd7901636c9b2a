//! Seeded inputs.

use proptest::prelude::Strategy;
use proptest::sample::select;
use rand::{RngExt, SeedableRng};
pub use rand_xoshiro::Xoshiro256PlusPlus as Random;
use slideroll::Direction;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn directions() -> impl Strategy<Value = Direction> {
    select(&Direction::ALL[..])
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

/// Few values make large regions, and values near the die's faces make it turn both ways.
pub fn numbers(rng: &mut Random, rows: usize, columns: usize) -> Vec<Vec<u8>> {
    let lowest = [0, 1, 3, 126, 247][rng.random_range(0..5)];
    let values = [1, 2, 2, 3, 9][rng.random_range(0..5)];
    let stickiness = [0.0, 0.5, 0.95][rng.random_range(0..3)];
    let mut last = lowest;
    let mut number = || {
        if !rng.random_bool(stickiness) {
            last = lowest + rng.random_range(0..values);
        }
        last
    };
    (0..rows).map(|_| (0..columns).map(|_| number()).collect()).collect()
}
