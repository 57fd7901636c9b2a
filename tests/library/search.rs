use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;
use rand::RngExt;
use slideroll::tiles::{Board, Solver, Stop, TileBoard, best_tile};
use slideroll::{Direction, reference};

use crate::breadth_first::breadth_first;
use crate::property::{Cases, grids};
use crate::random::{Random, seeded, tiles};
use crate::stops::assert_every_stop_is_true;

fn dense_tiles(rng: &mut Random, rows: usize, columns: usize) -> Vec<Vec<u64>> {
    (0..rows).map(|_| (0..columns).map(|_| 2 << rng.random_range(0..10)).collect()).collect()
}

pub fn dense(seed: u64, side: usize) -> Board {
    Board::from_rows(&dense_tiles(&mut seeded(seed), side, side)).unwrap()
}

fn assert_finds(
    solver: &mut Solver,
    rows: &[Vec<u64>],
    moves: u8,
    (tile, play): (u64, Vec<Direction>),
) {
    let board = Board::from_rows(rows).unwrap();
    let outcome = solver.best_play(&board, moves);
    assert_eq!((outcome.upper_bound, outcome.stopped), (outcome.best_tile, None));
    assert_eq!((outcome.best_tile, outcome.moves), (tile, Some(play)), "{moves} moves on {rows:?}");

    let any = solver.any_play(&board, moves);
    let play = any.moves.unwrap();
    assert_eq!((any.best_tile, any.upper_bound, any.stopped), (tile, tile, None), "{rows:?}");
    assert!(play.len() <= moves.into() && board.play(play).largest_tile() == tile);
}

#[test]
fn tile_and_play_agree_with_full_enumeration() {
    let (mut cases, mut solver) = (Cases::seeded(1), Solver::new());
    for (boards, longest_side, most_moves) in [(1500, 6usize, 6u8), (150, 22, 5), (60, 64, 4)] {
        let searches = (0..=most_moves, grids((1..=longest_side, 1..=longest_side), tiles));
        cases.check(boards, searches, |(moves, board)| {
            assert_finds(&mut solver, &board, moves, reference::tiles::best_play(&board, moves));
        });
    }
}

#[test]
fn deep_searches_agree_with_breadth_first_search_for_any_memory() {
    let mut cases = Cases::seeded(2);
    for (boards, side, moves) in [(200, 4, 255), (30, 5, 14), (40, 7, 10), (12, 18, 7)] {
        cases.check(boards, grids(Just((side, side)), tiles), |board| {
            let expected = breadth_first(&board, moves);
            assert_finds(&mut Solver::new(), &board, moves, expected.clone());
            assert_finds(Solver::new().memory_limit(0), &board, moves, expected);
        });
    }
}

#[test]
fn sliced_searches_agree_with_breadth_first_search() {
    let mut sliced = 0;
    for (seed, (rows, columns)) in (0..).zip([(11, 11), (13, 13), (6, 30), (30, 7)].repeat(3)) {
        let (rows, mut solver) = (dense_tiles(&mut seeded(seed), rows, columns), Solver::new());
        assert_finds(solver.threads(1 + seed as usize % 3), &rows, 11, breadth_first(&rows, 11));
        let outcome = solver.best_play(&Board::from_rows(&rows).unwrap(), 11);
        sliced += usize::from(outcome.statistics.nodes > 2000);
    }
    assert!(sliced >= 3, "only {sliced} searches were large enough to slice");
}

#[test]
fn merges_never_saturate() {
    let board = Board::from_rows(&[[1024; 20]; 20]).unwrap();
    assert_eq!([0, 5, 10].map(|moves| best_tile(&board, moves)), [1024, 32_768, 262_144]);
    assert_eq!(best_tile(&Board::from_rows(&[[1 << 40; 64]; 64]).unwrap(), 255), 1 << 52);
    assert_eq!(best_tile(&Board::new(3, 3).unwrap(), 5), 0);
}

#[test]
fn a_chain_climbs_out_of_narrow_lanes() {
    let chain: Vec<u64> = [1].into_iter().chain((0..60).map(|exponent| 1 << exponent)).collect();
    for length in [14, 15, 16, 17, 18, 61] {
        let board = Board::from_rows(&[&chain[..length]]).unwrap();
        let moves = length as u8 - 1;
        assert_eq!(best_tile(&board, moves), 1 << moves);
        assert_eq!(best_tile(&board, moves - 1), 1 << (moves - 1));
    }
}

#[test]
fn threads_change_neither_tile_nor_play() {
    let own_pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    Cases::seeded(4).check(6, grids(Just((20, 20)), dense_tiles), |rows| {
        let board = Board::from_rows(&rows).unwrap();
        let solve = |solver: &mut Solver| {
            let outcome = solver.best_play(&board, 12);
            (outcome.best_tile, outcome.moves.unwrap())
        };
        let alone = solve(Solver::new().threads(1));
        assert_eq!(board.play(alone.1.clone()).largest_tile(), alone.0);
        assert_eq!(solve(Solver::new().threads(2)), alone);
        assert_eq!(solve(Solver::new().threads(7).memory_limit(4 << 20)), alone);
        assert_eq!(own_pool.install(|| solve(&mut Solver::new())), alone);
    });
}

#[test]
fn a_stopped_search_brackets_the_answer_with_a_true_play() {
    let board = dense(1, 12);
    let answer = best_tile(&board, 14);
    for limit in [0, 100, 1000] {
        let outcome = Solver::new().threads(1).node_limit(Some(limit)).best_play(&board, 14);
        assert_eq!(outcome.stopped, Some(Stop::NodeLimit));
        assert!((outcome.best_tile..=outcome.upper_bound).contains(&answer));
        assert_eq!(board.play(outcome.moves.unwrap()).largest_tile(), outcome.best_tile);
    }
    let outcome = Solver::new().time_limit(Some(Duration::ZERO)).best_tile(&board, 14);
    assert_eq!((outcome.stopped, outcome.is_exact()), (Some(Stop::TimeLimit), false));
}

#[test]
fn a_stop_at_any_node_leaves_a_true_play() {
    let board =
        "4 2 8 8 2 / 32 64 64 2 16 / 32 2 2 2 4 / 2 4 2 2 4 / 16 4 2 32 32".parse().unwrap();
    let play =
        "D L D L U L U L".split(' ').map(|letter| letter.parse::<Direction>().unwrap()).collect();
    let mut solver = Solver::new();
    let mut stops = assert_every_stop_is_true(solver.threads(1), (&board, 10), &(256, play), 1);
    assert!(stops > 512);
    for (seed, side) in [8, 8, 8, 6, 12, 20].into_iter().cycle().take(24).enumerate() {
        let (board, moves) = (dense(seed as u64, side), if side > 8 { 8 } else { 10 });
        let whole = solver.threads(1 + seed % 4 / 3).best_play(&board, moves);
        // The limits are looked at only every 64 nodes.
        let expected = (whole.best_tile, whole.moves.unwrap());
        stops += assert_every_stop_is_true(&mut solver, (&board, moves), &expected, 61);
    }
    assert!(stops > 1000, "only {stops} searches were stopped");
}

#[test]
fn progress_is_reported_and_can_cancel() {
    let (flag, reports) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let mut solver = Solver::new();
    solver.cancel_flag(flag.clone()).memory_limit(4 << 20).on_progress({
        let reports = reports.clone();
        move |progress| {
            reports.lock().unwrap().push(progress);
            flag.store(true, Ordering::Relaxed);
        }
    });
    let outcome = solver.best_tile(&dense(1, 64), 40);
    assert_eq!(outcome.stopped, Some(Stop::Cancelled));
    assert!(outcome.statistics.memory <= 4 << 20);
    let first = reports.lock().unwrap()[0];
    assert!(first.best_tile <= outcome.best_tile && first.upper_bound == outcome.upper_bound);
}

#[test]
fn a_reused_solver_does_not_allocate() {
    // With 25 moves the table is too small, so it evicts. With 16, the search is sliced.
    for (moves, bytes) in [(25, 1 << 20), (16, 3 << 20)] {
        let (board, mut solver) = (dense(2, 11), Solver::new());
        let roomy = solver.threads(1).node_limit(Some(60_000)).best_tile(&board, moves);
        let first = solver.memory_limit(bytes).best_tile(&board, moves);
        assert!(
            first.statistics.memory <= bytes && (moves < 25 || roomy.statistics.memory > 2 * bytes)
        );
        let allocations = allocation_counter::measure(|| {
            assert_eq!(solver.best_tile(&board, moves).best_tile, first.best_tile);
        });
        assert_eq!(allocations.count_total, 0, "{moves} moves");
    }
}

#[test]
fn a_reused_solver_stops_at_the_same_node_as_a_new_one() {
    let stopped = |solver: &mut Solver| {
        let outcome = solver.node_limit(Some(60_000)).best_tile(&dense(2, 11), 22);
        let counts = (outcome.statistics.nodes, outcome.statistics.cache_hits);
        (outcome.stopped, outcome.best_tile, counts)
    };
    let mut solver = Solver::new();
    let first = stopped(solver.threads(1).memory_limit(1 << 20));
    assert_eq!(first.0, Some(Stop::NodeLimit));
    // These leave the table with room for many short nodes, then for few long ones.
    for side in [6, 64] {
        solver.best_tile(&dense(3, side), 40);
        assert_eq!(stopped(&mut solver), first);
    }
}

#[test]
fn a_stuck_board_is_settled_at_once_with_any_memory() {
    let checkered = |side: usize| -> Vec<Vec<u64>> {
        (0..side).map(|row| (0..side).map(|column| 2 << ((row + column) % 2)).collect()).collect()
    };
    for (rows, tile) in [(vec![vec![2, 4], vec![4, 8]], 8), (checkered(9), 4), (checkered(40), 4)] {
        let board = Board::from_rows(&rows).unwrap();
        let outcome =
            Solver::new().memory_limit(16 << 10).node_limit(Some(999)).best_play(&board, 20);
        assert_eq!((outcome.best_tile, outcome.upper_bound), (tile, tile));
        assert!(outcome.statistics.nodes <= 4, "{outcome:?}");
    }
}

#[test]
fn any_play_skips_the_proof_that_a_play_is_shortest() {
    let (board, mut solver) = (dense(1, 20), Solver::new());
    solver.threads(1).node_limit(Some(100_000));
    assert_eq!(solver.best_play(&board, 255).stopped, Some(Stop::NodeLimit));
    let outcome = solver.any_play(&board, 255);
    assert_eq!(outcome.stopped, None);
    assert_eq!(board.play(outcome.moves.unwrap()).largest_tile(), 1 << board.tile_sum().ilog2());
}

/// A lone chain of small values gives the tiles that matter high ranks, and needs wide lanes.
#[test]
fn wide_lanes_and_threads_agree_with_breadth_first_search() {
    let (mut cases, mut threaded) = (Cases::seeded(3), 0);
    for round in 0..120 {
        let (sides, moves, threads, band) = match round % 4 {
            0 => (13..=13usize, 10, 2 + round % 3, 9),
            _ => (5..=18, 5, 1 + round % 3, 2 + round % 7),
        };
        let boards = grids(sides.prop_map(|side| (side, side)), |rng, side, _| {
            let lowest = rng.random_range(10..=18);
            let mut tile = || 1 << (lowest + rng.random_range(0..band));
            let mut rows: Vec<Vec<u64>> =
                (0..side).map(|_| (0..side).map(|_| tile()).collect()).collect();
            (0..lowest).for_each(|exponent| rows[exponent / side][exponent % side] = 1 << exponent);
            rows
        });
        cases.check(1, boards, |rows| {
            let mut solver = Solver::new();
            assert_finds(solver.threads(threads), &rows, moves, breadth_first(&rows, moves));
            let nodes = solver.best_tile(&Board::from_rows(&rows).unwrap(), moves).statistics.nodes;
            threaded += usize::from(nodes > 768 && threads > 1);
        });
    }
    assert!(threaded >= 10, "only {threaded} searches were large enough for threads");
}
