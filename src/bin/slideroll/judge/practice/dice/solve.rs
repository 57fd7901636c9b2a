//! The right walk for a case.

use slideroll::dice::{Die, Grid, Pose, Walk};

use crate::judge::practice::Case;

pub fn with_walk<T>(case: &Case, die: Die, work: impl FnOnce(&Walk<'_>) -> T) -> T {
    const WITHIN_LIMITS: &str = "a case is within the problem's limits";
    let numbers = case.numbers.iter().map(|&number| number as u8).collect();
    let grid = Grid::from_vec(case.shape.rows, case.shape.columns, numbers).expect(WITHIN_LIMITS);
    work(&Walk::new(&grid, Pose { die, ..Pose::default() }).expect(WITHIN_LIMITS))
}
