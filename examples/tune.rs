//! Tunes the weights of the built-in evaluation: `tune GENERATIONS GAMES EFFORT [ENDGAMES]`. With a
//! folder of endgame tables, it tunes those of the search that plays between them.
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
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;
use slideroll::tiles::{
    Endgames, Expectimax, FixedBoard, Game, Player, Source, SpawnOdds, Symmetry, TileBoard,
};
use weights::{Formula, Lines, Weights};

const PAIRS: usize = 8;
/// The largest change of a weight's logarithm in one trial. A power's is far smaller, since it is
/// multiplied by the logarithm of an exponent.
const SPREAD: f64 = 0.7;
const POWER_SPREAD: f64 = 0.12;
/// The place of each power, with those of its factors.
const POWERS: [(usize, &[usize]); 5] =
    [(4, &[3]), (6, &[5]), (8, &[7]), (11, &[10]), (17, &[13, 14, 15, 16])];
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
    for (power, factors) in POWERS {
        factors.iter().for_each(|&factor| new[factor] *= PIVOT.powf(old[power] - new[power]));
    }
    Weights(new)
}

#[derive(Clone, Copy)]
struct Trial<'a> {
    effort: u64,
    endgames: Option<&'a Arc<Endgames>>,
}

impl Trial<'_> {
    /// Plays a stage with a seed, and gives the score and whether it made the tile.
    fn player(self, weights: Weights) -> impl FnMut(Stage, u64) -> (u64, bool) {
        // The value of every line of exponents below 16, by four bits a cell.
        let [rows, columns] = [Lines::Rows, Lines::Columns].map(|lines| {
            let formula = Formula::new(weights, lines);
            let line = |index: u16| [12, 8, 4, 0].map(|shift| (index >> shift & 15) as u8);
            (0..=u16::MAX).map(|index| formula.line(&line(index))).collect::<Arc<[f32]>>()
        });
        let value = move |board: &Board| {
            let mut cells = [0; 16];
            board.write_exponents(&mut cells).expect("there is one for each cell");
            let index = |line: [usize; 4]| {
                line.iter().fold(0, |index, &at| 16 * index + usize::from(cells[at].min(15)))
            };
            let both = |at: usize| {
                rows[index([0, 1, 2, 3].map(|to| 4 * at + to))]
                    + columns[index([0, 4, 8, 12].map(|to| at + to))]
            };
            f64::from((0..4).map(both).sum::<f32>())
        };
        let (mut search, mut tables) =
            (Expectimax::with_heuristic(value.clone(), 0.0), Player::new());
        search.effort(self.effort);
        self.endgames.map(|endgames| tables.effort(0).endgames(endgames.clone()));
        let formula = Formula::new(weights, Lines::Rows);

        let mut best_move = move |board: &Board| -> Result<_, Box<dyn Error>> {
            let hint = self.endgames.map(|_| tables.best_move(board)).transpose()?;
            if let Some(hint) = hint.filter(|hint| hint.source == Source::Table) {
                return Ok(hint.best);
            }
            let forms = board.symmetric_forms().zip(Symmetry::ALL);
            let (form, symmetry) =
                forms.max_by(|a, b| value(&a.0).total_cmp(&value(&b.0))).ok_or("no form")?;
            let loss = value(&form) - formula.loss_penalty(board.largest_tile().ilog2() as u8);
            let best = search.loss_value(loss).best_move(&form)?.best;
            Ok(best.map(|best| symmetry.inverse().map_direction(best)))
        };
        move |(top, goal), seed| {
            let start = format!("{top} / . . . . / . . . .").parse().expect("a stage is a board");
            let rng = &mut Random::seed_from_u64(seed);
            let mut game = Game::<Board>::start(start, SpawnOdds::default(), rng);
            while game.board().largest_tile() < goal {
                match best_move(game.board()).expect("the tables are whole") {
                    Some(direction) => {
                        game.step(direction, rng).expect("a fixed board never overflows")
                    }
                    None => return (game.score(), false),
                };
            }
            (game.score(), true)
        }
    }
}

/// The mean of the logarithms of the scores, which one lucky game cannot sway.
fn fitness(weights: Weights, seeds: std::ops::Range<u64>, trial: Trial<'_>) -> f64 {
    let (mut play, games) = (trial.player(weights), seeds.end - seeds.start);
    let score = |seed: u64| play(STAGES[seed as usize % STAGES.len()], seed).0 as f64;
    seeds.map(score).map(|score| (score + 1000.0).ln()).sum::<f64>() / games as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let numbers: Result<Vec<u64>, _> = words.by_ref().take(3).map(|word| word.parse()).collect();
    let (Ok(&[generations, games @ 1..=1_000_000, effort]), folder, None) =
        (numbers.as_deref(), words.next(), words.next())
    else {
        return Err("usage: tune GENERATIONS GAMES EFFORT [ENDGAMES]".into());
    };
    let endgames = folder.map(Endgames::open).transpose()?.map(Arc::new);
    let trial = Trial { effort, endgames: endgames.as_ref() };
    let mut weights = if endgames.is_some() { Weights::WITH_ENDGAMES } else { Weights::TUNED };
    let rng = &mut Random::seed_from_u64(generations);
    for generation in 0..generations {
        let spread =
            |index| if POWERS.iter().any(|power| power.0 == index) { POWER_SPREAD } else { SPREAD };
        let changes: [Change; PAIRS] = std::array::from_fn(|_| {
            std::array::from_fn(|index| spread(index) * rng.random_range(-1.0..1.0))
        });
        // Seeds far from those of any published figure.
        let first = (generation + 1) << 40;
        let mut trials: Vec<(f64, Change)> = changes
            .into_par_iter()
            .flat_map(|change| [change, change.map(|term| -term)])
            .map(|change| (fitness(changed(weights, change), first..first + games, trial), change))
            .collect();
        trials.sort_by(|a, b| b.0.total_cmp(&a.0));

        // The better half pulls, the best of them most.
        let pull = |rank: usize| (PAIRS - rank) as f64 / (PAIRS * (PAIRS + 1) / 2) as f64;
        let step = |index: usize| (0..PAIRS).map(|rank| pull(rank) * trials[rank].1[index]).sum();
        weights = changed(weights, std::array::from_fn(step));
        println!("{generation}: median {:.0}, {:.4?}", trials[PAIRS].0.exp(), weights.0);
    }
    for stage @ (top, goal) in STAGES {
        let (first, mut play) = (1 << 39, trial.player(weights));
        let passed = (first..first + games).filter(|&seed| play(stage, seed).1).count();
        println!("{top} reached {goal} in {passed} of {games}");
    }
    Ok(())
}
