//! One thread's games, and the update.
//!
//! The player takes the move with the highest reward plus value. Each afterstate is then moved toward its λ-return,
//! cut off after a few steps. With *temporal coherence*, a weight learns at a rate of its own: the sum of its changes
//! over the sum of their sizes. That is 1 while they all point one way, and falls as they cancel.
//!
//! Nearly every look-up misses the cache. So two games take turns, and one's weights are fetched while the other moves.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use super::features::{Features, MOST_CELLS, sum};
use super::playout::{Choices, Playout, playout};
use crate::RandomFn;
use crate::support::buffer::{Shared, load, store};
use crate::tiles::boards::{Board, SpawnOdds, TileBoard};
use crate::tiles::game::{Game, wyrand};

/// The afterstates that a game keeps, which is more than the steps of any return.
const KEPT: usize = 8;
/// A return ends where the later steps would weigh less than this.
const LEAST_WEIGHT: f32 = 0.1;

/// What all threads share.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    pub(super) features: &'a Features,
    pub(super) weights: &'a [Shared],
    /// For each weight: the sum of its changes, and of their sizes. It is empty without temporal coherence.
    pub(super) coherence: &'a [[Shared; 2]],
    /// What those two sums count as at the start.
    pub(super) prior: [f32; 2],
    pub(super) rate: f32,
    pub(super) lambda: f32,
    pub(super) odds: SpawnOdds,
    pub(super) empty: &'a Board,
    pub(super) starts: &'a [Board],
}

struct Turns {
    playout: Box<dyn Playout>,
    choices: Choices,
    /// The features of each choice, and of the last afterstates that were chosen.
    options: [Vec<u32>; 4],
    chosen: [Vec<u32>; KEPT],
    /// For each of those: the reward of its move, and its value then.
    merits: [(f32, f32); KEPT],
    moves: usize,
    score: u64,
}

pub(super) struct Learner<'a> {
    lesson: Lesson<'a>,
    games: [Turns; 2],
    steps: usize,
    random: u64,
}

impl<'a> Learner<'a> {
    pub(super) fn new(lesson: Lesson<'a>, mut random: u64) -> Self {
        let list = |_| vec![0; lesson.features.padded_count()];
        let games = [(); 2].map(|()| {
            let choices = Choices { count: 0, rewards: [0; 4], afterstates: [[0; MOST_CELLS]; 4] };
            let (options, chosen) = (std::array::from_fn(list), std::array::from_fn(list));
            let playout = playout(lesson.empty);
            let mut game = Turns {
                playout,
                choices,
                options,
                chosen,
                merits: [(0.0, 0.0); KEPT],
                moves: 0,
                score: 0,
            };
            lesson.start(&mut game, &mut random);
            game
        });
        // By products, since `powi` may differ between machines.
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * lesson.lambda));
        let steps = weights.take(KEPT - 1).take_while(|&weight| weight >= LEAST_WEIGHT).count();
        Self { lesson, games, steps, random }
    }

    /// Gives each game a number of turns, and says how many moves that made. `on_end` gets the score and the largest tile
    /// of each game that ends, and says whether to go on.
    #[inline(never)]
    pub(super) fn run(&mut self, turns: usize, on_end: &mut dyn FnMut(u64, u64) -> bool) -> u64 {
        let (lesson, mut moves) = (self.lesson, 0);
        for turn in 0..2 * turns {
            let game = &mut self.games[turn % 2];
            if game.choices.count > 0 {
                let merit = lesson.choose(game, wyrand(&mut self.random));
                if let Some(first) = game.moves.checked_sub(self.steps + 1) {
                    lesson.learn(game, first..game.moves - 1, merit);
                }
                moves += 1;
                continue;
            }
            for first in game.moves.saturating_sub(self.steps)..game.moves {
                lesson.learn(game, first..game.moves, 0.0);
            }
            let goes_on = on_end(game.score, game.playout.largest_tile());
            lesson.start(game, &mut self.random);
            if !goes_on {
                break;
            }
        }
        moves
    }
}

impl Lesson<'_> {
    fn start(&self, game: &mut Turns, random: &mut u64) {
        let drawn =
            ((u128::from(wyrand(random)) * self.starts.len() as u128) >> u64::BITS) as usize;
        let mut board = self.starts.get(drawn).unwrap_or(self.empty).clone();
        if board.largest_tile() == 0 {
            board = Game::start(board, self.odds, &mut RandomFn(|| wyrand(random))).board().clone();
        }
        game.playout.start(&board, &mut game.choices);
        (game.moves, game.score) = (0, 0);
        self.prepare(game);
    }

    #[inline(always)]
    fn prepare(&self, Turns { choices, options, .. }: &mut Turns) {
        for (afterstate, places) in choices.afterstates.iter().zip(options).take(choices.count) {
            self.features.write(afterstate, places);
            self.own(places).iter().for_each(|&place| prefetch_index(self.weights, place as usize));
        }
    }

    /// A list of features without its padding.
    #[inline(always)]
    fn own<'b>(&self, places: &'b [u32]) -> &'b [u32] {
        &places[..self.features.count]
    }

    #[inline(always)]
    fn value(&self, places: &[u32]) -> f32 {
        sum(self.own(places), |place| load(&self.weights[place]))
    }

    /// Makes the best move, and gives its reward plus its value.
    #[inline(always)]
    fn choose(&self, game: &mut Turns, random: u64) -> f32 {
        let (mut best, mut values, mut highest) = (0, [0.0; 4], f32::NEG_INFINITY);
        for (choice, value) in values.iter_mut().enumerate().take(game.choices.count) {
            *value = self.value(&game.options[choice]);
            let merit = game.choices.rewards[choice] as i64 as f32 + *value;
            best = select_unpredictable(merit > highest, choice, best);
            highest = if merit > highest { merit } else { highest };
        }
        let (reward, slot) = (game.choices.rewards[best], game.moves % KEPT);
        std::mem::swap(&mut game.chosen[slot], &mut game.options[best]);
        game.merits[slot] = (reward as i64 as f32, values[best]);
        (game.moves, game.score) = (game.moves + 1, game.score.saturating_add(reward));
        if !self.coherence.is_empty() {
            self.own(&game.chosen[slot])
                .iter()
                .for_each(|&place| prefetch_index(self.coherence, place as usize));
        }
        game.playout.play(best, &self.odds, random, &mut game.choices);
        self.prepare(game);
        highest
    }

    /// Moves the first of some afterstates toward its return over the others, after which `to_come` follows.
    #[inline(always)]
    fn learn(&self, game: &Turns, afterstates: std::ops::Range<usize>, mut to_come: f32) {
        for later in (afterstates.start + 1..afterstates.end).rev() {
            let (reward, value) = game.merits[later % KEPT];
            to_come = reward + self.lambda * to_come + (1.0 - self.lambda) * value;
        }
        let places = self.own(&game.chosen[afterstates.start % KEPT]);
        let change = (to_come - self.value(places)) * self.rate / places.len() as f32;
        for place in places.iter().map(|&place| place as usize) {
            let mut own_change = change;
            if let Some([net, size]) = self.coherence.get(place) {
                let sums = [load(net), load(size)];
                // Racing threads may leave the first sum above the second.
                let share = (sums[0].abs() + self.prior[0]) / (sums[1] + self.prior[1]);
                own_change *= if share < 1.0 { share } else { 1.0 };
                store(net, sums[0] + change);
                store(size, sums[1] + change.abs());
            }
            store(&self.weights[place], load(&self.weights[place]) + own_change);
        }
    }
}
