//! The values of moves against the naive expectimax, for each kind of evaluation and of board;
//! and under every stop.
#![no_main]

#[path = "../../tests/library/move_values.rs"]
mod move_values;
#[path = "../../tests/library/stops.rs"]
#[allow(dead_code, reason = "the other half is for the other search")]
mod stops;

use move_values::assert_values_agree;
use slideroll::tiles::{Board, Expectimax, FixedBoard, SmallBoard, TileBoard};
use slideroll_fuzz::Tiles;

/// A longer search is stopped at this many node counts, evenly spaced.
const MOST_STOPS: usize = 64;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Tiles<5>)| {
    let (variant, depth, Tiles(rows)) = input;
    // As deep as the reference can go in a moment.
    let depth = 1 + depth % (12 / (rows.len() * rows[0].len())).clamp(1, 3) as u8;
    assert_values_agree::<Board>(&rows, depth, variant);
    assert_values_agree::<FixedBoard<4, 4>>(&rows, depth, variant);
    assert_values_agree::<FixedBoard<2, 3>>(&rows, depth, variant);
    assert_values_agree::<SmallBoard<3, 2>>(&rows, depth, variant);

    let board = Board::from_rows(&move_values::without_ones(&rows)).unwrap();
    let mut search = Expectimax::with_value_function(|board: &Board| board.empty_count() as f64);
    let nodes = search
        .cut_off([0.0, 0.01][usize::from(variant % 2)])
        .depth(depth)
        .best_move(&board)
        .unwrap()
        .nodes;
    stops::assert_every_stop_has_values(
        &mut search,
        (&board, depth),
        1 + nodes as usize / MOST_STOPS,
    );
});
