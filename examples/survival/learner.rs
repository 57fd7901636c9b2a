//! One thread's episodes, and the update.
//!
//! An episode is one stage, played by the least risk with no search. Its afterstates are then moved
//! toward their λ-returns, from the last to the first, with temporal coherence as in `tiles::network`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prefetch_index::prefetch_index;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use slideroll::support::buffer::{Shared, load, store};

use crate::features::{for_each_slot, risk_of};
use crate::shaping::untidiness;
use crate::stage::{CLASSES, DISCOUNT, Position, Reply, carried};
use crate::starts::{Starts, scattered};
use crate::tiles::TileBoard;

/// A weight, the sum of its errors, and the sum of their sizes.
pub type Slot = [Shared; 3];

const MOST_FEATURES: usize = 56;
const LAMBDA: f32 = 0.55;
/// At the start and at the end, shared among a board's features.
const RATES: [f32; 2] = [2.2, 0.9];
/// Over these moves the shaping fades, the discount eases, and real entries replace most made-up starts.
const EARLY_MOVES: f32 = 80e6;
const FIRST_SHAPING: f32 = 4e-4;
const FIRST_DISCOUNT: f32 = 0.985;
const LAST_MADE_UP: f32 = 0.2;
/// The share of episodes that start from a beginner's board.
const SCATTERED: f32 = 0.05;
/// These bound the error of a board whose risk is near 0 or 1.
const LEAST_VARIANCE: f32 = 1e-4;
const LARGEST_ERROR: f32 = 60.0;
/// An entry this many times as risky as a tidy one is always kept as a start, and a worse one seldom.
const TIDY_ENOUGH: f32 = 3.0;
/// The share of episodes that start from a board of the tables' games, once there are any, and their length.
const FROM_TABLES: f32 = 0.8;
const MOVES_FROM_TABLES: usize = 24;
pub const MOVES: u64 = 500_000_000;
const MOVES_PER_REPORT: u64 = 25_000_000;

#[derive(Clone, Copy)]
struct Features {
    slots: [u32; MOST_FEATURES],
    count: usize,
    first_log_odds: f32,
}

impl Features {
    const NONE: Self = Self { slots: [0; MOST_FEATURES], count: 0, first_log_odds: 0.0 };

    fn all<'a>(&self, slots: &'a [Slot]) -> impl Iterator<Item = &'a Slot> {
        self.slots[..self.count].iter().map(|&slot| &slots[slot as usize])
    }

    /// Starts to fetch the slots too, since nearly all miss the cache.
    #[inline(always)]
    fn set(&mut self, afterstate: Position, slots: &[Slot]) {
        let mut count = 0;
        self.first_log_odds = for_each_slot(afterstate, |slot| {
            prefetch_index(slots, slot);
            self.slots[count] = slot as u32;
            count += 1;
        });
        self.count = count;
    }

    fn update(&self, slots: &[Slot], target: f32, rate: f32) {
        // Over its standard deviation, so that small risks are learnt as finely as large ones.
        let risk = self.risk(slots);
        let variance = risk * (1.0 - risk) + LEAST_VARIANCE;
        let error =
            ((target - risk) / variance).clamp(-LARGEST_ERROR, LARGEST_ERROR) * variance.sqrt();
        let change = error * rate / self.count as f32;
        for [weight, net, size] in self.all(slots) {
            let sums = [load(net) + error, load(size) + error.abs()];
            store(net, sums[0]);
            store(size, sums[1]);
            store(weight, load(weight) + change * (sums[0].abs() + 1e-20) / (sums[1] + 1e-20));
        }
    }

    fn risk(&self, slots: &[Slot]) -> f32 {
        risk_of(self.all(slots).fold(self.first_log_odds, |sum, slot| sum + load(&slot[0])))
    }
}

struct Step {
    afterstate: Position,
    features: Features,
    risk: f32,
    /// That of the move which followed its spawn.
    next_risk: f32,
}

struct Schedule {
    rate: f32,
    discount: f32,
    shaping: f32,
    made_up: f32,
}

impl Schedule {
    fn at(made: u64) -> Self {
        let (done, early) =
            (made as f32 / MOVES as f32, (1.0 - made as f32 / EARLY_MOVES).max(0.0));
        let between = |from: f32, to: f32, share: f32| from + (to - from) * share;
        Self {
            rate: between(RATES[0], RATES[1], done),
            discount: between(DISCOUNT, FIRST_DISCOUNT, early.powi(3)),
            shaping: FIRST_SHAPING * early,
            made_up: between(LAST_MADE_UP, 1.0, early),
        }
    }
}

pub struct Learner<'a> {
    slots: &'a [Slot],
    thread: usize,
    rng: Random,
    starts: Starts,
    pub tidy_risks: [f32; CLASSES],
    path: Vec<Step>,
}

impl<'a> Learner<'a> {
    pub fn new(slots: &'a [Slot], seed: u64, thread: usize) -> Self {
        let mut rng = Random::seed_from_u64(seed);
        (0..thread).for_each(|_| rng.jump());
        Self {
            slots,
            thread,
            rng,
            starts: Starts::new(),
            tidy_risks: [0.0; CLASSES],
            path: Vec::new(),
        }
    }

    /// Learns until all threads have made this many moves.
    pub fn run(&mut self, made: &AtomicU64, until: u64, table_boards: &[Position]) {
        let (mut so_far, mut tally) = (made.load(Relaxed), [[0u32; 2]; 8]);
        while so_far < until {
            let (schedule, rng) = (Schedule::at(so_far), &mut self.rng);
            if let Some(&start) =
                table_boards.choose(rng).filter(|_| rng.random::<f32>() < FROM_TABLES)
            {
                self.play(start, MOVES_FROM_TABLES);
            } else if rng.random::<f32>() < SCATTERED {
                let start = scattered(rng);
                self.play(start, usize::MAX);
            } else {
                let start = self.starts.draw(schedule.made_up, rng);
                let entry = self.play(start, usize::MAX);
                tally[start.stage.class() / 2][usize::from(entry.is_none())] += 1;
                entry.into_iter().for_each(|(entry, risk)| self.enter(entry, risk));
            }
            self.learn(&schedule);
            let before =
                std::mem::replace(&mut so_far, made.fetch_add(self.path.len() as u64, Relaxed));
            if self.thread == 0 && so_far / MOVES_PER_REPORT > before / MOVES_PER_REPORT {
                let percent = |[won, lost]: [u32; 2]| 100.0 * lost as f32 / (won + lost) as f32;
                let (millions, lost) =
                    (so_far / 1_000_000, std::mem::take(&mut tally).map(percent));
                println!("{millions} M moves; % lost with 0 to 7 large tiles: {lost:.1?}");
            }
        }
    }

    /// Fills the path, and gives the next stage's first afterstate with its risk, unless the episode ends sooner.
    fn play(&mut self, mut afterstate: Position, most_moves: usize) -> Option<(Position, f32)> {
        let (mut list, mut options) = ([Reply::default(); 4], [Features::NONE; 4]);
        options[0].set(afterstate, self.slots);
        let (mut features, mut risk) = (options[0], options[0].risk(self.slots));
        self.path.clear();
        loop {
            let place = self.rng.random_range(0..afterstate.board.empty_count());
            let cell = afterstate.empty_cells().nth(place).expect("it was counted");
            let position = afterstate.spawned(cell, 1 + u8::from(self.rng.random_ratio(1, 10)));
            let replies = position.replies(&mut list).expect("no start can make a 65536");
            for (reply, option) in replies.iter().zip(&mut options) {
                option.set(reply.after, self.slots);
            }
            let valued = replies.iter().zip(&options).map(|(Reply { after, .. }, option)| {
                let own = option.risk(self.slots);
                (
                    carried(own, position.stage, after.stage, |class| self.tidy_risks[class]),
                    own,
                    after,
                    option,
                )
            });
            let best = valued.min_by(|a, b| a.0.total_cmp(&b.0));
            self.path.push(Step {
                afterstate,
                features,
                risk,
                next_risk: best.map_or(1.0, |best| best.0),
            });
            let (_, own, &after, option) = best?;
            if after.stage.number != position.stage.number {
                return Some((after, own));
            }
            if self.path.len() == most_moves {
                return None;
            }
            (afterstate, features, risk) = (after, *option, own);
        }
    }

    /// Notes the first afterstate of a stage, and mostly keeps it as a start if it is tidy.
    fn enter(&mut self, entry: Position, risk: f32) {
        let tidy = &mut self.tidy_risks[entry.stage.class()];
        if self.rng.random::<f32>() < (TIDY_ENOUGH * *tidy / risk).powi(2) {
            self.starts.keep(entry, &mut self.rng);
        }
        // These steps settle where 15% of the entries are below it.
        let step = if risk < *tidy {
            0.983
        } else if risk < 4.0 * *tidy {
            1.003
        } else {
            1.013
        };
        *tidy = if *tidy == 0.0 { risk / 2.0 } else { *tidy * step }.clamp(1e-6, 0.95);
    }

    fn learn(&self, schedule: &Schedule) {
        let mut later_error = 0.0;
        for Step { afterstate, features, risk, next_risk } in self.path.iter().rev() {
            let shaping = if schedule.shaping > 0.0 {
                schedule.shaping * untidiness(*afterstate)
            } else {
                0.0
            };
            let target = schedule.discount
                * (shaping + (1.0 - shaping) * (next_risk + LAMBDA * later_error));
            later_error = target - risk;
            features.update(self.slots, target, schedule.rate);
        }
    }
}
