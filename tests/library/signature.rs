//! The nodes that the best-tile search takes on one thread. A change that only moves code leaves
//! them as they are. One that prunes or orders differently shows here, and updates them.

use slideroll::tiles::{Board, Solver, TileBoard};

use crate::random::{seeded, tiles};

#[test]
fn node_counts_are_pinned() {
    let rng = &mut seeded(11);
    let counts = [(6, 30), (9, 14), (12, 12), (20, 11), (33, 9), (64, 7)].map(|(side, moves)| {
        let boards = (0..8).map(|_| Board::from_rows(&tiles(rng, side, side)).unwrap());
        boards
            .map(|board| Solver::new().threads(1).best_play(&board, moves).statistics.nodes)
            .sum::<u64>()
    });
    assert_eq!(counts, [2303, 52021, 40351, 50153, 11513, 2128]);
}
