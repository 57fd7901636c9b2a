//! A played move beside the best one.

use crate::Direction;
use crate::tiles::hint::{Hint, Meaning};

/// The least share of the best value that each grade keeps.
const GRADES: [(f64, Grade); 3] =
    [(0.99, Grade::Slip), (0.9, Grade::Inaccuracy), (0.75, Grade::Mistake)];

/// How good a played move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// No other move was legal, so it earns no credit.
    Forced,
    /// It is the hint's move, or as good.
    Best,
    /// Another move was preferred, by values that are only an order.
    NotPreferred,
    /// It keeps 99% or more of the best value.
    Slip,
    /// It keeps 90% or more.
    Inaccuracy,
    /// It keeps 75% or more.
    Mistake,
    /// It keeps less.
    Blunder,
}

/// What a [`Hint`] says of a move that was played.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{Board, Grade, Player};
///
/// let board: Board = "512 256 128 / 16 32 64 / 8 4 4".parse()?;
/// let hint = Player::new().effort(10_000).best_move(&board)?;
/// assert_eq!(hint.judge(Direction::Left).unwrap().grade, Grade::Best);
/// assert_eq!(hint.judge(Direction::Up), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// How good it was.
    pub grade: Grade,
    /// What it gave away, as a chance or in points, or `None` if the values are only an order.
    pub loss: Option<f64>,
    /// That as a share of the best value, from 0 to 1.
    pub share_lost: Option<f64>,
    /// What the values are.
    pub meaning: Meaning,
}

impl Hint {
    /// Judges a move of the hint's board, or gives `None` if it is not legal.
    pub fn judge(&self, played: Direction) -> Option<Verdict> {
        let (own, best) = (self.value(played)?, self.value(self.best?)?);
        let loss = (self.meaning != Meaning::Order).then(|| (best - own).max(0.0));
        let share_lost =
            loss.map(|loss| if loss > 0.0 { (loss / best.abs()).min(1.0) } else { 0.0 });
        let grade = match share_lost {
            _ if self.values.iter().flatten().count() == 1 => Grade::Forced,
            _ if own >= best => Grade::Best,
            None => Grade::NotPreferred,
            Some(lost) => GRADES
                .iter()
                .find(|grade| 1.0 - lost >= grade.0)
                .map_or(Grade::Blunder, |grade| grade.1),
        };
        Some(Verdict { grade, loss, share_lost, meaning: self.meaning })
    }
}

impl Verdict {
    /// The product of the played chance over the best chance, for the moves whose chances a table gave, or `None` if there are none.
    pub fn accuracy<'a>(game: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let chances = game.into_iter().filter(|verdict| verdict.meaning.goal().is_some());
        chances
            .filter_map(|verdict| Some(1.0 - verdict.share_lost?))
            .reduce(|product, kept| product * kept)
    }
}
