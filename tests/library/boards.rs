use proptest::prelude::*;
use slideroll::tiles::{Board, BoardError, Symmetry, TileBoard};
use slideroll::{Cell, Direction, reference};

use crate::property::{Cases, grids, grids_of_shape};
use crate::random::{directions, tiles};

fn assert_slides_agree(rows: &[Vec<u64>], direction: Direction) -> Vec<Vec<u64>> {
    let slide = Board::from_rows(rows).unwrap().slide(direction).unwrap();
    let (after, reward) = reference::tiles::slide(rows, direction);
    assert_eq!(slide.board, Board::from_rows(&after).unwrap(), "{direction:?} on {rows:?}");
    assert_eq!(slide.board.to_rows(), after);
    assert_eq!((slide.reward, slide.moved), (reward, after != rows));
    after
}

#[test]
fn pairs_form_from_the_side_moved_toward() {
    let board: Board = "2 2 4 2 2 2".parse().unwrap();
    assert_eq!(board.play([Direction::Left]).to_rows(), [[4, 4, 4, 2, 0, 0]]);
    assert_eq!(board.play([Direction::Right]).to_rows(), [[0, 0, 4, 4, 2, 4]]);
}

#[test]
fn every_gap_table_entry_agrees_in_both_lane_widths() {
    for lowest in [0, 20] {
        for pattern in 0..1u64 << 16 {
            let row = (0..16).map(|cell| (pattern >> cell & 1) << (lowest + cell % 14)).collect();
            assert_slides_agree(&[row], Direction::Left);
        }
    }
}

/// Sixteen cells reach every entry of the second chunk, with its first tile taken and not.
#[test]
fn every_merge_table_entry_agrees_in_both_lane_widths() {
    for lowest in [0, 20] {
        for pattern in 0..1u32 << 16 {
            let changes = |cell: u32| (pattern & ((1 << cell) - 1)).count_ones();
            let row = (0..17).map(|cell| 1 << (lowest + changes(cell) % 13)).collect();
            assert_slides_agree(&[row], Direction::Left);
        }
    }
}

#[test]
fn every_shape_agrees_move_after_move() {
    let mut cases = Cases::seeded(1);
    for rows in 1..=64 {
        for columns in 1..=64 {
            let games = (grids(Just((rows, columns)), tiles), [(); 5].map(|()| directions()));
            cases.check(1, games, |(mut board, moves)| {
                for direction in moves {
                    board = assert_slides_agree(&board, direction);
                }
            });
        }
    }
}

#[test]
fn symmetries_move_cells_and_directions_alike() {
    let shapes = prop_oneof![3 => (1..=36usize).prop_map(|side| (side, side)), 2 => (1..=36usize, 1..=36usize)];
    Cases::seeded(2).check(300, grids(shapes, tiles), |tiles| {
        let (board, rows, columns) =
            (Board::from_rows(&tiles).unwrap(), tiles.len(), tiles[0].len());
        for symmetry in Symmetry::ALL {
            let Some(image) = board.transformed(symmetry) else {
                assert!(rows != columns && symmetry >= Symmetry::Transpose);
                continue;
            };
            for (Cell { row, column }, tile) in board.cells() {
                let (up, back) = (rows - 1 - row, columns - 1 - column);
                let (row, column) = match symmetry {
                    Symmetry::Identity => (row, column),
                    Symmetry::FlipLeftRight => (row, back),
                    Symmetry::FlipUpDown => (up, column),
                    Symmetry::HalfTurn => (up, back),
                    Symmetry::Transpose => (column, row),
                    Symmetry::Clockwise => (column, up),
                    Symmetry::Anticlockwise => (back, row),
                    Symmetry::AntiTranspose => (back, up),
                };
                assert_eq!(image.get(Cell::new(row, column)), Some(tile));
            }
            assert_eq!(image.transformed(symmetry.inverse()).as_ref(), Some(&board));
            assert_eq!(image.canonical().0, board.canonical().0);
            for direction in Direction::ALL {
                let moved = image.play([symmetry.map_direction(direction)]);
                assert_eq!(board.play([direction]).transformed(symmetry), Some(moved));
            }
        }
    });
}

#[test]
fn boards_sort_from_the_last_cell_whatever_their_tiles() {
    let pairs = [(); 2].map(|()| grids_of_shape((2, 17), tiles));
    Cases::seeded(3).check(2000, pairs, |[first, second]| {
        let expected = first.concat().iter().rev().cmp(second.concat().iter().rev());
        assert_eq!(
            Board::from_rows(&first).unwrap().cmp(&Board::from_rows(&second).unwrap()),
            expected
        );
    });
}

#[test]
fn equality_ignores_how_a_board_came_about() {
    let large: Board = "2 1048576".parse().unwrap();
    let small = large.with_tile(Cell::new(0, 1), 4).unwrap();
    assert_eq!(small, "2 4".parse().unwrap());
    assert_eq!(small.with_tile(Cell::new(0, 1), 1 << 20).unwrap(), large);
}

#[test]
fn a_drawing_reads_back() {
    let board = Board::from_rows(&[[1, 0, 128], [16, 2, 0]]).unwrap();
    assert_eq!(board.to_string(), "  1   . 128\n 16   2   .");
    assert_eq!(board.to_string().parse(), Ok(board.clone()));
    assert_eq!("1 0 128 / 16 2 0".parse(), Ok(board));
}

#[test]
fn bad_boards_get_typed_errors() {
    assert_eq!(Board::new(0, 3), Err(BoardError::Shape { rows: 0, columns: 3 }));
    assert_eq!(Board::new(3, 65), Err(BoardError::Shape { rows: 3, columns: 65 }));
    assert_eq!("".parse::<Board>(), Err(BoardError::Shape { rows: 0, columns: 0 }));
    assert_eq!("2 2 / 2".parse::<Board>(), Err(BoardError::Ragged { row: 1 }));
    assert_eq!("2 6".parse::<Board>(), Err(BoardError::NotPowerOfTwo(6)));
    assert_eq!("2 x".parse::<Board>(), Err(BoardError::NotATile(Cell::new(0, 1))));
    assert_eq!(Board::from_rows(&[[1 << 63, 1 << 63]]), Err(BoardError::TileOutOfRange(1 << 63)));

    let fullest = Board::from_rows(&[[1 << 59, 1 << 59, 0]]).unwrap();
    assert_eq!(fullest.play([Direction::Left]).largest_tile(), Board::MAX_TILE_SUM);
    assert_eq!(fullest.with_tile(Cell::new(0, 2), 1), Err(BoardError::TileOutOfRange(1)));
    assert_eq!(fullest.with_tile(Cell::new(1, 0), 2), Err(BoardError::OffBoard(Cell::new(1, 0))));
}
