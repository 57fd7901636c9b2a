//! Tunes the weights of the built-in evaluation: `tune GENERATIONS GAMES EFFORT`.
//!
//! It is an evolution strategy on the logarithms of the weights. Each generation tries changes to
//! the present weights and their opposites, and moves toward those that scored best.
//!
//! Real games are decided once large tiles crowd the board, which a cheap search seldom lives to
//! see. So these games start with large tiles already in a corner.

#[path = "../src/tiles/expectimax/weights.rs"]
mod weights;

use std::error::Error;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;
use slideroll::Cell;
use slideroll::tiles::{Expectimax, FixedBoard, Game, SpawnOdds, TileBoard};
use weights::{Formula, Weights};

const PAIRS: usize = 8;
/// The largest change of a weight's logarithm in one trial. A power's is far smaller, since it is
/// multiplied by the logarithm of an exponent.
const SPREAD: f64 = 0.7;
const POWER_SPREAD: f64 = 0.12;
/// The places of the powers, each after its factor.
const POWERS: [usize; 4] = [4, 6, 8, 11];
/// A change of a power leaves its term the same at this exponent, so that the two tune apart.
const PIVOT: f64 = 8.0;
/// The first row of each game, in turn.
const STARTS: [[u64; 3]; 4] =
    [[8192, 4096, 2048], [16_384, 8192, 4096], [16_384, 4096, 2048], [16_384, 8192, 2048]];

type Change = [f64; Weights::COUNT];

fn changed(Weights(old): Weights, change: Change) -> Weights {
    let mut new: Change = std::array::from_fn(|index| old[index] * change[index].exp());
    for power in POWERS {
        new[power - 1] *= PIVOT.powf(old[power] - new[power]);
    }
    Weights(new)
}

/// The mean of the logarithms of the scores, which one lucky game cannot sway.
fn fitness(weights: Weights, seeds: std::ops::Range<u64>, effort: u64) -> f64 {
    let (formula, games) = (Arc::new(Formula::new(weights)), seeds.end - seeds.start);
    let shared = formula.clone();
    let mut player = Expectimax::with_line_heuristic(move |line| shared.line(line), 0.0);
    player.effort(effort);
    let mut play = |seed: u64| -> Result<f64, Box<dyn Error>> {
        let rng = &mut Random::seed_from_u64(seed);
        let mut board = FixedBoard::<4, 4>::new();
        for (column, tile) in STARTS[seed as usize % STARTS.len()].into_iter().enumerate() {
            board = board.with_tile(Cell::new(0, column), tile)?;
        }
        let (mut game, mut cells) = (Game::start(board, SpawnOdds::default(), rng), [0; 16]);
        loop {
            game.board().write_exponents(&mut cells)?;
            let columns = [0, 1, 2, 3].map(|column| [0, 4, 8, 12].map(|row| cells[row + column]));
            let lines = cells.chunks(4).chain(columns.as_flattened().chunks(4));
            let value: f32 = lines.map(|line| formula.line(line)).sum();
            let penalty = formula.loss_penalty(cells.into_iter().fold(0, u8::max));
            match player.loss_value(f64::from(value) - penalty).best_move(game.board())?.best {
                Some(direction) => game.step(direction, rng)?,
                None => return Ok((game.score() as f64 + 1000.0).ln()),
            };
        }
    };
    seeds.map(|seed| play(seed).expect("a fixed board holds these tiles")).sum::<f64>()
        / games as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[generations, games @ 1..=1_000_000, effort]) = numbers.as_deref() else {
        return Err("usage: tune GENERATIONS GAMES EFFORT".into());
    };
    let (mut weights, rng) = (Weights::TUNED, &mut Random::seed_from_u64(generations));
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
    Ok(())
}
