//! The values of a `Lookahead` against the naive expectimax, with and without rewards, for boards
//! that share their lines of play.
#![no_main]

use slideroll::Direction;
use slideroll::reference::tiles::{Valuation, move_values, slide};
use slideroll::tiles::{Board, Lookahead, LookaheadError, Meaning, SpawnOdds, TileBoard};
use slideroll_fuzz::Tiles;

const SPAWNS: [&[(u64, f64)]; 3] =
    [&[(2, 0.9), (4, 0.1)], &[(2, 1.0)], &[(2, 0.5), (4, 0.25), (16, 0.25)]];

/// It depends on each tile's place, and can be worth less than a lost game.
fn estimate(rows: &[Vec<u64>]) -> f64 {
    let mix = |sum: u64, &tile: &u64| (sum * 31 + tile) % 1009;
    rows.iter().flatten().fold(0, mix) as f64 - 300.0
}

/// The reference's search without rewards lifts each board to the value of a loss, and a lookahead
/// does not. They agree where no estimate is below it.
fn chance(rows: &[Vec<u64>]) -> f64 {
    estimate(rows).abs() / 1009.0
}

libfuzzer_sys::fuzz_target!(|input: (bool, bool, u8, u8, Tiles<4>)| {
    let (counts_rewards, has_cut_off, odds, depth, Tiles(rows)) = input;
    // As deep as the reference can go in a moment.
    let depth = depth % (1 + (12 / (rows.len() * rows[0].len())).clamp(1, 3) as u8);
    let spawns = SPAWNS[usize::from(odds) % SPAWNS.len()];
    let evaluate = if counts_rewards { estimate } else { chance };
    let valuation = Valuation { spawns, evaluate: &evaluate, counts_rewards, loss: 0.0 };

    // No line is this unlikely, but with any cut-off the lines are shared by other keys.
    let cut_off = if has_cut_off { f64::MIN_POSITIVE } else { 0.0 };
    let mut lookahead = Lookahead::new(depth, cut_off, SpawnOdds::from_weights(spawns).unwrap());
    lookahead.rewards(counts_rewards);
    let boards = [slide(&rows, Direction::Left).0, rows.clone(), rows];
    for first in [0, 2] {
        lookahead.clear();
        for rows in &boards[first..] {
            lookahead.add(&Board::from_rows(rows).unwrap()).unwrap();
        }
        let hints = lookahead.advice_with::<LookaheadError>(|part| {
            Ok(part.iter().map(|board| evaluate(&board.to_rows())).collect())
        });
        let hints = hints.unwrap();
        assert_eq!(hints.len(), boards[first..].len());
        for (hint, rows) in hints.iter().zip(&boards[first..]) {
            for (found, expected) in hint.values.iter().zip(move_values(rows, depth, valuation)) {
                assert_eq!(found.is_some(), expected.is_some());
                let (found, expected) = (found.unwrap_or(0.0), expected.unwrap_or(0.0));
                assert!((found - expected).abs() <= 1e-9 * (1.0 + expected.abs()), "{hint:?}");
            }
            let highest = hint.values.into_iter().flatten().reduce(f64::max);
            let is_best = |&way: &Direction| highest.is_some() && hint.value(way) == highest;
            assert_eq!(hint.best, Direction::ALL.into_iter().find(is_best));
            assert_eq!(hint.meaning, if counts_rewards { Meaning::Score } else { Meaning::Order });
        }
    }
});
