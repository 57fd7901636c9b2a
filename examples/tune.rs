//! Tunes the weights of the hand-made evaluation: `tune GENERATIONS GAMES EFFORT`.
//!
//! It is an evolution strategy on the logarithms of the weights. Each generation tries changes to
//! the present weights and their opposites, and moves toward those that scored best.
//!
//! Real games are decided once large tiles crowd the board, which a cheap search seldom lives to
//! see. So these games are stages: large tiles start in a corner, and must make a larger one. At the
//! end it prints how often the weights pass each stage, which is all that 0 generations do.

#[path = "../src/tiles/expectimax/weights.rs"]
mod weights;

use std::error::Error;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;
use slideroll::tiles::{Expectimax, FixedBoard, Game, SpawnOdds, TileBoard};
use weights::{Formula, Weights};

const PAIRS: usize = 8;
/// The largest change of a weight's logarithm in one trial. A power's is far smaller, since it is
/// multiplied by the logarithm of an exponent.
const SPREAD: f64 = 0.7;
const POWER_SPREAD: f64 = 0.12;
/// The place of each power. Its factor is just before it.
const POWERS: [usize; 4] = [4, 6, 8, 11];
/// A change of a power leaves its term the same at this exponent, so that the two tune apart.
const PIVOT: f64 = 8.0;
/// The top half of a board, and the tile to make from it.
type Stage = (&'static str, u64);
const STAGES: [Stage; 4] = [
    ("4096 2048 . . / . . . .", 8192),
    ("8192 4096 2048 . / . . . .", 16_384),
    ("16384 8192 2048 . / . . . .", 32_768),
    ("16384 8192 4096 . / 2048 1024 . .", 32_768),
];

type Board = FixedBoard<4, 4>;
type Change = [f64; Weights::COUNT];

fn changed(Weights(old): Weights, change: Change) -> Weights {
    let mut new: Change = std::array::from_fn(|index| old[index] * change[index].exp());
    POWERS.iter().for_each(|&power| new[power - 1] *= PIVOT.powf(old[power] - new[power]));
    Weights(new)
}

/// Plays a stage with a seed, and gives the score and whether it made the tile.
fn player(weights: Weights, effort: u64) -> impl FnMut(Stage, u64) -> (u64, bool) {
    let (formula, lines) = (Formula::new(weights), Formula::new(weights));
    let mut search = Expectimax::with_line_heuristic(move |line| lines.line(line), 0.0);
    move |(top, goal), seed| {
        let start = format!("{top} / . . . . / . . . .").parse().expect("a stage is a board");
        let rng = &mut Random::seed_from_u64(seed);
        let mut game = Game::<Board>::start(start, SpawnOdds::default(), rng);
        while game.board().largest_tile() < goal {
            let (board, mut cells) = (game.board(), [0; 16]);
            board.write_exponents(&mut cells).expect("there is one for each cell");
            let line =
                |first, step| formula.line(&[0, 1, 2, 3].map(|at: usize| cells[first + step * at]));
            let value: f32 = (0..4).map(|at| line(4 * at, 1) + line(at, 4)).sum();
            let loss = f64::from(value) - formula.loss_penalty(board.largest_tile().ilog2() as u8);
            let hint = search.effort(effort).loss_value(loss).best_move(board);
            let Some(best) = hint.expect("it has no tile of 1").best else {
                return (game.score(), false);
            };
            game.step(best, rng).expect("a fixed board never overflows");
        }
        (game.score(), true)
    }
}

/// The mean of the logarithms of the scores, which one lucky game cannot sway.
fn fitness(weights: Weights, seeds: std::ops::Range<u64>, effort: u64) -> f64 {
    let (mut play, games) = (player(weights, effort), seeds.end - seeds.start);
    let score = |seed: u64| play(STAGES[seed as usize % STAGES.len()], seed).0 as f64;
    seeds.map(score).map(|score| (score + 1000.0).ln()).sum::<f64>() / games as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[generations, games @ 1..=1_000_000, effort]) = numbers.as_deref() else {
        return Err("usage: tune GENERATIONS GAMES EFFORT".into());
    };
    let mut weights = Weights::TUNED;
    let rng = &mut Random::seed_from_u64(generations);
    for generation in 0..generations {
        let spread = |index| if POWERS.contains(&index) { POWER_SPREAD } else { SPREAD };
        let changes: [Change; PAIRS] = std::array::from_fn(|_| {
            std::array::from_fn(|index| spread(index) * rng.random_range(-1.0..1.0))
        });
        // Seeds far from those of any published figure.
        let first = (generation + 1) << 40;
        let mut trials: Vec<(f64, Change)> = changes
            .into_par_iter()
            .flat_map(|change| [change, change.map(|term| -term)])
            .map(|change| (fitness(changed(weights, change), first..first + games, effort), change))
            .collect();
        trials.sort_by(|a, b| b.0.total_cmp(&a.0));

        // The better half pulls, the best of them most.
        let pull = |rank: usize| (PAIRS - rank) as f64 / (PAIRS * (PAIRS + 1) / 2) as f64;
        let step = |index: usize| (0..PAIRS).map(|rank| pull(rank) * trials[rank].1[index]).sum();
        weights = changed(weights, std::array::from_fn(step));
        println!("{generation}: median {:.0}, {:.4?}", trials[PAIRS].0.exp(), weights.0);
    }
    for stage @ (top, goal) in STAGES {
        let (first, mut play) = (1 << 39, player(weights, effort));
        let passed = (first..first + games).filter(|&seed| play(stage, seed).1).count();
        println!("{top} reached {goal} in {passed} of {games}");
    }
    Ok(())
}
