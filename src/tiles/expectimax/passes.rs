//! Ever deeper searches, so that a stop leaves the values of the last one that was finished.

use super::tree::{Halt, Horizon, Tree, Values};
use crate::tiles::boards::spawn::MAX_KINDS;
use crate::tiles::boards::{SpawnOdds, TileBoard};

/// Passes that grow by less than this factor show that few boards are left to meet.
const LEAST_GROWTH: u64 = 3;
/// The second pass of an effort leaves out most spawns of 4, so it grows by only about this factor.
const SECOND_PASS_GROWTH: u64 = 4;
/// A move is passed over if it looks worse than another by this share of what a loss would cost.
const MARGIN: f64 = 0.04;

/// Searches to `horizon`. If it can be stopped, shallower passes come first.
pub(super) fn to_horizon<B: TileBoard>(
    tree: &mut Tree<'_, B>,
    board: &B,
    horizon: Horizon,
    values: &mut Option<Values>,
) -> Result<(), Halt> {
    let mut depth = if tree.limits.can_stop() { horizon.depth.min(1) } else { horizon.depth };
    let (mut step, mut last_pass) = (1u8, 0);
    tree.budget = u64::MAX;
    loop {
        let before = tree.nodes;
        *values = Some(tree.values(board, Horizon { depth, ..horizon })?);
        if depth == horizon.depth || tree.spare_depth > 0 {
            return Ok(());
        }
        let pass = tree.nodes - before;
        if pass < LEAST_GROWTH * last_pass {
            // The whole search may now take less than the passes on the way. It gets a try.
            tree.budget = LEAST_GROWTH * tree.nodes;
            match tree.values(board, horizon) {
                Err(Halt::OverBudget) => (tree.budget, step) = (u64::MAX, step.saturating_mul(2)),
                whole => return whole.map(|whole| *values = Some(whole)),
            }
        }
        (depth, last_pass) = (depth.saturating_add(step).min(horizon.depth), pass);
    }
}

/// Searches as deep as is expected to fit, until the tree has taken `budget` nodes.
pub(super) fn within_budget<B: TileBoard>(
    tree: &mut Tree<'_, B>,
    board: &B,
    budget: u64,
    values: &mut Option<Values>,
) -> Result<(), Halt> {
    let before = tree.nodes;
    (tree.costs, tree.budget, tree.margin) = ([1; MAX_KINDS], u64::MAX, None);
    if values.insert(tree.values(board, Horizon::at_depth(1))?).iter().flatten().count() < 2 {
        return Ok(());
    }
    (tree.costs, tree.budget) = (costs(tree.odds), budget);
    if !tree.scoring.counts_rewards {
        tree.margin = Some((tree.evaluation.value(board) - tree.scoring.loss).abs() * MARGIN);
    }
    let mut last_pass = tree.nodes - before;
    let mut expected = last_pass * SECOND_PASS_GROWTH;
    for depth in 2..=u8::MAX {
        let before = tree.nodes;
        if tree.spare_depth > 0 || before.saturating_add(expected) > budget {
            break;
        }
        let deeper = match tree.values(board, Horizon::at_depth(depth)) {
            Err(Halt::OverBudget) => {
                tree.spare_depth = 0;
                break;
            }
            deeper => deeper?,
        };
        // To a heuristic, all lost games are alike. The last pass says which is lost latest.
        if tree.spare_depth > 0 && !tree.scoring.counts_rewards {
            break;
        }
        let pass = tree.nodes - before;
        (*values, expected, last_pass) =
            (Some(deeper), pass.saturating_mul(pass) / last_pass, pass);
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

/// Games are lost while large tiles crowd the board, which is a small part of the time. So the most
/// effort goes to a board where they fill 9/16 of the cells, and less for each one fewer.
pub(super) fn share_of(effort: u64, board: &impl TileBoard) -> u64 {
    /// Smaller tiles come and go within a few moves.
    const LARGE_TILE: u64 = 16;
    /// Equal tiles below this soon merge, so they count as one.
    const LASTING_TILE: u64 = 128;
    const PERCENT_BY_SPARE_CELLS: [u64; 6] = [100, 40, 16, 8, 6, 5];

    let (mut kinds, mut lasting) = (0, 0);
    for (_, tile) in board.cells() {
        kinds |= tile % LASTING_TILE / LARGE_TILE;
        lasting += usize::from(tile >= LASTING_TILE);
    }
    let crowded = (board.rows() * board.columns() * 9).div_ceil(16);
    let spare = crowded.saturating_sub(kinds.count_ones() as usize + lasting);
    let percent = PERCENT_BY_SPARE_CELLS[spare.min(PERCENT_BY_SPARE_CELLS.len() - 1)];
    (u128::from(effort) * u128::from(percent) / 100) as u64
}
