//! The memory that a build needs, from the number of boards in each layer.

use super::formation::Formation;
use super::index::{Index, code_count};
use super::keys::{self, Digit, weight};
use super::lines::Lines;
use super::pages::Precision;

/// For an afterstate, besides its value: the step to its key, and its share of its page's upkeep.
const BYTES_PER_KEY: f64 = 1.4;
/// A high code that is its own image still has a whole block, so symmetry saves a little less than
/// its share.
const SYMMETRIC_SURPLUS: f64 = 1.3;

pub(super) struct Needs {
    /// The boards that have an index.
    pub(super) boards: f64,
    /// The share of them in each layer and those before it.
    shares: Vec<f64>,
    widest_layer: f64,
    high_codes: f64,
    /// The move tables and the index.
    tables: f64,
    /// The values of the layers that the pass down holds at once.
    values: f64,
    per_afterstate: f64,
    per_thread: f64,
}

impl Needs {
    pub(super) fn of(
        formation: &Formation,
        (digits, high_count): (&[Digit], usize),
        last_layer: usize,
        precision: Precision,
    ) -> Self {
        let (symmetries, spawn) = (formation.symmetries().len(), weight(formation.largest_spawn()));
        let share = (SYMMETRIC_SURPLUS / symmetries as f64).min(1.0);
        let layers: Vec<_> = keys::ways(digits, last_layer + spawn)[0]
            .iter()
            .map(|&ways| ways as f64 * share)
            .collect();
        let (boards, widest_layer) =
            (layers.iter().sum::<f64>(), layers.iter().copied().fold(0.0, f64::max));
        let (high_codes, mut so_far) = (code_count(&digits[..high_count]), 0.0);

        // The layers that one spawn can reach, this one's states and its afterstates.
        let (live_layers, value_bytes) = ((spawn + 2) as f64, 2.0 * precision.bytes as f64);
        let layer_bytes = widest_layer * value_bytes + high_codes * share * size_of::<u32>() as f64;
        let index_bytes =
            (high_codes + code_count(&digits[high_count..])) * Index::bytes_per_code();
        let shares = layers.iter().map(|layer| {
            so_far += layer;
            so_far / boards
        });
        Self {
            boards,
            shares: shares.collect(),
            widest_layer,
            high_codes,
            tables: Lines::BYTES as f64 + index_bytes,
            values: live_layers * layer_bytes,
            per_afterstate: precision.bytes as f64 + BYTES_PER_KEY,
            per_thread: formation.odds.kinds() as f64 * widest_layer / 8.0,
        }
    }

    /// What the pass up leaves, with two bits a board: one as a state, and one as an afterstate.
    pub(super) fn bytes_once_reached(&self) -> f64 {
        self.tables + self.boards / 4.0
    }

    pub(super) fn bytes(&self, afterstates: f64, threads: usize) -> f64 {
        self.bytes_once_reached()
            + self.values
            + afterstates * self.per_afterstate
            + threads as f64 * self.per_thread
    }

    /// Whether 32 bits number the boards of a layer, and the high codes.
    pub(super) fn is_indexable(&self) -> bool {
        self.widest_layer.max(self.high_codes) < f64::from(u32::MAX / 2)
    }

    pub(super) fn share_up_to(&self, layer: usize) -> f64 {
        self.shares[layer]
    }
}
