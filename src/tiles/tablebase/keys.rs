//! A number for each board of a formation.
//!
//! A move keeps the sum of the free tiles and a spawn raises it, so boards fall into *layers*: half
//! that sum. Boards are numbered by layer, and within one as words whose letters are the exponents
//! of the free cells, in a fixed order. The number of words that come before one is a sum of counts
//! of the ways to fill the later cells, so no list of boards is needed.
//!
//! ```text
//! two cells of up to 4    . .    . 2    2 .    . 4    2 2    4 .    2 4    4 2    4 4
//! layer                   0      1      1      2      2      2      3      3      4
//! key                     0      1      2      3      4      5      6      7      8
//! ```

use super::formation::{ByPlace, Formation, PLACES};
use crate::tiles::boards::Symmetry;

/// What an exponent adds to a board's layer.
#[inline(always)]
pub(super) fn weight(exponent: u8) -> usize {
    1 << exponent >> 1
}

/// A free cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    pub(super) place: usize,
    /// The largest exponent that it holds.
    pub(super) largest: u8,
}

/// The exponents of the free cells in the order of the digits, and then zeros.
pub(super) type Word = [u8; PLACES];

/// For each of `digits` and for their end: how many ways those from there on add up to each layer.
/// A count too large for a `u64` is its maximum.
pub(super) fn ways(digits: &[Digit], last_layer: usize) -> Vec<Vec<u64>> {
    let mut ways = vec![vec![0u64; last_layer + 1]; digits.len() + 1];
    ways[digits.len()][0] = 1;
    for (index, digit) in digits.iter().enumerate().rev() {
        for layer in 0..=last_layer {
            let rests =
                (0..=digit.largest).filter_map(|exponent| layer.checked_sub(weight(exponent)));
            ways[index][layer] =
                rests.map(|rest| ways[index + 1][rest]).fold(0, u64::saturating_add);
        }
    }
    ways
}

pub(super) struct Keys {
    /// The most significant first.
    pub(super) digits: Vec<Digit>,
    pub(super) symmetries: Vec<ByPlace<usize>>,
    pub(super) readings: Vec<Symmetry>,
    ways: Vec<Vec<u64>>,
    /// The first key of each layer.
    first_keys: Vec<u64>,
}

impl Keys {
    /// `None` if a `u64` cannot number the boards.
    pub(super) fn new(
        formation: &Formation,
        digits: Vec<Digit>,
        last_layer: usize,
    ) -> Option<Self> {
        let (ways, mut first_keys, mut total) = (ways(&digits, last_layer), Vec::new(), 0u64);
        for &count in &ways[0] {
            first_keys.push(total);
            total = total.saturating_add(count);
        }
        (total != u64::MAX).then(|| Self {
            digits,
            symmetries: formation.symmetries(),
            readings: formation.readings(),
            ways,
            first_keys,
        })
    }

    /// The last layer that has keys.
    pub(super) fn last_layer(&self) -> usize {
        self.first_keys.len() - 1
    }

    /// The first word among a board's symmetric forms.
    pub(super) fn least_word(&self, exponents: &ByPlace<u8>) -> Word {
        let word = |images: &ByPlace<usize>| {
            let mut word = Word::default();
            for (letter, digit) in word.iter_mut().zip(&self.digits) {
                *letter = exponents[images[digit.place]];
            }
            word
        };
        self.symmetries.iter().map(word).min().unwrap_or_default()
    }

    /// `None` if a tile or the sum is too large to have a key.
    pub(super) fn key(&self, word: &Word) -> Option<u64> {
        let word = &word[..self.digits.len()];
        word.iter()
            .zip(&self.digits)
            .all(|(&exponent, digit)| exponent <= digit.largest)
            .then_some(())?;
        let layer = word.iter().copied().map(weight).sum();
        (layer <= self.last_layer()).then(|| self.first_key(layer, word.iter().copied()))
    }

    /// The first key in a layer whose word starts with these exponents.
    pub(super) fn first_key(&self, mut layer: usize, start: impl Iterator<Item = u8>) -> u64 {
        let mut key = self.first_keys[layer];
        for (exponent, later) in start.zip(&self.ways[1..]) {
            key += (0..exponent).map(|smaller| later[layer - weight(smaller)]).sum::<u64>();
            layer -= weight(exponent);
        }
        key
    }
}
