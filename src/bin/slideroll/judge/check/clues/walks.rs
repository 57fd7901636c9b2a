//! The right walk on a grid, with what a clue can say of each roll.

use slideroll::dice::{Die, Step};
use slideroll::{Cell, Direction};

use crate::judge::practice::Case;
use crate::judge::practice::dice::with_walk;

#[derive(Clone, Copy)]
pub struct Roll {
    /// The cell and the heading before it.
    pub from: Cell,
    pub heading: Direction,
    pub step: Step,
    /// The label of the region that it scores.
    pub region: Option<usize>,
}

impl Roll {
    pub fn is_bounce(&self) -> bool {
        self.step.rolled != self.heading
    }

    /// The turn after it.
    pub fn turn(&self) -> &'static str {
        match self.step.pose.heading {
            heading if heading == self.step.rolled => "no turn",
            heading if heading == self.step.rolled.clockwise() => "a clockwise turn",
            _ => "an anticlockwise turn",
        }
    }
}

pub fn rolls_of(case: &Case, die: Die) -> Vec<Roll> {
    with_walk(case, die, |walk| {
        let mut pose = walk.start();
        let roll = |step: Step| {
            let before = std::mem::replace(&mut pose, step.pose);
            let region = walk.regions().label_at(step.pose.cell);
            Roll { from: before.cell, heading: before.heading, step, region }
        };
        walk.steps().take(case.rolls.into()).map(roll).collect()
    })
}

/// Each cell with the points that a roll onto it scores.
pub fn points_by_cell(case: &Case, die: Die) -> Vec<(Cell, i128)> {
    with_walk(case, die, |walk| {
        let points =
            |cell| i128::from(case[cell]) * walk.regions().size_at(cell).unwrap_or(0) as i128;
        case.shape.cells().map(|cell| (cell, points(cell))).collect()
    })
}
