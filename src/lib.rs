//! Exact, bit-packed engines for two grid puzzles.
//!
//! - [`tiles`]: 2048 on boards up to 64x64, and the best tile that K moves can make.
//! - [`dice`]: a die that rolls over a scored grid, for any number of rolls.
//! - [`text`]: the contest formats.
//! - [`mod@reference`]: naive twins of both engines, to test against.
//!
//! ```
//! use slideroll::dice::{Grid, Pose, Walk};
//! use slideroll::tiles::{Board, best_tile};
//!
//! let board: Board = "2 2 4
//!                     . . 8
//!                     . . 2".parse()?;
//! assert_eq!(best_tile(&board, 5), 16);
//!
//! let grid = Grid::from_rows(&[[1, 2, 2], [5, 2, 6]])?;
//! assert_eq!(Walk::new(&grid, Pose::default())?.after(1).score, 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `cli` builds the `slideroll` command. A library user can turn it off.
//! The feature `serde` adds `Serialize` and `Deserialize` to the value types.

mod bits;
mod cell;
pub mod dice;
mod direction;
mod lanes;
mod lock;
mod memory;
mod once;
mod plural;
mod random;
pub mod reference;
pub mod text;
pub mod tiles;

pub use cell::Cell;
pub use direction::{Direction, ParseDirectionError};
pub use rand_core;
pub use random::{Random, RandomFn};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
