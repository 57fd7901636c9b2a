//! From any play that makes a tile to the first of the shortest ones.
//!
//! Which play a search happens on depends on its threads. Whether there is one does not. So the
//! result is fixed by yes-or-no questions alone, and the plays found only spare some of them.

use super::engine::Engine;
use super::question::Question;
use super::ranks::Ranks;
use super::rules::quota::ceiling;
use crate::Direction;
use crate::tiles::boards::{Board, TileBoard};

/// Improves `play`, whose last move makes `tile`. It makes that tile at every point, so a stop
/// leaves a true play.
pub(super) fn shorten(engine: &mut Engine, board: &Board, tile: u64, play: &mut Vec<Direction>) {
    let mut play_within = |board: &Board, moves: usize| -> Option<Vec<Direction>> {
        let doublings = (tile / board.largest_tile()).ilog2() as u8;
        if doublings == 0 {
            return Some(Vec::new());
        }
        let (ranks, moves) = (Ranks::of(board), moves as u8);
        let target = ranks.top + doublings;
        if target > ceiling(&ranks, moves) || engine.monitor().stop().is_some() {
            return None;
        }
        let (_, path) = engine.ask(board, Question { ranks, moves, target, enough: target }).made?;
        Some(path.iter().collect())
    };

    while let Some(shorter) = play.len().checked_sub(1).and_then(|moves| play_within(board, moves))
    {
        *play = shorter;
    }
    let mut board = board.clone();
    for step in 0..play.len() {
        let earlier_start = Direction::ALL[..play[step].index()].iter().find_map(|&direction| {
            let after = Some(board.play([direction])).filter(|after| *after != board)?;
            Some((direction, play_within(&after, play.len() - step - 1)?))
        });
        if let Some((direction, rest)) = earlier_start {
            play.splice(step.., std::iter::once(direction).chain(rest));
        }
        board = board.play([play[step]]);
    }
}
