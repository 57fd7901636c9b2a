//! 2048: boards, moves, spawns, symmetries, and the search for the best tile.
//!
//! A move slides every tile as far as it goes. Two equal tiles that meet merge; pairs form from
//! the side moved toward; a merged tile does not merge again in that move.
//!
//! [`SmallBoard`] is one `u64` and goes up to 4x4 and 32768. [`FixedBoard`] goes up to 8x8 with any
//! tile. [`Board`] goes up to 64x64, and takes its shape at run time. All implement [`TileBoard`].
//! [`Game`] and [`Batch`] add the spawns and the score, and [`Player`] finds its best move. [`Solver`] finds
//! the best tile that some number of moves can make, with no spawns.

// Each part uses only those above it.
mod rows;

mod boards;

mod game;

mod limits;

mod best_tile;

#[cfg(feature = "tablebase")]
pub mod tablebase;

#[cfg(feature = "tablebase")]
mod endgames;

#[cfg(feature = "network")]
pub mod network;

#[cfg(feature = "survival")]
mod survival;

mod hint;

mod expectimax;

mod player;

mod review;

pub use best_tile::{Outcome, Progress, Solver, Statistics, best_tile};
pub(crate) use boards::tile::checked_bit_length;
pub use boards::{
    Board, BoardError, BoardJob, FixedBoard, FixedLineTable, LineTable, MoveSet, MoveSetIter,
    OddsError, OverflowError, Slide, SmallBoard, Spawn, SpawnOdds, Symmetry, TileBoard, Tuple,
    TupleError,
};
#[cfg(all(fuzzing, feature = "tablebase"))]
pub use endgames::TinyTables;
#[cfg(feature = "tablebase")]
pub use endgames::{EndgameError, Endgames};
pub use expectimax::{Expectimax, Lookahead, LookaheadError};
pub use game::{Batch, BatchError, BatchGame, Game, ReplayError, StepAllError, Turn, step_all};
pub use hint::{Hint, HintError, Meaning, Source};
pub use limits::{Limits, Stop};
pub use player::Player;
pub use review::{Grade, Verdict};
