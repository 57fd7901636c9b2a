//! What each problem offers.

use super::{Case, Mistake, Rules, Shape, Sizes, Solved, dice, tiles};
use crate::shared::random::Random;

pub struct Problem {
    rules: Rules,
    pub sizes: Sizes,
    pub mistakes: Vec<Mistake>,
}

impl Problem {
    /// The problem, with no input larger than `largest`.
    pub fn new(rules: Rules, largest: Option<Shape>) -> Self {
        let mut sizes = rules.sizes();
        sizes.largest = largest.map_or(sizes.largest, |shape| sizes.fit(shape));
        let mistakes = match rules {
            Rules::Tiles { moves } => tiles::mistakes::all(moves),
            Rules::Dice { die, .. } => dice::mistakes::all(die),
        };
        Self { rules, sizes, mistakes }
    }

    /// The right answer, unless it takes too long to prove.
    pub fn answer(&self, case: &Case) -> Option<u128> {
        Some(match self.rules {
            Rules::Tiles { moves } => tiles::best_tile(&tiles::board_of(case), moves)?.into(),
            Rules::Dice { die, .. } => {
                dice::with_walk(case, die, |walk| walk.after(case.rolls.into())).score
            }
        })
    }

    pub fn solved(&self, case: Case) -> Option<Solved> {
        Some(Solved { answer: self.answer(&case)?, case })
    }

    /// Whether a program with this mistake gets the case wrong.
    pub fn exposes(&self, mistake: &Mistake, case: &Case) -> bool {
        mistake.answer(case).zip(self.answer(case)).is_some_and(|(claimed, right)| claimed != right)
    }

    /// The inputs at the edges of the limits, all of one shape if it is given.
    pub fn extremes(&self, shape: Option<Shape>) -> Vec<Case> {
        match self.rules {
            Rules::Tiles { .. } => tiles::extremes(self.sizes, shape),
            Rules::Dice { format, .. } => dice::extremes(self.sizes, shape, format),
        }
    }

    /// An allowed shape with about this many rows.
    pub fn shape(&self, rows: usize, rng: &mut Random) -> Shape {
        match self.rules {
            Rules::Tiles { .. } => self.sizes.square(rows),
            Rules::Dice { .. } => dice::shape(self.sizes, rows, rng),
        }
    }

    /// An input whose answer a slip anywhere is likely to change. Successive `style`s go through
    /// the kinds of input and the parts of the grid.
    pub fn adversarial(&self, shape: Shape, style: usize, rng: &mut Random) -> Case {
        match self.rules {
            Rules::Tiles { moves } => tiles::adversarial(shape, style, moves, rng),
            Rules::Dice { format, die } => dice::adversarial(shape, format, style, die, rng),
        }
    }

    /// An input with no such effort spent on it.
    pub fn random(&self, shape: Shape, rng: &mut Random) -> Case {
        match self.rules {
            Rules::Tiles { moves } => tiles::random(shape, moves, rng),
            Rules::Dice { format, .. } => dice::random(shape, format, rng),
        }
    }

    /// Inputs within the limits that are a step simpler, the boldest steps first.
    pub fn simpler(&self, case: &Case) -> Vec<Case> {
        match self.rules {
            Rules::Tiles { .. } => tiles::simpler(case),
            Rules::Dice { .. } => dice::simpler(self.sizes, case),
        }
    }
}
