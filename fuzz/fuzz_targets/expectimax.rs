//! The values of moves against the naive expectimax, for each kind of evaluation and of board.
#![no_main]

#[path = "../../tests/library/move_values.rs"]
mod move_values;

use move_values::assert_values_agree;
use slideroll::tiles::{Board, FixedBoard, SmallBoard};
use slideroll_fuzz::Tiles;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Tiles<5>)| {
    let (variant, depth, Tiles(rows)) = input;
    // As deep as the reference can go in a moment.
    let depth = 1 + depth % (12 / (rows.len() * rows[0].len())).clamp(1, 3) as u8;
    assert_values_agree::<Board>(&rows, depth, variant);
    assert_values_agree::<FixedBoard<4, 4>>(&rows, depth, variant);
    assert_values_agree::<FixedBoard<2, 3>>(&rows, depth, variant);
    assert_values_agree::<SmallBoard<3, 2>>(&rows, depth, variant);
});
