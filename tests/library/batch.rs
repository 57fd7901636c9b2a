use rand::RngExt;
use slideroll::tiles::{Batch, BatchError, BatchGame, Board, SpawnOdds, TileBoard};
use slideroll::{Direction, reference};

use crate::random::seeded;

fn exponents(batch: &Batch, cells: usize) -> Vec<u8> {
    let mut exponents = vec![0; batch.games().len() * cells];
    batch.write_exponents(&mut exponents).unwrap();
    exponents
}

/// The games are more than one block, and those of 4x4 outgrow the small board.
#[test]
fn every_step_follows_the_rules_and_no_game_depends_on_another() {
    const GAMES: usize = 260;
    for (case, (rows, columns)) in [(4, 4), (2, 4), (4, 3), (5, 5), (1, 9)].into_iter().enumerate()
    {
        let (rng, cells) = (&mut seeded(1), rows * columns);
        let (ends_on_idle, restarts) = (case % 2 == 1, case > 1);
        let mut start = exponents(&Batch::new(rows, columns, 0..GAMES as u64).unwrap(), cells);
        start[(GAMES - 2) * cells..][..4].fill(14);
        let resumed = |games: std::ops::Range<usize>| {
            let boards = &start[games.start * cells..games.end * cells];
            let games = games.map(|game| BatchGame::from_parts(game as u64, 0, false));
            let mut batch = Batch::resume(rows, columns, boards, games).unwrap();
            batch.end_on_idle(ends_on_idle).restart_when_ended(restarts);
            batch
        };
        let (mut batch, mut last_three) = (resumed(0..GAMES), resumed(GAMES - 3..GAMES));
        let boards = |batch: &Batch| -> Vec<Board> {
            let board = |cells: &[u8]| Board::from_exponents(rows, columns, cells).unwrap();
            exponents(batch, cells).chunks(cells).map(board).collect()
        };
        for step in 0..30 {
            let moves: Vec<_> = (0..GAMES)
                .map(|_| Direction::ALL[if step < 2 { 0 } else { rng.random_range(0..4) }])
                .collect();
            let (before, games) = (boards(&batch), batch.games().to_vec());
            batch.step(&moves).unwrap();
            last_three.step(&moves[GAMES - 3..]).unwrap();
            assert_eq!(batch.games()[GAMES - 3..], *last_three.games());

            for (index, (board, game)) in boards(&batch).iter().zip(batch.games()).enumerate() {
                let (old, was) = (&before[index], games[index]);
                assert_eq!(game.legal_moves, board.legal_moves());
                if was.has_ended {
                    let is_new = game.score == 0 && board.empty_count() == cells - 2;
                    assert!(game.reward == 0 && if restarts { is_new } else { board == old });
                    continue;
                }
                let (after, reward) = reference::tiles::slide(&old.to_rows(), moves[index]);
                let is_idle = after == old.to_rows();
                let changes = after.concat().into_iter().zip(board.to_rows().concat());
                let changes: Vec<_> = changes.filter(|(old, new)| old != new).collect();
                assert!(if is_idle {
                    changes.is_empty()
                } else {
                    matches!(changes[..], [(0, 2 | 4)])
                });
                assert_eq!((game.reward, game.score), (reward, was.score + reward));
                assert_eq!(game.has_ended, board.is_game_over() || is_idle && ends_on_idle);
            }
        }
    }
}

/// As a stored pickle of the Python environment has it.
#[test]
fn a_seed_gives_the_game_that_it_always_gave() {
    let mut batch = Batch::new(2, 3, [1]).unwrap();
    batch.restart(0, Some(5)).unwrap();
    assert_eq!(batch.games(), Batch::new(2, 3, [5]).unwrap().games());
    for direction in Direction::ALL.repeat(2) {
        batch.step(&[direction]).unwrap();
    }
    assert_eq!(exponents(&batch, 6), [1, 0, 3, 1, 3, 1]);
    assert_eq!((batch.games()[0].generator, batch.games()[0].score), (0xf07e_bbe5_4b1b_bf64, 28));
}

#[test]
fn wrong_lengths_and_boards_are_refused() {
    let mut batch = Batch::new(2, 2, 0..3).unwrap();
    assert_eq!(batch.step(&[Direction::Up]), Err(BatchError::Length { expected: 3, found: 1 }));
    assert_eq!(
        batch.write_exponents(&mut [0; 4]),
        Err(BatchError::Length { expected: 12, found: 4 })
    );
    assert_eq!(batch.restart(3, None), Err(BatchError::NoSuchGame(3)));
    assert!(matches!(Batch::new(0, 4, [1]), Err(BatchError::Shape)));
    let resumed =
        Batch::resume(2, 2, &[1, 1, 1, 1, 1, 99, 1, 1, 1, 1, 1, 1], batch.games().to_vec());
    assert!(matches!(resumed, Err(BatchError::Board { game: 1, .. })));
}

#[test]
fn games_start_from_the_pool_and_end_by_a_win_or_the_limit() {
    let mut batch = Batch::new(1, 4, 0..200).unwrap();
    batch.odds(SpawnOdds::from_weights(&[(8, 1.0)]).unwrap()).restart_when_ended(true);
    batch
        .winning_tile(Some(64))
        .step_limit(Some(2))
        .start_boards(&[5, 5, 0, 0, 1, 0, 0, 0])
        .unwrap();
    let wins: Vec<_> = exponents(&batch, 4).chunks(4).map(|cells| cells[0] == 5).collect();
    assert!((70..130).contains(&wins.iter().filter(|&&wins| wins).count()));

    let mut step = |direction| {
        batch.step(&[direction; 200]).unwrap();
        let tile_sum = |cells: &[u8]| Board::from_exponents(1, 4, cells).unwrap().tile_sum();
        let sums: Vec<_> = exponents(&batch, 4).chunks(4).map(tile_sum).collect();
        let games =
            batch.games().iter().map(|game| (game.has_ended, game.is_truncated, game.steps));
        sums.into_iter().zip(games).collect::<Vec<_>>()
    };
    let (first, second, third) = (step(Direction::Right), step(Direction::Up), step(Direction::Up));
    for (index, wins) in wins.into_iter().enumerate() {
        assert_eq!(first[index], (if wins { 72 } else { 10 }, (wins, false, 1)));
        let restarted = if wins { second[index] } else { third[index] };
        assert!(matches!(restarted, (2 | 64, (false, false, 0))));
        assert!(wins || second[index] == (10, (false, true, 2)));
    }
    assert_eq!(batch.start_boards(&[1, 0, 0, 0, 1, 2, 1, 2]).err(), Some(BatchError::NoMove(1)));
}

#[test]
fn odds_and_start_boards_hold_for_the_games_that_were_not_played_yet() {
    let state = |batch: &Batch| (exponents(batch, 16), batch.games().to_vec());
    let new = || Batch::new(4, 4, 0..20).unwrap();
    // Its games count as played, so only a restart changes them.
    let resumed = || Batch::resume(4, 4, &state(&new()).0, state(&new()).1).unwrap();
    let settings: [fn(&mut Batch); 3] = [
        |batch| _ = batch.odds(SpawnOdds::from_weights(&[(8, 1.0), (16, 1.0)]).unwrap()),
        |batch| _ = batch.odds(SpawnOdds::from_weights(&[(32_768, 1.0)]).unwrap()),
        |batch| _ = batch.start_boards(&[[3; 16], [17; 16]].concat()).unwrap(),
    ];
    for set in settings {
        let (mut batch, mut twin) = (new(), resumed());
        batch.restart(0, Some(99)).unwrap();
        set(&mut batch);
        set(&mut twin);
        assert_eq!(state(&twin), state(&new()));
        twin.restart(0, Some(99)).unwrap();
        (1..20).for_each(|index| twin.restart(index, Some(index as u64)).unwrap());
        assert_eq!(state(&batch), state(&twin));

        let [restarted, twin] = [new(), resumed()].map(|mut batch| {
            set(&mut batch);
            (0..20).for_each(|index| batch.restart(index, None).unwrap());
            state(&batch)
        });
        assert_eq!(restarted, twin);

        let (mut stepped, mut replaced) = (new(), new());
        stepped.step(&[Direction::Left; 20]).unwrap();
        replaced.replace(&[0], &[1; 16], &[BatchGame::from_parts(1, 7, false)]).unwrap();
        let before = state(&stepped);
        set(&mut stepped);
        set(&mut replaced);
        assert_eq!(state(&stepped), before);
        assert_eq!(state(&replaced).0, [&[1; 16], &state(&batch).0[16..]].concat());
    }
}

#[test]
fn tiles_that_a_small_board_cannot_merge_may_come_by_any_way() {
    let (mut pair, game) = ([0; 16], BatchGame::from_parts(1, 7, false));
    pair[..2].fill(15);
    for way in 0..3 {
        let mut batch = Batch::new(4, 4, [1]).unwrap();
        match way {
            0 => batch.replace(&[0], &pair, &[game]),
            1 => batch.start_boards(&pair).map(drop),
            _ => batch.odds(SpawnOdds::from_weights(&[(32_768, 1.0)]).unwrap()).restart(0, None),
        }
        .unwrap();
        Direction::ALL.into_iter().for_each(|direction| batch.step(&[direction]).unwrap());
        assert!(batch.games()[0].score >= 65_536, "{way}");
    }
}

#[test]
fn a_refused_replacement_changes_no_game() {
    let mut batch = Batch::new(1, 3, 0..2).unwrap();
    let (before, games) = (exponents(&batch, 3), [BatchGame::from_parts(1, 7, false); 2]);
    assert_eq!(batch.replace(&[0, 2], &[1; 6], &games), Err(BatchError::NoSuchGame(2)));
    let refused = batch.replace(&[0, 1], &[1, 1, 1, 1, 1, 99], &games);
    assert!(matches!(refused, Err(BatchError::Board { game: 1, .. })));
    assert_eq!(exponents(&batch, 3), before);
    assert!(matches!(Batch::new(4, 4, 0..u64::MAX >> 8), Err(BatchError::OutOfMemory)));
}

#[test]
fn a_hundred_idle_steps_in_a_row_truncate_a_game() {
    for step_limit in [None, Some(1000)] {
        let games = [BatchGame::from_parts(1, 0, false); 2];
        let mut batch = Batch::resume(1, 4, &[5, 0, 0, 0, 5, 0, 0, 0], games).unwrap();
        batch.step_limit(step_limit);
        let mut truncated_at = [None; 2];
        for step in 1..=250 {
            // Up is idle on one row. The second game moves once, just in time.
            let second = if step == 100 { Direction::Right } else { Direction::Up };
            batch.step(&[Direction::Up, second]).unwrap();
            for (at, game) in truncated_at.iter_mut().zip(batch.games()) {
                *at = at.or(game.is_truncated.then_some(step));
                assert!(!game.has_ended);
            }
        }
        assert_eq!(truncated_at, [Some(100), Some(200)]);
        batch.restart_when_ended(true).step(&[Direction::Up; 2]).unwrap();
        assert!(batch.games().iter().all(|game| !game.is_truncated && game.idle_steps == 0));
    }
}

#[test]
fn threads_change_no_game() {
    // The last part is short, and one game in it outgrows the small board.
    let count = 2 * 8192 + 700;
    for side in [4, 8] {
        let play = |threads: usize| {
            let mut batch = Batch::new(side, side, 0..count as u64).unwrap();
            let (mut exponents, mut scores) = (vec![0; count * side * side], vec![0; count]);
            exponents[..4].fill(14);
            let game = BatchGame::from_parts(1, 0, false);
            batch.replace(&[count - 1], &exponents[..side * side], &[game]).unwrap();
            batch.threads(threads.max(1)).restart_when_ended(true);
            for step in 0..12 {
                let moves: Vec<_> =
                    (0..count).map(|game| Direction::ALL[(game + 1) * step % 4]).collect();
                if threads == 0 {
                    batch
                        .step(&moves)
                        .and_then(|()| batch.write_exponents(&mut exponents))
                        .unwrap();
                    scores = batch.games().iter().map(|game| game.score).collect();
                    continue;
                }
                let write = |scores: &mut [u64], games: &[BatchGame]| {
                    scores.iter_mut().zip(games).for_each(|(score, game)| *score = game.score);
                };
                batch
                    .step_and_write(&moves, &mut exponents, scores.chunks_mut(Batch::PART), write)
                    .unwrap();
            }
            (exponents, scores, batch.games().to_vec())
        };
        let plain = play(0);
        assert!(plain.0.contains(&16) && play(1) == plain && play(3) == plain);
    }
}
