use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::features::{SLOTS, risk_of};
use super::network::evaluate;
use super::stage::{at_least, board_of, greatest_form};
use super::weights::{FILE_BYTES, Weights};
use super::*;
use crate::Direction;
use crate::reference::tiles::slide;
use crate::tiles::{Board, Meaning, Player, SmallBoard, TileBoard};

/// Boards with tiles of up to 8192, of which a quarter are empty.
fn boards(count: usize) -> impl Iterator<Item = SmallBoard> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut cell = move |_| {
        if rng.random_ratio(1, 4) {
            0
        } else {
            rng.random_range(1..=11) + rng.random_range(0..3) / 2
        }
    };
    (0..count).map(move |_| SmallBoard::from_exponents(4, 4, &[0; 16].map(&mut cell)).unwrap())
}

#[test]
fn the_word_tricks_do_what_plain_loops_do() {
    for word in boards(200).flat_map(|board| [board.to_raw(), !board.to_raw()]) {
        for exponent in 1..=16 {
            let cells = (0..16).filter(|cell| word >> (4 * cell) & 15 >= exponent.into());
            assert_eq!(at_least(word, exponent), cells.map(|cell| 15 << (4 * cell)).sum::<u64>());
        }
        assert_eq!(Some(board_of(greatest_form(word))), board_of(word).symmetric_forms().max());
    }
    for log_odds in [-12.0f32, -5.0, 0.0, 3.0] {
        assert!((risk_of(log_odds) * (1.0 + (-log_odds).exp()) - 1.0).abs() < 0.05);
    }
}

#[test]
fn a_bucket_gives_the_weights_that_it_has_and_0_for_the_rest() {
    let mut file = vec![0; FILE_BYTES];
    file[FILE_BYTES - 8..].copy_from_slice(&[127, 0, 1, 64, 5, 0x80, 0xff, 127]);
    let weights = Weights(file[..].try_into().unwrap());
    let kept = (0..128).map(|tag| (tag, weights.get(SLOTS - 128 + tag))).filter(|kept| kept.1 != 0);
    assert_eq!(kept.collect::<Vec<_>>(), [(0, -128), (1, -1), (64, 127), (127, 5)]);
}

/// The risk of each move, on plain rows and with nothing cached or carried along.
fn naive_risks(rows: &[Vec<u64>], depth: u8) -> [Option<f32>; 4] {
    let position = |rows: &[Vec<u64>]| Position::new(SmallBoard::from_rows(rows).unwrap());
    Direction::ALL.map(|direction| {
        let after = Some(slide(rows, direction).0).filter(|after| after != rows)?;
        let empty: Vec<_> = (0..16).filter(|cell| after[cell / 4][cell % 4] == 0).collect();
        let spawned = |cell: usize, tile| {
            let mut rows = after.clone();
            rows[cell / 4][cell % 4] = tile;
            naive_risks(&rows, depth - 1).into_iter().flatten().fold(1.0, f32::min)
        };
        let sum = || {
            empty.iter().map(|&cell| 0.9 * spawned(cell, 2) + 0.1 * spawned(cell, 4)).sum::<f32>()
        };
        let risk = if depth == 0 {
            evaluate(position(&after))
        } else {
            DISCOUNT * sum() / empty.len() as f32
        };
        Some(Risks::carried(risk, position(rows).stage, position(&after).stage))
    })
}

#[test]
fn the_search_to_a_depth_has_the_values_of_plain_recursion() {
    let mut player = Player::new();
    for (board, depth) in boards(60).zip((0..3).cycle()) {
        let hint = player.depth(depth).best_move(&board).unwrap();
        assert_eq!(hint.meaning, Meaning::Survival);
        for (value, risk) in hint.values.into_iter().zip(naive_risks(&board.to_rows(), depth)) {
            let expected = risk.map(chance_of_surviving);
            assert!((value.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-4, "{board}");
        }
    }
}

#[test]
fn tiles_past_32768_are_valued_as_smaller_ones_in_the_same_order() {
    let hint = |top: &str| {
        let board: Board = format!("{top} / 64 32 8 2 / 4 8 2 . / 2 . . .").parse().unwrap();
        Player::new().best_move(&board).unwrap()
    };
    for (large, small) in [
        ("131072 65536 2048 512", "32768 16384 2048 512"),
        ("1099511627776 4096 1024 128", "32768 4096 1024 128"),
        ("32768 32768 2048 512", "16384 16384 2048 512"),
        ("65536 16384 16384 512", "32768 8192 8192 512"),
    ] {
        assert_eq!((hint(large), hint(large).meaning), (hint(small), Meaning::Survival));
    }
    // Eight sizes of large tile do not fit in four bits, whether or not the 512 is made yet.
    for last in [512, 256] {
        let rows = format!("65536 32768 16384 8192 / {last} 1024 2048 4096 / 4 2 . . / . . . .");
        let hint = Player::new().effort(99).best_move(&rows.parse::<Board>().unwrap()).unwrap();
        assert_eq!(hint.meaning, Meaning::Order);
    }
}

#[test]
fn a_move_after_which_every_spawn_ends_the_game_has_no_chance() {
    let board: Board = "8192 4096 8 . / 1024 512 16 2 / 16384 64 8 4 / 128 8 4 2".parse().unwrap();
    let hint = Player::new().best_move(&board).unwrap();
    assert_eq!((hint.meaning, hint.value(Direction::Right)), (Meaning::Survival, Some(0.0)));
}

#[test]
fn the_effort_goes_to_boards_in_danger_and_is_never_passed() {
    let nodes = |rows: &str, effort| {
        Player::new().effort(effort).best_move(&rows.parse::<Board>().unwrap()).unwrap().nodes
    };
    let crowded = "16384 8192 4096 4 / 512 1024 2048 8 / 2 64 32 2 / 4 2 . .";
    assert!(
        nodes(crowded, 150_000) > 10 * nodes("64 32 4 . / 2 . . . / . . . . / . . . 2", 150_000)
    );
    assert!(nodes(crowded, 1_000_000) > nodes(crowded, 10_000) && nodes(crowded, 500) < 700);
}
