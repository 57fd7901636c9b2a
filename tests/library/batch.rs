use rand::RngExt;
use slideroll::tiles::{Batch, BatchError, BatchGame, Board, TileBoard};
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
