//! The tile that the real game adds after each move.

use rand_core::Rng;

use crate::Cell;

/// How often a new tile is a 4 rather than a 2. The default is the real game's 10%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpawnOdds {
    four: f64,
    /// `four` in units of 2^-53, so that drawing needs no floating point.
    threshold: u64,
}

impl SpawnOdds {
    /// Odds that give a 4 with this probability, or `None` unless it is from 0 to 1.
    #[inline]
    pub fn with_fours(probability: f64) -> Option<Self> {
        (0.0..=1.0).contains(&probability).then(|| Self::from_probability(probability))
    }

    #[inline]
    fn from_probability(four: f64) -> Self {
        Self { four, threshold: (four * (1u64 << 53) as f64) as u64 }
    }

    /// Each exponent that can spawn, with its probability.
    #[inline]
    pub(super) fn exponents(self) -> impl Iterator<Item = (u8, f64)> {
        [(1, 1.0 - self.four), (2, self.four)].into_iter().filter(|&(_, chance)| chance > 0.0)
    }

    /// Draws one of `empty` cells, and an exponent. One number serves for both: the whole part of
    /// its scaled value picks the cell, and the fraction picks the tile.
    #[inline]
    pub(super) fn draw<R: Rng + ?Sized>(self, empty: u64, rng: &mut R) -> (u64, u8) {
        let scaled = u128::from(rng.next_u64()) * u128::from(empty);
        ((scaled >> 64) as u64, 1 + u8::from(scaled as u64 >> 11 < self.threshold))
    }
}

impl Default for SpawnOdds {
    #[inline]
    fn default() -> Self {
        Self::from_probability(0.1)
    }
}

/// One way that a tile can spawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn<B> {
    /// The board with the new tile.
    pub board: B,
    /// Where it appeared.
    pub cell: Cell,
    /// 2 or 4.
    pub tile: u64,
    /// The chance of this outcome.
    pub probability: f64,
}
