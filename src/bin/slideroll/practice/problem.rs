//! What each problem offers, and the mistakes that are known for it.

use super::{Case, Shape, Sizes, Solved};
use crate::random::Random;

pub trait Problem: Sync {
    fn sizes(&self) -> Sizes;

    /// The right answer, unless it takes too long to prove.
    fn answer(&self, case: &Case) -> Option<u128>;

    fn solved(&self, case: Case) -> Option<Solved> {
        Some(Solved { answer: self.answer(&case)?, case })
    }

    /// The inputs at the edges of the limits, all of one shape if it is given.
    fn extremes(&self, shape: Option<Shape>) -> Vec<Case>;

    /// An allowed shape with about this many rows.
    fn shape(&self, rows: usize, rng: &mut Random) -> Shape;

    /// An input whose answer a slip anywhere is likely to change. Successive `style`s go through
    /// the kinds of input and the parts of the grid.
    fn adversarial(&self, shape: Shape, style: usize, rng: &mut Random) -> Case;

    /// An input with no such effort spent on it.
    fn random(&self, shape: Shape, rng: &mut Random) -> Case;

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
    pub(super) fn new(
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

/// Every order in which a program might try the four directions.
pub(super) fn direction_orders() -> impl Iterator<Item = Vec<slideroll::Direction>> {
    itertools::Itertools::permutations(slideroll::Direction::ALL.into_iter(), 4)
}
