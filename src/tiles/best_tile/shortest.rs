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
use crate::tiles::limits::Stop;

/// Improves `play`, whose last move makes `tile`. A stop ends that where it stands, since each step
/// leans on the answers before it. The play makes the tile at every point.
pub(super) fn shorten(
    engine: &mut Engine,
    board: &Board,
    tile: u64,
    play: &mut Vec<Direction>,
) -> Result<(), Stop> {
    while let Some(fewer) = play.len().checked_sub(1)
        && let Some(shorter) = play_within(engine, board, tile, fewer)?
    {
        *play = shorter;
    }
    // No play is shorter now, so each that is found below has the same length.
    let mut board = board.clone();
    for step in 0..play.len() {
        for &direction in &Direction::ALL[..play[step].index()] {
            let after = board.play([direction]);
            if after != board
                && let Some(rest) = play_within(engine, &after, tile, play.len() - step - 1)?
            {
                debug_assert_eq!(step + 1 + rest.len(), play.len());
                play.splice(step.., std::iter::once(direction).chain(rest));
                break;
            }
        }
        board = board.play([play[step]]);
    }
    Ok(())
}

/// A play of at most `moves` that makes `tile`, or `None` if it is proven that there is none.
fn play_within(
    engine: &mut Engine,
    board: &Board,
    tile: u64,
    moves: usize,
) -> Result<Option<Vec<Direction>>, Stop> {
    engine.monitor().stop().map_or(Ok(()), Err)?;
    let (ranks, moves) = (Ranks::of(board), moves as u8);
    let target = ranks.top + (tile / board.largest_tile()).ilog2() as u8;
    if target == ranks.top || target > ceiling(&ranks, moves) {
        return Ok((target == ranks.top).then(Vec::new));
    }
    match engine.ask(board, Question { ranks, moves, target, enough: target }).made {
        Some((_, path)) => Ok(Some(path.iter().collect())),
        None => engine.monitor().stop().map_or(Ok(None), Err),
    }
}
