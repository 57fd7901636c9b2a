//! The three boards, on the kernels of `rows`. In reading order:
//!
//! ```text
//! tile, error, moves        tiles as small numbers; what a move gives
//! symmetry, spawn, tuple    what else can be done to a board
//! tile_board                the trait that all boards share
//! byte_rows                 what the fixed and the general board share
//! line_cache, line_values   a function summed over rows and columns
//! small, fixed, general     the boards
//! conversions               from each to the others
//! fastest                   picks the board for a shape known at run time
//! drawing, stored           their text and serde forms
//! ```

pub(super) mod byte_rows;
mod conversions;
mod drawing;
mod error;
mod fastest;
mod fixed;
mod general;
mod line_cache;
pub(super) mod line_values;
mod moves;
mod small;
pub(super) mod spawn;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;
pub(super) mod tile;
pub(super) mod tile_board;
mod tuple;

pub use error::{BoardError, OverflowError};
pub use fastest::BoardJob;
pub use fixed::{FixedBoard, FixedLineTable};
pub use general::Board;
pub use moves::{MoveSet, MoveSetIter, Slide};
pub use small::{LineTable, SmallBoard};
pub use spawn::{OddsError, Spawn, SpawnOdds};
pub use symmetry::Symmetry;
pub use tile_board::TileBoard;
pub use tuple::{Tuple, TupleError};
