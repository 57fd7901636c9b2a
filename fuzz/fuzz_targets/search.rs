//! The search's tile and play against full enumeration, at every depth that each board allows,
//! and at the last one under every stop.
#![no_main]

#[path = "../../tests/library/breadth_first.rs"]
mod breadth_first;
#[path = "../../tests/library/stops.rs"]
#[allow(dead_code, reason = "the other half is for the other search")]
mod stops;

use std::collections::BTreeSet;

use arbitrary::Arbitrary;
use slideroll::tiles::{Board, Solver, TileBoard};
use slideroll::{Direction, reference};
use slideroll_fuzz::Tiles;

/// Cells that the reference may hold in one level.
const EFFORT: usize = 20_000;
const MOST_MOVES: u8 = 12;
/// A longer search is stopped at this many node counts, evenly spaced.
const MOST_STOPS: usize = 64;
/// With these moves, the shipped constants slice many searches on boards of up to 13x13.
const DEEP_MOVES: u8 = 11;

#[derive(Arbitrary, Debug)]
enum Size {
    Small(Tiles<5>),
    Medium(Tiles<9>),
    Contest(Tiles<20>),
    Any(Tiles<64>),
    Deep(Tiles<13>),
}

/// Raises the tiles, and adds rows with one of each value below, so that the search needs wide lanes.
fn with_high_ranks(mut rows: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
    const CHAIN: usize = 14;
    let width = rows[0].len();
    let least = rows.iter().flatten().copied().filter(|&tile| tile != 0).min().unwrap_or(1);
    rows.truncate(Board::MAX_SIDE - CHAIN);
    rows.iter_mut().flatten().for_each(|tile| *tile = (*tile / least).min(1 << 30) << CHAIN);
    let chain = (0..CHAIN.next_multiple_of(width)).map(|cell| u64::from(cell < CHAIN) << cell);
    rows.extend(chain.collect::<Vec<_>>().chunks(width).map(<[u64]>::to_vec));
    rows
}

libfuzzer_sys::fuzz_target!(|input: (u8, Size)| {
    let is_deep = matches!(input.1, Size::Deep(_));
    let (
        settings,
        Size::Small(Tiles(rows))
        | Size::Medium(Tiles(rows))
        | Size::Contest(Tiles(rows))
        | Size::Any(Tiles(rows))
        | Size::Deep(Tiles(rows)),
    ) = input;
    let mut rows = rows;
    if settings >= 128 && !is_deep {
        rows = with_high_ranks(rows);
    }
    let board = Board::from_rows(&rows).unwrap();
    let cells = board.rows() * board.columns();
    let mut solver = Solver::new();
    solver.threads(1 + usize::from(settings % 3));
    solver.memory_limit([0, 1 << 21, 1 << 28][usize::from(settings / 3 % 3)]);

    if is_deep {
        let (tile, play) = breadth_first::breadth_first(&rows, DEEP_MOVES);
        let outcome = solver.best_play(&board, DEEP_MOVES);
        assert_eq!(
            (outcome.best_tile, outcome.upper_bound, outcome.moves),
            (tile, tile, Some(play))
        );
        return;
    }

    // Few other searches are large enough for the shipped constants to split them.
    #[cfg(fuzzing)]
    if settings / 9 % 2 == 1 {
        solver.split_early();
    }

    // Breadth first and in order, so the first play to make a tile is the one promised.
    let mut best = (board.largest_tile(), Vec::new());
    let mut seen = BTreeSet::from([rows.clone()]);
    let mut level = vec![(rows, Vec::new())];
    for moves in 1..=MOST_MOVES {
        for (rows, play) in std::mem::take(&mut level) {
            for direction in Direction::ALL {
                let (after, _) = reference::tiles::slide(&rows, direction);
                if seen.insert(after.clone()) {
                    let (tile, play) = (
                        *after.iter().flatten().max().unwrap(),
                        [&play[..], &[direction]].concat(),
                    );
                    if tile > best.0 {
                        best = (tile, play.clone());
                    }
                    level.push((after, play));
                }
            }
        }
        let outcome = solver.best_play(&board, moves);
        assert_eq!(
            (outcome.best_tile, outcome.upper_bound, outcome.moves.as_ref()),
            (best.0, best.0, Some(&best.1))
        );
        let any = solver.any_play(&board, moves);
        assert_eq!(
            (any.best_tile, board.play(any.moves.unwrap()).largest_tile()),
            (best.0, best.0)
        );
        if level.is_empty() || moves == MOST_MOVES || (moves > 2 && level.len() * cells > EFFORT) {
            let step = 1 + outcome.statistics.nodes as usize / MOST_STOPS;
            stops::assert_every_stop_is_true(&mut solver, (&board, moves), &best, step);
            break;
        }
    }
});
