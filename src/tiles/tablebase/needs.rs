//! The memory that a build needs. It is counted as the pass up goes, since no formula tells which
//! boards a game reaches.
//!
//! The most is held at some layer of the pass down, which frees bitmaps and writes pages:
//!
//! ```text
//! layers   0 . . . . . . . . n  n+1  n+2 . . . . . . last
//!          bitmaps           values      pages
//! ```

use super::formation::Formation;
use super::index::{Index, Plan};
use super::keys::{self, Digit, weight};
use super::pages::Precision;
use super::steps::Moves;
use crate::support::memory::has_room;

/// For an afterstate, besides its value: the step to its key, and its share of its page's upkeep.
const BYTES_PER_KEY: f64 = 1.1;
/// One bit as a state, and one as an afterstate.
const BITMAP_BYTES_PER_BOARD: f64 = 0.25;
/// Only for saying what a refused table needs: the share of the boards not yet counted that are
/// taken to be afterstates, once [`QUICKLY_COUNTED`] have been. Large tables have less.
const AFTERSTATE_SHARE: f64 = 0.25;
/// This many boards take a second or two to count.
const QUICKLY_COUNTED: f64 = 1e8;
/// A game that reaches this share of a layer is not about to end.
const LIVELY_SHARE: f64 = 1.0 / 16.0;

/// Why a build cannot go on, with the bytes that it would need.
pub(super) enum Shortage {
    PastLimit(f64),
    Refused(f64),
}

/// What the layers so far come to.
#[derive(Clone, Copy, Default)]
struct Tally {
    boards: f64,
    /// The most that the pass down would hold if these were all.
    peak: f64,
}

pub(super) struct Needs {
    limit: f64,
    /// The move tables and the index.
    tables: f64,
    /// For each layer and then their end: the boards before it. A layer that no spawns sum to has none.
    boards_before: Vec<f64>,
    /// The least and the most layers that one spawn goes up.
    steps: [usize; 2],
    per_afterstate: f64,
    per_layer: f64,
    tally: Tally,
    next_layer: usize,
    is_lively: bool,
}

impl Needs {
    /// Starts from the boards that have keys, until there is an index to ask.
    pub(super) fn new(
        formation: &Formation,
        (digits, plan): (&[Digit], &Plan<'_>),
        last_layer: usize,
        precision: Precision,
        limit: usize,
    ) -> Self {
        let mut needs = Self {
            limit: limit as f64,
            tables: Moves::bytes(formation) as f64 + plan.bytes(),
            boards_before: Vec::new(),
            steps: [formation.odds.kind(0).0, formation.largest_spawn()].map(weight),
            per_afterstate: precision.bytes() as f64 + BYTES_PER_KEY,
            per_layer: 0.0,
            tally: Tally::default(),
            next_layer: 0,
            is_lively: false,
        };
        let (symmetries, classes) = (plan.symmetry_count as u64, plan.classes as u64);
        let boards = keys::ways(digits, last_layer).swap_remove(0);
        needs.set_lengths(
            boards.into_iter().map(|boards| boards.div_ceil(symmetries).saturating_mul(classes)),
        );
        needs
    }

    pub(super) fn measure(&mut self, index: &Index) {
        self.set_lengths(index.layer_lengths().into_iter());
        self.per_layer = index.layer_bytes() as f64;
    }

    fn set_lengths(&mut self, lengths: impl Iterator<Item = u64>) {
        let mut sum = 0.0;
        let sums = lengths.enumerate().map(|(layer, length)| {
            sum += if layer % self.steps[0] == 0 { length as f64 } else { 0.0 };
            sum
        });
        self.boards_before = std::iter::once(0.0).chain(sums).collect();
    }

    /// The boards in a layer and the `more` after it.
    fn boards(&self, layer: usize, more: usize) -> f64 {
        let end = self.boards_before.len().min(layer + more + 2) - 1;
        self.boards_before[end] - self.boards_before[layer]
    }

    /// The values of a layer's afterstates, and of the states that one spawn can reach. Its own states then
    /// take the place of the farthest.
    /// The threads' own bitmaps in the pass up take no more.
    fn values(&self, layer: usize) -> f64 {
        let [least, most] = self.steps;
        let layers = (1 + most.min(self.boards_before.len() - layer) / least) as f64;
        let states = self.boards(layer, most - 1).max(self.boards(layer + 1, most - 1));
        (self.boards(layer, 0) + states) * size_of::<f64>() as f64 + layers * self.per_layer
    }

    fn with_layer(&self, tally: Tally, layer: usize, afterstates: f64) -> Tally {
        let boards = tally.boards + self.boards(layer, 0);
        let held = boards * BITMAP_BYTES_PER_BOARD + self.values(layer);
        Tally { boards, peak: tally.peak.max(held) + afterstates * self.per_afterstate }
    }

    /// All that the build needs if the game reaches every later layer, and a share of each that may
    /// depend on the boards before it.
    fn projected(&self, share: impl Fn(f64) -> f64) -> f64 {
        let later = self.next_layer..self.boards_before.len() - 1;
        let add = |tally: Tally, layer| {
            self.with_layer(tally, layer, share(tally.boards) * self.boards(layer, 0))
        };
        self.tables + later.fold(self.tally, add).peak
    }

    /// A generous guess at all that the build needs.
    pub(super) fn estimate(&self) -> f64 {
        self.projected(|before| if before < QUICKLY_COUNTED { 1.0 } else { AFTERSTATE_SHARE })
    }

    /// Checks that `needed` bytes fit, of which `more` are yet to be taken.
    fn check(&self, needed: f64, more: f64) -> Result<(), Shortage> {
        if needed > self.limit {
            Err(Shortage::PastLimit(self.estimate()))
        } else if has_room(more as usize) {
            Ok(())
        } else {
            Err(Shortage::Refused(self.estimate()))
        }
    }

    pub(super) fn check_tables(&self) -> Result<(), Shortage> {
        self.check(self.tables, self.tables)
    }

    /// Call this before the pass up takes any memory for a layer.
    pub(super) fn check_layer(&self, layer: usize) -> Result<(), Shortage> {
        self.check(self.tables + self.with_layer(self.tally, layer, 0.0).peak, self.values(layer))?;
        // The boards of a layer are numbered in 32 bits.
        let [least, most] = self.steps;
        let mut layers = (layer..=layer + most)
            .step_by(least)
            .take_while(|&later| later + 1 < self.boards_before.len());
        let fits = layers.all(|later| self.boards(later, 0) < f64::from(u32::MAX));
        fits.then_some(()).ok_or_else(|| Shortage::Refused(self.estimate()))
    }

    /// Counts a layer that the pass up has finished. Once it is clear that the game goes on, a table
    /// whose bitmaps and values alone would not fit is refused without counting the rest.
    pub(super) fn add(&mut self, layer: usize, afterstates: u64) -> Result<(), Shortage> {
        let afterstates = afterstates as f64;
        (self.tally, self.next_layer) =
            (self.with_layer(self.tally, layer, afterstates), layer + 1);
        if !self.is_lively
            && self.tally.boards >= QUICKLY_COUNTED
            && afterstates >= LIVELY_SHARE * self.boards(layer, 0)
        {
            self.is_lively = true;
            self.check(self.projected(|_| 0.0), 0.0)?;
        }
        Ok(())
    }

    /// Call this between the passes.
    pub(super) fn check_all(&mut self) -> Result<(), Shortage> {
        self.next_layer = self.boards_before.len() - 1;
        let Tally { boards, peak } = self.tally;
        self.check(self.tables + peak, peak - boards * BITMAP_BYTES_PER_BOARD)
    }

    /// The share of all boards that is in this layer and those before it.
    pub(super) fn share_up_to(&self, layer: usize) -> f64 {
        self.boards_before[layer + 1] / self.boards_before[self.boards_before.len() - 1]
    }
}
