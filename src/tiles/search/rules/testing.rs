//! Boards of ranks in both forms, for the tests of the rules.

use rand::{RngExt, SeedableRng};
pub(super) use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::tiles::packed::{set_lane, words_for};
use crate::tiles::search::ranks::Rank;

pub(super) type Rows = Vec<Vec<u64>>;

pub(super) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Rows of `columns` cells. Each starts with 1 or more tiles of ranks up to `top`, and has no gap.
pub(super) fn gapless_rows(rng: &mut Random, rows: usize, columns: usize, top: Rank) -> Rows {
    let mut row = || {
        let length = rng.random_range(1..=columns);
        (0..columns).map(|cell| u64::from(cell < length) << rng.random_range(1..=top)).collect()
    };
    (0..rows).map(|_| row()).collect()
}

pub(super) fn lengths(rows: &Rows) -> Vec<u8> {
    rows.iter().map(|row| row.iter().filter(|&&tile| tile != 0).count() as u8).collect()
}

/// Packs tiles as their exponents, which serve as ranks.
pub(super) fn packed<const BITS: usize>(rows: &Rows) -> Vec<u64> {
    let stride = words_for(BITS, rows[0].len());
    let mut words = vec![0; rows.len() * stride];
    for (row, words) in rows.iter().zip(words.chunks_mut(stride)) {
        for (cell, tile) in row.iter().enumerate() {
            set_lane(words, BITS, cell, tile.max(&1).ilog2() as u8);
        }
    }
    words
}

/// The merges of `rank` that lead from one board to a later one.
pub(super) fn merges_between(before: &Rows, after: &Rows, rank: Rank) -> u16 {
    let mass_above =
        |rows: &Rows| rows.iter().flatten().filter(|&&tile| tile > 1 << rank).sum::<u64>();
    ((mass_above(after) - mass_above(before)) >> (rank + 1)) as u16
}
