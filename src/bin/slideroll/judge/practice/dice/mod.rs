//! The dice problem: sides from 2 to 20, cells from 1 to 9 (for Codetree, 6), and 1 to 1000 rolls.

mod inputs;
mod limits;
pub(super) mod mistakes;
mod solve;
mod wrong_regions;

use itertools::Itertools;
use rand::RngExt;

pub(super) use self::inputs::{adversarial, random};
pub(super) use self::limits::allows;
pub use self::solve::with_walk;
use super::{Case, Shape, Sizes};
use crate::dice::format::Format;
use crate::shared::random::Random;

/// Of the shapes where oblong ones are allowed.
const SQUARE_SHARE: f64 = 0.4;

pub(super) fn extremes(sizes: Sizes, shape: Option<Shape>, format: Format) -> Vec<Case> {
    let Sizes { largest, shortest_side, .. } = sizes;
    let corners = [largest.rows, shortest_side]
        .into_iter()
        .cartesian_product([largest.columns, shortest_side])
        .map(|(rows, columns)| sizes.fit(Shape { rows, columns }))
        .unique();
    let extremes = |shape| inputs::extremes(shape, format);
    shape.map_or_else(|| corners.flat_map(extremes).collect(), extremes)
}

pub(super) fn shape(sizes: Sizes, rows: usize, rng: &mut Random) -> Shape {
    let longest = sizes.largest.rows.max(sizes.largest.columns);
    let other = if sizes.are_square || rng.random_bool(SQUARE_SHARE) {
        rows
    } else {
        rng.random_range(2..=(2 * rows).min(longest))
    };
    sizes.fit(if rng.random() {
        Shape { rows, columns: other }
    } else {
        Shape { rows: other, columns: rows }
    })
}

pub(super) fn simpler(sizes: Sizes, case: &Case) -> Vec<Case> {
    let Shape { rows, columns } = case.shape;
    let mut steps = vec![case.keeping(|row| row < 2, |column| column < 2)];
    steps.push(case.keeping(|row| row < rows.div_ceil(2), |_| true));
    steps.push(case.keeping(|_| true, |column| column < columns.div_ceil(2)));
    steps.extend((0..rows).rev().map(|gone| case.keeping(|row| row != gone, |_| true)));
    steps.extend((0..columns).rev().map(|gone| case.keeping(|_| true, |column| column != gone)));
    if sizes.are_square {
        let crosses = (0..rows).rev().cartesian_product([columns - 1, 0]);
        let without = |(row, column)| case.keeping(|kept| kept != row, |kept| kept != column);
        steps.extend(crosses.map(without));
    }
    let cuts = std::iter::successors(Some(case.rolls / 2), |&cut| (cut > 1).then_some(cut / 2));
    let fewer_rolls =
        (1..=4).chain(cuts.map(|cut| case.rolls - cut)).filter(|&rolls| rolls < case.rolls);
    steps.extend(fewer_rolls.map(|rolls| Case { rolls, ..case.clone() }));
    steps.extend(case.blanked(1));
    steps.extend(case.lowered(|number| (number - 1).max(1)));
    steps.retain(|step| step != case && Sizes { largest: case.shape, ..sizes }.allow(step.shape));
    steps
}
