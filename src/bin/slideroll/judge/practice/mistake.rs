//! The mistakes that are known for a problem.

use itertools::Itertools;
use slideroll::Direction;

use super::Case;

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
}

/// Every order in which a program might try the four directions.
pub(super) fn direction_orders() -> impl Iterator<Item = [Direction; 4]> {
    Direction::ALL
        .into_iter()
        .permutations(4)
        .map(|order| std::array::from_fn(|place| order[place]))
}
