//! A `Batch` under all its rules against the naive slide, with each game's whole state compared after
//! every call.
#![no_main]

use arbitrary::Arbitrary;
use slideroll::Direction;
use slideroll::reference::tiles::slide;
use slideroll::tiles::{Batch, BatchError, BatchGame, MoveSet, SpawnOdds};
use slideroll_fuzz::{Move, Tiles};

const GAMES: usize = 3;
const CALLS: usize = 16;
const SPAWNS: [&[(u64, f64)]; 4] =
    [&[(2, 0.9), (4, 0.1)], &[(8, 1.0)], &[(2, 1.0), (16_384, 3.0)], &[(32_768, 1.0)]];

type Rows = Vec<Vec<u64>>;

#[derive(Arbitrary, Debug)]
struct Rules {
    odds: u8,
    ends_on_idle: bool,
    restarts: bool,
    has_start_board: bool,
    winning_exponent: Option<u8>,
    step_limit: Option<u8>,
}

#[derive(Arbitrary, Debug)]
enum Call {
    Step([Move; GAMES]),
    /// The same move in each game, which also makes steps as common as the other calls together.
    StepAlike(Move),
    Restart(u8, Option<u8>),
    Replace(u8),
}

fn legal_moves(rows: &Rows) -> MoveSet {
    let bit = |way: Direction| u8::from(slide(rows, way).0 != *rows) << way.index();
    let bits: u8 = Direction::ALL.map(bit).iter().sum();
    MoveSet::from_bits(bits).unwrap()
}

fn new_game(rows: &Rows, generator: u64, score: u64) -> BatchGame {
    let mut game = BatchGame::from_parts(generator, score, legal_moves(rows).is_empty());
    game.legal_moves = legal_moves(rows);
    game
}

struct Referee {
    rules: Rules,
    /// The board to start from or to replace a game with, which also gives the shape.
    given: Rows,
}

impl Referee {
    fn spawns(&self) -> &'static [(u64, f64)] {
        SPAWNS[usize::from(self.rules.odds) % SPAWNS.len()]
    }

    fn winning_tile(&self) -> Option<u64> {
        self.rules.winning_exponent.map(|exponent| 1 << (exponent % 20))
    }

    fn games(&self, batch: &Batch) -> Vec<(Rows, BatchGame)> {
        let (cells, columns) = (self.given.concat().len(), self.given[0].len());
        let mut exponents = vec![0; GAMES * cells];
        batch.write_exponents(&mut exponents).unwrap();
        let tiles: Vec<u64> = exponents.iter().map(|&exponent| 1 << exponent & !1).collect();
        let boards =
            tiles.chunks(cells).map(|tiles| tiles.chunks(columns).map(Vec::from).collect());
        boards.zip(batch.games().iter().copied()).collect()
    }

    fn assert_spawned(&self, before: &[u64], after: &Rows, count: usize) {
        let changes = before.iter().zip(after.concat()).filter(|&(&old, new)| old != new);
        let changes: Vec<_> = changes.collect();
        assert_eq!(changes.len(), count);
        for (&old, new) in changes {
            assert!(old == 0 && self.spawns().iter().any(|&(tile, _)| tile == new));
        }
    }

    fn assert_started(&self, (rows, game): &(Rows, BatchGame)) {
        if self.rules.has_start_board && !legal_moves(&self.given).is_empty() {
            assert_eq!(*rows, self.given);
        } else {
            let cells = rows.concat().len();
            self.assert_spawned(&vec![0; cells], rows, cells.min(2));
        }
        assert_eq!(*game, new_game(rows, game.generator, 0));
    }

    fn assert_stepped(&self, old: &(Rows, BatchGame), way: Direction, new: &(Rows, BatchGame)) {
        let mut game = old.1;
        game.reward = 0;
        if game.has_ended || game.is_truncated {
            if self.rules.restarts {
                return self.assert_started(new);
            }
            return assert_eq!((&new.0, new.1), (&old.0, game));
        }
        let (slid, reward) = slide(&old.0, way);
        let is_idle = slid == old.0;
        self.assert_spawned(&slid.concat(), &new.0, usize::from(!is_idle));
        if is_idle {
            (game.idle_steps, game.has_ended) = (game.idle_steps + 1, self.rules.ends_on_idle);
        } else {
            assert_ne!(new.1.generator, game.generator);
            (game.generator, game.idle_steps) = (new.1.generator, 0);
            (game.reward, game.score) = (reward, game.score + reward);
            game.legal_moves = legal_moves(&new.0);
            let largest = new.0.concat().into_iter().max();
            let has_won = self.winning_tile().is_some() && largest >= self.winning_tile();
            game.has_ended = has_won || game.legal_moves.is_empty();
        }
        game.steps += u32::from(self.rules.step_limit.is_some());
        game.is_truncated = game.idle_steps == BatchGame::IDLE_LIMIT
            || self.rules.step_limit.is_some_and(|limit| game.steps >= limit.into());
        assert_eq!(new.1, game);
    }

    fn step(&self, batch: &mut Batch, moves: [Direction; GAMES]) {
        let before = self.games(batch);
        batch.step(&moves).unwrap();
        for ((old, way), new) in before.iter().zip(moves).zip(self.games(batch)) {
            self.assert_stepped(old, way, &new);
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: (Rules, [u8; GAMES], [Call; CALLS], Tiles<9>)| {
    let (mut rules, seeds, calls, Tiles(mut given)) = input;
    let seeds = seeds.map(u64::from);
    rules.step_limit = rules.step_limit.map(|limit| limit % CALLS as u8);
    // Exponents have no tile of 1.
    given.iter_mut().flatten().for_each(|tile| *tile &= !1);
    let exponent = |tile: &u64| tile.checked_ilog2().unwrap_or(0) as u8;
    let exponents: Vec<_> = given.iter().flatten().map(exponent).collect();
    let referee = Referee { rules, given };
    let Referee { rules, given } = &referee;

    let mut batch = Batch::new(given.len(), given[0].len(), seeds).unwrap();
    batch.odds(SpawnOdds::from_weights(referee.spawns()).unwrap());
    batch.end_on_idle(rules.ends_on_idle).restart_when_ended(rules.restarts);
    batch.winning_tile(referee.winning_tile()).step_limit(rules.step_limit.map(u32::from));
    if rules.has_start_board {
        let refusal = legal_moves(given).is_empty().then_some(BatchError::NoMove(0));
        assert_eq!(batch.start_boards(&exponents).err(), refusal);
    }
    let first = referee.games(&batch);
    first.iter().for_each(|game| referee.assert_started(game));

    for call in calls {
        let mut expected = referee.games(&batch);
        match call {
            Call::Step(moves) => referee.step(&mut batch, moves.map(Direction::from)),
            Call::StepAlike(way) => referee.step(&mut batch, [way.into(); GAMES]),
            Call::Restart(index, seed) => {
                let index = usize::from(index) % GAMES;
                batch.restart(index, seed.map(u64::from)).unwrap();
                referee.assert_started(&referee.games(&batch)[index]);
                batch.restart(index, Some(seeds[index])).unwrap();
                expected[index] = first[index].clone();
                assert_eq!(referee.games(&batch), expected);
            }
            Call::Replace(index) => {
                let (index, game) =
                    (usize::from(index) % GAMES, BatchGame::from_parts(1, 7, false));
                batch.replace(&[index], &exponents, &[game]).unwrap();
                expected[index] = (given.clone(), new_game(given, 1, 7));
                assert_eq!(referee.games(&batch), expected);
            }
        }
    }
    // Only the idle limit needs this many steps. They are slow, so most inputs leave them out.
    if rules.step_limit.is_none() && !rules.ends_on_idle && seeds[0] % 4 == 3 {
        (0..=BatchGame::IDLE_LIMIT).for_each(|_| referee.step(&mut batch, [Direction::Up; GAMES]));
    }
});
