//! The tiles problem: N from 1 to 20, tiles from 2 to 1024, and at least one tile.

mod inputs;
mod limits;
pub(super) mod mistakes;
mod solve;
mod wrong_moves;
mod wrong_searches;

use itertools::{Itertools, iproduct};
use slideroll::{Cell, Direction};

pub(super) use self::inputs::{adversarial, random};
pub(super) use self::limits::allows;
pub use self::solve::{best_tile, board_of};
use self::wrong_moves::{Mover, Slip};
use super::{Case, Shape, Sizes};

/// Past this side, dropping every row with every column would use up the runs of shrinking.
const LONGEST_SIDE_FOR_ALL_CROSSES: usize = 6;

/// The best tile over the plays in which `allows` accepts each move after the one before.
pub fn best_tile_allowing(
    case: &Case,
    moves: u8,
    allows: impl Fn(Option<Direction>, Direction) -> bool,
) -> Option<u32> {
    let tiles = case.numbers.iter().map(|&tile| tile.into()).collect();
    wrong_searches::exhaustive(tiles, moves.into(), Mover::always(Slip::None), allows)
}

pub(super) fn extremes(sizes: Sizes, shape: Option<Shape>) -> Vec<Case> {
    let shapes = [sizes.largest, sizes.square(1), sizes.square(2)].into_iter().unique();
    shape.map_or_else(|| shapes.flat_map(inputs::extremes).collect(), inputs::extremes)
}

pub(super) fn simpler(case: &Case) -> Vec<Case> {
    let side = case.shape.rows;
    let mut steps = Vec::new();
    for cut in [side / 2, 1] {
        let ends = [0..side - cut, cut..side];
        let corners = iproduct!(&ends, &ends);
        steps.extend(corners.map(|(rows, columns)| {
            case.keeping(|row| rows.contains(&row), |column| columns.contains(&column))
        }));
    }
    let is_empty = |row, column| case[Cell::new(row, column)] == 0;
    let empty_row = (0..side).find(|&row| (0..side).all(|column| is_empty(row, column)));
    let empty_column = (0..side).find(|&column| (0..side).all(|row| is_empty(row, column)));
    let crosses = iproduct!(0..side, 0..side).filter(|_| side <= LONGEST_SIDE_FOR_ALL_CROSSES);
    for (row, column) in empty_row.zip(empty_column).into_iter().chain(crosses) {
        steps.push(case.keeping(|index| index != row, |index| index != column));
    }
    steps.extend(case.blanked(0));
    steps.extend(case.lowered(|tile| if tile > 2 { tile / 2 } else { tile }));
    steps.retain(|step| step != case && step.numbers.iter().any(|&tile| tile != 0));
    steps
}
