//! The dice problem: sides from 2 to 20, cells from 1 to 9, and 1 to 1000 rolls.

mod inputs;
mod mistakes;
mod wrong_regions;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use rand::RngExt;
use slideroll::dice::{Die, Grid, Pose, Walk};

use super::{Case, LONGEST_SIDE, Mistake, Problem, Random, Shape};
use crate::{notation, render};

const MOST_ROLLS: u16 = 1000;

pub struct Dice {
    die: Die,
    mistakes: Vec<Mistake>,
}

impl Dice {
    pub fn new(die: Die) -> Self {
        Self { die, mistakes: mistakes::all(die) }
    }
}

fn with_walk<T>(case: &Case, die: Die, work: impl FnOnce(&Walk<'_>) -> T) -> T {
    const WITHIN_LIMITS: &str = "a case is within the problem's limits";
    let numbers = case.numbers.iter().map(|&number| number as u8).collect();
    let grid = Grid::from_vec(case.shape.rows, case.shape.columns, numbers).expect(WITHIN_LIMITS);
    work(&Walk::new(&grid, Pose { die, ..Pose::default() }).expect(WITHIN_LIMITS))
}

impl Problem for Dice {
    fn name(&self) -> &'static str {
        "dice"
    }

    fn sides(&self) -> RangeInclusive<usize> {
        2..=LONGEST_SIDE
    }

    fn text(&self, case: &Case) -> String {
        let Case { shape: Shape { rows, columns }, rolls, .. } = case;
        notation::case::<u16>(format_args!("{rows} {columns} {rolls}"), &case.to_rows())
    }

    fn answer(&self, case: &Case) -> Option<u128> {
        Some(with_walk(case, self.die, |walk| walk.after(case.rolls.into()).score))
    }

    fn explain(&self, case: &Case, out: &mut dyn Write) -> io::Result<()> {
        with_walk(case, self.die, |walk| render::explain_dice(walk, case.rolls.into(), out))
    }

    fn extremes(&self, shape: Option<Shape>) -> Vec<Case> {
        let corners = itertools::iproduct!([LONGEST_SIDE, 2], [LONGEST_SIDE, 2])
            .map(|(rows, columns)| Shape { rows, columns });
        shape.map_or_else(|| corners.flat_map(inputs::extremes).collect(), inputs::extremes)
    }

    fn shape(&self, rows: usize, rng: &mut Random) -> Shape {
        let other = if rng.random_bool(0.4) {
            rows
        } else {
            rng.random_range(2..=(2 * rows).min(LONGEST_SIDE))
        };
        if rng.random() {
            Shape { rows, columns: other }
        } else {
            Shape { rows: other, columns: rows }
        }
    }

    fn demanding(&self, shape: Shape, style: usize, rng: &mut Random) -> Case {
        inputs::demanding(shape, style, self.die, rng)
    }

    fn casual(&self, shape: Shape, rng: &mut Random) -> Case {
        inputs::casual(shape, rng)
    }

    fn simpler(&self, case: &Case) -> Vec<Case> {
        let Shape { rows, columns } = case.shape;
        let mut steps = vec![case.keeping(|row| row < 2, |column| column < 2)];
        steps.push(case.keeping(|row| row < rows.div_ceil(2), |_| true));
        steps.push(case.keeping(|_| true, |column| column < columns.div_ceil(2)));
        steps.extend((0..rows).rev().map(|gone| case.keeping(|row| row != gone, |_| true)));
        steps
            .extend((0..columns).rev().map(|gone| case.keeping(|_| true, |column| column != gone)));
        let cuts = std::iter::successors(Some(case.rolls / 2), |&cut| (cut > 1).then_some(cut / 2));
        let fewer_rolls =
            (1..=4).chain(cuts.map(|cut| case.rolls - cut)).filter(|&rolls| rolls < case.rolls);
        steps.extend(fewer_rolls.map(|rolls| Case { rolls, ..case.clone() }));
        steps.extend(case.blanked(1));
        steps.extend(case.lowered(|number| (number - 1).max(1)));
        steps.retain(|step| step != case && step.shape.rows.min(step.shape.columns) >= 2);
        steps
    }

    fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }
}
