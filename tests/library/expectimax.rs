use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use rand::RngExt;
use slideroll::Direction;
use slideroll::tiles::{
    Board, Expectimax, FixedBoard, Game, SmallBoard, SpawnOdds, Stop, Symmetry, TileBoard,
};

use crate::move_values::assert_values_agree;
use crate::property::{Cases, grids, grids_of_shape};
use crate::random::{Random, seeded, tiles};
use crate::stops::assert_every_stop_has_values;

const MIDDLE_GAME: &str = "2048 1024 512 256 / 16 32 64 128 / 8 4 . 2 / 2 . . .";

#[test]
fn values_agree_with_the_reference_on_every_kind_of_board() {
    fn check<B: TileBoard>(rows: usize, columns: usize, deepest: u8, rounds: u8) {
        let mut cases = Cases::seeded((rows * 64 + columns) as u64);
        for variant in 0..rounds {
            let depths = prop_oneof![1 => Just(deepest - 1), 4 => Just(deepest)];
            cases.check(1, (depths, grids_of_shape((rows, columns), tiles)), |(depth, board)| {
                assert_values_agree::<B>(&board, depth, variant);
            });
        }
    }
    check::<SmallBoard<2, 3>>(2, 3, 4, 54);
    check::<SmallBoard<4, 4>>(4, 4, 1, 54);
    check::<FixedBoard<3, 3>>(3, 3, 3, 27);
    check::<FixedBoard<4, 4>>(4, 4, 2, 54);
    check::<FixedBoard<5, 5>>(5, 5, 1, 27);
    for shape in 0..16 {
        check::<Board>(shape / 4 + 1, shape % 4 + 1, 2, 19);
    }
    for (rows, columns) in [(2, 5), (7, 8), (9, 2)] {
        check::<Board>(rows, columns, 1, 9);
    }
}

#[test]
fn a_search_to_the_end_gives_the_published_values_of_2x2_and_2x3() {
    fn expected_score<const COLUMNS: usize>() -> f64 {
        let (empty, odds) = (SmallBoard::<2, COLUMNS>::new(), SpawnOdds::default());
        let mut search =
            Expectimax::with_value_function(|_| unreachable!("every game ends sooner"));
        search.depth(255).memory_limit(32 << 20);
        let mut known = std::collections::HashMap::new();
        let mut sum = 0.0;
        for first in empty.spawns(odds) {
            for second in first.board.spawns(odds) {
                let value = known.entry(second.board.canonical().0).or_insert_with(|| {
                    let advice = search.best_move(&second.board).unwrap();
                    advice.values[advice.best.unwrap().index()].unwrap()
                });
                sum += first.probability * second.probability * *value;
            }
        }
        sum
    }
    assert!((expected_score::<2>() - 66.964_149).abs() < 1e-6);
    assert!((expected_score::<3>() - 480.258_272).abs() < 1e-6);
}

#[test]
fn a_cut_off_ends_the_lines_that_are_less_likely() {
    let board: FixedBoard = MIDDLE_GAME.parse().unwrap();
    let search = |depth, cut_off| Expectimax::new().depth(depth).cut_off(cut_off).best_move(&board);
    assert_eq!(search(5, 0.95).unwrap(), search(1, 0.0).unwrap());
    assert_eq!(search(3, 1e-9).unwrap(), search(3, 0.0).unwrap());
    assert!(search(4, 1e-3).unwrap().nodes < search(4, 0.0).unwrap().nodes / 2);
}

#[test]
fn an_answer_depends_on_neither_the_kind_of_board_nor_earlier_searches() {
    let (rng, mut reused) = (&mut seeded(1), Expectimax::new());
    let mut game =
        Game::resume(MIDDLE_GAME.parse::<FixedBoard>().unwrap(), 0, SpawnOdds::default());
    reused.effort(20_000).best_move(game.board()).unwrap();
    for _ in 0..60 {
        let mut advice = None;
        let allocations =
            allocation_counter::measure(|| advice = reused.best_move(game.board()).ok());
        let advice = advice.unwrap();
        assert_eq!(allocations.count_total, 0);
        assert!(advice.stopped.is_none() && advice.nodes < 21_000, "{advice:?}");
        assert_eq!(Expectimax::new().effort(20_000).best_move(game.board()).unwrap(), advice);
        let exact = Expectimax::new().depth(2).best_move(game.board()).unwrap().values;
        let general = Expectimax::new().depth(2).best_move(&Board::from(*game.board()));
        assert_eq!(general.unwrap().values, exact);
        game.step(advice.best.unwrap(), rng).unwrap();
    }
}

#[test]
fn the_cache_stays_within_its_cap() {
    let board: FixedBoard = MIDDLE_GAME.parse().unwrap();
    Expectimax::new().depth(1).best_move(&board).unwrap();
    let allocations = allocation_counter::measure(|| {
        Expectimax::new().depth(5).memory_limit(50_000).best_move(&board).unwrap();
    });
    assert!((40_000..=50_100).contains(&allocations.bytes_max), "{allocations:?}");
}

#[test]
fn a_stopped_search_still_gives_a_legal_move() {
    let board: FixedBoard = MIDDLE_GAME.parse().unwrap();
    for endless in [Expectimax::new().effort(u64::MAX), Expectimax::new().depth(200)] {
        let advice = endless.time_limit(Some(Duration::ZERO)).best_move(&board).unwrap();
        assert_eq!(advice.stopped, Some(Stop::TimeLimit));
        assert_eq!(advice.values.map(|value| value.is_some()), board.legal_moves().to_flags());
    }

    let (flag, calls) = (Arc::new(AtomicBool::new(false)), std::sync::atomic::AtomicU32::new(0));
    let mut search = Expectimax::with_value_function(|_| {
        flag.store(calls.fetch_add(1, Relaxed) > 50_000, Relaxed);
        0.0
    });
    let advice = search.depth(200).cancel_flag(flag.clone()).best_move(&board).unwrap();
    assert!(advice.stopped == Some(Stop::Cancelled) && advice.best.is_some());
    assert!(calls.load(Relaxed) < 60_000);
}

#[test]
fn a_finished_game_has_no_move_and_an_overflow_is_an_error() {
    let advice = Expectimax::new().best_move(&"2 4 / 4 2".parse::<Board>().unwrap()).unwrap();
    assert_eq!((advice.best, advice.values), (None, [None; 4]));
    let full: SmallBoard<1, 2> = "32768 32768".parse().unwrap();
    assert!(Expectimax::new().best_move(&full).is_err());
}

#[test]
fn no_move_loses_at_once_when_another_does_not() {
    fn one_gap(rng: &mut Random, rows: usize, columns: usize) -> Vec<Vec<u8>> {
        let top = [12, 20, 50][rng.random_range(0..3)];
        let mut row = || (0..columns).map(|_| rng.random_range(1..=top)).collect();
        let mut exponents: Vec<Vec<u8>> = (0..rows).map(|_| row()).collect();
        exponents[rng.random_range(0..rows)][rng.random_range(0..columns)] = 0;
        exponents
    }
    let (odds, mut search, mut choices) = (SpawnOdds::default(), Expectimax::new(), 0);
    let shapes = select(&[3usize, 4, 8]).prop_flat_map(|longest| (2..=longest, 2..=longest));
    let inputs = (select(&[0, 300, 3000]), grids(shapes, one_gap));
    Cases::seeded(2).check(30_000, inputs, |(effort, rows)| {
        let board = Board::from_exponents(rows.len(), rows[0].len(), &rows.concat()).unwrap();
        let loses = |direction: Direction| {
            board.play([direction]).spawns(odds).all(|spawn| spawn.board.is_game_over())
        };
        let legal = board.legal_moves();
        if legal.iter().any(loses) && !legal.iter().all(loses) {
            let best = search.effort(effort).best_move(&board).unwrap().best;
            assert!(!loses(best.unwrap()), "{board:?}");
            choices += 1;
        }
    });
    assert!(choices > 1000, "only {choices} boards had such a choice");
}

#[test]
fn the_built_in_evaluation_plays_every_shape_far_better_than_chance() {
    for (rows, columns) in [(2, 4), (3, 3), (4, 3), (3, 5)] {
        let (rng, mut search) = (&mut seeded(3), Expectimax::new());
        search.effort(300);
        let [skilled, random] = [true, false].map(|is_skilled| {
            let mut score = 0;
            for _ in 0..8 {
                let mut game =
                    Game::start(Board::new(rows, columns).unwrap(), SpawnOdds::default(), rng);
                while let Some(random) = game.board().legal_moves().choose(rng) {
                    let best =
                        is_skilled.then(|| search.best_move(game.board()).unwrap().best.unwrap());
                    game.step(best.unwrap_or(random), rng).unwrap();
                }
                score += game.score();
            }
            score
        });
        assert!(skilled > 4 * random, "{rows}x{columns}: {skilled} against {random}");
    }
}

#[test]
fn a_move_whose_value_is_not_a_number_is_never_preferred() {
    let board: Board = ". 2 / . .".parse().unwrap();
    let left = board.play([Direction::Left]);
    let heuristic = |after: &Board| if *after == left { f64::NAN } else { 1.0 };
    let advice = Expectimax::with_heuristic(heuristic, 0.0).depth(0).best_move(&board).unwrap();
    assert_eq!((advice.best, advice.value(Direction::Down)), (Some(Direction::Down), Some(1.0)));
}

#[test]
fn a_stop_at_any_node_leaves_the_values_of_a_finished_depth() {
    let board: Board = "32 16 8 / 2 4 4".parse().unwrap();
    let by_score = &mut Expectimax::with_value_function(|board: &Board| board.empty_count() as f64);
    assert!(assert_every_stop_has_values(by_score, (&board, 5), 1) > 300);
    let board: FixedBoard = MIDDLE_GAME.parse().unwrap();
    assert!(assert_every_stop_has_values(&mut Expectimax::new(), (&board, 2), 1) > 300);
    assert!(assert_every_stop_has_values(Expectimax::new().cut_off(0.002), (&board, 4), 199) > 20);

    let whole = Expectimax::new().effort(1000).best_move(&board).unwrap();
    for limit in 0..=whole.nodes + 1 {
        let advice =
            Expectimax::new().effort(1000).node_limit(Some(limit)).best_move(&board).unwrap();
        assert!(advice == whole || advice.stopped == Some(Stop::NodeLimit) && limit <= whole.nodes);
        assert_eq!(advice.values.map(|value| value.is_some()), board.legal_moves().to_flags());
    }
}

#[test]
fn a_stop_ends_even_the_first_pass_on_a_large_board() {
    let board = Board::new(64, 64).unwrap().spawn_with(SpawnOdds::default(), 1 << 63).unwrap();
    let (flag, calls) = (Arc::new(AtomicBool::new(false)), std::sync::atomic::AtomicU32::new(0));
    let mut search = Expectimax::with_value_function(|_| {
        flag.store(calls.fetch_add(1, Relaxed) >= 100, Relaxed);
        0.0
    });
    let advice = search.cancel_flag(flag.clone()).best_move(&board).unwrap();
    assert!(advice.stopped == Some(Stop::Cancelled) && advice.best.is_some());
    assert!(calls.load(Relaxed) < 110);
}

#[test]
fn a_depth_takes_no_more_nodes_than_a_plain_memo() {
    type Small = SmallBoard<2, 3>;
    fn memo_nodes(position: Small, depth: u8, seen: &mut HashSet<(Small, u8)>) -> u64 {
        let mut nodes = 0;
        for slide in position.slides().unwrap().iter().filter(|slide| slide.moved) {
            if depth > 0 && seen.insert((slide.board, depth)) {
                for spawn in slide.board.spawns(SpawnOdds::default()) {
                    nodes += 1 + memo_nodes(spawn.board, depth - 1, seen);
                }
            }
        }
        nodes
    }
    let board: Small = "32 16 8 / 2 4 4".parse().unwrap();
    for depth in [3, 8, 16, 20, 200] {
        let mut search = Expectimax::with_value_function(|_| 1.0);
        let free = search.depth(depth).best_move(&board).unwrap();
        assert!(free.nodes <= memo_nodes(board, depth, &mut HashSet::new()), "depth {depth}");

        search.time_limit(Some(Duration::from_secs(3600))).node_limit(Some(6 * free.nodes));
        let limited = search.best_move(&board).unwrap();
        assert_eq!((limited.values, limited.stopped), (free.values, None), "depth {depth}");
    }
}

#[test]
fn a_lost_game_is_played_for_the_score() {
    let lost: Board =
        "512 1024 8 256 / 1024 4 4 1024 / 2048 512 32 4 / 64 1024 256 1024".parse().unwrap();
    let exact = Expectimax::with_value_function(|_| unreachable!("every game ends sooner"))
        .depth(255)
        .best_move(&lost)
        .unwrap();
    assert_eq!(exact.value(Direction::Right).map(f64::round), Some(5435.0));
    for search in [&mut Expectimax::new(), Expectimax::new().depth(255)] {
        let advice = search.best_move(&lost).unwrap();
        assert_eq!(advice.best, Some(Direction::Right));
        for (value, exact) in advice.values.into_iter().zip(exact.values) {
            assert_eq!(value.map(f64::round), exact.map(f64::round));
        }
    }
}

#[test]
fn a_turned_or_flipped_board_gets_the_same_values() {
    let (mut search, mut symmetric) = (Expectimax::new(), 0);
    search.effort(3000);
    let shapes = select(&[(4, 4), (4, 4), (3, 3), (2, 2), (2, 4), (4, 3), (5, 3), (9, 2)]);
    Cases::seeded(4).check(300, grids(shapes, tiles), |rows| {
        let board = Board::from_rows(&crate::move_values::without_ones(&rows)).unwrap();
        let columns: Vec<Vec<_>> =
            (0..board.columns()).map(|at| board.column(at).unwrap().collect()).collect();
        let transposed = Board::from_rows(&columns).unwrap();
        let forms =
            board.symmetric_forms().zip(Symmetry::ALL).chain([(transposed, Symmetry::Transpose)]);
        let advice = search.best_move(&board).unwrap();
        for (form, symmetry) in forms {
            let other = search.best_move(&form).unwrap();
            let mapped =
                Direction::ALL.map(|direction| other.value(symmetry.map_direction(direction)));
            assert_eq!(mapped, advice.values, "{symmetry:?} of {board:?}");
            symmetric += usize::from(form == board && symmetry != Symmetry::Identity);
        }
    });
    assert!(symmetric > 20, "only {symmetric} boards were symmetric");

    let tall: FixedBoard<3, 2> = "64 32 / 4 16 / 2 .".parse().unwrap();
    let fixed = Expectimax::new().effort(3000).best_move(&tall);
    assert_eq!(fixed.unwrap(), search.best_move(&tall.into()).unwrap());
}

#[test]
fn a_lookahead_keeps_earlier_boards_past_its_memory_and_refuses_bad_estimates() {
    use slideroll::tiles::{Lookahead, LookaheadError};

    let mut lookahead = Lookahead::<Board>::new(3, 0.0, SpawnOdds::default());
    lookahead.memory_limit(20_000).add(&"16 8 / 4 4".parse().unwrap()).unwrap();
    let advice = |lookahead: &Lookahead<Board>, estimate| {
        lookahead.advice(&vec![estimate; lookahead.afterstates().len()])
    };
    let before = advice(&lookahead, 5.0).unwrap();
    let roomy = "2 . . . / . . . . / . . 4 . / . . . .".parse().unwrap();
    assert_eq!(lookahead.add(&roomy), Err(LookaheadError::OutOfMemory));
    assert_eq!(advice(&lookahead, 5.0).unwrap(), before);
    assert_eq!(advice(&lookahead, f64::NAN), Err(LookaheadError::NotFinite(0)));
    assert!(matches!(lookahead.advice(&[]), Err(LookaheadError::Length { found: 0, .. })));
}

#[test]
fn no_search_with_spawns_plays_a_tile_of_1() {
    use slideroll::tiles::{HintError, Player};
    for side in [2, 9] {
        let cell = slideroll::Cell::new(1, 0);
        let board = Board::new(side, side).unwrap().with_tile(cell, 1).unwrap();
        for refused in [
            Player::new().best_move(&board),
            Expectimax::with_line_heuristic(|_| 0.0, -1.0).best_move(&board),
        ] {
            assert!(matches!(refused, Err(HintError::TileOfOne(at)) if at == cell), "{refused:?}");
        }
    }
}
