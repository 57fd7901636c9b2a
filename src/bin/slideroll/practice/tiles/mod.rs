//! The tiles problem: N from 1 to 20, tiles from 2 to 1024, and at least one tile.

mod inputs;
mod mistakes;
mod wrong_moves;
mod wrong_searches;

use slideroll::Direction;
use slideroll::tiles::{Board, Solver, TileBoard};

use self::wrong_moves::{Mover, Slip};
use super::{Case, Mistake, Problem, Shape, Sizes};
use crate::random::Random;
use crate::signals;

/// Enough for any ten moves. Unlike a time limit, it gives the same inputs on every machine.
const MOST_NODES: u64 = 200_000;
/// For each of the searches that run at once.
const SEARCH_MEMORY: usize = 32 << 20;
const LARGEST_TILE: u16 = 1024;
/// Past this side, dropping every row with every column would use up the runs of shrinking.
const LONGEST_SIDE_FOR_ALL_CROSSES: usize = 6;

pub struct Tiles {
    moves: u8,
    sizes: Sizes,
    mistakes: Vec<Mistake>,
}

impl Tiles {
    pub fn new(moves: u8, sizes: Sizes) -> Self {
        Self { moves, sizes, mistakes: mistakes::all(moves) }
    }
}

/// Whether the tiles are within the problem's limits, given that they are powers of two.
pub(super) fn allows(case: &Case) -> bool {
    let mut tiles = case.numbers.iter().filter(|&&tile| tile != 0).peekable();
    tiles.peek().is_some() && tiles.all(|tile| (2..=LARGEST_TILE).contains(tile))
}

pub fn board_of(case: &Case) -> Board {
    Board::from_rows(&case.to_rows()).expect("a case is within the problem's limits")
}

/// A new one each time, so that no earlier search decides where the node limit falls.
fn solver() -> Solver {
    let mut solver = Solver::new();
    solver.threads(1).memory_limit(SEARCH_MEMORY).node_limit(Some(MOST_NODES));
    solver.cancel_flag(signals::cancel_flag().clone());
    solver
}

/// The best tile, unless it takes too long to prove.
pub fn best_tile(board: &Board, moves: u8) -> Option<u64> {
    let outcome = solver().best_tile(board, moves);
    outcome.is_exact().then_some(outcome.best_tile)
}

/// The same, over the plays in which `allows` accepts each move after the one before.
pub fn best_tile_allowing(
    case: &Case,
    moves: u8,
    allows: impl Fn(Option<Direction>, Direction) -> bool,
) -> Option<u32> {
    let tiles = case.numbers.iter().map(|&tile| tile.into()).collect();
    wrong_searches::exhaustive(tiles, moves.into(), Mover::always(Slip::None), allows)
}

impl Problem for Tiles {
    fn sizes(&self) -> Sizes {
        self.sizes
    }

    fn answer(&self, case: &Case) -> Option<u128> {
        best_tile(&board_of(case), self.moves).map(u128::from)
    }

    fn extremes(&self, shape: Option<Shape>) -> Vec<Case> {
        let shapes = [self.sizes.largest, self.sizes.square(1), self.sizes.square(2)];
        let shapes = itertools::Itertools::unique(shapes.into_iter());
        shape.map_or_else(|| shapes.flat_map(inputs::extremes).collect(), inputs::extremes)
    }

    fn shape(&self, rows: usize, _: &mut Random) -> Shape {
        self.sizes.square(rows)
    }

    fn adversarial(&self, shape: Shape, style: usize, rng: &mut Random) -> Case {
        inputs::adversarial(shape, style, self.moves, rng)
    }

    fn random(&self, shape: Shape, rng: &mut Random) -> Case {
        inputs::random(shape, self.moves, rng)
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
        let empty_row = (0..side).find(|&row| {
            case.keeping(|index| index == row, |_| true).numbers.iter().all(|&tile| tile == 0)
        });
        let empty_column = (0..side).find(|&column| {
            case.keeping(|_| true, |index| index == column).numbers.iter().all(|&tile| tile == 0)
        });
        let crosses = case
            .shape
            .cells()
            .map(|cell| (cell.row, cell.column))
            .filter(|_| side <= LONGEST_SIDE_FOR_ALL_CROSSES);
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
