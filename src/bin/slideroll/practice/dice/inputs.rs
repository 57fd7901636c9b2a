//! Grids worth trying.
//!
//! Any slip on a cell that the die visits changes the score, but on a random grid the die soon
//! circles near its start. So a grid is changed until the die reaches a chosen part of it, and
//! meets as many cells, walls and poses as it can.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;
use slideroll::Cell;
use slideroll::dice::{Die, Face};

use super::{MOST_ROLLS, with_walk};
use crate::practice::{Case, Random, Shape, climb};

const KINDS: usize = 8;
const STEPS: usize = 150;

pub fn extremes(shape: Shape) -> Vec<Case> {
    let checkered = |cell: Cell| 1 + 8 * ((cell.row + cell.column) % 2) as u16;
    vec![
        Case::from_fn(shape, MOST_ROLLS, |_| 9),
        Case::from_fn(shape, 1, |_| 1),
        Case::from_fn(shape, MOST_ROLLS, checkered),
        Case::from_fn(shape, MOST_ROLLS, |_| 1),
    ]
}

pub fn casual(shape: Shape, rng: &mut Random) -> Case {
    let pattern = Pattern::new(shape, rng.random_range(0..KINDS), rng);
    Case::from_fn(shape, rng.random_range(1..=40), |cell| pattern.number(cell, rng))
}

pub fn demanding(shape: Shape, style: usize, die: Die, rng: &mut Random) -> Case {
    let pattern = Pattern::new(shape, style % KINDS, rng);
    let goal = shape.cell_in_part(style / KINDS, rng);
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
            let mut heading = walk.start().heading;
            for step in
                walk.steps().take((cycle.tail + cycle.length).min(case.rolls.into()) as usize)
            {
                if std::mem::replace(&mut visits[step.pose.cell], 1) == 0 {
                    cells.push(step.pose.cell);
                }
                events.insert((
                    heading,
                    step.rolled,
                    step.pose.die[Face::Bottom],
                    step.pose.heading,
                ));
                heading = step.pose.heading;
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
    kind: usize,
    /// All of 1 to 9, shuffled.
    numbers: Vec<u16>,
    transposed: bool,
}

impl Pattern {
    fn new(shape: Shape, kind: usize, rng: &mut Random) -> Self {
        // A die cannot be steered by 7, 8 and 9 alone, so the first few are mostly its own faces.
        let mut numbers: Vec<u16> = [1, 2, 3, 4, 5, 6].sample(rng, 6).copied().collect();
        (7..=9).for_each(|number| numbers.insert(rng.random_range(0..=numbers.len()), number));
        Self { shape, kind, numbers, transposed: rng.random() }
    }

    fn number(&self, cell: Cell, rng: &mut Random) -> u16 {
        let last = self.shape.last_cell();
        let (row, column, last_row, last_column) = match self.transposed {
            false => (cell.row, cell.column, last.row, last.column),
            true => (cell.column, cell.row, last.column, last.row),
        };
        let ring = row.min(column).min(last_row - row).min(last_column - column);
        let one_region = |is_inside: bool| if is_inside { 0..1 } else { 1..9 };
        let choices = match self.kind {
            0 => 0..9,
            1 => 0..2,
            2 => 0..3,
            3 => one_region(rng.random_bool(0.7)),
            // As many regions as cells.
            4 => [0..4, 4..9][(row + column) % 2].clone(),
            // A snake, a comb and a spiral.
            5 => one_region(row % 2 == 0 || column == [last_column, 0][row / 2 % 2]),
            6 => one_region(column % 2 == 0 || row == last_row),
            _ => one_region((ring % 2 == 0) != (row == ring + 1 && column == ring)),
        };
        self.numbers[rng.random_range(choices)]
    }
}
