//! The search's tile and play against full enumeration, as deep as each board allows.
#![no_main]

use arbitrary::Arbitrary;
use slideroll::reference;
use slideroll::tiles::{Board, Solver, TileBoard};
use slideroll_fuzz::Tiles;

/// Cells that the reference may move for one input.
const EFFORT: usize = 600_000;

#[derive(Arbitrary, Debug)]
enum Size {
    Small(Tiles<6>),
    Medium(Tiles<20>),
    Any(Tiles<64>),
}

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Size)| {
    let (
        shallower,
        memory,
        Size::Small(Tiles(rows)) | Size::Medium(Tiles(rows)) | Size::Any(Tiles(rows)),
    ) = input;
    let deepest = (EFFORT / (rows.len() * rows[0].len() + 16)).ilog(4) as u8;
    let moves = deepest.saturating_sub(shallower.trailing_ones() as u8);
    let (tile, play) = reference::tiles::best_play(&rows, moves);

    // Little memory means evictions, and a beam so narrow that the exhaustive search decides.
    let mut solver = Solver::new();
    solver.threads(1).memory_limit([0, 1 << 15, 1 << 17, 1 << 28][usize::from(memory % 4)]);
    let outcome = solver.best_play(&Board::from_rows(&rows).unwrap(), moves);
    assert_eq!((outcome.best_tile, outcome.upper_bound, outcome.moves), (tile, tile, Some(play)));
});
