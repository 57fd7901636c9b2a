//! The built-in player, on the fastest kind of board for each shape.

use slideroll::tiles::{Expectimax, TileBoard};

use crate::signals;

/// Evaluates an expression with `$kind` naming the type of board for a shape. Each fixed shape
/// adds a copy of the search to the program, so only those that people play have one.
macro_rules! with_board_type {
    ($shape:expr, $kind:ident => $body:expr) => {
        with_board_type!($shape, $kind => $body, 3 4 5 6)
    };
    ($shape:expr, $kind:ident => $body:expr, $($side:literal)*) => {
        match $shape {
            $(($side, $side) => {
                type $kind = slideroll::tiles::FixedBoard<$side, $side>;
                $body
            })*
            _ => {
                type $kind = slideroll::tiles::Board;
                $body
            }
        }
    };
}
pub(crate) use with_board_type;

pub fn new<B: TileBoard>(effort: Option<u64>) -> Expectimax<'static, B> {
    let mut player = Expectimax::new();
    player.cancel_flag(signals::cancel_flag().clone());
    if let Some(nodes) = effort {
        player.effort(nodes);
    }
    player
}
