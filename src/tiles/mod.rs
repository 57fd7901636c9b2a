//! 2048: boards, moves, spawns, symmetries, and the search for the best tile.
//!
//! A move slides every tile as far as it goes. Two equal tiles that meet merge; pairs form from
//! the side moved toward; a merged tile does not merge again in that move.
//!
//! [`SmallBoard`] is one `u64` and goes up to 4x4. [`Board`] goes up to 64x64. Both implement
//! [`TileBoard`]. [`Solver`] finds the best tile that some number of moves can make.

mod board;
mod code;
mod drawing;
mod error;
mod moves;
mod packed;
mod search;
mod small;
mod spawn;
mod symmetry;
mod tile_board;

pub use board::Board;
pub(crate) use code::checked_code;
pub use error::{BoardError, OverflowError};
pub use moves::{MoveSet, MoveSetIter, Slide};
pub use search::{Outcome, Progress, Solver, Statistics, Stop, best_tile};
pub use small::{LineTable, SmallBoard};
pub use spawn::{Spawn, SpawnOdds};
pub use symmetry::Symmetry;
pub use tile_board::TileBoard;
