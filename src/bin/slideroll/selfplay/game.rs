//! One seeded game.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;
use slideroll::tiles::{Board, Game, SpawnOdds, TileBoard};

use crate::random::random_stream;
use crate::{player, signals};

pub struct Settings {
    pub shape: (usize, usize),
    pub seed: u64,
    pub effort: Option<u64>,
    /// Of all games so far, for the progress line.
    pub moves_made: AtomicU64,
}

#[derive(Serialize)]
pub struct Played {
    pub score: u64,
    pub best_tile: u64,
    pub moves: u64,
    #[serde(skip)]
    pub time: Duration,
}

/// Plays the game with this number to its end, unless it is cancelled.
pub fn play(settings: &Settings, number: u64) -> Option<Played> {
    let empty = Board::new(settings.shape.0, settings.shape.1).expect("the sides were checked");
    let (rng, started) = (&mut random_stream(settings.seed, number), Instant::now());
    let mut game = Game::start(empty, SpawnOdds::default(), rng);
    let (mut player, mut moves) = (player::new(settings.effort), 0);
    while let Some(best) =
        player.best_move(game.board()).expect("only a small board overflows").best
    {
        if signals::is_cancelled() {
            return None;
        }
        game.step(best, rng).expect("only a small board overflows");
        moves += 1;
        settings.moves_made.fetch_add(1, Relaxed);
    }
    let best_tile = game.board().largest_tile();
    Some(Played { score: game.score(), best_tile, moves, time: started.elapsed() })
}
