//! The built-in player.

use slideroll::tiles::{Board, Expectimax};

use crate::exit::Failure;
use crate::{memory, signals};

/// The move tables and the evaluation's, which abort if they are refused.
const TABLE_BYTES: usize = 12 << 20;

pub fn ensure_room() -> Result<(), Failure> {
    let refused = || Failure::new("there is not enough memory for the player's tables");
    memory::has_room(TABLE_BYTES).then_some(()).ok_or_else(refused)
}

pub fn new(effort: Option<u64>) -> Expectimax<'static, Board> {
    let mut player = Expectimax::new();
    player.cancel_flag(signals::cancel_flag().clone());
    if let Some(nodes) = effort {
        player.effort(nodes);
    }
    player
}
