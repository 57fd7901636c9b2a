//! Ever deeper searches, so that a stop leaves the values of the last one that was finished.

use super::tree::{Halt, Horizon, Tree};
use crate::tiles::boards::spawn::MAX_KINDS;
use crate::tiles::boards::{SpawnOdds, TileBoard};
use crate::tiles::limits::Stop;

/// One more spawn multiplies the nodes by about this much. It only sizes the cache.
const USUAL_GROWTH: u64 = 12;

/// The second pass of an effort leaves out most spawns of 4, so it grows less.
const SECOND_PASS_GROWTH: u64 = 4;
/// A move is passed over if it looks worse than another by this share of what a loss would cost.
/// From 0.02 to 0.1, that finds moves as good as twice the nodes do without it.
const MARGIN: f64 = 0.04;

/// Searches to `horizon`. If it can be stopped, shallower passes come first.
pub(super) fn to_horizon<B: TileBoard>(
    tree: &mut Tree<'_, B>,
    board: &B,
    horizon: Horizon,
    values: &mut [Option<f64>; 4],
) -> Result<(), Halt> {
    let first = if tree.limits.can_stop() { horizon.depth.min(1) } else { horizon.depth };
    for depth in first..=horizon.depth {
        let expected = USUAL_GROWTH.saturating_pow(depth.into());
        *values = tree.values(board, Horizon { depth, ..horizon }, expected)?;
        if tree.spare_depth > 0 {
            break;
        }
        tree.next_poll = 0;
    }
    Ok(())
}

/// Searches as deep as this board's share of `effort` allows.
pub(super) fn within_effort<B: TileBoard>(
    tree: &mut Tree<'_, B>,
    board: &B,
    effort: u64,
    values: &mut [Option<f64>; 4],
) -> Result<(), Halt> {
    *values = tree.values(board, Horizon::at_depth(1), 0)?;
    if values.iter().flatten().count() < 2 {
        return Ok(());
    }
    let budget = share_of(effort, board);
    (tree.costs, tree.node_limit, tree.next_poll) = (costs(tree.odds), budget, 0);
    if !tree.scoring.counts_rewards {
        tree.margin = Some((tree.evaluation.value(board) - tree.scoring.loss).abs() * MARGIN);
    }
    let (mut last_pass, mut expected) = (tree.nodes, tree.nodes * SECOND_PASS_GROWTH);
    for depth in 2..=u8::MAX {
        let before = tree.nodes;
        if tree.spare_depth > 0 || before.saturating_add(expected) > budget {
            break;
        }
        let deeper = match tree.values(board, Horizon::at_depth(depth), expected) {
            Err(Halt::Stopped(Stop::NodeLimit)) => break,
            deeper => deeper?,
        };
        // To a heuristic, all lost games are alike. The last pass says which is lost latest.
        if tree.spare_depth > 0 && !tree.scoring.counts_rewards {
            break;
        }
        let pass = tree.nodes - before;
        (*values, expected, last_pass) = (deeper, pass.saturating_mul(pass) / last_pass, pass);
    }
    Ok(())
}

/// A spawn that is much rarer than the usual one takes twice the depth. With the real game's odds,
/// the depth left then depends only on the sum of the tiles, so the cache serves every visit.
fn costs(odds: SpawnOdds) -> [u8; MAX_KINDS] {
    const MUCH_RARER: f64 = 4.0;
    let usual = odds.exponents().fold(0.0, |most, (_, chance)| chance.max(most));
    std::array::from_fn(|kind| 1 + u8::from(odds.kind(kind).1 * MUCH_RARER < usual))
}

/// Games are lost while many different large tiles crowd the board, which is a small part of the
/// time. So the whole effort goes to a board where they fill 9/16 of the cells, and each one fewer
/// divides it by 2.5, down to a hundredth.
fn share_of(effort: u64, board: &impl TileBoard) -> u64 {
    /// Smaller tiles come and go within a few moves.
    const LARGE_TILE: u64 = 16;
    const PERCENT_BY_SPARE_CELLS: [u64; 6] = [100, 40, 16, 6, 3, 1];

    let tiles = board.cells().fold(0, |tiles, (_, tile)| tiles | tile);
    let crowded = (board.rows() * board.columns() * 9).div_ceil(16);
    let spare = crowded.saturating_sub((tiles / LARGE_TILE).count_ones() as usize);
    let percent = PERCENT_BY_SPARE_CELLS[spare.min(PERCENT_BY_SPARE_CELLS.len() - 1)];
    (u128::from(effort) * u128::from(percent) / 100) as u64
}
