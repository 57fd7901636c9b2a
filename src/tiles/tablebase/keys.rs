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
//!
//! With several drawings, a layer lists all its words once for each class.

use super::formation::{ByPlace, PLACES};
use super::placements::{Placement, Placements};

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word {
    class: u16,
    /// The exponents of the free cells in the order of the digits, and then zeros.
    letters: [u8; PLACES],
}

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
    pub(super) placements: Placements,
    ways: Vec<Vec<u64>>,
    /// The first key of each layer.
    first_keys: Vec<u64>,
}

impl Keys {
    /// `None` if a `u64` cannot number the boards.
    pub(super) fn new(
        placements: Placements,
        digits: Vec<Digit>,
        last_layer: usize,
    ) -> Option<Self> {
        let (ways, mut first_keys, mut total) = (ways(&digits, last_layer), Vec::new(), 0u64);
        for &count in &ways[0] {
            first_keys.push(total);
            total = total.saturating_add(count.saturating_mul(placements.classes.len() as u64));
        }
        (total != u64::MAX).then_some(Self { digits, placements, ways, first_keys })
    }

    /// The last layer that has keys.
    pub(super) fn last_layer(&self) -> usize {
        self.first_keys.len() - 1
    }

    /// The keys of the layers up to this one.
    pub(super) fn count_up_to(&self, layer: usize) -> u64 {
        let layer = layer.min(self.last_layer());
        self.first_keys[layer] + self.ways[0][layer] * self.placements.classes.len() as u64
    }

    /// The first word among a board's symmetric forms.
    pub(super) fn least_word(&self, placement: &Placement, exponents: &ByPlace<u8>) -> Word {
        let letters = |images: &ByPlace<usize>| {
            let mut letters = [0; PLACES];
            for (letter, digit) in letters.iter_mut().zip(&self.digits) {
                *letter = exponents[usize::from(placement.places[images[digit.place]])];
            }
            letters
        };
        let letters = self.placements.symmetries.iter().map(letters).min().unwrap_or_default();
        Word { class: placement.class, letters }
    }

    /// `None` if a tile or the sum is too large to have a key.
    pub(super) fn key(&self, word: &Word) -> Option<u64> {
        let (class, word) = (u64::from(word.class), &word.letters[..self.digits.len()]);
        word.iter()
            .zip(&self.digits)
            .all(|(&exponent, digit)| exponent <= digit.largest)
            .then_some(())?;
        let layer = word.iter().copied().map(weight).sum();
        (layer <= self.last_layer())
            .then(|| class * self.ways[0][layer] + self.first_key(layer, word.iter().copied()))
    }

    /// The first key in a layer whose word, of the first class, starts with these exponents.
    pub(super) fn first_key(&self, mut layer: usize, start: impl Iterator<Item = u8>) -> u64 {
        let mut key = self.first_keys[layer];
        for (exponent, later) in start.zip(&self.ways[1..]) {
            key += (0..exponent).map(|smaller| later[layer - weight(smaller)]).sum::<u64>();
            layer -= weight(exponent);
        }
        key
    }
}
