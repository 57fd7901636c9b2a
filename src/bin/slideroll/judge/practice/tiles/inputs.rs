//! Boards worth trying.
//!
//! On most boards many plays reach the best tile, so a program that gets some of them wrong still
//! answers rightly. A *fragile* board has one winning play, and it takes every move allowed. Any
//! slip along that play loses the tile, whatever the slip is.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use slideroll::tiles::Board;
use slideroll::{Cell, Direction};

use super::limits::LARGEST_TILE;
use super::solve::{best_tile, board_of, solver};
use crate::judge::practice::{Case, Shape, climb};
use crate::shared::random::Random;

const TOP_EXPONENT: u32 = LARGEST_TILE.ilog2();
/// The kinds of board, which successive styles go through.
const KINDS: [(Stage, Filling); 7] = [
    (Stage::Everywhere, Filling::Scattered),
    (Stage::Everywhere, Filling::Full),
    (Stage::Everywhere, Filling::Chain),
    (Stage::Patch, Filling::Chain),
    (Stage::Patch, Filling::ChainAmongLowTiles { is_full: true }),
    (Stage::Patch, Filling::ChainAmongLowTiles { is_full: false }),
    (Stage::Band, Filling::Scattered),
];
/// The changes tried on a board are this over its cost, which grows with its cells. Each move past
/// the usual five makes a try far dearer.
const CLIMB_BUDGET: usize = 2400;
const DEEP_CLIMB_BUDGET: usize = 240;
const USUAL_MOVES: u8 = 5;
/// Plays beyond this many are not counted.
const MANY_PLAYS: usize = 12;

/// The cells where a board's answer is decided.
#[derive(Clone, Copy)]
enum Stage {
    Everywhere,
    Patch,
    /// Three rows, or three columns.
    Band,
}

#[derive(Clone, Copy)]
enum Filling {
    Scattered,
    Full,
    Chain,
    /// The low tiles hold the chain in its part of the board.
    ChainAmongLowTiles {
        is_full: bool,
    },
}

pub fn extremes(shape: Shape) -> Vec<Case> {
    let (first, last) = (Cell::new(0, 0), shape.last_cell());
    let stuck = |cell: Cell| 2 << ((cell.row + cell.column) % 2);
    let boards: [&dyn Fn(Cell) -> u16; 7] = [
        &|_| 1024,
        &|_| 2,
        &stuck,
        &|cell| if cell == last { 1024 } else { stuck(cell) },
        &|cell| if cell == last { 2 } else { 0 },
        &|cell| if cell == first || cell == last { 1024 } else { 0 },
        &|cell| {
            if cell == last {
                1024
            } else if cell.row == 0 {
                2
            } else {
                0
            }
        },
    ];
    boards.into_iter().map(|tile| Case::from_fn(shape, 0, tile)).unique().collect()
}

pub fn random(shape: Shape, moves: u8, rng: &mut Random) -> Case {
    draft(shape, rng.random_range(0..1 << 16), moves, rng).0
}

pub fn adversarial(shape: Shape, style: usize, moves: u8, rng: &mut Random) -> Case {
    let (case, stage) = draft(shape, style, moves, rng);
    let budget = if moves <= USUAL_MOVES { CLIMB_BUDGET } else { DEEP_CLIMB_BUDGET };
    let steps = budget / (12 + shape.area() / 4);
    let change = |case: &Case, _: &Option<Fragility>| {
        let mut changed = case.clone();
        for _ in 0..rng.random_range(1..=2) {
            let [from, to] = [(); 2].map(|()| stage[rng.random_range(0..stage.len())]);
            let tiles: Vec<Cell> =
                stage.iter().copied().filter(|&cell| changed[cell] != 0).collect();
            let from = tiles.choose(rng).copied().unwrap_or(from);
            match rng.random_range(0..4) {
                0 => changed[to] = changed[from].max(2),
                1 => {
                    changed[from] = 1
                        << (changed[from].max(2).ilog2() + rng.random_range(0..3) - 1)
                            .clamp(1, TOP_EXPONENT)
                }
                _ => (changed[from], changed[to]) = (changed[to], changed[from]),
            }
        }
        changed
    };
    // The rarest plays to be the only way are those that make one move twice running.
    let repeats_wanted = if style.is_multiple_of(3) { usize::from(moves) } else { 0 };
    let ideal = Fragility {
        repeats: repeats_wanted,
        moves_needed: moves.into(),
        plays: Reverse(2),
        gains: true,
    };
    let score = |case: &Case| Fragility::of(&board_of(case), moves, repeats_wanted);
    climb(case, steps, change, score, |score| score.as_ref() == Some(&ideal))
}

/// More is better, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fragility {
    moves_needed: usize,
    /// The fewest moves in a winning play that repeat the one before.
    repeats: usize,
    /// The winning plays. There are at least two, since a last move works in both directions.
    plays: Reverse<usize>,
    /// Whether one more move would make a larger tile.
    gains: bool,
}

impl Fragility {
    fn of(board: &Board, moves: u8, repeats_wanted: usize) -> Option<Self> {
        let outcome = solver().best_play(board, moves);
        let moves_needed = outcome.moves.filter(|_| outcome.stopped.is_none())?.len();
        let mut plays = Vec::new();
        list_plays(board, moves_needed as u8, outcome.best_tile, &mut Vec::new(), &mut plays);
        let repeats = plays
            .iter()
            .map(|play| play.windows(2).filter(|pair| pair[0] == pair[1]).count())
            .min()?;
        let gains = best_tile(board, moves.saturating_add(1)) != Some(outcome.best_tile);
        Some(Self {
            moves_needed,
            repeats: repeats.min(repeats_wanted),
            plays: Reverse(plays.len()),
            gains,
        })
    }
}

/// Lists the first few plays that make `tile`, on a board where it takes exactly `moves`.
fn list_plays(
    board: &Board,
    moves: u8,
    tile: u64,
    played: &mut Vec<Direction>,
    plays: &mut Vec<Vec<Direction>>,
) {
    if moves == 0 {
        return plays.push(played.clone());
    }
    for direction in Direction::ALL {
        let after = board.play([direction]);
        if plays.len() < MANY_PLAYS && best_tile(&after, moves - 1) == Some(tile) {
            played.push(direction);
            list_plays(&after, moves - 1, tile, played, plays);
            played.pop();
        }
    }
}

/// A first board, and the cells where its answer is decided.
fn draft(shape: Shape, style: usize, moves: u8, rng: &mut Random) -> (Case, Vec<Cell>) {
    let (stage, filling) = KINDS[style % KINDS.len()];
    let centre = shape.cell_in_part(style / KINDS.len(), rng);
    let reach = rng.random_range(2..=3);
    let is_on_stage = |cell: &Cell| {
        let (down, across) = (cell.row.abs_diff(centre.row), cell.column.abs_diff(centre.column));
        match stage {
            Stage::Everywhere => true,
            Stage::Patch => down <= reach && across <= reach,
            Stage::Band if style.is_multiple_of(2) => down <= 1,
            Stage::Band => across <= 1,
        }
    };
    let stage: Vec<Cell> = shape.cells().filter(is_on_stage).collect();

    let mut case = Case::from_fn(shape, 0, |_| 0);
    match filling {
        Filling::Scattered => scatter(&mut case, &stage, rng.random_range(0.3..1.0), rng),
        Filling::Full => scatter(&mut case, &stage, 1.0, rng),
        Filling::Chain => plant_chain(&mut case, &stage, moves, false, rng),
        Filling::ChainAmongLowTiles { is_full } => {
            let filled = if is_full { 1.0 } else { rng.random_range(0.5..1.0) };
            for cell in shape.cells().filter(|_| rng.random_bool(filled)) {
                case[cell] = 2 << ((cell.row + 2 * cell.column) % 3);
            }
            plant_chain(&mut case, &stage, moves, true, rng);
        }
    }
    if case.numbers.iter().all(|&tile| tile == 0) {
        case[centre] = 2;
    }
    (case, stage)
}

/// Tiles from a narrow band, so that they merge.
fn scatter(case: &mut Case, stage: &[Cell], filled: f64, rng: &mut Random) {
    let band = *[2, 3, 3, 4, 5, 7, TOP_EXPONENT].choose(rng).unwrap_or(&3);
    let highest =
        *[band, TOP_EXPONENT, rng.random_range(band..=TOP_EXPONENT)].choose(rng).unwrap_or(&band);
    for &cell in stage {
        case[cell] = u16::from(rng.random_bool(filled)) << (highest - rng.random_range(0..band));
    }
}

/// Tiles that add up to one large one, such as 2 2 4 8 16, and a few that get in their way.
fn plant_chain(case: &mut Case, stage: &[Cell], moves: u8, high: bool, rng: &mut Random) {
    let links =
        (u32::from(moves) + rng.random_range(0..=2)).saturating_sub(1).clamp(1, TOP_EXPONENT - 1);
    let highest = if high { TOP_EXPONENT } else { rng.random_range(links..=TOP_EXPONENT) };
    let mut exponents = vec![highest; 2];
    for _ in 1..links {
        // Mostly the smallest tile splits, which makes the longest chain.
        let split = if rng.random_bool(0.8) {
            exponents.len() - 1
        } else {
            rng.random_range(0..exponents.len())
        };
        exponents[split] -= 1;
        exponents.push(exponents[split]);
    }
    for _ in 0..rng.random_range(0..=4) {
        exponents.push(highest - rng.random_range(0..links));
    }
    for (&cell, exponent) in stage.sample(rng, exponents.len()).zip(exponents) {
        case[cell] = 1 << exponent;
    }
}
