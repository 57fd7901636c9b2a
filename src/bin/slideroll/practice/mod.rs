//! The two contest problems within their own limits: inputs worth trying, ways to make an input
//! smaller, and the mistakes that people make.

mod case;
pub mod dice;
mod save;
mod suite;
pub mod tiles;

use std::io::{self, Write};
use std::ops::RangeInclusive;

pub use case::{Case, Shape};
pub use save::{prepare_folder, save};
pub use suite::Suite;

pub use crate::random::{Random, fresh_seed, random_stream};

/// The longest side in both problems.
const LONGEST_SIDE: usize = 20;

pub trait Problem: Sync {
    fn name(&self) -> &'static str;

    fn sides(&self) -> RangeInclusive<usize>;

    /// The input as a program gets it.
    fn text(&self, case: &Case) -> String;

    /// The right answer, unless it takes too long to prove.
    fn answer(&self, case: &Case) -> Option<u128>;

    fn explain(&self, case: &Case, out: &mut dyn Write) -> io::Result<()>;

    /// The inputs at the edges of the limits, all of one shape if it is given.
    fn extremes(&self, shape: Option<Shape>) -> Vec<Case>;

    /// A shape with about this many rows.
    fn shape(&self, rows: usize, rng: &mut Random) -> Shape;

    /// An input whose answer a slip anywhere is likely to change. Successive `style`s go through
    /// the kinds of input and the parts of the grid.
    fn demanding(&self, shape: Shape, style: usize, rng: &mut Random) -> Case;

    /// An input with no such effort spent on it.
    fn casual(&self, shape: Shape, rng: &mut Random) -> Case;

    /// Inputs within the limits that are a step simpler, the boldest steps first.
    fn simpler(&self, case: &Case) -> Vec<Case>;

    fn mistakes(&self) -> &[Mistake];
}

type WrongSolver = dyn Fn(&Case) -> Option<u128> + Send + Sync;

/// One way to get a problem wrong.
pub struct Mistake {
    /// Completes "answers match a solver in which". Variants of one mistake share it.
    pub rule: &'static str,
    /// What sets this variant apart, if that is worth saying.
    pub detail: String,
    solver: Box<WrongSolver>,
}

impl Mistake {
    fn new(
        rule: &'static str,
        detail: impl Into<String>,
        solver: impl Fn(&Case) -> Option<u128> + Send + Sync + 'static,
    ) -> Self {
        Self { rule, detail: detail.into(), solver: Box::new(solver) }
    }

    /// What such a program prints, with 0 for no answer, unless it takes too long to work out.
    pub fn answer(&self, case: &Case) -> Option<u128> {
        (self.solver)(case)
    }

    pub fn is_wrong_on(&self, problem: &dyn Problem, case: &Case) -> bool {
        self.answer(case).zip(problem.answer(case)).is_some_and(|(claimed, right)| claimed != right)
    }
}

/// Keeps each change that scores no worse, until `is_enough`.
fn climb<S: Ord>(
    mut best: Case,
    steps: usize,
    mut change: impl FnMut(&Case, &S) -> Case,
    mut score: impl FnMut(&Case) -> S,
    is_enough: impl Fn(&S) -> bool,
) -> Case {
    let mut best_score = score(&best);
    for _ in 0..steps {
        if is_enough(&best_score) {
            break;
        }
        let candidate = change(&best, &best_score);
        let candidate_score = score(&candidate);
        if candidate_score >= best_score {
            (best, best_score) = (candidate, candidate_score);
        }
    }
    best
}

/// Every order in which a program might try the four directions.
fn direction_orders() -> impl Iterator<Item = Vec<slideroll::Direction>> {
    itertools::Itertools::permutations(slideroll::Direction::ALL.into_iter(), 4)
}
