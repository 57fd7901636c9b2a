//! Boards of ranks in both forms, for the tests of the rules.

#[path = "../../../../tests/library/property.rs"]
mod property;

pub(in crate::tiles::best_tile) use property::{Cases, grids, grids_of_shape};
use proptest::prelude::{Just, Strategy};
use rand::RngExt;

use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::rows::packed::{MAX_CELLS, set_lane, words_for};

pub(super) type Rows = Vec<Vec<u64>>;

/// Rows of `columns` cells. Each starts with 1 or more tiles of ranks up to `top`, and has no gap.
pub(in crate::tiles::best_tile) fn gapless_rows(
    rows: impl Strategy<Value = usize>,
    columns: usize,
    top: Rank,
) -> impl Strategy<Value = Rows> {
    let boards = grids((rows, Just(columns)), move |rng, rows, columns| {
        let mut row = || {
            let length = rng.random_range(1..=columns);
            (0..columns).map(|cell| u64::from(cell < length) << rng.random_range(1..=top)).collect()
        };
        (0..rows).map(|_| row()).collect()
    });
    let is_gapless = |row: &Vec<u64>| row[0] != 0 && row.is_sorted_by_key(|&tile| tile == 0);
    boards.prop_filter("gapless ranks", move |rows: &Rows| {
        rows[0].len() == columns && rows.iter().all(|row| is_gapless(row) && !row.contains(&1))
    })
}

pub(super) fn lengths(rows: &Rows) -> Vec<u8> {
    rows.iter().map(|row| row.iter().filter(|&&tile| tile != 0).count() as u8).collect()
}

/// [`lengths`], filled up with 0.
pub(super) fn all_lengths(rows: &Rows) -> [u8; MAX_CELLS] {
    let mut all = [0; MAX_CELLS];
    all[..rows.len()].copy_from_slice(&lengths(rows));
    all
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
