//! Exact tables: the value of every move on a small board, or in an endgame formation.
//!
//! A [`Formation`] says what the game is, a [`TableBuilder`] solves it, and the [`Table`] answers
//! for any board that fits.
//!
//! ```
//! use slideroll::Direction;
//! use slideroll::tiles::Board;
//! use slideroll::tiles::tablebase::{Formation, TableBuilder};
//!
//! // Two tiles must stay in the corner, while the other six cells make a 32.
//! let formation = "XX.. / ....".parse::<Formation>()?.with_goal(32)?;
//! let table = TableBuilder::new().build(&formation)?;
//!
//! let board: Board = "512 256 16 8
//!                       .   .  4 4".parse()?;
//! let probe = table.probe(&board)?;
//! assert_eq!(probe.best, Some(Direction::Right));
//! assert!(probe.value(Direction::Right) > Some(0.99));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// In reading order; each file uses only those above it.
//
// formation            the rules of the game that is solved
// names, drawing       the usual formations, and the text form of any
// endings              what a win and a dead end are worth, where that is not 1 and 0
// placements           its drawings, and their symmetries
// keys                 a number for each board, which is how a table finds it
// pages, file          the stored values, and the file around them
// table, fit, probe    the table, the ways in which a board fits it, and the value of its moves
// index                the builder's numbering within a layer
// lines, moving        its moves for one drawing, and for several
// steps                the moves or the spawns of a batch of boards
// workers              threads and cancellation
// reach, solve         the pass up through the layers, and the pass down
// needs, builder       the memory that a build needs; its settings and steps

mod builder;
mod drawing;
mod endings;
mod file;
mod fit;
mod formation;
mod index;
mod keys;
mod lines;
mod moving;
mod names;
mod needs;
mod pages;
mod placements;
mod probe;
mod reach;
mod solve;
mod steps;
mod table;
mod workers;

pub(crate) use builder::Chances;
pub use builder::{BuildError, BuildProgress, TableBuilder};
pub(crate) use endings::Endings;
pub use file::FileError;
pub use fit::Misfit;
pub use formation::{Formation, FormationError};
pub(crate) use probe::BYTES_PER_UNREACHED;
pub use probe::{Probe, ProbeError};
pub use table::Table;
