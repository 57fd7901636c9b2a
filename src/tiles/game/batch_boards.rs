//! The step of a batch, on whichever kind of board suits it.

use super::Game;
use crate::tiles::boards::{
    Board, BoardError, BoardJob, MoveSet, SmallBoard, SpawnOdds, TileBoard,
};
use crate::{Direction, RandomFn};

/// Games that slide before any of them spawns. A `u8` holds a place among them.
const BLOCK: usize = 256;

/// All of one game of a [`Batch`](super::Batch) but its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchGame {
    /// The whole state of its generator.
    pub generator: u64,
    /// The sum of its rewards so far.
    pub score: u64,
    /// The reward of the last step.
    pub reward: u64,
    /// The moves that would change its board.
    pub legal_moves: MoveSet,
    /// Whether it has no move left, or was [ended by an idle one](super::Batch::end_on_idle).
    pub has_ended: bool,
}

impl BatchGame {
    /// A game for [`Batch::resume`](super::Batch::resume), which fills in its legal moves.
    pub fn resume(generator: u64, score: u64, has_ended: bool) -> Self {
        Self { generator, score, reward: 0, legal_moves: MoveSet::default(), has_ended }
    }

    /// One round mixes the seed, so that neighbouring seeds share nothing.
    pub(super) fn seeded(mut seed: u64) -> Self {
        Self::resume(wyrand(&mut seed), 0, false)
    }
}

/// Wang Yi's generator, version 4.2. Stored games lean on it, so no dependency may change it.
#[inline(always)]
fn wyrand(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x2d35_8dcc_aa6c_78a5);
    let product = u128::from(*state) * u128::from(*state ^ 0x8bb8_4b93_962e_acc9);
    product as u64 ^ (product >> u64::BITS) as u64
}

#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    pub(super) ends_on_idle: bool,
    pub(super) restarts: bool,
}

pub(super) trait Boards: Send + Sync {
    /// Steps the games from `first` on. A small board that would overflow stops it there.
    fn step(
        &mut self,
        first: usize,
        games: &mut [BatchGame],
        moves: &[Direction],
        rules: Rules,
    ) -> Option<usize>;
    fn restart(&mut self, index: usize, game: &mut BatchGame);
    fn find_legal_moves(&self, games: &mut [BatchGame]);
    fn write_exponents(&self, exponents: &mut [u8]);
}

/// The small board is the fastest for 4x4, until some game outgrows it.
pub(super) fn boards_for(
    empty: &Board,
    exponents: &[u8],
    may_be_small: bool,
) -> Result<Box<dyn Boards>, BoardError> {
    let small = SmallBoard::<4, 4>::try_from(empty).ok().filter(|_| may_be_small);
    let boards = small.and_then(|small| FromExponents(exponents).run(small).ok());
    boards.map_or_else(|| empty.with_fastest_kind(FromExponents(exponents)), Ok)
}

struct FromExponents<'a>(&'a [u8]);

impl BoardJob for FromExponents<'_> {
    type Output = Result<Box<dyn Boards>, BoardError>;

    fn run<B: TileBoard>(self, empty: B) -> Self::Output {
        let (rows, columns) = (empty.rows(), empty.columns());
        let boards =
            self.0.chunks(rows * columns).map(|cells| B::from_exponents(rows, columns, cells));
        Ok(Box::new(BoardsOf { boards: boards.collect::<Result<_, _>>()?, empty }))
    }
}

struct BoardsOf<B> {
    empty: B,
    boards: Vec<B>,
}

#[inline(never)]
fn restart<B: TileBoard>(board: &mut B, empty: &B, game: &mut BatchGame) {
    let rng = &mut RandomFn(|| wyrand(&mut game.generator));
    *board = Game::start(empty.clone(), SpawnOdds::default(), rng).board().clone();
    *game = BatchGame::resume(game.generator, 0, false);
    find_legal_moves(board, game);
}

#[inline(always)]
fn find_legal_moves(board: &impl TileBoard, game: &mut BatchGame) {
    game.legal_moves = board.legal_moves();
    game.has_ended |= game.legal_moves.is_empty();
}

impl<B: TileBoard> Boards for BoardsOf<B> {
    /// Whether a move is idle cannot be predicted. So one loop slides and lists the games that moved,
    /// without a branch, and the next ones work through that list.
    fn step(
        &mut self,
        first: usize,
        games: &mut [BatchGame],
        moves: &[Direction],
        rules: Rules,
    ) -> Option<usize> {
        for start in (first..games.len()).step_by(BLOCK) {
            let block = start..games.len().min(start + BLOCK);
            let (boards, games, moves) =
                (&mut self.boards[block.clone()], &mut games[block.clone()], &moves[block]);
            let (mut moved, mut count, mut overflowing) = ([0u8; BLOCK], 0, None);
            for (place, (board, game)) in boards.iter_mut().zip(&mut *games).enumerate() {
                if game.has_ended {
                    game.reward = 0;
                    if rules.restarts {
                        restart(board, &self.empty, game);
                    }
                    continue;
                }
                let Ok(slide) = board.slide(moves[place]) else {
                    overflowing = Some(start + place);
                    break;
                };
                (*board, game.reward) = (slide.board, slide.reward);
                game.score = game.score.saturating_add(slide.reward);
                game.has_ended = rules.ends_on_idle & !slide.moved;
                moved[count % BLOCK] = place as u8;
                count += usize::from(slide.moved);
            }
            let moved = || moved[..count].iter().map(|&place| usize::from(place));
            for place in moved() {
                let random = wyrand(&mut games[place].generator);
                if let Some(spawned) = boards[place].spawn_with(SpawnOdds::default(), random) {
                    boards[place] = spawned;
                }
            }
            moved().for_each(|place| find_legal_moves(&boards[place], &mut games[place]));
            if overflowing.is_some() {
                return overflowing;
            }
        }
        None
    }

    fn restart(&mut self, index: usize, game: &mut BatchGame) {
        restart(&mut self.boards[index], &self.empty, game);
    }

    fn find_legal_moves(&self, games: &mut [BatchGame]) {
        self.boards.iter().zip(games).for_each(|(board, game)| find_legal_moves(board, game));
    }

    fn write_exponents(&self, exponents: &mut [u8]) {
        let cells = exponents.chunks_exact_mut(self.empty.rows() * self.empty.columns());
        for (board, cells) in self.boards.iter().zip(cells) {
            board.write_exponents(cells).expect("the boards were made from exponents");
        }
    }
}
