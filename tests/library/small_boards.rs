use proptest::prelude::*;
use rand::RngExt;
use slideroll::tiles::{
    Board, BoardError, LineTable, MoveSet, SmallBoard, SpawnOdds, Symmetry, TileBoard,
};
use slideroll::{Cell, Direction, RandomFn, reference};

use crate::property::{Cases, grids_of_shape};
use crate::random::{Random, seeded};

fn assert_slides_agree<const R: usize, const C: usize>(small: SmallBoard<R, C>) {
    let rows = small.to_rows();
    let mut overflows = false;
    for direction in Direction::ALL {
        let (after, reward) = reference::tiles::slide(&rows, direction);
        assert_eq!(small.legal_moves().contains(direction), after != rows, "{small:?}");
        let slide = small.slide(direction).map(|slide| (slide.board, slide.reward, slide.moved));
        let expected = SmallBoard::from_rows(&after).map(|board| (board, reward, after != rows));
        assert_eq!(slide.ok(), expected.ok(), "{direction:?} on {small:?}");
        overflows |= slide.is_err();
    }
    let one_by_one = (!overflows).then(|| Direction::ALL.map(|to| small.slide(to).unwrap()));
    assert_eq!(small.slides().ok(), one_by_one);
    assert!(one_by_one.is_none_or(|slides| MoveSet::legal_in(&slides) == small.legal_moves()));
}

#[test]
fn every_line_table_entry_agrees_as_a_row_and_as_a_column() {
    for line in 0..1 << 16 {
        let board = SmallBoard::<4, 4>::from_raw(line << (16 * (line % 4))).unwrap();
        assert_slides_agree(board);
        assert_slides_agree(board.transformed(Symmetry::Transpose).unwrap());
    }
}

fn small_tiles(rng: &mut Random, rows: usize, columns: usize) -> Vec<Vec<u64>> {
    let lowest = rng.random_range(1..=13);
    let filled = rng.random_range(0.0..1.3f64).min(1.0);
    let mut tile = || u64::from(rng.random_bool(filled)) << (lowest + rng.random_range(0..3));
    (0..rows).map(|_| (0..columns).map(|_| tile()).collect()).collect()
}

fn assert_shape_agrees<const R: usize, const C: usize>() {
    let weigh = |line: &[u8]| line.iter().fold(1, |sum, &exponent| sum * 17 + u64::from(exponent));
    let table = LineTable::<u64, R, C>::new(weigh);
    let boards = grids_of_shape((R, C), small_tiles)
        .prop_filter("a small board has no 1", |rows| !rows.concat().contains(&1));
    Cases::seeded((R * 4 + C) as u64).check(1500, (boards, any::<u64>()), |(rows, random)| {
        let small = SmallBoard::<R, C>::from_rows(&rows).unwrap();
        let general = Board::from_rows(&rows).unwrap();

        assert_slides_agree(small);
        assert_eq!(Board::from(small), general);
        assert_eq!(SmallBoard::try_from(&general), Ok(small));
        assert_eq!(small.legal_moves(), general.legal_moves());
        assert!(small.empty_cells().eq(general.empty_cells()));
        assert_eq!(small.empty_count(), general.empty_count());
        for symmetry in Symmetry::ALL {
            assert_eq!(small.transformed(symmetry).map(Board::from), general.transformed(symmetry));
        }
        let (canonical, symmetry) = small.canonical();
        assert_eq!((canonical.into(), symmetry), general.canonical());

        let (odds, rng) =
            (SpawnOdds::from_weights(&[(2, 1.0), (4, 1.0)]).unwrap(), &mut RandomFn(|| random));
        let spawned = small.spawn(odds, rng).map(Board::from);
        assert_eq!(spawned, general.spawn(odds, rng));
        assert!(
            small
                .spawns(odds)
                .map(|spawn| Board::from(spawn.board))
                .eq(general.spawns(odds).map(|spawn| spawn.board))
        );

        let columns = (0..C).map(|column| general.column(column).unwrap().collect::<Vec<_>>());
        let lines = general.to_rows().into_iter().chain(columns).map(|line| {
            weigh(
                &line
                    .iter()
                    .map(|tile| tile.checked_ilog2().unwrap_or(0) as u8)
                    .collect::<Vec<_>>(),
            )
        });
        assert_eq!(table.sum(small), lines.sum::<u64>());
    });
}

#[test]
fn small_shapes_agree_with_the_general_board() {
    fn with_rows<const R: usize>() {
        assert_shape_agrees::<R, 1>();
        assert_shape_agrees::<R, 2>();
        assert_shape_agrees::<R, 3>();
        assert_shape_agrees::<R, 4>();
    }
    if const { option_env!("ALL_SHAPES").is_some() } {
        with_rows::<1>();
        with_rows::<2>();
        with_rows::<3>();
        with_rows::<4>();
    } else {
        // Each length of row and of column, and a square that does not fill the word.
        assert_shape_agrees::<1, 2>();
        assert_shape_agrees::<2, 3>();
        assert_shape_agrees::<3, 1>();
        assert_shape_agrees::<3, 3>();
        assert_shape_agrees::<4, 4>();
    }
}

#[test]
fn an_overflow_is_reported_and_the_game_goes_on() {
    let small: SmallBoard<1, 4> = "32768 32768 32768 32768".parse().unwrap();
    assert!(small.slide(Direction::Left).is_err() && small.slides().is_err());
    assert!(!small.is_game_over());
    assert_eq!(Board::from(small).play([Direction::Left; 2]).to_rows(), [[131_072, 0, 0, 0]]);
}

#[test]
fn what_does_not_fit_is_refused() {
    type Small = SmallBoard<2, 2>;
    assert_eq!(Small::from_raw(0x0100), Err(BoardError::OffBoard(Cell::new(0, 2))));
    assert_eq!("2 2".parse::<Small>(), Err(BoardError::Shape { rows: 1, columns: 2 }));
    for tile in [1, 65_536] {
        assert_eq!(
            Small::new().with_tile(Cell::new(0, 0), tile),
            Err(BoardError::TileOutOfRange(tile))
        );
    }
}

#[test]
fn random_spawns_follow_the_listed_probabilities() {
    let mut rng = seeded(1);
    for board in [SmallBoard::<4, 4>::new(), SmallBoard::from_raw(0x0123_4056_7809_abc0).unwrap()] {
        let odds = SpawnOdds::default();
        let drawn: Vec<_> = (0..400_000).map(|_| board.spawn(odds, &mut rng).unwrap()).collect();
        for spawn in board.spawns(odds) {
            let chance = if spawn.tile == 2 { 0.9 } else { 0.1 } / board.empty_count() as f64;
            assert!((spawn.probability - chance).abs() < 1e-15);
            assert_eq!(board.with_tile(spawn.cell, spawn.tile), Ok(spawn.board));
            let share = drawn.iter().filter(|&&board| board == spawn.board).count() as f64 / 4e5;
            assert!((share / chance - 1.0).abs() < 0.08, "{spawn:?} came {share}");
        }
    }
}

#[test]
fn a_full_board_has_no_spawn_and_certain_odds_have_one_tile() {
    let full: SmallBoard<1, 2> = "2 4".parse().unwrap();
    assert_eq!(full.spawn(SpawnOdds::default(), &mut seeded(1)), None);
    assert_eq!(full.spawns(SpawnOdds::default()).count(), 0);
    for tile in [2, 4] {
        let (empty, odds) =
            (SmallBoard::<1, 1>::new(), SpawnOdds::from_weights(&[(tile, 1.0)]).unwrap());
        assert_eq!(empty.spawns(odds).map(|spawn| spawn.tile).collect::<Vec<_>>(), [tile]);
        assert!(
            (0..99).all(|seed| empty.spawn(odds, &mut seeded(seed)).unwrap().tile_sum() == tile)
        );
    }
}

#[test]
fn move_sets_list_and_choose_their_members() {
    let mut rng = seeded(1);
    for bits in 0..16 {
        let members: Vec<_> =
            Direction::ALL.into_iter().filter(|to| bits >> to.index() & 1 == 1).collect();
        let set: MoveSet = members.iter().copied().collect();
        assert_eq!(set.iter().collect::<Vec<_>>(), members);
        assert_eq!(set.len(), members.len());
        assert_eq!((0..99).filter_map(|_| set.choose(&mut rng)).collect::<MoveSet>(), set);
    }
}

#[test]
fn random_play_has_the_known_means_and_does_not_allocate() {
    const GAMES: u64 = 200_000;
    let (mut rng, odds) = (seeded(1), SpawnOdds::default());
    let (mut score, mut moves) = (0, 0);
    SmallBoard::<4, 4>::new().slides().unwrap();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..GAMES {
            let mut board = SmallBoard::<4, 4>::new().spawn(odds, &mut rng).unwrap();
            board = board.spawn(odds, &mut rng).unwrap();
            while let Some(direction) = board.legal_moves().choose(&mut rng) {
                let slide = board.slides().unwrap()[direction.index()];
                board = slide.board.spawn(odds, &mut rng).unwrap();
                score += slide.reward;
                moves += 1;
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!((score as f64 / GAMES as f64 - 1095.0).abs() < 5.0, "{score}");
    assert!((moves as f64 / GAMES as f64 - 118.4).abs() < 0.4, "{moves}");
}
