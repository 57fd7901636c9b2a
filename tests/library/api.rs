//! Every public item, with its signature spelled out. A released program looks like this, so this
//! file only ever grows.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use slideroll::Direction::{self, Down, Left, Right, Up};
use slideroll::dice::{
    Cycle, Die, Face, Finish, Grid, GridError, Orientation, Pose, Regions, Step, Steps, Walk,
    WalkError,
};
use slideroll::text::{self, DiceCase, Input, Layout, ReadError, ReadErrorKind};
use slideroll::tiles::{
    self, Board, BoardError, LineTable, MoveSet, MoveSetIter, Outcome, OverflowError, Progress,
    Slide, SmallBoard, Solver, Spawn, SpawnOdds, Statistics, Stop, Symmetry, TileBoard,
};
use slideroll::{Cell, reference};

use crate::random::seeded;

const fn shared<T: Debug + Send + Sync>() {}
const fn value<T: Clone + Eq + Hash + Debug + Send + Sync>() {}
const fn key<T: Copy + Ord + Hash + Debug + Send + Sync>() {}
const fn error<T: Error + Display + Send + Sync + 'static>() {}

const _: &[()] = &[
    key::<Cell>(),
    key::<Direction>(),
    key::<SmallBoard<2, 3>>(),
    key::<Symmetry>(),
    key::<Face>(),
    key::<Orientation>(),
    value::<Board>(),
    value::<Slide<Board>>(),
    value::<MoveSet>(),
    value::<Stop>(),
    value::<Die<String>>(),
    value::<Grid>(),
    value::<Pose>(),
    value::<Step>(),
    value::<Finish>(),
    value::<Cycle>(),
    value::<DiceCase>(),
    value::<Layout>(),
    value::<ReadErrorKind>(),
    shared::<Solver>(),
    shared::<Outcome>(),
    shared::<LineTable<f32>>(),
    shared::<Regions>(),
    shared::<Walk>(),
    shared::<Steps>(),
    error::<BoardError>(),
    error::<OverflowError>(),
    error::<GridError>(),
    error::<WalkError>(),
    error::<ReadError>(),
];

#[test]
fn cells_and_directions() {
    assert_eq!(Cell::default().neighbour(Down, 2, 2), Some(Cell { row: 1, column: 0 }));
    assert_eq!(Direction::ALL.map(Direction::index), [0, 1, 2, 3]);
    assert_eq!([Up.clockwise(), Up.opposite(), Up.anticlockwise()], [Right, Down, Left]);
    assert_eq!((Left.is_horizontal(), Left.letter(), Left.compass_letter()), (true, 'L', 'W'));
    assert_eq!(
        [Direction::from_letter('d'), Direction::from_compass_letter('N')],
        [Some(Down), Some(Up)]
    );
}

fn shared_vocabulary<B: TileBoard>() -> Result<(), Box<dyn Error>> {
    let board: B = B::from_rows(&[[2, 2], [0, 8]])?;
    assert_eq!(board.to_string().parse::<B>()?, board);
    assert_eq!((board.rows(), board.columns(), board.get(Cell::new(1, 1))), (2, 2, Some(8)));
    assert!(board.row(1).unwrap().eq([0, 8]) && board.column(0).unwrap().eq([2, 0]));
    assert!(board.row(2).is_none() && board.column(2).is_none());
    assert_eq!(board.cells().last(), Some((Cell::new(1, 1), 8)));
    assert!(board.empty_cells().eq([Cell::new(1, 0)]));
    assert_eq!((board.empty_count(), board.largest_tile(), board.tile_sum()), (1, 8, 12));
    assert_eq!(board.with_tile(Cell::new(0, 0), 0)?.to_rows(), [[0, 2], [0, 8]]);

    let slides: [Slide<B>; 4] = board.slides()?;
    assert_eq!(board.slide(Left)?, Slide { board: "4 . / 8 .".parse()?, reward: 4, moved: true });
    let legal: MoveSet = board.legal_moves();
    let moves: MoveSetIter = legal.into_iter();
    assert!(moves.eq([Left, Right, Down]) && legal == MoveSet::legal_in(&slides));
    assert!(
        legal.contains(legal.choose(&mut seeded(1)).unwrap()) && legal.iter().len() == legal.len()
    );
    assert!(!board.is_game_over() && MoveSet::default().is_empty());

    let spawn: Spawn<B> = board.spawns(SpawnOdds::default()).next().unwrap();
    assert_eq!((spawn.cell, spawn.tile, spawn.probability), (Cell::new(1, 0), 2, 0.9));
    assert_eq!(board.spawn(SpawnOdds::with_fours(0.0).unwrap(), &mut seeded(1)), Some(spawn.board));

    let (canonical, symmetry): (B, Symmetry) = board.canonical();
    assert_eq!(canonical.transformed(symmetry.inverse()).as_ref(), Some(&board));
    assert_eq!(
        (board.symmetries(), Symmetry::Clockwise.map_direction(Up)),
        (&Symmetry::ALL[..], Right)
    );
    assert_eq!(board.into().play([Left]), "4 . / 8 .".parse()?);
    Ok(())
}

#[test]
fn boards() -> Result<(), Box<dyn Error>> {
    shared_vocabulary::<Board>()?;
    shared_vocabulary::<SmallBoard<2, 2>>()?;
    assert_eq!((Board::MAX_SIDE, Board::MAX_TILE_SUM, size_of::<SmallBoard>()), (64, 1 << 60, 8));
    assert_eq!(SmallBoard::try_from(&Board::new(4, 4)?)?, SmallBoard::<4, 4>::default());
    let board = SmallBoard::<2, 2>::from_raw(0x0003_0021)?;
    assert_eq!((board.to_rows(), board.to_raw()), (vec![vec![2, 4], vec![8, 0]], 0x0003_0021));
    assert_eq!(LineTable::new(|line: &[u8]| line[0]).sum(board), 7);
    Ok(())
}

#[test]
fn searching() {
    let board: Board = "2 2 / . 4".parse().unwrap();
    let mut solver = Solver::default();
    solver.threads(1).memory_limit(1 << 20).time_limit(None::<Duration>).node_limit(Some(1 << 20));
    solver.cancel_flag(Arc::default()).on_progress(
        |Progress { best_tile, upper_bound, nodes, elapsed, .. }| {
            let _: (u64, u64, u64, Duration) = (best_tile, upper_bound, nodes, elapsed);
        },
    );
    let Outcome { best_tile, upper_bound, moves, stopped, statistics, .. } =
        solver.best_play(&board, 5);
    assert_eq!((best_tile, upper_bound, moves, stopped), (8, 8, Some(vec![Left, Up]), None));
    let Statistics { nodes, cache_hits, memory, elapsed, .. } = statistics;
    let _: (u64, u64, usize, Duration) = (nodes, cache_hits, memory, elapsed);
    assert!(solver.best_tile(&board, 1).is_exact() && solver.best_tile(&board, 1).moves.is_none());

    let rows = board.to_rows();
    assert_eq!(tiles::best_tile(&board, 1), reference::tiles::best_tile(&rows, 1));
    assert_eq!(reference::tiles::best_play(&rows, 5), (8, vec![Left, Up]));
    assert_eq!(reference::tiles::slide(&rows, Right), (vec![vec![0, 4], vec![0, 4]], 4));
}

#[test]
fn dice() -> Result<(), Box<dyn Error>> {
    let turn = Orientation::default().roll(Right).spin_clockwise().spin_anticlockwise();
    assert_eq!(
        (turn.face_at(Face::Top), turn.compose(turn.inverse())),
        (Face::West, Orientation::IDENTITY)
    );
    assert_eq!(
        (Orientation::from_index(turn.index()), Orientation::all().len()),
        (Some(turn), Orientation::COUNT)
    );
    let mut die: Die<Face> = Die::new(Face::ALL).rotate(turn);
    die[Face::Top] = Face::Bottom;
    assert_eq!(
        die.faces(),
        [Face::Bottom, Face::North, Face::Top, Face::South, Face::Bottom, Face::East]
    );
    assert_eq!(Die::STANDARD.roll(Right).orientation(), turn);

    let grid = Grid::from_vec(2, 2, vec![7, 7, 7, 8])?;
    assert_eq!((Grid::from_rows(&grid.to_rows())?, Grid::MAX_CELLS), (grid.clone(), 1 << 28));
    assert_eq!(
        (grid.rows(), grid.columns(), grid.get(Cell::new(1, 1)), grid.as_slice()),
        (2, 2, Some(8), &[7, 7, 7, 8][..])
    );
    let regions = Regions::new(&grid);
    assert!(
        regions.labels().eq([0, 0, 0, 1]) && regions.sizes().eq([3, 1]) && regions.count() == 2
    );
    assert_eq!(
        [regions.label_at(Cell::new(1, 1)), regions.size_at(Cell::new(0, 1)), regions.size(1)],
        [Some(1), Some(3), Some(1)]
    );

    let mut walk =
        Walk::new(&grid, Pose { cell: Cell::new(1, 1), heading: Up, die: Die::STANDARD })?;
    walk.set_start(Pose::default())?;
    assert_eq!((walk.start(), walk.grid(), walk.regions().count()), (Pose::default(), &grid, 2));
    let Step { rolled, pose, number, region_size, points, .. } = walk.steps().next().unwrap();
    assert_eq!(
        (rolled, pose.heading, number, region_size, points),
        (Right, Up, 7u8, 3usize, 21u64)
    );
    let (finish, cycle): (Finish, Cycle) = (walk.after(1), walk.cycle());
    assert_eq!((finish.score, finish.pose), (21u128, pose));
    assert_eq!(
        walk.after(cycle.tail + cycle.length).score - walk.after(cycle.tail).score,
        cycle.score
    );

    let (rows, start) = (
        grid.to_rows(),
        reference::dice::State { row: 0, column: 0, heading: Right, faces: [1, 2, 3, 5, 4, 6] },
    );
    assert_eq!(
        (reference::dice::score(&rows, start, 1), reference::dice::regions(&rows)[1][1]),
        (21, (1, 1))
    );
    assert_eq!(reference::dice::walk(&rows, start).next().unwrap().1, 21);
    Ok(())
}

#[test]
fn reading() -> Result<(), Box<dyn Error>> {
    let Input { cases, skipped_lines, first_skipped_line, .. } =
        text::read_dice(&b"1\nnote\n2 2 9\n1 2\n3 4"[..], Layout::Counted)?;
    assert_eq!(cases, [DiceCase { grid: Grid::from_rows(&[[1, 2], [3, 4]])?, rolls: 9 }]);
    assert_eq!((skipped_lines, first_skipped_line), (1u64, Some(2u64)));
    let error: ReadError = text::read_tiles(&b"2\n2 2\n3 2"[..], Layout::default()).unwrap_err();
    assert_eq!(
        (error.kind(), error.line(), error.column(), error.looks_counted()),
        (ReadErrorKind::BadValue, 3, 1, false)
    );
    Ok(())
}

#[test]
fn reading_positions_and_answers() -> Result<(), Box<dyn Error>> {
    let input: Input<Board> = text::read_positions(&b"2 . 2\n=> 4"[..], Layout::Plain)?;
    let text::StatedAnswer { case, line, value, .. } = input.stated_answers[0];
    assert_eq!((case, line, value), (0usize, 2u64, 4u128));
    Ok(())
}

const _: &[()] = &[
    key::<tiles::FixedBoard<5, 5>>(),
    value::<tiles::Tuple>(),
    value::<tiles::Turn>(),
    shared::<tiles::FixedLineTable<3, 5>>(),
    shared::<tiles::Game<Board>>(),
    shared::<tiles::Hint>(),
    error::<tiles::OddsError>(),
    error::<tiles::StepAllError>(),
    error::<tiles::TupleError>(),
];

#[test]
fn playing() -> Result<(), Box<dyn Error>> {
    use slideroll::{Random, RandomFn};
    use tiles::{Expectimax, FixedBoard, FixedLineTable, Game, Hint, Tuple, Turn};

    shared_vocabulary::<FixedBoard<2, 2>>()?;
    let board = FixedBoard::<2, 2>::from_exponents(2, 2, &[1, 1, 0, 3])?;
    let (mut exponents, cell) = ([0u8; 4], Cell::new(1, 1));
    board.write_exponents(&mut exponents)?;
    assert_eq!((exponents[3], board.exponent(cell)?), (3, 3));
    assert_eq!(board.tuple_index(&Tuple::new(&[cell], 4)?)?, 3usize);
    assert_eq!(board.symmetric_forms().count(), 8);
    assert_eq!(FixedLineTable::new(|line: &[u8]| line[0].into()).sum(board), 3f32);

    let (odds, rng) = (SpawnOdds::from_weights(&[(8, 1.0)])?, &mut RandomFn(|| 0));
    assert_eq!(board.spawn_with(odds, rng.random_word()), Some("2 2 / 8 8".parse()?));
    let mut game: Game<FixedBoard<2, 2>> = Game::resume(board, 0, odds);
    let (Turn { reward, moved, .. }, mut turns) = (game.step(Left, rng)?, [Turn::default()]);
    tiles::step_all(&mut [board], &[Left], odds, rng, &mut turns)?;
    assert_eq!((reward, moved, game.score(), turns[0].reward), (4, true, 4, 4));

    let mut player: Expectimax<'static, FixedBoard<2, 2>> =
        Expectimax::with_value_function(|_| 0.0);
    player.odds(odds).loss_value(0.0).effort(9).depth(0).cut_off(0.0).memory_limit(1 << 10);
    player.time_limit(None::<Duration>).cancel_flag(Arc::default());
    let Hint { best, values, nodes, stopped, .. } = player.best_move(&board)?;
    assert_eq!((best, values), (Some(Left), [Some(4.0), None, Some(4.0), Some(0.0)]));
    assert_eq!((nodes, stopped), (0u64, None::<Stop>));
    assert_eq!(Solver::new().any_play(&board.into(), 1).moves, Some(vec![]));
    Ok(())
}

#[test]
fn codetree_and_refused_memory() -> Result<(), Box<dyn Error>> {
    let input = slideroll::text::read_codetree_dice(&b"2 7\n1 1\n2 3\n"[..], Layout::Plain)?;
    let DiceCase { grid, rolls } = &input.cases[0];
    assert_eq!((grid.to_rows(), *rolls), (vec![vec![1, 1], vec![2, 3]], 7));
    assert_eq!(slideroll::text::MAX_CASES, 100_000);

    let regions: Result<Regions, GridError> = Regions::try_new(grid);
    assert_eq!(regions?.count(), 3);
    assert_eq!(GridError::OutOfMemory.to_string(), WalkError::OutOfMemory.to_string());
    let cycle: Option<Cycle> = Walk::new(grid, Pose::default())?.cycle_within(1);
    assert_eq!(cycle, None);
    let outcome = Solver::new().stop_if_out_of_memory(true).best_tile(&"2 2".parse()?, 1);
    assert!(outcome.best_tile == 4 && outcome.stopped != Some(Stop::OutOfMemory));
    Ok(())
}

const _: &[()] = &[
    shared::<tiles::Endgames>(),
    shared::<tiles::Hint>(),
    shared::<tiles::Batch>(),
    value::<tiles::Source>(),
    error::<tiles::EndgameError>(),
    error::<tiles::ReplayError>(),
    error::<tiles::BatchError>(),
];

#[test]
fn the_player_and_replays() -> Result<(), Box<dyn Error>> {
    use tiles::tablebase::TableBuilder;
    use tiles::{Endgames, Game, Hint, Player, Source};

    let (board, odds): (Board, _) = ("2 4 / 8 .".parse()?, SpawnOdds::default());
    let mut player = Player::new();
    player.odds(odds).effort(9).memory_limit(1 << 20).node_limit(None::<u64>);
    player.time_limit(None::<Duration>).cancel_flag(Arc::default());
    let hint @ Hint { best, values, source, nodes, stopped, .. } = player.best_move(&board)?;
    assert_eq!((source, hint.chance(), stopped), (Source::Search, None::<f64>, None::<Stop>));
    assert!(nodes > 0u64 && hint.value(best.unwrap()) >= values[2].or(values[3]));

    let mut game = Game::resume(board, 0, odds);
    let (cell, tile): (Cell, u64) = game.clone().step(Down, &mut seeded(1))?.spawned().unwrap();
    assert_eq!(game.replay(Down, cell, tile)?.spawned(), Some((Cell::new(0, 1), tile)));

    // A file is no folder, so nothing is built.
    assert!(Endgames::open_or_build("Cargo.toml", TableBuilder::new(), |_: u64| ()).is_err());
    assert!(Endgames::open("Cargo.toml").map(|it| _ = player.endgames(Arc::new(it))).is_err());
    Ok(())
}

#[test]
fn tables() -> Result<(), Box<dyn Error>> {
    use tiles::tablebase::{BuildProgress, Formation, Probe, Table, TableBuilder};

    let drawn = Formation::new(2, 3)?.with_locked(Cell::new(0, 0))?.with_cap(Cell::new(1, 2), 4)?;
    assert_eq!(drawn.with_goal_cell(Cell::new(0, 1))?, "X * . / . . 4".parse()?);
    let odds = SpawnOdds::default();
    let formation = Formation::new(2, 2)?.with_goal(8)?.with_max_sum(64).with_odds(odds);
    assert_eq!((formation.rows(), formation.columns(), formation.odds()), (2, 2, odds));
    assert_eq!((formation.goal(), formation.max_sum()), (Some(8u64), Some(64u64)));

    let mut builder = TableBuilder::new();
    builder.threads(1).memory_limit(1 << 30).cancel_flag(Arc::default());
    builder.on_progress(|BuildProgress { done, elapsed, .. }| _ = (done + 0f64, elapsed.as_secs()));
    let table: Table = builder.build(&formation)?;
    table.verify()?;
    assert!(table.formation() == &formation && table.start_value() > Some(0.9));
    assert!(table.states() > table.afterstates() && table.file_size() > 200u64);
    let probe @ Probe { best, values, allowed, winning, .. } =
        table.probe(&"4 4 / . .".parse::<Board>()?)?;
    assert_eq!((best, probe.value(Left), values[1]), (Some(Left), Some(1.0), None));
    assert_eq!((allowed.len(), winning.len()), (3, 2));
    Ok(())
}

const _: &[()] = &[
    error::<tiles::LookaheadError>(),
    value::<slideroll::dice::Connectivity>(),
    value::<text::Cells>(),
    shared::<text::HeaderlessBoard>(),
];

#[test]
fn batches_and_batched_searches() -> Result<(), Box<dyn Error>> {
    use tiles::{Batch, BatchGame, Endgames, Hint, Lookahead};

    let odds = SpawnOdds::default();
    let mut batch = Batch::new(1, 3, [7u64])?;
    batch.end_on_idle(false).restart_when_ended(false).odds(odds);
    batch.winning_tile(Some(8u64)).step_limit(Some(1u32)).start_boards(&[2, 2, 0])?;
    batch.restart(0, None::<u64>)?;
    batch.step(&[Left])?;
    let BatchGame { generator, score, reward, has_ended, is_truncated, steps, .. } =
        batch.games()[0];
    assert_eq!((score, reward, has_ended, is_truncated, steps), (8u64, 8u64, true, true, 1u32));
    batch.replace(&[0usize], &[1, 0, 0], &[BatchGame::from_parts(generator, 0, false)])?;
    let mut cells = [0u8; 3];
    Batch::resume(1, 3, &[1, 0, 0], batch.games().to_vec())?.write_exponents(&mut cells)?;
    assert_eq!((cells, batch.games()[0].legal_moves.len()), ([1, 0, 0], 1));

    let mut lookahead = Lookahead::<Board>::new(0u8, 0f64, odds);
    lookahead.memory_limit(1 << 20).add(&"2 .".parse()?)?;
    let advice: Vec<Hint> = lookahead.advice(&vec![3f64; lookahead.afterstates().len()])?;
    assert_eq!(advice[0].values[2], Some(3.0));
    lookahead.clear();
    assert!(lookahead.memory() == 0usize && Endgames::serve(4, 4, odds));

    let corners = slideroll::dice::Connectivity::Eight;
    assert_eq!(Regions::of_values(2, 2, &["a", "b", "b", "a"], corners)?.count(), 2);
    Ok(())
}
