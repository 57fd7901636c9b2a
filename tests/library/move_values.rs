//! Each kind of evaluation beside the naive expectimax. The fuzzers use this file too.

use slideroll::reference::tiles::{Valuation, move_values};
use slideroll::tiles::{Expectimax, Lookahead, SpawnOdds, TileBoard};

/// Small whole numbers, so that sums are exact in any order, and no two lines are likely to tie.
fn sum_of(exponents: impl Iterator<Item = u8>) -> f32 {
    exponents.fold(7, |sum, exponent| (sum * 31 + u32::from(exponent)) % 1009) as f32
}

fn line_value(exponents: &[u8]) -> f32 {
    sum_of(exponents.iter().copied())
}

fn board_value(rows: &[Vec<u64>]) -> f64 {
    let exponent = |&tile: &u64| tile.max(1).ilog2() as u8;
    let of_rows = rows.iter().map(|row| sum_of(row.iter().map(exponent)));
    let of_column = |column: usize| sum_of(rows.iter().map(|row| exponent(&row[column])));
    of_rows.chain((0..rows[0].len()).map(of_column)).map(f64::from).sum()
}

/// The real game has no tile of 1, so those become 2s.
pub fn without_ones(rows: &[Vec<u64>]) -> Vec<Vec<u64>> {
    rows.iter().map(|row| row.iter().map(|&tile| tile + u64::from(tile == 1)).collect()).collect()
}

/// Does nothing if this kind of board cannot hold the tiles.
pub fn assert_values_agree<B: TileBoard>(rows: &[Vec<u64>], depth: u8, variant: u8) {
    let rows = &without_ones(rows);
    let Ok(board) = B::from_rows(rows) else { return };
    let spawns: &[(u64, f64)] = match variant % 3 {
        0 => &[(2, 0.9), (4, 0.1)],
        1 => &[(4, 1.0)],
        _ => &[(2, 0.5), (8, 0.25), (16_384, 0.25)],
    };
    // About half of the boards are worth less than this.
    let loss = 500.0 * (board.rows() + board.columns()) as f64;
    let of_board = |board: &B| board_value(&board.to_rows());
    let (mut search, counts_rewards, loss_value) = match variant / 3 % 3 {
        0 => (Expectimax::with_line_heuristic(line_value, loss), false, loss),
        1 => (Expectimax::with_heuristic(of_board, loss), false, loss),
        _ => (Expectimax::with_value_function(|board: &B| of_board(board) - loss), true, 0.0),
    };
    search.odds(SpawnOdds::from_weights(spawns).unwrap()).depth(depth);
    search.memory_limit([0, 400, 1 << 20][usize::from(variant / 9 % 3)]);
    let Ok(advice) = search.best_move(&board) else {
        return assert!(
            std::any::type_name::<B>().contains("SmallBoard"),
            "only a small board overflows"
        );
    };

    let evaluate = &|rows: &[Vec<u64>]| board_value(rows) - if counts_rewards { loss } else { 0.0 };
    let valuation = Valuation { spawns, evaluate, counts_rewards, loss: loss_value };
    let mut found = advice.values.to_vec();
    let mut lookahead = Lookahead::new(depth, 0.0, SpawnOdds::from_weights(spawns).unwrap());
    // Another board comes first, which shares afterstates with this one at other depths.
    let other = board.spawn_with(SpawnOdds::default(), 0).unwrap_or(board.clone());
    if counts_rewards && lookahead.add(&other).and_then(|()| lookahead.add(&board)).is_ok() {
        let estimates: Vec<_> =
            lookahead.afterstates().iter().map(|end| of_board(end) - loss).collect();
        found.extend(lookahead.advice(&estimates).unwrap()[1].values);
    }
    let expected = move_values(rows, depth, valuation).into_iter().cycle();
    for (value, expected) in found.into_iter().zip(expected) {
        let agrees = match (value, expected) {
            (Some(value), Some(expected)) => {
                (value - expected).abs() <= 1e-10 * (expected.abs() + loss)
            }
            _ => value == expected,
        };
        assert!(
            agrees,
            "{value:?} is not {expected:?}: {rows:?}, depth {depth}, variant {variant}"
        );
    }
}
