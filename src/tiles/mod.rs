//! 2048: boards, moves, spawns, symmetries, and the search for the best tile.
//!
//! A move slides every tile as far as it goes. Two equal tiles that meet merge; pairs form from
//! the side moved toward; a merged tile does not merge again in that move.
//!
//! [`SmallBoard`] is one `u64` and goes up to 4x4 and 32768. [`FixedBoard`] goes up to 8x8 with any
//! tile. [`Board`] goes up to 64x64, and takes its shape at run time. All implement [`TileBoard`].
//! [`Game`] adds the spawns and the score, and [`Expectimax`] finds its best move. [`Solver`] finds
//! the best tile that some number of moves can make, with no spawns.

mod board;
mod byte_rows;
mod conversions;
mod drawing;
mod error;
mod expectimax;
mod fixed;
mod game;
mod limits;
mod moves;
mod packed;
mod search;
mod small;
mod spawn;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;
mod tile;
mod tile_board;
mod tuple;

pub use board::Board;
pub use error::{BoardError, OverflowError};
pub use expectimax::{Advice, Expectimax};
pub use fixed::{FixedBoard, FixedLineTable};
pub use game::{Game, StepAllError, Turn, step_all};
pub use limits::Stop;
pub use moves::{MoveSet, MoveSetIter, Slide};
pub use search::{Outcome, Progress, Solver, Statistics, best_tile};
pub use small::{LineTable, SmallBoard};
pub use spawn::{OddsError, Spawn, SpawnOdds};
pub use symmetry::Symmetry;
pub(crate) use tile::checked_bit_length;
pub use tile_board::TileBoard;
pub use tuple::{Tuple, TupleError};
