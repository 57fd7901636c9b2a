//! The tiles problem: N from 1 to 20, tiles from 2 to 1024, and at least one tile.

mod inputs;
mod limits;
mod mistakes;
mod solve;
mod wrong_moves;
mod wrong_searches;

use slideroll::Direction;

pub(super) use self::limits::allows;
pub use self::solve::{best_tile, board_of};
use self::wrong_moves::{Mover, Slip};
use super::{Case, Mistake, Problem, Shape, Sizes};
use crate::random::Random;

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

/// The best tile over the plays in which `allows` accepts each move after the one before.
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
