//! The two contest problems within their own limits: inputs worth trying, ways to make an input
//! smaller, and the mistakes that people make.

mod case;
mod climb;
pub mod dice;
mod mistake;
mod problem;
mod rules;
mod sizes;
mod suite;
pub mod tiles;

pub use case::{Case, Shape, Solved};
pub use mistake::Mistake;
pub use problem::Problem;
pub use rules::Rules;
pub use sizes::Sizes;
pub use suite::Suite;

use climb::climb;
use mistake::direction_orders;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::format::Format;
    use crate::shared::random::random_stream;

    fn all_rules() -> [Rules; 3] {
        let dice = |format: Format| Rules::Dice { format, die: format.die() };
        [Rules::Tiles { moves: 5 }, dice(Format::Baekjoon), dice(Format::Codetree)]
    }

    #[test]
    fn every_input_and_every_simpler_step_is_within_the_limits() {
        for (rules, side) in itertools::iproduct!(all_rules(), [2, 3, 7]) {
            let problem = Problem::new(rules, Some(Shape::square(side)));
            let suite = Suite::plan(&problem, 1, 30, None);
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
            let (problem, rng) = (Problem::new(rules, None), &mut random_stream(1, 0));
            for mistake in &problem.mistakes {
                let mut cases =
                    (0..20_000).map(|try_| problem.random(Shape::square(2 + try_ % 4), rng));
                assert!(cases.any(|case| problem.exposes(mistake, &case)), "{}", mistake.rule);
            }
        }
    }
}
