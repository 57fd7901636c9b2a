//! The settings of a training, and its stages.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::error::{NetworkError, Result};
use super::features::Features;
use super::layout::Layout;
use super::learner::{Learner, Lesson};
use super::public::{Network, usual_tuples};
use super::tally::{Report, Tally};
use crate::support::buffer::Buffer;
use crate::support::lock::lock;
use crate::support::workers::{OnDrop, threads_or_cores, with_helpers};
use crate::tiles::boards::Board;
use crate::tiles::game::wyrand;
use crate::tiles::limits::{Clock, Limits, Stop};

const DEFAULT_MOVES: u64 = 100_000_000;
const DEFAULT_LAMBDA: f32 = 0.4;
/// Without temporal coherence, which lowers each weight's rate by itself.
const PLAIN_RATE: f32 = 0.1;
/// A new network with the usual tuples of 4x4 first learns these parts of them, whose few weights are soon all met.
const SMALL_TUPLES: &str = "0124 4568 0145 4589";
const SMALL_MOVES: u64 = 10_000_000;
/// The sums of temporal coherence start so that a new weight learns at the full rate. A file does not keep them, and a
/// trained weight starts as if some changes had nearly cancelled, so that the first games do not undo it.
const NEW_PRIOR: [f32; 2] = [1e-20; 2];
const TRAINED_PRIOR: [f32; 2] = [100.0, 1000.0];
/// About a millisecond.
const TURNS_PER_POLL: usize = 1024;

type OnReport = dyn Fn(&Report) + Send + Sync;

/// Teaches a [`Network`] by playing, with TD(λ) and temporal coherence. The defaults reach a good score soonest.
///
/// On one thread, a seed always gives the same network. Several threads share the weights with no locks, so
/// their result varies. Training takes three times the network's memory besides, or once without coherence.
pub struct Trainer {
    games: Option<u64>,
    seed: u64,
    threads: usize,
    rate: Option<f32>,
    lambda: f32,
    has_coherence: bool,
    optimism: f32,
    starts: Vec<Board>,
    limits: Limits,
    games_per_report: u64,
    report: Option<Box<OnReport>>,
}

/// How a training went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Training {
    /// The last report, with the games, the moves and the time of the whole training.
    pub last: Report,
    /// The limit that ended it, if one did. The network keeps what it has learnt.
    pub stopped: Option<Stop>,
}

/// The state of one training.
struct Run<'a> {
    trainer: &'a Trainer,
    network: &'a Network,
    clock: Clock,
    tally: Mutex<Tally>,
    /// Each thread of each stage draws its seed from this.
    seeds: AtomicU64,
    last: Mutex<Report>,
}

impl Trainer {
    /// A trainer on one thread with seed 0. Unless it gets a number of games, or a limit on time or nodes, it makes
    /// 100 million moves, which take a minute or two.
    pub fn new() -> Self {
        Self {
            games: None,
            seed: 0,
            threads: 1,
            rate: None,
            lambda: DEFAULT_LAMBDA,
            has_coherence: true,
            optimism: 0.0,
            starts: Vec::new(),
            limits: Limits::default(),
            games_per_report: 1000,
            report: None,
        }
    }

    /// Ends the training after this many games.
    pub fn games(&mut self, games: u64) -> &mut Self {
        self.games = Some(games);
        self
    }

    /// Sets the seed of the spawns.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.seed = seed;
        self
    }

    /// Sets the threads, or with 0 one for each core.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads;
        self
    }

    /// Sets the share of an error by which a value moves, from 0 to 1: by default 1, or 0.1 without coherence.
    pub fn learning_rate(&mut self, rate: f32) -> &mut Self {
        self.rate = Some(rate);
        self
    }

    /// Sets λ, from 0 for TD(0) to 1; 0.4 by default. A return takes the steps that weigh 0.1 or more, and at most seven.
    pub fn lambda(&mut self, lambda: f32) -> &mut Self {
        self.lambda = lambda;
        self
    }

    /// Turns temporal coherence on, as by default, or off.
    pub fn coherence(&mut self, is_on: bool) -> &mut Self {
        self.has_coherence = is_on;
        self
    }

    /// Starts a new network with this value for every board, so that it explores. That pays only in long trainings.
    pub fn optimistic_start(&mut self, value: f32) -> &mut Self {
        self.optimism = value;
        self
    }

    /// Starts each game from a random one of these boards. An empty one gets two spawns.
    pub fn start_boards(&mut self, boards: Vec<Board>) -> &mut Self {
        self.starts = boards;
        self
    }

    /// Stops any training once this flag is set. The trainer never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Sets all the limits at once. The nodes are the moves, and the memory is that beside the network's own.
    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.limits = limits;
        self
    }

    /// Calls `report` on the calling thread after each span of this many games, and for those that are left at the end.
    pub fn on_progress(
        &mut self,
        games: u64,
        report: impl Fn(&Report) + Send + Sync + 'static,
    ) -> &mut Self {
        self.games_per_report = games.max(1);
        self.report = Some(Box::new(report));
        self
    }

    /// Trains `network` with its odds, going on from the weights that it has.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a start board does not suit the network, or memory is short. The network is
    /// then as it was.
    pub fn train(&self, network: &mut Network) -> Result<Training> {
        self.check(network)?;
        let tuples = network.tuples();
        let layout = Layout::for_training(&tuples);
        let (mut weights, coherence) = (Buffer::new(layout.len)?, self.coherence_for(&layout)?);
        let (clock, tally, last) = (Clock::start_if(true), Mutex::default(), Mutex::default());
        let run = Run { trainer: self, network, clock, tally, seeds: self.seed.into(), last };

        let mut prior = NEW_PRIOR;
        if !network.is_blank {
            layout.copy(weights.floats_mut(), (&network.layout, network.weights.floats()));
            prior = TRAINED_PRIOR;
        } else if self.optimism != 0.0 {
            weights
                .floats_mut()
                .fill(self.optimism / Features::new(network.shape, &layout).count as f32);
        } else if network.shape == (4, 4) && tuples == usual_tuples(4, 4) {
            let small = Layout::for_training(&Network::parse_tuples(SMALL_TUPLES, 4)?);
            let mut few = Buffer::new(small.len)?;
            run.stage(&small, (&mut few, self.coherence_for(&small)?), prior, SMALL_MOVES);
            layout.copy(weights.floats_mut(), (&small, few.floats()));
        }
        let stopped = run.stage(&layout, (&mut weights, coherence), prior, self.most_moves());

        lock(&run.tally).report(run.clock.elapsed());
        run.pass_on_reports();
        let (games, moves) = {
            let tally = lock(&run.tally);
            (tally.games, tally.moves)
        };
        let last = Report { games, moves, elapsed: run.clock.elapsed(), ..lock(&run.last).clone() };
        network.layout.copy(network.weights.floats_mut(), (&layout, weights.floats()));
        network.is_blank = false;
        Ok(Training { last, stopped })
    }

    fn most_moves(&self) -> u64 {
        let has_end =
            self.games.is_some() || self.limits.time.is_some() || self.limits.nodes.is_some();
        if has_end { u64::MAX } else { DEFAULT_MOVES }
    }

    fn coherence_for(&self, layout: &Layout) -> Result<Option<Buffer>> {
        Ok(self.has_coherence.then(|| Buffer::new(layout.len.saturating_mul(2))).transpose()?)
    }

    fn check(&self, network: &Network) -> Result<()> {
        let bytes =
            (network.layout.len * size_of::<f32>()) as u64 * if self.has_coherence { 3 } else { 1 };
        let fault = if ![self.rate.unwrap_or(0.0), self.lambda]
            .iter()
            .all(|number| (0.0..=1.0).contains(number))
        {
            "the learning rate and lambda must be from 0 to 1"
        } else if !(0.0..=u64::MAX as f32).contains(&self.optimism) {
            "an optimistic start must be a score from 0 to 2^64"
        } else if self.optimism != 0.0 && !network.is_blank {
            "an optimistic start would overwrite what the network has learnt"
        } else if self.limits.memory.is_some_and(|limit| bytes > limit as u64) {
            return Err(NetworkError::OutOfMemory(bytes));
        } else {
            return self.starts.iter().try_for_each(|board| network.exponents(board).map(drop));
        };
        Err(NetworkError::Setting(fault))
    }
}

impl Run<'_> {
    /// Learns until the training ends, or has made `most_moves` in all.
    fn stage(
        &self,
        layout: &Layout,
        (weights, mut coherence): (&mut Buffer, Option<Buffer>),
        prior: [f32; 2],
        most_moves: u64,
    ) -> Option<Stop> {
        let Self { trainer, network, .. } = *self;
        let lesson = Lesson {
            features: &Features::new(network.shape, layout),
            weights: weights.shared(),
            coherence: coherence.as_mut().map_or(&[], |sums| sums.shared().as_chunks().0),
            prior,
            rate: trainer.rate.unwrap_or(if trainer.has_coherence { 1.0 } else { PLAIN_RATE }),
            lambda: trainer.lambda,
            odds: network.odds,
            empty: &Board::new(network.rows(), network.columns())
                .expect("a network's shape is a board's"),
            starts: &trainer.starts,
        };
        let has_ended = AtomicBool::new(false);
        let own = |_| {
            let _guard = OnDrop(|| has_ended.store(true, Relaxed));
            self.work(lesson, most_moves, || {
                self.pass_on_reports();
                true
            })
        };
        let help = || self.work(lesson, most_moves, || !has_ended.load(Relaxed));
        with_helpers(threads_or_cores(trainer.threads) - 1, help, own).0
    }

    fn work(
        &self,
        lesson: Lesson<'_>,
        most_moves: u64,
        goes_on: impl Fn() -> bool,
    ) -> Option<Stop> {
        /// Any odd number gives each thread another seed, but this one keeps them far from other trainings' too.
        const SEED_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        let (trainer, most_games) = (self.trainer, self.trainer.games.unwrap_or(u64::MAX));
        let mut learner =
            Learner::new(lesson, wyrand(&mut self.seeds.fetch_add(SEED_STEP, Relaxed)));
        let mut on_end = |score, best_tile| {
            let mut tally = lock(&self.tally);
            if tally.games < most_games {
                tally.add(score, best_tile);
                if tally.games.is_multiple_of(trainer.games_per_report) {
                    tally.report(self.clock.elapsed());
                }
            }
            tally.games < most_games
        };
        // Games that are over at their start make no move, so turns are counted too.
        let (mut made, mut turns) = (0, 0);
        while goes_on() {
            let mut tally = lock(&self.tally);
            tally.moves += made;
            let (games, moves) = (tally.games, tally.moves.max(turns));
            drop(tally);
            if games >= most_games || moves >= most_moves {
                break;
            } else if let Some(stop) = trainer.limits.stop(self.clock, moves) {
                return Some(stop);
            }
            (made, turns) =
                (learner.run(TURNS_PER_POLL, &mut on_end), turns + TURNS_PER_POLL as u64);
        }
        None
    }

    fn pass_on_reports(&self) {
        let waiting = std::mem::take(&mut lock(&self.tally).waiting);
        for report in waiting {
            self.trainer.report.iter().for_each(|callback| callback(&report));
            *lock(&self.last) = report;
        }
    }
}

impl Default for Trainer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Trainer")
            .field("games", &self.games)
            .field("threads", &self.threads)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
