//! Shared with the fuzzer.

use std::collections::HashSet;

use slideroll::Direction;
use slideroll::tiles::{Board, TileBoard};

/// The reference's answer, level by level with no board twice, which reaches greater depths. It moves
/// `Board`s, which share no rule of the search and are held against the reference in `tests/shapes`.
pub fn breadth_first(rows: &[Vec<u64>], moves: u8) -> (u64, Vec<Direction>) {
    let board = Board::from_rows(rows).unwrap();
    let mut best = (board.largest_tile(), Vec::new());
    let mut seen = HashSet::from([board.clone()]);
    let mut level = vec![(board, Vec::new())];
    for _ in 0..moves {
        for (board, play) in std::mem::take(&mut level) {
            for direction in Direction::ALL {
                let after = board.play([direction]);
                if seen.insert(after.clone()) {
                    let play = [&play[..], &[direction]].concat();
                    if after.largest_tile() > best.0 {
                        best = (after.largest_tile(), play.clone());
                    }
                    level.push((after, play));
                }
            }
        }
    }
    best
}
