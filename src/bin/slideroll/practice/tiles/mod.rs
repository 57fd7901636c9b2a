//! The tiles problem: N from 1 to 20, tiles from 2 to 1024, and at least one tile.

mod inputs;
mod mistakes;
mod wrong_moves;
mod wrong_searches;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use slideroll::tiles::{Board, Solver, TileBoard};

use super::{Case, LONGEST_SIDE, Mistake, Problem, Random, Shape};
use crate::{notation, render};

/// Enough for any ten moves. Unlike a time limit, it gives the same inputs on every machine.
const MOST_NODES: u64 = 200_000;

pub struct Tiles {
    moves: u8,
    mistakes: Vec<Mistake>,
}

impl Tiles {
    pub fn new(moves: u8) -> Self {
        Self { moves, mistakes: mistakes::all(moves) }
    }
}

fn board_of(case: &Case) -> Board {
    Board::from_rows(&case.to_rows()).expect("a case is within the problem's limits")
}

/// A new one each time, so that no earlier search decides where the node limit falls.
fn solver() -> Solver {
    let mut solver = Solver::new();
    solver.threads(1).memory_limit(32 << 20).node_limit(Some(MOST_NODES));
    solver
}

fn best_tile(board: &Board, moves: u8) -> Option<u64> {
    let outcome = solver().best_tile(board, moves);
    outcome.is_exact().then_some(outcome.best_tile)
}

impl Problem for Tiles {
    fn name(&self) -> &'static str {
        "tiles"
    }

    fn sides(&self) -> RangeInclusive<usize> {
        1..=LONGEST_SIDE
    }

    fn text(&self, case: &Case) -> String {
        notation::board(&board_of(case))
    }

    fn answer(&self, case: &Case) -> Option<u128> {
        best_tile(&board_of(case), self.moves).map(u128::from)
    }

    fn explain(&self, case: &Case, out: &mut dyn Write) -> io::Result<()> {
        let board = board_of(case);
        let moves = solver().best_play(&board, self.moves).moves;
        render::explain_tiles(&board, &moves.unwrap_or_default(), out)
    }

    fn extremes(&self, shape: Option<Shape>) -> Vec<Case> {
        match shape {
            Some(shape) => inputs::extremes(shape),
            None => itertools::concat(
                [LONGEST_SIDE, 1, 2].map(|side| inputs::extremes(Shape::square(side))),
            ),
        }
    }

    fn shape(&self, rows: usize, _: &mut Random) -> Shape {
        Shape::square(rows)
    }

    fn demanding(&self, shape: Shape, style: usize, rng: &mut Random) -> Case {
        inputs::demanding(shape, style, self.moves, rng)
    }

    fn casual(&self, shape: Shape, rng: &mut Random) -> Case {
        inputs::casual(shape, self.moves, rng)
    }

    fn simpler(&self, case: &Case) -> Vec<Case> {
        let side = case.shape.rows;
        let mut steps = Vec::new();
        for cut in [side / 2, 1] {
            let ends = [0..side - cut, cut..side];
            let corners = itertools::iproduct!(&ends, &ends);
            steps.extend(corners.map(|(rows, columns)| {
                case.keeping(|row| rows.contains(&row), |column| columns.contains(&column))
            }));
        }
        // On a large board, trying every row with every column would use up the runs.
        let empty_row = (0..side).find(|&row| {
            case.keeping(|index| index == row, |_| true).numbers.iter().all(|&tile| tile == 0)
        });
        let empty_column = (0..side).find(|&column| {
            case.keeping(|_| true, |index| index == column).numbers.iter().all(|&tile| tile == 0)
        });
        let crosses = case.shape.cells().map(|cell| (cell.row, cell.column)).filter(|_| side <= 6);
        for (row, column) in empty_row.zip(empty_column).into_iter().chain(crosses) {
            steps.push(case.keeping(|index| index != row, |index| index != column));
        }
        steps.extend(case.blanked(0));
        steps.extend(case.lowered(|tile| if tile > 2 { tile / 2 } else { tile }));
        steps.retain(|step| step != case && step.numbers.iter().any(|&tile| tile != 0));
        steps
    }

    fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }
}
