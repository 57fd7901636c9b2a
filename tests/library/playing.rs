//! What a solver builds on the boards: games, odds, exponents, tuples and line tables.

use proptest::sample::select;
use rand::RngExt;
use slideroll::Direction::{self, Down, Left, Right, Up};
use slideroll::tiles::{
    Board, BoardError, FixedBoard, FixedLineTable, Game, MoveSet, OddsError, SmallBoard, SpawnOdds,
    StepAllError, Symmetry, TileBoard, Tuple, TupleError, Turn, step_all,
};
use slideroll::{Cell, RandomFn};

use crate::property::{Cases, grids_of_shape};
use crate::random::seeded;

fn random_game<B: TileBoard>(empty: B, odds: SpawnOdds, seed: u64) -> (Board, u64) {
    let rng = &mut seeded(seed);
    let mut game = Game::start(empty, odds, rng);
    while let Some(direction) = game.board().legal_moves().choose(rng) {
        game.step(direction, rng).unwrap();
    }
    assert!(game.is_over() && game.odds() == odds);
    (game.board().clone().into(), game.score())
}

#[test]
fn every_board_plays_the_game_that_the_first_release_played() {
    let (odds, expected) = (
        SpawnOdds::default(),
        ("2 64 8 2 / 4 8 32 64 / 8 64 4 32 / 2 4 2 4".parse().unwrap(), 1212),
    );
    assert_eq!(random_game(SmallBoard::<4, 4>::new(), odds, 7), expected);
    assert_eq!(random_game(FixedBoard::<4, 4>::new(), odds, 7), expected);
    assert_eq!(random_game(Board::new(4, 4).unwrap(), odds, 7), expected);
}

#[test]
fn a_step_spawns_exactly_when_the_board_moved() {
    let rng = &mut RandomFn(|| u64::MAX);
    let full: FixedBoard<2, 2> = "2 2 / 4 8".parse().unwrap();
    let mut game = Game::resume(full, 100, SpawnOdds::default());
    assert_eq!(game.step(Up, rng), Ok(Turn::default()));
    assert_eq!((*game.board(), game.score()), (full, 100));
    assert_eq!(game.step(Left, rng).map(|turn| (turn.reward, turn.moved)), Ok((4, true)));
    assert_eq!((*game.board(), game.score()), ("4 2 / 4 8".parse().unwrap(), 104));
    let one_cell = Game::start(FixedBoard::<1, 1>::new(), SpawnOdds::default(), rng);
    assert!(one_cell.is_over() && one_cell.board().tile_sum() == 2);
}

#[test]
fn a_turn_tells_its_spawn_and_a_game_replays_from_those() {
    fn check<B: TileBoard>(start: B) {
        let (odds, rng) =
            (SpawnOdds::from_weights(&[(2, 5.0), (4, 2.0), (64, 1.0)]).unwrap(), &mut seeded(3));
        let mut game = Game::start(start, odds, rng);
        let mut replayed = game.clone();
        for _ in 0..300 {
            let Some(direction) = game.board().legal_moves().choose(rng) else { break };
            let afterstate = game.board().slide(direction).unwrap().board;
            let turn = game.step(direction, rng).unwrap();
            let (cell, tile) = turn.spawned().unwrap();
            assert_eq!(afterstate.get(cell), Some(0));
            assert_eq!(&afterstate.with_tile(cell, tile).unwrap(), game.board());
            assert_eq!((replayed.replay(direction, cell, tile), &replayed), (Ok(turn), &game));
        }
        assert!(game.score() > 0);
    }
    check(SmallBoard::<4, 4>::new());
    check(FixedBoard::<8, 8>::new());
    for drawing in [". . . / . . . / . . .", "1 . . / . . 4 / . . ."] {
        check(drawing.parse::<Board>().unwrap());
    }
    check(Board::new(9, 64).unwrap());
    assert_eq!(Turn::default().spawned(), None);
}

#[test]
fn a_step_that_no_game_makes_is_not_replayed() {
    use slideroll::tiles::ReplayError::*;
    let before =
        Game::<FixedBoard<2, 2>>::resume("2 2 / . .".parse().unwrap(), 8, SpawnOdds::default());
    for (direction, (row, column), tile, error) in [
        (Up, (1, 0), 2, Idle(Up)),
        (Left, (0, 0), 2, NotEmpty(Cell::new(0, 0))),
        (Left, (2, 0), 2, NotEmpty(Cell::new(2, 0))),
        (Left, (0, 1), 8, Tile(8)),
        (Left, (0, 1), 0, Tile(0)),
    ] {
        let mut game = before;
        assert_eq!(
            (game.replay(direction, Cell::new(row, column), tile), game),
            (Err(error), before)
        );
    }
}

#[test]
fn a_batch_steps_as_its_games_do_and_allocates_nothing() {
    fn check<B: TileBoard>(empty: B) {
        let (odds, mut rng, mut twin_rng) = (SpawnOdds::default(), seeded(1), seeded(1));
        let mut games = [0, 1, 2].map(|seed| Game::start(empty.clone(), odds, &mut seeded(seed)));
        let mut boards = games.each_ref().map(|game| game.board().clone());
        let mut turns = [Turn::default(); 3];
        empty.slides().unwrap();
        let allocations = allocation_counter::measure(|| {
            for round in 0..500 {
                let moves = [1, 3, 7].map(|period| Direction::ALL[round / period % 4]);
                step_all(&mut boards, &moves, odds, &mut rng, &mut turns).unwrap();
                for (index, game) in games.iter_mut().enumerate() {
                    assert_eq!(game.step(moves[index], &mut twin_rng), Ok(turns[index]));
                    assert_eq!(game.board().canonical(), boards[index].canonical());
                }
            }
        });
        assert_eq!(allocations.count_total, 0);
    }
    check(FixedBoard::<5, 5>::new());
    check(SmallBoard::<3, 4>::new());
    check(Board::new(8, 8).unwrap());
}

#[test]
fn a_failed_batch_says_how_far_it_came() {
    let before: [SmallBoard<1, 2>; 3] =
        ["2 2", "32768 32768", "2 2"].map(|row| row.parse().unwrap());
    let (mut boards, mut turns) = (before, [Turn::default(); 3]);
    let (odds, rng) = (SpawnOdds::default(), &mut RandomFn(|| u64::MAX));
    assert_eq!(step_all(&mut boards, &[Left], odds, rng, &mut turns), Err(StepAllError::Lengths));
    assert_eq!(step_all(&mut boards, &[Left; 3], odds, rng, &mut []), Err(StepAllError::Lengths));
    assert_eq!(
        step_all(&mut boards, &[Left; 3], odds, rng, &mut turns),
        Err(StepAllError::Overflow(1))
    );
    assert_eq!(boards, ["4 2".parse().unwrap(), before[1], before[2]]);
}

#[test]
fn weights_become_probabilities() {
    let odds = |weights: &[(u64, f64)]| SpawnOdds::from_weights(weights);
    assert_eq!(odds(&[(4, 1.0), (16, 0.0), (2, 9.0)]), Ok(SpawnOdds::default()));
    assert_eq!(
        odds(&[(2, f64::MAX), (4, f64::MAX)]).unwrap(),
        odds(&[(2, 0.5), (4, 0.5)]).unwrap()
    );
    let thirds = odds(&[(2, 1.0), (8, 7.0), (64, 0.3)]).unwrap();
    assert_eq!(odds(&thirds.tiles().collect::<Vec<_>>()), Ok(thirds));

    for tile in [0, 1, 6, 65_536] {
        assert_eq!(odds(&[(tile, 1.0)]), Err(OddsError::Tile(tile)));
    }
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(odds(&[(2, 1.0), (4, weight)]), Err(OddsError::Weight(4)));
    }
    assert_eq!(odds(&[(2, 1.0), (2, 1.0)]), Err(OddsError::Repeated(2)));
    assert_eq!(odds(&[(2, 0.0)]), Err(OddsError::Count));
    assert_eq!(odds(&(1..=9).map(|e| (1 << e, 1.0)).collect::<Vec<_>>()), Err(OddsError::Count));
}

#[test]
fn bad_exponents_and_conversions_get_typed_errors() {
    fn check<B: TileBoard>(largest: u8) {
        assert_eq!(B::from_exponents(1, 2, &[largest, 0]).unwrap().largest_tile(), 1 << largest);
        for exponent in [largest + 1, 64, 255] {
            let error = BoardError::ExponentOutOfRange { index: 1, exponent };
            assert_eq!(B::from_exponents(1, 2, &[0, exponent]), Err(error));
        }
        let (board, length) =
            (B::from_rows(&[[2, 4]]).unwrap(), BoardError::Length { cells: 2, found: 3 });
        assert_eq!(B::from_exponents(1, 2, &[1; 3]), Err(length.clone()));
        assert_eq!(board.write_exponents(&mut [0; 3]), Err(length));
        assert_eq!(B::from_exponents(0, 2, &[]), Err(BoardError::Shape { rows: 0, columns: 2 }));
        assert_eq!(board.exponent(Cell::new(0, 1)), Ok(2));
        assert_eq!(board.exponent(Cell::new(1, 0)), Err(BoardError::OffBoard(Cell::new(1, 0))));
    }
    check::<SmallBoard<1, 2>>(15);
    check::<FixedBoard<1, 2>>(60);
    check::<Board>(60);

    type Fixed = FixedBoard<1, 2>;
    let with_one: Board = "2 1".parse().unwrap();
    assert_eq!(with_one.exponent(Cell::new(0, 1)), Err(BoardError::NoExponent(Cell::new(0, 1))));
    assert_eq!(Fixed::try_from(&with_one), Err(BoardError::TileOutOfRange(1)));
    assert_eq!(Fixed::from_rows(&[[1 << 60, 2]]), Err(BoardError::TileOutOfRange(2)));
    assert!(Fixed::from_exponents(1, 2, &[60, 1]).is_err());
    let shape = BoardError::Shape { rows: 2, columns: 1 };
    assert_eq!(Fixed::try_from(&Board::new(2, 1).unwrap()), Err(shape));

    let small: SmallBoard<1, 2> = "32768 32768".parse().unwrap();
    let fixed = Fixed::from(small);
    assert_eq!(
        (SmallBoard::try_from(fixed), Fixed::try_from(&small.into())),
        (Ok(small), Ok(fixed))
    );
    let merged = fixed.slide(Right).unwrap().board;
    assert_eq!(SmallBoard::try_from(merged), Err(BoardError::TileOutOfRange(65_536)));
}

#[test]
fn fixed_boards_sort_as_general_ones() {
    let pairs = [(); 2].map(|()| [(); 6].map(|()| select(&[0, 17, 34])));
    Cases::seeded(1).check(500, pairs, |pair| {
        let [a, b] = pair.map(|cells| FixedBoard::<3, 2>::from_exponents(3, 2, &cells).unwrap());
        assert_eq!(a.cmp(&b), Board::from(a).cmp(&b.into()));
    });
}

#[test]
fn tuples_refuse_what_they_cannot_index() {
    let cell = Cell::new(0, 4);
    for (cells, bits) in [(0, 4), (9, 1), (1, 0), (1, 9), (7, 5)] {
        assert_eq!(Tuple::new(&vec![cell; cells], bits), Err(TupleError::Size));
    }
    let far = Cell::new(256, 0);
    assert_eq!(Tuple::new(&[far], 4), Err(TupleError::OffBoard(far)));
    let (tuple, off) =
        (Tuple::new(&[Cell::new(0, 0), cell], 4).unwrap(), Err(BoardError::OffBoard(cell)));
    assert!(tuple.cells().eq([Cell::new(0, 0), cell]));
    assert_eq!((tuple.bits(), tuple.index_count()), (4, 256));
    assert_eq!(SmallBoard::<4, 4>::new().tuple_index(&tuple), off);
    assert_eq!(FixedBoard::<4, 4>::new().tuple_index(&tuple), off);
    assert_eq!(Board::new(4, 4).unwrap().tuple_index(&tuple), off);
}

#[test]
fn a_symmetry_sends_no_cell_off_its_board() {
    assert_eq!(Symmetry::HalfTurn.map_cell(Cell::new(0, 1), 2, 5), Some(Cell::new(1, 3)));
    assert_eq!(Symmetry::Transpose.map_cell(Cell::new(0, 1), 2, 5), None);
    assert_eq!(Symmetry::Identity.map_cell(Cell::new(2, 1), 2, 5), None);
}

#[test]
fn a_move_set_is_a_mask() {
    let set: MoveSet = [Up, Down].into_iter().collect();
    assert_eq!((set.to_bits(), set.to_flags()), (0b1010, [false, true, false, true]));
    assert_eq!([MoveSet::from_bits(0b1010), MoveSet::from_bits(16)], [Some(set), None]);
}

/// Enough lines that many share a slot of the cache, and most of them share their low cells too.
#[test]
fn a_line_table_sums_the_function_whatever_it_has_cached() {
    fn check<const R: usize, const C: usize>(boards: u32) {
        let weigh = |line: &[u8]| line.iter().fold(1, |sum, &e| (sum * 67 + u32::from(e)) % 99_991);
        let table = FixedLineTable::<R, C>::new(move |line| weigh(line) as f32);
        let exponents = grids_of_shape((R, C), |rng, _, _| {
            let top = [3, 17, 18, 53][rng.random_range(0..4)];
            let mut exponent = |cell| rng.random_range(0..=if C > 5 && cell < 5 { 1 } else { top });
            (0..R).map(|_| (0..C).map(&mut exponent).collect()).collect()
        });
        Cases::seeded(1).check(boards, exponents, |rows: Vec<Vec<u8>>| {
            let columns = (0..C)
                .map(|column| weigh(&std::array::from_fn::<_, R, _>(|row| rows[row][column])));
            let expected: u32 = rows.iter().map(|row| weigh(row)).chain(columns).sum();
            let board = FixedBoard::from_exponents(R, C, &rows.concat()).unwrap();
            assert_eq!(table.sum(board), expected as f32, "{rows:?}");
        });
    }
    check::<1, 1>(100);
    check::<4, 4>(20_000);
    check::<3, 5>(20_000);
    check::<6, 6>(20_000);
    check::<7, 8>(50_000);
}
