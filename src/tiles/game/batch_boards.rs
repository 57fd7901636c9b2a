//! The step of a batch, on whichever kind of board suits it.

use super::Game;
use crate::support::memory::has_room;
use crate::tiles::boards::{
    Board, BoardError, BoardJob, MoveSet, SmallBoard, SpawnOdds, TileBoard,
};
use crate::tiles::rows::bytes::MAX_SIDE;
use crate::{Direction, RandomFn};

/// Games that slide before any of them spawns. A `u8` holds a place among them.
const BLOCK: usize = 256;
/// The games that one thread steps and writes at a time, while they are in its cache.
pub(super) const PART: usize = 1024;
/// Two tiles with this exponent would overflow a small board.
pub(super) const LAST_SMALL: u8 = 15;

/// All of one game of a [`Batch`](super::Batch) but its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchGame {
    /// The whole state of its generator.
    pub generator: u64,
    /// The sum of its rewards since it started. It stops at `u64::MAX`.
    pub score: u64,
    /// The reward of the last step.
    pub reward: u64,
    /// The moves that would change its board, even if an idle one has ended the game.
    pub legal_moves: MoveSet,
    /// Whether it has no move left, was [ended by an idle one](super::Batch::end_on_idle), or has
    /// [won](super::Batch::winning_tile).
    pub has_ended: bool,
    /// Whether it has met the [step limit](super::Batch::step_limit) or the
    /// [idle limit](Self::IDLE_LIMIT). It then rests as if it had ended.
    pub is_truncated: bool,
    /// Its steps so far, idle ones too. They are counted only under a step limit.
    pub steps: u32,
    /// Its idle steps since the last one that changed its board.
    pub idle_steps: u8,
}

impl BatchGame {
    /// A game is truncated after this many idle steps in a row, since a policy that sees only the
    /// board may repeat one for ever. Random play does so from at most one board in 10^12.
    pub const IDLE_LIMIT: u8 = 100;

    /// A game for [`Batch::resume`](super::Batch::resume), with no steps counted. To be truncated
    /// when the stored game would be, it also needs its `steps`, `idle_steps` and `is_truncated`.
    pub fn from_parts(generator: u64, score: u64, has_ended: bool) -> Self {
        let (reward, legal_moves, is_truncated, steps, idle_steps) = Default::default();
        Self { generator, score, reward, legal_moves, has_ended, is_truncated, steps, idle_steps }
    }

    /// One round mixes the seed, so that neighbouring seeds share nothing.
    pub(super) fn seeded(mut seed: u64) -> Self {
        Self::from_parts(wyrand(&mut seed), 0, false)
    }
}

/// Why a [`Batch`](super::Batch) refused a call, which then changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// A side is not from 1 to 64.
    #[error("a board has sides of 1 to 64")]
    Shape,
    /// No board can hold the tiles of one game.
    #[error("game {game} (from 0): {cause}")]
    Board {
        /// The game's index.
        game: usize,
        /// What is wrong with its tiles.
        cause: BoardError,
    },
    /// A slice does not have one move for each game, or one exponent for each of their cells.
    #[error("the games need {expected} entries, not {found}")]
    Length {
        /// The length that the games need.
        expected: usize,
        /// The length of the slice.
        found: usize,
    },
    /// No game has this index.
    #[error("there is no game {0} (from 0)")]
    NoSuchGame(usize),
    /// The start board with this index has no legal move.
    #[error("start board {0} (from 0) has no legal move")]
    NoMove(usize),
    /// The system refused the memory for the games.
    #[error("there is not enough memory for the games")]
    OutOfMemory,
}

pub(super) fn ensure_room(count: usize, bytes_each: usize) -> Result<(), BatchError> {
    /// Asking for less would take longer than making the games.
    const FEW_BYTES: usize = 1 << 20;
    let bytes = count.saturating_mul(bytes_each);
    if bytes < FEW_BYTES || has_room(bytes) { Ok(()) } else { Err(BatchError::OutOfMemory) }
}

/// Wang Yi's generator, version 4.2. Stored games lean on it, so no dependency may change it.
#[inline(always)]
pub(crate) fn wyrand(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x2d35_8dcc_aa6c_78a5);
    let product = u128::from(*state) * u128::from(*state ^ 0x8bb8_4b93_962e_acc9);
    product as u64 ^ (product >> u64::BITS) as u64
}

#[derive(Default)]
pub(super) struct Rules {
    pub(super) ends_on_idle: bool,
    pub(super) restarts: bool,
    /// `None` for the real game's, for which the step is compiled.
    pub(super) odds: Option<SpawnOdds>,
    /// The exponents of the boards that games start from. With none, two tiles spawn.
    pub(super) starts: Vec<u8>,
    pub(super) winning_tile: Option<u64>,
    pub(super) step_limit: Option<u32>,
}

pub(super) trait Boards: Send + Sync {
    /// Says whether some board may have outgrown this kind.
    fn step(&mut self, games: &mut [BatchGame], moves: &[Direction], rules: &Rules) -> bool;
    fn restart(&mut self, index: usize, game: &mut BatchGame, rules: &Rules);
    /// This kind must be able to hold the exponents.
    fn replace(&mut self, index: usize, game: &mut BatchGame, exponents: &[u8]);
    fn is_small(&self) -> bool;
    fn find_legal_moves(&self, games: &mut [BatchGame]);
    fn write_exponents(&self, exponents: &mut [u8]);
}

/// The small board is the fastest for 4x4 and 3x4, until the `largest` exponent to come outgrows it.
pub(super) fn boards_for(empty: &Board, exponents: &[u8], largest: u8) -> Made {
    let job = |is_small| FromExponents { exponents, is_small };
    match (empty.rows(), empty.columns(), largest < LAST_SMALL) {
        (4, 4, true) => job(true).run(SmallBoard::<4, 4>::default()),
        #[cfg(feature = "fast-shapes")]
        (3, 4, true) => job(true).run(SmallBoard::<3, 4>::default()),
        #[cfg(feature = "fast-shapes")]
        (8, 8, _) => job(false).run(crate::tiles::boards::FixedBoard::<8, 8>::default()),
        _ => empty.with_fastest_kind(job(false)),
    }
}

/// The boards of each [`PART`] of the games.
type Made = Result<Vec<Box<dyn Boards>>, BatchError>;

struct FromExponents<'a> {
    exponents: &'a [u8],
    is_small: bool,
}

impl BoardJob for FromExponents<'_> {
    type Output = Made;

    fn run<B: TileBoard>(self, empty: B) -> Made {
        let (rows, columns) = (empty.rows(), empty.columns());
        let count = self.exponents.len() / (rows * columns);
        let is_on_heap = rows.max(columns) > MAX_SIDE;
        let heap_bytes = usize::from(is_on_heap) * rows * columns.next_multiple_of(MAX_SIDE);
        ensure_room(count, size_of::<B>() + heap_bytes)?;
        let board = |game: usize| {
            let cells = &self.exponents[game * rows * columns..][..rows * columns];
            B::from_exponents(rows, columns, cells)
                .map_err(|cause| BatchError::Board { game, cause })
        };
        let part = |first: usize| -> Result<Box<dyn Boards>, _> {
            let boards = (first..count.min(first + PART)).map(board).collect::<Result<_, _>>()?;
            Ok(Box::new(BoardsOf { boards, empty: empty.clone(), is_small: self.is_small }))
        };
        (0..count).step_by(PART).map(part).collect()
    }
}

struct BoardsOf<B> {
    empty: B,
    boards: Vec<B>,
    is_small: bool,
}

#[inline(never)]
fn board_like<B: TileBoard>(empty: &B, exponents: &[u8]) -> B {
    B::from_exponents(empty.rows(), empty.columns(), exponents).expect("the batch checked these")
}

#[inline(never)]
fn restart<B: TileBoard>(board: &mut B, empty: &B, game: &mut BatchGame, rules: &Rules) {
    *board = if rules.starts.is_empty() {
        let rng = &mut RandomFn(|| wyrand(&mut game.generator));
        Game::start(empty.clone(), rules.odds.unwrap_or_default(), rng).board().clone()
    } else {
        let cells = empty.rows() * empty.columns();
        let scaled = u128::from(wyrand(&mut game.generator)) * (rules.starts.len() / cells) as u128;
        board_like(empty, &rules.starts[(scaled >> u64::BITS) as usize * cells..][..cells])
    };
    *game = BatchGame::from_parts(game.generator, 0, false);
    find_legal_moves(board, game);
}

#[inline(always)]
fn find_legal_moves(board: &impl TileBoard, game: &mut BatchGame) {
    game.legal_moves = board.legal_moves();
    game.has_ended |= game.legal_moves.is_empty();
}

#[inline(always)]
fn spawn<B: TileBoard>(
    boards: &mut [B],
    games: &mut [BatchGame],
    places: impl Iterator<Item = usize>,
    odds: SpawnOdds,
) {
    for place in places {
        if let Some(spawned) = boards[place].spawn_with(odds, wyrand(&mut games[place].generator)) {
            boards[place] = spawned;
        }
    }
}

impl<B: TileBoard> Boards for BoardsOf<B> {
    /// Whether a move is idle cannot be predicted. So one loop lists the games that move and those that idle,
    /// without a branch, and the next ones work through those lists.
    fn step(&mut self, games: &mut [BatchGame], moves: &[Direction], rules: &Rules) -> bool {
        let (mut all_rewards, &Rules { ends_on_idle, restarts, step_limit, .. }) = (0, rules);
        let blocks = self.boards.chunks_mut(BLOCK).zip(games.chunks_mut(BLOCK));
        for ((boards, games), moves) in blocks.zip(moves.chunks(BLOCK)) {
            // One check of a place then serves all three.
            let (games, moves) = (&mut games[..boards.len()], &moves[..boards.len()]);
            let ([mut moving, mut idle], mut moving_count, mut idle_count) =
                ([[0u8; BLOCK]; 2], 0, 0);
            for (place, (game, &direction)) in games.iter_mut().zip(moves).enumerate() {
                game.reward = 0;
                if !(game.has_ended | game.is_truncated) {
                    let is_legal = usize::from(game.legal_moves.contains(direction));
                    (moving[moving_count % BLOCK], idle[idle_count % BLOCK]) =
                        (place as u8, place as u8);
                    (moving_count, idle_count) =
                        (moving_count + is_legal, idle_count + 1 - is_legal);
                } else if restarts {
                    restart(&mut boards[place], &self.empty, game, rules);
                }
            }
            let moving = || moving[..moving_count].iter().map(|&place| usize::from(place));
            let idle = || idle[..idle_count].iter().map(|&place| usize::from(place));
            for place in idle() {
                let game = &mut games[place];
                game.idle_steps = game.idle_steps.saturating_add(1);
                (game.has_ended, game.is_truncated) =
                    (ends_on_idle, game.idle_steps >= BatchGame::IDLE_LIMIT);
            }
            if let Some(limit) = step_limit {
                for place in moving().chain(idle()) {
                    games[place].steps = games[place].steps.saturating_add(1);
                    games[place].is_truncated |= games[place].steps >= limit;
                }
            }
            for place in moving() {
                let slide = boards[place].slide(moves[place]).expect("no small board has 32768");
                let game = &mut games[place];
                (boards[place], game.reward, game.idle_steps) = (slide.board, slide.reward, 0);
                game.score = game.score.saturating_add(slide.reward);
                all_rewards |= slide.reward;
            }
            match rules.odds {
                None => spawn(boards, games, moving(), SpawnOdds::default()),
                Some(odds) => spawn(boards, games, moving(), odds),
            }
            moving().for_each(|place| find_legal_moves(&boards[place], &mut games[place]));
            if let Some(tile) = rules.winning_tile {
                for place in moving() {
                    games[place].has_ended |= boards[place].largest_tile() >= tile;
                }
            }
        }
        self.is_small() && all_rewards >> LAST_SMALL != 0
    }

    fn restart(&mut self, index: usize, game: &mut BatchGame, rules: &Rules) {
        restart(&mut self.boards[index], &self.empty, game, rules);
    }

    fn replace(&mut self, index: usize, game: &mut BatchGame, exponents: &[u8]) {
        self.boards[index] = board_like(&self.empty, exponents);
        find_legal_moves(&self.boards[index], game);
    }

    fn is_small(&self) -> bool {
        self.is_small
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
