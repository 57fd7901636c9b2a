//! Both searches where there may be no clock and no threads. `cargo test` runs this natively, and
//! `.ci/release` runs it as WebAssembly, where a panic is a trap.

use std::time::Duration;

use slideroll::Direction;
use slideroll::tiles::{Board, Expectimax, Solver, Stop, TileBoard};

fn main() {
    let exponents: Vec<u8> = (0..400u32).map(|cell| (cell * cell % 401 % 10) as u8 + 1).collect();
    let board = Board::from_exponents(20, 20, &exponents).unwrap();
    let limit = Some(Duration::from_secs(3600));
    let alone = Solver::new().threads(1).best_tile(&board, 11);
    for threads in [0, 3] {
        let outcome = Solver::new().threads(threads).time_limit(limit).best_play(&board, 11);
        assert!(outcome.statistics.nodes > 1000, "too few nodes to ask for threads");
        assert_eq!(board.play(outcome.moves.unwrap()).largest_tile(), alone.best_tile);
    }

    let board: Board = "512 256 128 / 16 32 64 / 8 4 4".parse().unwrap();
    let advice = Expectimax::new().effort(10_000).time_limit(limit).best_move(&board).unwrap();
    assert_eq!(advice.best, Some(Direction::Left));
    let advice = Expectimax::new().depth(200).node_limit(Some(1000)).best_move(&board).unwrap();
    assert_eq!(advice.stopped, Some(Stop::NodeLimit));
}
