//! Which problem is being practised, and what its inputs may be.

use slideroll::dice::Die;

use super::{Case, Shape, Sizes, dice, tiles};
use crate::dice::format::Format;
use crate::shared::notation;

/// The longest side in every problem.
const LONGEST_SIDE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    Tiles { moves: u8 },
    Dice { format: Format, die: Die },
}

impl Rules {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tiles { .. } => "tiles",
            Self::Dice { .. } => "dice",
        }
    }

    pub fn sizes(self) -> Sizes {
        let (shortest_side, are_square) = match self {
            Self::Tiles { .. } => (1, true),
            Self::Dice { format, .. } => (2, format == Format::Codetree),
        };
        Sizes { shortest_side, largest: Shape::square(LONGEST_SIDE), are_square }
    }

    /// Whether a judge could give this input.
    pub fn allow(self, case: &Case) -> bool {
        self.sizes().allow(case.shape)
            && match self {
                Self::Tiles { .. } => tiles::allows(case),
                Self::Dice { format, .. } => dice::allows(case, format),
            }
    }

    /// The input as a program gets it.
    pub fn text(self, case: &Case) -> String {
        let Shape { rows, columns } = case.shape;
        let header = match self {
            Self::Tiles { .. } => rows.to_string(),
            Self::Dice { format, .. } => format.header(rows, columns, case.rolls.into()),
        };
        notation::case::<u16>(header, &case.to_rows())
    }
}
