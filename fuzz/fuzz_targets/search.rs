//! The search's tile and play against full enumeration, at every depth that each board allows.
#![no_main]

use std::collections::BTreeSet;

use arbitrary::Arbitrary;
use slideroll::tiles::{Board, Solver, TileBoard};
use slideroll::{Direction, reference};
use slideroll_fuzz::Tiles;

/// Cells that the reference may hold in one level.
const EFFORT: usize = 8000;
const MOST_MOVES: u8 = 12;

#[derive(Arbitrary, Debug)]
enum Size {
    Small(Tiles<5>),
    Medium(Tiles<9>),
    Contest(Tiles<20>),
    Any(Tiles<64>),
}

libfuzzer_sys::fuzz_target!(|input: (u8, Size)| {
    let (
        memory,
        Size::Small(Tiles(rows))
        | Size::Medium(Tiles(rows))
        | Size::Contest(Tiles(rows))
        | Size::Any(Tiles(rows)),
    ) = input;
    let board = Board::from_rows(&rows).unwrap();
    let cells = board.rows() * board.columns();
    // Little memory means evictions, and a beam so narrow that the exhaustive search decides.
    let mut solver = Solver::new();
    solver.threads(1).memory_limit([0, 1 << 15, 1 << 17, 1 << 28][usize::from(memory % 4)]);

    // Breadth first and in order, so the first play to make a tile is the one promised.
    let mut best = (board.largest_tile(), Vec::new());
    let mut seen = BTreeSet::from([rows.clone()]);
    let mut level = vec![(rows, Vec::new())];
    for moves in 1..=MOST_MOVES {
        for (rows, play) in std::mem::take(&mut level) {
            for direction in Direction::ALL {
                let (after, _) = reference::tiles::slide(&rows, direction);
                if seen.insert(after.clone()) {
                    let (tile, play) = (
                        *after.iter().flatten().max().unwrap(),
                        [&play[..], &[direction]].concat(),
                    );
                    if tile > best.0 {
                        best = (tile, play.clone());
                    }
                    level.push((after, play));
                }
            }
        }
        let outcome = solver.best_play(&board, moves);
        assert_eq!(
            (outcome.best_tile, outcome.upper_bound, outcome.moves.as_ref()),
            (best.0, best.0, Some(&best.1))
        );
        if level.is_empty() || (moves > 2 && level.len() * cells > EFFORT) {
            break;
        }
    }
});
