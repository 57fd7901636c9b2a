//! The right play on a counterexample, step by step.

use std::io::{self, Write};
use std::time::Duration;

use slideroll::dice::{Pose, Walk};
use slideroll::text::{self, Layout};
use slideroll::tiles::Solver;

use super::trial::Variant;
use crate::dice::explain::explain_dice;
use crate::judge::practice::Rules;
use crate::shared::signals;
use crate::tiles::explain::explain_tiles;

/// Proving a play shortest can take far longer than finding it, and a longer play will do.
const MOST_NODES_FOR_SHORTEST: u64 = 200_000;
/// After Ctrl-C, a play is shown only if it is found this quickly.
const TIME_AFTER_INTERRUPTION: Duration = Duration::from_millis(20);

/// Explains the last case of an input, which is the one that fails if any one does.
pub fn explain(variant: Variant, input: &str, out: &mut dyn Write) -> io::Result<()> {
    let layout = if variant.is_counted { Layout::Counted } else { Layout::Plain };
    match variant.rules {
        Rules::Tiles { moves } => {
            let boards =
                text::read_tiles(input.as_bytes(), layout).map_err(io::Error::other)?.cases;
            let (board, mut solver) = (&boards[boards.len() - 1], Solver::new());
            if signals::is_cancelled() {
                solver.time_limit(Some(TIME_AFTER_INTERRUPTION));
            } else {
                solver.cancel_flag(signals::cancel_flag().clone());
            }
            solver.threads(1).node_limit(Some(MOST_NODES_FOR_SHORTEST));
            let mut outcome = solver.best_play(board, moves);
            if !outcome.is_exact() {
                outcome = solver.node_limit(None).any_play(board, moves);
            }
            match outcome.moves.as_ref().filter(|_| outcome.is_exact()) {
                Some(play) => explain_tiles(board, play, out),
                None => writeln!(out, "(interrupted before it was found)"),
            }
        }
        Rules::Dice { format, die } => {
            let cases = format.read(input.as_bytes(), layout).map_err(io::Error::other)?.cases;
            let case = &cases[cases.len() - 1];
            let walk =
                Walk::new(&case.grid, Pose { die, ..Pose::default() }).map_err(io::Error::other)?;
            explain_dice(&walk, case.rolls, out)
        }
    }
}
