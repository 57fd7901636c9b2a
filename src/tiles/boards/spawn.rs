//! The tile that the real game adds after each move.

use std::fmt;

use super::tile::{checked_exponent, tile_with_exponent};
use crate::Cell;

pub(crate) const MAX_KINDS: usize = 8;
/// Every kind of board can hold this tile.
const LARGEST_SPAWN: u64 = 32_768;
/// A probability is compared with random numbers of this many bits, which an `f64` holds exactly.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS;

/// Which tiles spawn, and how often. The default is the real game's: a 2, or one time in ten a 4.
///
/// ```
/// use slideroll::tiles::SpawnOdds;
///
/// let odds = SpawnOdds::from_weights(&[(2, 12.0), (4, 3.0), (8, 1.0)])?;
/// assert!(odds.tiles().eq([(2, 0.75), (4, 0.1875), (8, 0.0625)]));
/// # Ok::<(), slideroll::tiles::OddsError>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct SpawnOdds {
    /// Of the tiles that can spawn, rising. This and the arrays below end in zeros.
    exponents: [u8; MAX_KINDS],
    chances: [f64; MAX_KINDS],
    /// The chance of a later tile than each, in units of 2^-53, so that drawing needs no floats.
    later: [u64; MAX_KINDS - 1],
    kinds: u8,
}

/// Why [`SpawnOdds`] could not be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OddsError {
    /// The number is not a power of two from 2 to 32768.
    #[error("{0} cannot spawn: it is not a power of two from 2 to 32768")]
    Tile(u64),
    /// The tile is listed twice.
    #[error("{0} is listed twice")]
    Repeated(u64),
    /// The weight of this tile is negative, infinite or not a number.
    #[error("the weight of {0} is not a finite number of 0 or more")]
    Weight(u64),
    /// No tile has a weight above 0, or more than eight have.
    #[error("1 to 8 tiles must have a weight above 0")]
    Count,
}

impl SpawnOdds {
    /// Odds in proportion to a weight for each tile.
    ///
    /// # Errors
    ///
    /// Unless the tiles are distinct, from 2 to 32768, and 1 to 8 of them have a finite weight
    /// above 0 while the others have 0.
    pub fn from_weights(weights: &[(u64, f64)]) -> Result<Self, OddsError> {
        let mut chances = Vec::with_capacity(weights.len());
        for &(tile, weight) in weights {
            let exponent = checked_exponent(tile, LARGEST_SPAWN).ok().filter(|_| tile != 0);
            let exponent = exponent.ok_or(OddsError::Tile(tile))?;
            if chances.iter().any(|&(other, _)| other == exponent) {
                return Err(OddsError::Repeated(tile));
            }
            if !(weight.is_finite() && weight >= 0.0) {
                return Err(OddsError::Weight(tile));
            }
            chances.push((exponent, weight));
        }
        chances.retain(|&(_, weight)| weight > 0.0);
        if !(1..=MAX_KINDS).contains(&chances.len()) {
            return Err(OddsError::Count);
        }
        chances.sort_unstable_by_key(|&(exponent, _)| exponent);
        normalize(&mut chances);
        Ok(Self::from_chances(&chances))
    }

    /// From rising exponents, with probabilities that sum to 1.
    const fn from_chances(chances: &[(u8, f64)]) -> Self {
        let mut odds = Self {
            exponents: [0; MAX_KINDS],
            chances: [0.0; MAX_KINDS],
            later: [0; MAX_KINDS - 1],
            kinds: 0,
        };
        let mut next = 0;
        while next < chances.len() {
            let (exponent, chance) = chances[next];
            if chance > 0.0 {
                let mut earlier = 0;
                while earlier < odds.kinds as usize {
                    odds.later[earlier] += (chance * (1u64 << FRACTION_BITS) as f64) as u64;
                    earlier += 1;
                }
                (odds.exponents[earlier], odds.chances[earlier]) = (exponent, chance);
                odds.kinds += 1;
            }
            next += 1;
        }
        odds
    }

    /// Each tile that can spawn, from the smallest, with its probability.
    pub fn tiles(self) -> impl Iterator<Item = (u64, f64)> {
        self.exponents().map(|(exponent, chance)| (tile_with_exponent(exponent), chance))
    }

    /// Each exponent that can spawn, with its probability.
    #[inline(always)]
    pub(crate) fn exponents(self) -> impl Iterator<Item = (u8, f64)> {
        (0..self.kinds()).map(move |kind| self.kind(kind))
    }

    #[inline(always)]
    pub(crate) fn kinds(&self) -> usize {
        self.kinds.into()
    }

    /// The exponent and the probability of one of the [`kinds`](Self::kinds).
    #[inline(always)]
    pub(crate) fn kind(&self, kind: usize) -> (u8, f64) {
        (self.exponents[kind % MAX_KINDS], self.chances[kind % MAX_KINDS])
    }

    /// Draws one of `empty` cells, and an exponent. One number serves for both: the whole part of
    /// its scaled value picks the cell, and the fraction picks the tile.
    #[inline(always)]
    pub(crate) fn draw(&self, empty: u64, random: u64) -> (u64, u8) {
        let scaled = u128::from(random) * u128::from(empty);
        let fraction = scaled as u64 >> (u64::BITS - FRACTION_BITS);
        let exponent = if self.kinds <= 2 {
            let [first, second, ..] = self.exponents;
            std::hint::select_unpredictable(fraction < self.later[0], second, first)
        } else {
            let kind = self.later.iter().filter(|&&later| fraction < later).count();
            (u64::from_le_bytes(self.exponents) >> (kind as u32 * u8::BITS)) as u8
        };
        ((scaled >> 64) as u64, exponent)
    }
}

/// Scales weights to sum to 1. Those that already do, up to rounding, stay as they are, so that
/// odds rebuilt from their own probabilities are the same odds.
fn normalize(weights: &mut [(u8, f64)]) {
    // Dividing by a power of two is exact, and keeps the sum of huge weights finite.
    let is_huge = weights.iter().any(|&(_, weight)| weight > f64::MAX / MAX_KINDS as f64);
    let unit = if is_huge { MAX_KINDS as f64 } else { 1.0 };
    let sum: f64 = weights.iter().map(|&(_, weight)| weight / unit).sum();
    if (sum - 1.0).abs() > MAX_KINDS as f64 * f64::EPSILON {
        weights.iter_mut().for_each(|(_, weight)| *weight = *weight / unit / sum);
    }
}

impl Default for SpawnOdds {
    #[inline]
    fn default() -> Self {
        const { Self::from_chances(&[(1, 0.9), (2, 0.1)]) }
    }
}

impl fmt::Debug for SpawnOdds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("SpawnOdds")?;
        formatter.debug_map().entries(self.tiles()).finish()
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
    /// The new tile's face value.
    pub tile: u64,
    /// The chance of this outcome.
    pub probability: f64,
}

/// Each kind of tile in each of some cells. `flat_map` would copy the odds for every cell.
pub(crate) struct Spawns<Cells, Place> {
    cells: Cells,
    /// Gives the board with an exponent in a cell.
    place: Place,
    odds: SpawnOdds,
    /// The chance of each cell.
    share: f64,
    cell: Cell,
    next_kind: usize,
}

impl<B, Cells: Iterator<Item = Cell>, Place: Fn(Cell, u8) -> B> Spawns<Cells, Place> {
    #[inline(always)]
    pub(crate) fn new(cells: Cells, count: usize, odds: SpawnOdds, place: Place) -> Self {
        let share = 1.0 / count as f64;
        Self { cells, place, odds, share, cell: Cell::default(), next_kind: odds.kinds() }
    }
}

impl<B, Cells: Iterator<Item = Cell>, Place: Fn(Cell, u8) -> B> Iterator for Spawns<Cells, Place> {
    type Item = Spawn<B>;

    #[inline(always)]
    fn next(&mut self) -> Option<Spawn<B>> {
        if self.next_kind == self.odds.kinds() {
            (self.cell, self.next_kind) = (self.cells.next()?, 0);
        }
        let (cell, (exponent, chance)) = (self.cell, self.odds.kind(self.next_kind));
        self.next_kind += 1;
        let board = (self.place)(cell, exponent);
        Some(Spawn { board, cell, tile: 1 << exponent, probability: chance * self.share })
    }
}
