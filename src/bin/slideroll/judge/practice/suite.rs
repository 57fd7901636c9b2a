//! The inputs of one run, from small to large. Each depends only on the seed and its place in the
//! plan, so threads can make them in any order.

use itertools::Itertools;
use rand::RngExt;

use super::{Case, Problem, Shape, Solved};
use crate::shared::random::random_stream;
use crate::shared::signals;

/// The side of an input that a known mistake gets wrong, and the tries at one. Larger ones get fewer.
const EXPOSING_SIDE: usize = 4;
const TRIES_PER_MISTAKE: usize = 4000;
/// Rows of the adversarial inputs, in turn. Every size comes, but small inputs run fastest and the
/// largest find the most size bugs.
const ROWS: [usize; 41] = [
    4, 20, 3, 7, 5, 19, 4, 9, 6, 12, 3, 20, 5, 8, 4, 17, 2, 10, 5, 15, 4, 20, 6, 11, 3, 18, 5, 13,
    4, 7, 20, 16, 6, 5, 14, 4, 8, 20, 3, 6, 5,
];

enum Aim {
    Extreme(Case),
    /// The index of a known mistake.
    Expose(usize),
    /// A style.
    Adversarial(usize),
}

struct Recipe {
    aim: Aim,
    shape: Shape,
    stream: u64,
}

pub struct Suite<'a> {
    problem: &'a Problem,
    seed: u64,
    recipes: Vec<Recipe>,
}

impl<'a> Suite<'a> {
    pub fn plan(problem: &'a Problem, seed: u64, count: usize, shape: Option<Shape>) -> Self {
        let rng = &mut random_stream(seed, 0);
        let first_style = rng.random_range(0..1 << 16);
        let extremes = problem.extremes(shape).into_iter().map(Aim::Extreme);
        let mistakes = problem
            .mistakes
            .iter()
            .enumerate()
            .unique_by(|(_, mistake)| (mistake.rule, &mistake.detail));
        // One variant of each mistake comes before a second of any.
        let by_rule = mistakes.into_group_map_by(|(_, mistake)| mistake.rule).into_values();
        let exposures = by_rule
            .flat_map(|variants| variants.into_iter().map(|(index, _)| index).enumerate())
            .sorted();
        let special = extremes.interleave(exposures.map(|(_, index)| Aim::Expose(index)));

        // Any count gets a share of each aim.
        let aims = (first_style..).map(Aim::Adversarial).interleave(special).take(count);
        let mut recipes: Vec<Recipe> = aims
            .zip(1..)
            .map(|(aim, stream)| {
                let shape = match &aim {
                    Aim::Extreme(case) => case.shape,
                    Aim::Expose(_) => shape.unwrap_or(problem.sizes.square(EXPOSING_SIDE)),
                    Aim::Adversarial(style) => {
                        shape.unwrap_or_else(|| problem.shape(ROWS[style % ROWS.len()], rng))
                    }
                };
                Recipe { aim, shape, stream }
            })
            .collect();
        recipes.sort_by_key(|recipe| recipe.shape.area());
        Self { problem, seed, recipes }
    }

    pub fn len(&self) -> usize {
        self.recipes.len()
    }

    pub fn shape(&self, index: usize) -> Shape {
        self.recipes[index].shape
    }

    /// An input with its answer, unless the command is cancelled.
    pub fn case(&self, index: usize) -> Option<Solved> {
        let (problem, Recipe { aim, shape, stream }) = (self.problem, &self.recipes[index]);
        let rng = &mut random_stream(self.seed, *stream);
        let mut case = match aim {
            Aim::Extreme(case) => case.clone(),
            Aim::Adversarial(style) => problem.adversarial(*shape, *style, rng),
            Aim::Expose(mistake) => {
                let usual_area = EXPOSING_SIDE.pow(2);
                let tries = TRIES_PER_MISTAKE * usual_area / shape.area().max(usual_area);
                let exposes = |case: &Case| problem.exposes(&problem.mistakes[*mistake], case);
                let found = (0..tries)
                    .take_while(|_| !signals::is_cancelled())
                    .map(|_| problem.random(*shape, rng))
                    .find(exposes);
                found.unwrap_or_else(|| problem.adversarial(*shape, *mistake, rng))
            }
        };
        // A cancelled search may have left another input than the seed gives, so that is dropped.
        while !signals::is_cancelled() {
            match problem.answer(&case) {
                Some(answer) => return Some(Solved { case, answer }),
                None => case = thinned(&case),
            }
        }
        None
    }
}

/// Every other tile, for a board whose deep search is too long. One tile always has an answer.
fn thinned(case: &Case) -> Case {
    let mut thinner = case.clone();
    thinner
        .numbers
        .iter_mut()
        .filter(|number| **number != 0)
        .skip(1)
        .step_by(2)
        .for_each(|number| *number = 0);
    thinner
}
