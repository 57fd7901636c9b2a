//! The learned evaluation for 4x4. It gives an afterstate's *risk*: the discounted chance of losing
//! before the next 512 is made.
//!
//! The example `survival` learns its weights, and compiles the first three files too. So those use
//! only the public API.
//!
//! ```text
//! stage       what the large tiles say of a board, and the moves from it
//! features    the slots whose weights a board sums
//! weights     the file that holds the weights which matter most
//! network     the weights that ship, and the risks already worked out
//! ```

mod features;
mod network;
mod stage;
#[cfg(test)]
mod tests;
mod weights;

pub(super) use network::{Risks, chance_of_surviving, packed};
pub(super) use stage::{DISCOUNT, Position, Reply};
