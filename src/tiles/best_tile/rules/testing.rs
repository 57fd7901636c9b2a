//! Boards of ranks in both forms, for the tests of the rules.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::tiles::best_tile::ranks::Rank;
use crate::tiles::rows::packed::{MAX_CELLS, set_lane, words_for};

pub(crate) type Rows = Vec<Vec<u64>>;

/// Tries a property on the same cases every time, and shrinks one that fails.
pub(crate) fn check<S: Strategy>(cases: u32, values: S, property: impl FnMut(S::Value)) {
    let (rng_seed, property) = (RngSeed::Fixed(1), RefCell::new(property));
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let run = |value| Ok(value).map(&mut *property.borrow_mut());
    TestRunner::new(config).run(&values, run).unwrap();
}

/// Rows of `columns` cells. Each starts with 1 or more tiles of ranks up to `top`, and has no gap.
pub(crate) fn gapless_rows(
    rows: impl Strategy<Value = usize>,
    columns: usize,
    top: Rank,
) -> impl Strategy<Value = Rows> {
    let row = vec(1..=top, 1..=columns).prop_map(move |ranks| {
        (0..columns).map(|cell| ranks.get(cell).map_or(0, |rank| 1 << rank)).collect()
    });
    rows.prop_flat_map(move |rows| vec(row.clone(), rows))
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
pub(crate) fn merges_between(before: &Rows, after: &Rows, rank: Rank) -> u16 {
    let mass_above =
        |rows: &Rows| rows.iter().flatten().filter(|&&tile| tile > 1 << rank).sum::<u64>();
    ((mass_above(after) - mass_above(before)) >> (rank + 1)) as u16
}
