//! Everything that the fixed and the general board do, against plain rows, move after move.
#![no_main]

#[path = "../../tests/shapes/agreement.rs"]
mod agreement;
#[path = "../../tests/shapes/any_board.rs"]
mod any_board;

use arbitrary::Arbitrary;
use slideroll::reference;
use slideroll_fuzz::{Move, Tiles};

#[derive(Arbitrary, Debug)]
enum Size {
    Tabulated(Tiles<6>),
    Fixed(Tiles<8>),
    Heap(Tiles<18>),
}

libfuzzer_sys::fuzz_target!(|input: ([Move; 2], u64, Size)| {
    let (
        moves,
        random,
        Size::Tabulated(Tiles(mut rows))
        | Size::Fixed(Tiles(mut rows))
        | Size::Heap(Tiles(mut rows)),
    ) = input;
    for direction in moves {
        agreement::assert_boards_agree(&rows, random);
        rows = reference::tiles::slide(&rows, direction.into()).0;
    }
});
