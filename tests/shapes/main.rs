//! Every kind of board against plain rows. These tests stand apart since they take a while to
//! compile: a spread of the fixed shapes, or all 64 with `ALL_SHAPES` set.

mod agreement;
mod any_board;
#[path = "../library/property.rs"]
mod property;

use agreement::{Rows, assert_boards_agree, on_board, on_plain_rows};
use property::{Cases, grids, grids_of_shape};
use proptest::prelude::*;
use proptest::sample::select;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use slideroll::tiles::{FixedBoard, SmallBoard, TileBoard};
use slideroll::{Direction, reference};

/// The last exponent of each table or lane width, and the first past it; also a low and a high one.
const LIMITS: [u32; 10] = [3, 13, 14, 15, 16, 17, 18, 30, 31, 47];

/// Tiles up to `top`, most of them close to it so that they merge.
fn tiles(rng: &mut Random, rows: usize, columns: usize, top: u32) -> Rows {
    let filled = *[0.2, 0.6, 0.9, 1.0].choose(rng).unwrap();
    let (band, lowest) = (rng.random_range(0..3), u32::from(rng.random_bool(0.9)));
    let mut tile = || {
        let from = if rng.random_bool(0.8) { top - band } else { lowest };
        u64::from(rng.random_bool(filled)) << rng.random_range(from..=top)
    };
    (0..rows).map(|_| (0..columns).map(|_| tile()).collect()).collect()
}

fn assert_shape_agrees(cases: &mut Cases, count: u32, shape: (usize, usize), top: u32) {
    let boards = grids(Just(shape), |rng, rows, columns| tiles(rng, rows, columns, top));
    cases.check(count, (boards, any::<u64>()), |(rows, random)| assert_boards_agree(&rows, random));
}

#[test]
fn every_shape_to_8x8_agrees_on_both_sides_of_every_limit() {
    let cases = &mut Cases::seeded(1);
    for shape in 0..64 {
        for top in LIMITS {
            assert_shape_agrees(cases, 12, (shape / 8 + 1, shape % 8 + 1), top);
        }
    }
}

#[test]
fn larger_shapes_agree_on_both_sides_of_every_word() {
    let cases = &mut Cases::seeded(2);
    for long in [9, 15, 16, 17, 24, 25, 32, 33, 48, 63, 64] {
        for shape in [(1, long), (long, 1), (2, long), (long, 3), (9, long.min(17))] {
            for top in [3, 13, 14, 15, 40] {
                assert_shape_agrees(cases, 1, shape, top);
            }
        }
        assert_shape_agrees(cases, 1, (long, long), 14);
    }
}

/// Large random boards nearly always have all four moves, so these have one gap or pair at most.
#[test]
fn nearly_stuck_boards_agree() {
    const SIDES: &[usize] = &[1, 2, 5, 7, 8, 9, 16, 17];
    let boards = grids((select(SIDES), select(SIDES)), |rng, rows, columns| {
        let low = *[2, 1 << 20].choose(rng).unwrap();
        let mut board: Rows = (0..rows)
            .map(|row| (0..columns).map(|column| low << ((row + 2 * column) % 5)).collect())
            .collect();
        let mut place =
            |side: usize| *[0, side - 1, rng.random_range(0..side)].choose(rng).unwrap();
        let (row, column) = (place(rows), place(columns));
        board[row][column] = low << rng.random_range(0..5) >> (40 * rng.random_range(0..2));
        board
    });
    Cases::seeded(3)
        .check(1500, (boards, any::<u64>()), |(rows, random)| assert_boards_agree(&rows, random));
}

#[test]
fn small_boards_agree() {
    fn check<const R: usize, const C: usize>(cases: &mut Cases, top: u32) {
        let boards = grids_of_shape((R, C), |rng, rows, columns| tiles(rng, rows, columns, top));
        cases.check(100, (boards, any::<u64>()), |(rows, random)| {
            let afterstates =
                Direction::ALL.map(|to| reference::tiles::slide(&rows, to).0.concat());
            let fits = (afterstates.concat().iter().chain(&rows.concat()))
                .all(|&tile| tile != 1 && tile <= 32_768);
            let expected = fits.then(|| on_plain_rows(&rows, random));
            assert_eq!(on_board::<SmallBoard<R, C>>(&rows, random), expected);
        });
    }
    let cases = &mut Cases::seeded(4);
    for check in [check::<1, 1>, check::<1, 4>, check::<3, 2>, check::<3, 3>, check::<4, 4>] {
        for top in [3, 14, 15] {
            check(cases, top);
        }
    }
}

fn assert_every_line_agrees<const CELLS: usize>(exponents: &[u8]) {
    for number in 0..exponents.len().pow(CELLS as u32) {
        let line: [u8; CELLS] = std::array::from_fn(|cell| {
            exponents[number / exponents.len().pow(cell as u32) % exponents.len()]
        });
        let board = FixedBoard::<1, CELLS>::from_exponents(1, CELLS, &line).unwrap();
        let (rows, slides) = (board.to_rows(), board.slides().unwrap());
        for direction in [Direction::Left, Direction::Right] {
            let slide = slides[direction.index()];
            let (after, reward) = reference::tiles::slide(&rows, direction);
            assert_eq!((slide.moved, slide.reward), (after != rows, reward), "{line:?}");
            assert_eq!(slide.board.to_rows(), after, "{line:?}");
        }
    }
}

#[test]
fn every_whole_line_entry_agrees_and_so_do_the_first_lines_past_them() {
    let up_to = |largest: u8| (0..=largest).collect::<Vec<_>>();
    assert_every_line_agrees::<1>(&up_to(18));
    assert_every_line_agrees::<2>(&up_to(18));
    assert_every_line_agrees::<3>(&up_to(18));
    assert_every_line_agrees::<4>(&up_to(18));
    assert_every_line_agrees::<5>(&up_to(15));
}

#[test]
fn every_way_to_join_two_halves_and_every_pattern_agrees() {
    assert_every_line_agrees::<5>(&[0, 1, 2, 15, 16, 29, 30, 31]);
    assert_every_line_agrees::<6>(&[0, 1, 2, 28, 29, 30, 31]);
    assert_every_line_agrees::<7>(&[0, 1, 2, 57]);
    assert_every_line_agrees::<8>(&[0, 1, 2, 57]);
}
