//! The right answer to a case, within a limit on nodes.

use slideroll::tiles::{Board, Solver, TileBoard};

use crate::judge::practice::Case;
use crate::shared::signals;

/// Enough for any ten moves. Unlike a time limit, it gives the same inputs on every machine.
const MOST_NODES: u64 = 200_000;
/// For each of the searches that run at once.
const SEARCH_MEMORY: usize = 32 << 20;

pub fn board_of(case: &Case) -> Board {
    Board::from_rows(&case.to_rows()).expect("a case is within the problem's limits")
}

/// A new one each time, so that no earlier search decides where the node limit falls.
pub(super) fn solver() -> Solver {
    let mut solver = Solver::new();
    solver.threads(1).memory_limit(SEARCH_MEMORY).node_limit(Some(MOST_NODES));
    solver.cancel_flag(signals::cancel_flag().clone());
    solver
}

/// The best tile, unless it takes too long to prove.
pub fn best_tile(board: &Board, moves: u8) -> Option<u64> {
    let outcome = solver().best_tile(board, moves);
    outcome.is_exact().then_some(outcome.best_tile)
}
