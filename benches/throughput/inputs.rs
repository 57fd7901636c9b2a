//! Seeded boards and grids.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use slideroll::dice::Grid;

pub fn seeded(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub struct Family {
    pub name: &'static str,
    filled: f64,
    exponents: &'static [u32],
    /// Whether one cell is then set to 1024.
    has_peak: bool,
}

const ALL_TEN: &[u32] = &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
pub const DENSE: Family =
    Family { name: "dense", filled: 1.0, exponents: ALL_TEN, has_peak: false };
pub const HALF: Family = Family { name: "half", filled: 0.5, ..DENSE };
pub const FAMILIES: [Family; 9] = [
    DENSE,
    HALF,
    Family { name: "sparse", filled: 0.15, ..DENSE },
    Family { name: "two-four", exponents: &[1, 2], ..DENSE },
    Family { name: "low", exponents: &[1, 2, 3, 4], ..DENSE },
    Family { name: "high", exponents: &[7, 8, 9, 10], ..DENSE },
    Family { name: "peak", exponents: &[1, 2, 3, 4, 5, 6], has_peak: true, ..DENSE },
    Family { name: "lone", exponents: &[1, 2, 3, 4], has_peak: true, ..DENSE },
    Family {
        name: "past-32768",
        exponents: &[1, 9, 9, 10, 10, 10, 10, 10, 10, 10, 10, 10],
        ..DENSE
    },
];

impl Family {
    pub fn board(&self, side: usize, seed: u64) -> Vec<Vec<u64>> {
        let rng = &mut seeded(
            self.name.bytes().fold(seed, |seed, byte| seed.rotate_left(5) ^ u64::from(byte)),
        );
        let mut tile =
            || u64::from(rng.random_bool(self.filled)) << self.exponents.choose(rng).unwrap();
        let mut rows: Vec<Vec<u64>> =
            (0..side).map(|_| (0..side).map(|_| tile()).collect()).collect();
        if self.has_peak {
            rows[rng.random_range(0..side)][rng.random_range(0..side)] = 1024;
        }
        rows
    }
}

pub const PATTERNS: [&str; 8] =
    ["noise-9", "noise-2", "blocks", "one-region", "snake", "spiral", "checkerboard", "long-cycle"];

pub fn grid(pattern: &str, side: usize) -> Grid {
    let rng = &mut seeded(1);
    let blocks: Vec<u8> = (0..side * side / 1024 + side).map(|_| rng.random_range(1..=9)).collect();
    let last = side - 1;
    let numbers = (0..side * side).map(|index| {
        let (row, column) = (index / side, index % side);
        let ring = row.min(column).min(last - row).min(last - column);
        match pattern {
            "noise-9" => rng.random_range(1..=9),
            "noise-2" => rng.random_range(1..=2),
            "blocks" => blocks[row / 32 * side.div_ceil(32) + column / 32],
            "one-region" => 1,
            "snake" => 1 + u8::from(column % 2 == 0 || row == [last, 0][column / 2 % 2]),
            "spiral" => 1 + u8::from((ring % 2 == 0) != (row == ring + 1 && column == ring)),
            "checkerboard" => 1 + ((row + column) % 2) as u8,
            // On 0s the die circles a 2x2 block. Each 7 joins two such loops, and these 7s join
            // them all into one that crosses almost every cell twice.
            _ => 7 * u8::from(ring > 0 && ((row + column) % 2 == 0 || row == 1 || column == 1)),
        }
    });
    Grid::from_vec(side, side, numbers.collect()).unwrap()
}
