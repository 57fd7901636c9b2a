//! The two contest problems within their own limits: inputs worth trying, ways to make an input
//! smaller, and the mistakes that people make.

mod case;
pub mod dice;
mod rules;
mod sizes;
mod suite;
pub mod tiles;

pub use case::{Case, Shape, Solved};
pub use rules::Rules;
pub use sizes::Sizes;
pub use suite::Suite;

use crate::random::Random;
use crate::signals;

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
        if is_enough(&best_score) || signals::is_cancelled() {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Format;
    use crate::random::random_stream;

    fn all_rules() -> [Rules; 3] {
        let dice = |format: Format| Rules::Dice { format, die: format.die() };
        [Rules::Tiles { moves: 5 }, dice(Format::Baekjoon), dice(Format::Codetree)]
    }

    #[test]
    fn every_input_and_every_simpler_step_is_within_the_limits() {
        for (rules, side) in itertools::iproduct!(all_rules(), [2, 3, 7]) {
            let problem = rules.problem(Some(Shape::square(side)));
            let suite = Suite::plan(&*problem, 1, 30, None);
            let cases: Vec<_> = (0..30).map(|index| suite.case(index).unwrap().case).collect();
            assert_eq!(cases[29].shape, Shape::square(side));
            for case in cases {
                assert!(rules.allow(&case) && case.shape.rows.max(case.shape.columns) <= side);
                for step in problem.simpler(&case) {
                    assert!(rules.allow(&step) && step.weight() < case.weight(), "{step:?}");
                }
            }
        }
    }

    #[test]
    fn every_known_mistake_is_wrong_somewhere() {
        for rules in all_rules() {
            let (problem, rng) = (rules.problem(None), &mut random_stream(1, 0));
            for mistake in problem.mistakes() {
                let mut cases =
                    (0..20_000).map(|try_| problem.random(Shape::square(2 + try_ % 4), rng));
                assert!(
                    cases.any(|case| mistake.is_wrong_on(&*problem, &case)),
                    "{}",
                    mistake.rule
                );
            }
        }
    }
}
