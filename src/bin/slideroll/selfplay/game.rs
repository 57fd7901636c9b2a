//! One seeded game.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::Serialize;
use slideroll::tiles::{Board, Game, HintError, TileBoard};

use super::deaths::Deaths;
use super::record::Moves;
use crate::shared::player::Players;
use crate::shared::random::random_stream;
use crate::shared::signals;

pub struct Settings<'a> {
    /// If it is empty, two tiles spawn on it.
    pub start: Board,
    /// A game ends at this tile.
    pub until: u64,
    pub seed: u64,
    pub players: Players<'a>,
    pub is_recorded: bool,
    pub counts_deaths: bool,
    /// Of all games so far, for the progress line.
    pub moves_made: AtomicU64,
}

#[derive(Serialize)]
pub struct Played {
    pub score: u64,
    pub best_tile: u64,
    pub moves: u64,
    #[serde(flatten)]
    pub deaths: Option<Deaths>,
    #[serde(skip)]
    pub time: Duration,
    #[serde(skip)]
    pub record: Option<Moves>,
}

/// Plays the game with this number to its end, unless it is cancelled.
pub fn play(settings: &Settings<'_>, number: u64) -> Result<Option<Played>, HintError> {
    let (rng, started) = (&mut random_stream(settings.seed, number), Instant::now());
    let mut game = match settings.start.clone() {
        empty if empty.largest_tile() == 0 => Game::start(empty, settings.players.odds, rng),
        board => Game::resume(board, 0, settings.players.odds),
    };
    let mut record = settings.is_recorded.then(|| Moves { start: game.clone(), steps: Vec::new() });
    let (mut player, mut moves) = (settings.players.player(), 0);
    let mut deaths = settings.counts_deaths.then(Deaths::default);
    while game.board().largest_tile() < settings.until {
        let hint = player.best_move(game.board())?;
        deaths.iter_mut().for_each(|deaths| deaths.note(game.board(), &hint));
        let Some(best) = hint.best else { break };
        if signals::is_cancelled() {
            return Ok(None);
        }
        let turn = game.step(best, rng).expect("only a small board overflows");
        if let Some(record) = &mut record {
            record.steps.push((best, turn));
        }
        moves += 1;
        settings.moves_made.fetch_add(1, Relaxed);
    }
    let best_tile = game.board().largest_tile();
    Ok(Some(Played {
        score: game.score(),
        best_tile,
        moves,
        deaths,
        time: started.elapsed(),
        record,
    }))
}
