//! Exact, bit-packed engines for two grid puzzles.
//!
//! | to | start with |
//! | --- | --- |
//! | play 2048 | [`Game`](tiles::Game), or a [`Batch`](tiles::Batch) of games |
//! | choose a board | [`FixedBoard`](tiles::FixedBoard) for a shape known when compiling, [`SmallBoard`](tiles::SmallBoard) for one `u64`, [`Board`](tiles::Board) for any shape to 64x64 |
//! | find the best move of the real game | [`Player`](tiles::Player), or [`Expectimax`](tiles::Expectimax) with an evaluation of your own |
//! | find the best tile in K moves, with no spawns | [`best_tile`](tiles::best_tile()), or a [`Solver`](tiles::Solver) |
//! | solve a small board or an endgame exactly | `tiles::tablebase` |
//! | train an n-tuple network, and play with it | `tiles::network` |
//! | roll a die over a scored grid | [`Walk`](dice::Walk) |
//! | read the contest formats | [`text`] |
//! | test against naive twins | [`mod@reference`] |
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
//! | feature | default | adds |
//! | --- | --- | --- |
//! | `cli` | on | the `slideroll` command, which a library user can turn off |
//! | `fast-shapes` | on | fixed boards for [common shapes](tiles::Board::with_fastest_kind) that are known only at run time |
//! | `json` | on | reading boards from JSON objects |
//! | `network` | on | n-tuple networks, their trainer and their files |
//! | `tablebase` | on | exact tables, and their files |
//! | `serde` | off | `Serialize` and `Deserialize` for the value types |

mod cell;
pub mod dice;
mod direction;
mod random;
pub mod reference;
#[doc(hidden)]
pub mod support;
pub mod text;
pub mod tiles;

pub use cell::Cell;
pub use direction::{Direction, ParseDirectionError};
pub use rand_core;
pub use random::{Random, RandomFn};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
