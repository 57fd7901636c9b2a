//! Grids worth trying.
//!
//! Any slip on a cell that the die visits changes the score, but on a random grid the die soon
//! circles near its start. So a grid is changed until the die reaches a chosen part of it, and
//! meets as many cells, walls and poses as it can.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;
use slideroll::Cell;
use slideroll::dice::{Die, Face, Step};

use super::limits::{MOST_ROLLS, highest_number};
use super::solve::with_walk;
use crate::dice::format::Format;
use crate::judge::practice::{Case, Shape, climb};
use crate::shared::random::Random;

/// The changes tried on a grid.
const STEPS: usize = 150;
/// The most rolls of a random input.
const SHORT_WALK: u16 = 40;
/// The numbers that a pattern picks from.
const PALETTE: usize = 9;
const DIE_FACES: u16 = 6;

#[derive(Clone, Copy)]
enum Kind {
    /// Of this many different numbers.
    Noise(usize),
    OneLargeRegion,
    /// As many regions as cells.
    Checkered,
    Snake,
    Comb,
    Spiral,
}

/// Successive styles go through these.
const KINDS: [Kind; 8] = {
    use Kind::*;
    [Noise(PALETTE), Noise(2), Noise(3), OneLargeRegion, Checkered, Snake, Comb, Spiral]
};

pub fn extremes(shape: Shape, format: Format) -> Vec<Case> {
    let highest = highest_number(format);
    let checkered = |cell: Cell| [1, highest][(cell.row + cell.column) % 2];
    vec![
        Case::from_fn(shape, MOST_ROLLS, |_| highest),
        Case::from_fn(shape, 1, |_| 1),
        Case::from_fn(shape, MOST_ROLLS, checkered),
        Case::from_fn(shape, MOST_ROLLS, |_| 1),
    ]
}

pub fn random(shape: Shape, format: Format, rng: &mut Random) -> Case {
    let pattern = Pattern::new(shape, KINDS[rng.random_range(0..KINDS.len())], format, rng);
    Case::from_fn(shape, rng.random_range(1..=SHORT_WALK), |cell| pattern.number(cell, rng))
}

pub fn adversarial(shape: Shape, format: Format, style: usize, die: Die, rng: &mut Random) -> Case {
    let pattern = Pattern::new(shape, KINDS[style % KINDS.len()], format, rng);
    let goal = shape.cell_in_part(style / KINDS.len(), rng);
    let rolls = match style % 5 {
        0 => rng.random_range(1..=2 * (shape.rows + shape.columns) as u16),
        1 | 2 => rng.random_range(100..MOST_ROLLS),
        _ => MOST_ROLLS,
    };
    let case = Case::from_fn(shape, rolls, |cell| pattern.number(cell, rng));
    let change = |case: &Case, reach: &Reach| {
        let mut changed = case.clone();
        for _ in 0..rng.random_range(1..=3) {
            // A late change keeps the way there.
            let first = if rng.random() { reach.cells.len() * 3 / 4 } else { 0 };
            let cell = reach.cells[rng.random_range(first..reach.cells.len())];
            changed[cell] = pattern.number(cell, rng);
        }
        changed
    };
    climb(case, STEPS, change, |case| Reach::of(case, die, goal), |_| false)
}

/// How much of the grid and of the rules a walk meets. More is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    closeness: std::cmp::Reverse<usize>,
    variety: usize,
    /// In the order of first visit.
    cells: Vec<Cell>,
}

impl Reach {
    fn of(case: &Case, die: Die, goal: Cell) -> Self {
        let (mut cells, mut visits, mut events) =
            (Vec::new(), case.map(|_, _| 0), FxHashSet::default());
        with_walk(case, die, |walk| {
            let cycle = walk.cycle();
            let (mut heading, rolls) = (walk.start().heading, cycle.tail + cycle.length);
            for Step { rolled, pose, .. } in
                walk.steps().take(rolls.min(case.rolls.into()) as usize)
            {
                if std::mem::replace(&mut visits[pose.cell], 1) == 0 {
                    cells.push(pose.cell);
                }
                events.insert((heading, rolled, pose.die[Face::Bottom], pose.heading));
                heading = pose.heading;
            }
        });
        let distances = cells
            .iter()
            .map(|cell| cell.row.abs_diff(goal.row) + cell.column.abs_diff(goal.column));
        Self {
            closeness: std::cmp::Reverse(distances.min().unwrap_or(0)),
            variety: cells.len() + events.len(),
            cells,
        }
    }
}

/// A way to fill a grid. Drawing a cell again keeps the pattern.
struct Pattern {
    shape: Shape,
    kind: Kind,
    /// `PALETTE` numbers, shuffled. Some repeat if the highest is under 9, but never the first.
    numbers: Vec<u16>,
    transposed: bool,
}

impl Pattern {
    fn new(shape: Shape, kind: Kind, format: Format, rng: &mut Random) -> Self {
        // A die cannot be steered by 7, 8 and 9 alone, so the first few are mostly its own faces.
        let mut numbers: Vec<u16> = [1, 2, 3, 4, 5, 6].sample(rng, 6).copied().collect();
        for number in DIE_FACES + 1..=highest_number(format) {
            numbers.insert(rng.random_range(0..=numbers.len()), number);
        }
        numbers.resize(PALETTE, numbers[numbers.len() - 1]);
        Self { shape, kind, numbers, transposed: rng.random() }
    }

    fn number(&self, cell: Cell, rng: &mut Random) -> u16 {
        let last = self.shape.last_cell();
        let (row, column, last_row, last_column) = match self.transposed {
            false => (cell.row, cell.column, last.row, last.column),
            true => (cell.column, cell.row, last.column, last.row),
        };
        let ring = row.min(column).min(last_row - row).min(last_column - column);
        let one_region = |is_inside: bool| if is_inside { 0..1 } else { 1..PALETTE };
        let choices = match self.kind {
            Kind::Noise(numbers) => 0..numbers,
            Kind::OneLargeRegion => one_region(rng.random_bool(0.7)),
            Kind::Checkered => [0..PALETTE / 2, PALETTE / 2..PALETTE][(row + column) % 2].clone(),
            Kind::Snake => one_region(row % 2 == 0 || column == [last_column, 0][row / 2 % 2]),
            Kind::Comb => one_region(column % 2 == 0 || row == last_row),
            Kind::Spiral => one_region((ring % 2 == 0) != (row == ring + 1 && column == ring)),
        };
        self.numbers[rng.random_range(choices)]
    }
}
