//! Learns 4x4 by TD(0) with an n-tuple network, then searches with it:
//! `learner [TRAINING_GAMES] [SEARCHED_GAMES]`.
//!
//! The network estimates the score still to come from an afterstate, as a sum of 32 weights: one
//! for each of four 6-tuples in each of the board's eight symmetric forms. It takes 256 MiB.

use std::error::Error;
use std::time::Instant;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use slideroll::Cell;
use slideroll::tiles::{Expectimax, Game, HintError, SmallBoard, SpawnOdds, TileBoard, Tuple};

/// Cells are numbered in reading order.
const TUPLES: [Tuple; 4] = [
    tuple([0, 1, 2, 3, 4, 5]),
    tuple([4, 5, 6, 7, 8, 9]),
    tuple([0, 1, 2, 4, 5, 6]),
    tuple([4, 5, 6, 8, 9, 10]),
];
const TABLE: usize = TUPLES[0].index_count();
const FEATURES: usize = 8 * TUPLES.len();
const LEARNING_RATE: f32 = 0.1;
const GAMES_PER_REPORT: u64 = 1000;

const fn tuple(numbers: [usize; 6]) -> Tuple {
    let (mut cells, mut place) = ([Cell::new(0, 0); 6], 0);
    while place < cells.len() {
        cells[place] = Cell::new(numbers[place] / 4, numbers[place] % 4);
        place += 1;
    }
    match Tuple::new(&cells, 4) {
        Ok(tuple) => tuple,
        Err(_) => panic!("six cells of four bits make a tuple"),
    }
}

/// The places of an afterstate's weights.
type Features = [u32; FEATURES];

#[inline(always)]
fn features(board: &SmallBoard) -> Features {
    let mut features = [0; FEATURES];
    for (places, form) in features.chunks_exact_mut(TUPLES.len()).zip(board.symmetric_forms()) {
        let place = |table: usize| {
            let index = form.tuple_index(&TUPLES[table]).expect("the tuples are on the board");
            (table * TABLE + index) as u32
        };
        places.copy_from_slice(&[place(0), place(1), place(2), place(3)]);
    }
    features
}

/// The tables of the tuples, end to end.
struct Network(Box<[f32; WEIGHTS]>);
const WEIGHTS: usize = TUPLES.len() * TABLE;

impl Network {
    #[inline(always)]
    fn value(&self, features: &Features) -> f32 {
        // Four sums, so that no addition waits for all those before it.
        let mut sums = [0.0; TUPLES.len()];
        for places in features.chunks_exact(TUPLES.len()) {
            for (sum, &place) in sums.iter_mut().zip(places) {
                *sum += self.0[place as usize % WEIGHTS];
            }
        }
        sums.iter().sum()
    }

    #[inline(always)]
    fn correct(&mut self, features: &Features, error: f32) {
        for &place in features {
            self.0[place as usize % WEIGHTS] += error * (LEARNING_RATE / FEATURES as f32);
        }
    }

    /// Plays greedily, and moves the value of each afterstate toward the next one's plus the reward
    /// between them. Returns the score and the number of moves.
    fn train(&mut self, rng: &mut Random) -> (u64, u64) {
        let odds = SpawnOdds::default();
        let mut board = *Game::start(SmallBoard::new(), odds, rng).board();
        let (mut score, mut moves, mut previous) = (0, 0, None::<(Features, f32)>);
        // A game that outgrows the small board ends there.
        while let Ok(slides) = board.slides() {
            // The weights are scattered over far more memory than any cache. With no branch among
            // them, the processor fetches those of all four moves at once.
            let all = [0, 1, 2, 3].map(|index| features(&slides[index].board));
            let values = [0, 1, 2, 3].map(|index| self.value(&all[index]));
            let merit = |index: usize| slides[index].reward as f32 + values[index];
            let legal = (0..4).filter(|&index| slides[index].moved);
            let best = legal.max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
            if let Some((features, value)) = &previous {
                self.correct(features, best.map_or(0.0, merit) - value);
            }
            let Some(best) = best else { break };
            previous = Some((all[best], values[best]));
            board = slides[best].board.spawn(odds, rng).expect("a move leaves an empty cell");
            (score, moves) = (score + slides[best].reward, moves + 1);
        }
        (score, moves)
    }
}

fn searched_game(network: &Network, rng: &mut Random) -> Result<u64, HintError> {
    let mut player =
        Expectimax::with_value_function(|board| network.value(&features(board)).into());
    let mut game = Game::start(SmallBoard::new(), SpawnOdds::default(), rng);
    while let Some(direction) = player.depth(1).best_move(game.board())?.best {
        game.step(direction, rng)?;
    }
    Ok(game.score())
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |place, default| std::env::args().nth(place).map_or(Ok(default), |n| n.parse());
    let (training_games, searched_games): (u64, u64) = (argument(1, 10_000)?, argument(2, 100)?);
    let mut network = Network(vec![0.0; WEIGHTS].try_into().map_err(|_| "wrong length")?);
    let rng = &mut Random::seed_from_u64(1);

    for first in (0..training_games).step_by(GAMES_PER_REPORT as usize) {
        let (games, started) = (GAMES_PER_REPORT.min(training_games - first), Instant::now());
        let results = (0..games).map(|_| network.train(rng));
        let (score, moves) = results.fold((0, 0), |sums, game| (sums.0 + game.0, sums.1 + game.1));
        let (mean, rate) = (score / games, moves as f64 / started.elapsed().as_secs_f64());
        println!("{} games: mean score {mean}, {rate:.0} moves a second", first + games);
    }
    let scores = (0..searched_games).map(|_| searched_game(&network, rng));
    if let Some(mean) = scores.sum::<Result<u64, _>>()?.checked_div(searched_games) {
        println!("looking past one spawn: mean score {mean}");
    }
    Ok(())
}
