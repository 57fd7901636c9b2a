//! A die that rolls over a grid of numbers.
//!
//! On each roll the die reverses its heading if the next cell is off the grid, and rolls one cell.
//! It scores that cell's number times the size of its region of equal numbers. Then it turns
//! clockwise if its bottom face is greater than the number, and anticlockwise if it is less.
//!
//! [`Walk`] plays that game. [`Orientation`], [`Die`] and [`Regions`] stand on their own.

mod cycle;
mod die;
mod grid;
mod orientation;
mod regions;
mod runs;
#[cfg(feature = "serde")]
mod stored;
mod union_find;
mod walk;

pub use cycle::{Cycle, Finish};
pub use die::{Die, PlaceError};
pub use grid::{Grid, GridError};
pub use orientation::{Face, Orientation};
pub use regions::{Connectivity, Regions};
pub use walk::{Pose, Step, Steps, Walk, WalkError};
