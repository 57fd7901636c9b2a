//! The general board against the reference, whole, after every move.
#![no_main]

use slideroll::reference;
use slideroll::tiles::{Board, TileBoard};
use slideroll_fuzz::{Move, Tiles};

libfuzzer_sys::fuzz_target!(|input: ([Move; 8], Tiles<64>)| {
    let (moves, Tiles(mut rows)) = input;
    let mut board = Board::from_rows(&rows).unwrap();
    for direction in moves.map(Into::into) {
        let slide = board.slide(direction).unwrap();
        let (after, reward) = reference::tiles::slide(&rows, direction);
        assert_eq!(slide.board.to_rows(), after);
        assert_eq!(slide.board, Board::from_rows(&after).unwrap());
        assert_eq!((slide.reward, slide.moved), (reward, after != rows));
        (board, rows) = (slide.board, after);
    }
});
