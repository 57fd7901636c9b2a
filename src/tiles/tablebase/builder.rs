//! The settings of a build, and its steps in order.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::endings::Endings;
use super::file::Header;
use super::formation::{Formation, FormationError, LARGEST_AMONG_MOVING, LARGEST_EXPONENT};
use super::index::{self, Index, Plan};
use super::keys::{Keys, weight};
use super::needs::{Needs, Shortage};
use super::pages::Precision;
use super::placements::Placements;
use super::reach::{Game, Reached, count};
use super::steps::Moves;
use super::table::Table;
use super::workers::Workers;
use crate::support::memory::Size;
use crate::support::workers::threads_or_cores;
use crate::tiles::limits::{Clock, Limits, Stop};

const DEFAULT_MEMORY: usize = (1usize << 30).saturating_mul(4);
/// That of a 4x4 game. Up to here, a table is first told the memory that it would need.
const LARGEST_ESTIMATED: u8 = 17;
const TIME_PER_REPORT: Duration = Duration::from_millis(100);

/// Solves a [`Formation`], and gives its [`Table`].
///
/// The table is the same, byte for byte, for any threads and any memory.
///
/// ```
/// use slideroll::tiles::tablebase::{Formation, TableBuilder};
///
/// let formation = Formation::new(2, 2)?.with_goal(32)?;
/// let table = TableBuilder::new().threads(1).build(&formation)?;
/// assert_eq!(format!("{:.5}", table.start_value().unwrap()), "0.08289");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TableBuilder {
    threads: usize,
    pub(crate) limits: Limits,
    report: Option<Box<dyn Fn(BuildProgress) + Send + Sync>>,
}

/// What a table with a goal holds.
pub(crate) enum Chances {
    /// The chance of the goal, in four bytes.
    Fine,
    /// The same in two.
    Coarse,
    /// The worth of its end, under an id that the file keeps. The tables that follow must be loaded.
    Endings(u64, Endings<Vec<Table>>),
}

/// How far a build has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildProgress {
    /// An estimate of the share that is done, from 0 to 1. It never falls.
    pub done: f64,
    /// Time since the start.
    pub elapsed: Duration,
}

/// Why a table was not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The settings of the formation do not go together.
    #[error(transparent)]
    Formation(#[from] FormationError),
    /// The build would pass the [memory limit](TableBuilder::memory_limit).
    #[error("the table needs about {} of memory, but the limit is {}", Size(*needed), Size(*limit))]
    TooLarge {
        /// The bytes that it would need: for a large table, a generous estimate.
        needed: u64,
        /// The limit, in bytes.
        limit: u64,
    },
    /// The build is within the limit, but the system refused the memory.
    #[error("the table needs about {} of memory, which the system refused", Size(*needed))]
    OutOfMemory {
        /// The bytes that it would need.
        needed: u64,
    },
    /// The [cancel flag](TableBuilder::cancel_flag) was set.
    #[error("the build was cancelled")]
    Cancelled,
    /// A [limit](TableBuilder::limits) on time or nodes was reached.
    #[error("the build was stopped: {0}")]
    Stopped(Stop),
}

impl From<Stop> for BuildError {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Cancelled { Self::Cancelled } else { Self::Stopped(stop) }
    }
}

impl TableBuilder {
    /// A builder with all cores, and up to 4 GiB.
    pub fn new() -> Self {
        Self { threads: 0, limits: Limits::default(), report: None }
    }

    /// Sets the threads. With 1 the build stays on the calling thread. With more, up to 256, it starts
    /// its own to join that one, and goes on with fewer if the system refuses them. With 0, the
    /// default, it takes one for each core.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads;
        self
    }

    /// Caps the memory of a build, the finished table included. A table that needs more is refused
    /// as soon as that is clear: within seconds if it is far too large, and otherwise by half-way.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Stops any build once this flag is set. The builder never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Sets all the limits of each build at once. Its nodes are the [states](Table::states).
    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.limits = limits;
        self
    }

    /// Calls `report` up to ten times a second during a build, on the calling thread.
    pub fn on_progress(
        &mut self,
        report: impl Fn(BuildProgress) + Send + Sync + 'static,
    ) -> &mut Self {
        self.report = Some(Box::new(report));
        self
    }

    /// Solves `formation`. The table is in memory until it is [saved](Table::save).
    ///
    /// # Errors
    ///
    /// If the formation's settings do not go together, the table does not fit, or the build is cancelled.
    pub fn build(&self, formation: &Formation) -> Result<Table, BuildError> {
        self.build_reporting(formation, Chances::Fine, &mut self.reporter())
    }

    /// [`build`](Self::build), with a choice of chances. It tells `report` the share that is done.
    pub(crate) fn build_reporting(
        &self,
        formation: &Formation,
        chances: Chances,
        report: &mut dyn FnMut(f64),
    ) -> Result<Table, BuildError> {
        formation.check()?;
        let placements = Placements::new(formation);
        let (digits, high_count) = index::split(formation, &placements.symmetries);
        let largest = digits.iter().fold(0, |largest, digit| digit.largest.max(largest));
        if largest > LARGEST_ESTIMATED {
            return Err(FormationError::TilesTooLarge.into());
        }
        // The tiles of `largest_grown` sum to less than twice the largest.
        let by_cells = digits.iter().map(|digit| weight(digit.largest)).sum::<usize>() as u64;
        let last_layer =
            by_cells.min(formation.max_sum / 2).min(1 << formation.largest_grown()) as usize;
        // No tile has taken part in more merges than its exponent.
        let most_score = 2.0 * last_layer as f64 * f64::from(largest);
        let units = |bytes, full_scale| (Precision::Units { bytes, full_scale }, None, None);
        let (precision, endings_id, endings) = match chances {
            _ if formation.goal.is_none() => units(size_of::<u32>(), most_score),
            Chances::Fine => units(size_of::<u32>(), 1.0),
            Chances::Coarse => units(size_of::<u16>(), 1.0),
            Chances::Endings(id, endings) => (Precision::Risk, Some(id), Some(endings)),
        };
        let loaded: usize = endings.iter().flat_map(|to| &to.next).map(Table::loaded_bytes).sum();
        let threads = threads_or_cores(self.threads);
        let (limit, clock) = (self.limits.memory.unwrap_or(DEFAULT_MEMORY), self.limits.clock());
        let short = |shortage| match shortage {
            Shortage::PastLimit(needed) => BuildError::TooLarge {
                needed: needed.ceil() as u64 + loaded as u64,
                limit: limit as u64,
            },
            Shortage::Refused(needed) => BuildError::OutOfMemory { needed: needed as u64 },
        };
        // The last spawn may take a board past the layers that have afterstates.
        let last_states = last_layer + weight(formation.largest_spawn());
        let plan = Plan::new(&placements, digits.split_at(high_count), last_states);
        let mut needs = Needs::new(
            formation,
            (&digits, &plan),
            last_states,
            precision,
            limit.saturating_sub(loaded),
        );
        needs.check_tables().map_err(short)?;
        let keys = Keys::new(placements, digits.clone(), last_layer).filter(|_| plan.has_codes());
        let keys = keys.ok_or_else(|| short(Shortage::Refused(needs.estimate())))?;
        if largest
            > if formation.has_moving_tiles() { LARGEST_AMONG_MOVING } else { LARGEST_EXPONENT }
        {
            return Err(FormationError::TilesTooLarge.into());
        }

        let index = Index::new(&plan, &keys.placements.symmetries);
        needs.measure(&index);
        let header = Header {
            formation: formation.clone(),
            goal_anywhere: formation.goal_anywhere(),
            keys,
            precision,
            start_value: None,
            endings_id,
            states: 0,
            afterstates: 0,
        };
        let mut table = Table::new(header, endings);
        let keys = &table.header.keys;
        let moves = Moves::new(formation, keys, &index);
        let workers = Workers { threads, limits: &self.limits, clock };
        let game = Game { table: &table, formation, keys, index, moves, workers };
        let mut starts = game.starts();
        starts.retain(|start| start.layer <= last_states);
        let last_start = starts.iter().map(|start| start.layer).max();
        let mut reached: Vec<_> = (0..=last_states).map(|_| Reached::default()).collect();
        let (mut states, mut afterstates, mut layers) = (0, 0, BTreeMap::new());
        for layer in 0..=last_states {
            let has_start = Some(layer) <= last_start && starts.iter().any(|at| at.layer == layer);
            if has_start || layers.contains_key(&layer) {
                needs.check_layer(layer).map_err(short)?;
                game.reach(layer, &starts, (&mut reached, &mut layers))?;
                let more = count(&reached[layer].afterstates);
                (states, afterstates) =
                    (states + count(&reached[layer].states), afterstates + more);
                needs.add(layer, more).map_err(short)?;
                self.limits.check(clock, states)?;
                report(needs.share_up_to(layer) / 2.0);
            }
        }
        needs.check_all().map_err(short)?;
        let report = |layer| report(1.0 - needs.share_up_to(layer) / 2.0);
        let (pages, start_value) = game.solve(reached, &starts, precision, report)?;
        table.header.start_value = formation.is_whole_board().then_some(start_value);
        (table.header.states, table.header.afterstates) = (states, afterstates);
        table.set_pages(pages);
        Ok(table)
    }

    /// Passes on the share that is done, when a report is due or all is done.
    pub(crate) fn reporter(&self) -> impl FnMut(f64) {
        let (clock, mut due) = (Clock::start_if(self.report.is_some()), Duration::ZERO);
        move |done| {
            let elapsed = clock.elapsed();
            if let Some(report) = self.report.as_ref().filter(|_| elapsed >= due || done >= 1.0) {
                report(BuildProgress { done, elapsed });
                due = elapsed + TIME_PER_REPORT;
            }
        }
    }
}

impl Default for TableBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for TableBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TableBuilder")
            .field("threads", &self.threads)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
