//! The best move of the real game, whoever found it.

use crate::tiles::boards::OverflowError;
#[cfg(feature = "tablebase")]
use crate::tiles::endgames::EndgameError;
use crate::tiles::limits::Stop;
#[cfg(feature = "network")]
use crate::tiles::network::NetworkError;
#[cfg(feature = "tablebase")]
use crate::tiles::tablebase::{FileError, Probe};
use crate::{Cell, Direction};

/// The best move of a board, and the value of each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// The move to make, or `None` if the game is over. It has the highest value, and of equals it is
    /// the first in [`Direction::ALL`], with these exceptions:
    ///
    /// - Where the search gives an [order](Meaning::Order) or [chances](Meaning::Survival), it is never a move after which every
    ///   spawn ends the game, unless all legal moves are.
    /// - Of a table's equal moves, one that reaches the goal at once comes first.
    /// - Near the goal of an endgame table, the search picks among the moves within 0.001 of the highest,
    ///   or 0.0001 for a [safe chance](Meaning::SafeChance), since it sees the game after that goal.
    pub best: Option<Direction>,
    /// The value of each of [`Direction::ALL`], or `None` if that move is not legal. Higher is better.
    /// The learned search looks less far after a move that is clearly worse than another.
    pub values: [Option<f64>; 4],
    /// What the values are.
    pub meaning: Meaning,
    /// What gave the values.
    pub source: Source,
    /// The nodes searched.
    pub nodes: u64,
    /// Whether a limit or the cancel flag cut the work short. The values are then those of the
    /// deepest search that was finished, which may have depth 0.
    pub stopped: Option<Stop>,
}

/// What the values of a [`Hint`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meaning {
    /// The chance of making a tile, by the rules of a table's formation.
    Chance {
        /// That tile.
        goal: u64,
    },
    /// The chance of making a tile beside the large ones, and of then refilling the cell that its merge
    /// frees, or making the next such tile. A later board with only forbidden moves counts as an estimated loss.
    /// These are the endgame tables with eleven free cells.
    SafeChance {
        /// That tile.
        goal: u64,
    },
    /// The estimated chance of surviving the *stage*: until the tiles of 512 or more have grown by
    /// another 512, which takes about 233 moves.
    Survival,
    /// The score to come, with the move's own reward.
    Score,
    /// They compare only with each other.
    Order,
}

/// What gave the values of a [`Hint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The search.
    Search,
    /// An exact table, or one of the endgames.
    Table,
}

/// Why a board has no [`Hint`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HintError {
    /// Two tiles of 32768 merge on a small board, in a move that the search makes.
    #[error(transparent)]
    Overflow(#[from] OverflowError),
    /// This cell has a tile of 1, so the board most likely holds exponents.
    #[error("the real game has no tile of 1, but row {}, column {} (from 0) has one", .0.row, .0.column)]
    TileOfOne(Cell),
    /// One of the player's tables could not be read.
    #[cfg(feature = "tablebase")]
    #[error("{cause}")]
    #[non_exhaustive]
    Table {
        /// Which one, from 0, in the order in which they were given.
        index: usize,
        /// Why not.
        cause: FileError,
    },
    /// An endgame table could neither be read nor built again.
    #[cfg(feature = "tablebase")]
    #[error(transparent)]
    Endgames(#[from] EndgameError),
    /// The board does not suit the player's network.
    #[cfg(feature = "network")]
    #[error(transparent)]
    Network(#[from] NetworkError),
}

impl Hint {
    /// The value of one move, or `None` if it is not legal.
    #[inline]
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.values[direction.index()]
    }

    /// The value of the best move, if it is a chance that a table gave. The goal of an endgame table
    /// is the next tile beside the large ones, and not the end of the game.
    pub fn chance(&self) -> Option<f64> {
        self.value(self.best?).filter(|_| self.meaning.goal().is_some())
    }
}

impl Meaning {
    /// The tile whose chance a table gave.
    pub(super) fn goal(self) -> Option<u64> {
        match self {
            Self::Chance { goal } | Self::SafeChance { goal } => Some(goal),
            _ => None,
        }
    }
}

#[cfg(feature = "tablebase")]
impl From<Probe> for Hint {
    fn from(Probe { best, values, goal, .. }: Probe) -> Self {
        let meaning = goal.map_or(Meaning::Score, |goal| Meaning::Chance { goal });
        Self { best, values, meaning, source: Source::Table, nodes: 0, stopped: None }
    }
}
