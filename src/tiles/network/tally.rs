//! What the finished games of a training come to.

use std::collections::BTreeMap;
use std::time::Duration;

/// How the latest games of a training went.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The games that have been finished so far.
    pub games: u64,
    /// The moves so far.
    pub moves: u64,
    /// Time since the start.
    pub elapsed: Duration,
    /// The mean of the games since the report before, or 0 if there are none.
    pub mean_score: f64,
    /// Each tile that was the largest of such a game, rising, with the share of them that reached it or more.
    pub reached: Vec<(u64, f64)>,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) games: u64,
    pub(super) moves: u64,
    /// Since the last report: the sum of the scores, and the games by their largest tile.
    score: f64,
    best_tiles: BTreeMap<u64, u64>,
    /// Those that the calling thread has yet to pass on.
    pub(super) waiting: Vec<Report>,
}

impl Tally {
    pub(super) fn add(&mut self, score: u64, best_tile: u64) {
        self.games += 1;
        self.score += score as f64;
        *self.best_tiles.entry(best_tile).or_default() += 1;
    }

    /// Ends the present span of games, unless it has none.
    pub(super) fn report(&mut self, elapsed: Duration) {
        let (score, best_tiles) =
            (std::mem::take(&mut self.score), std::mem::take(&mut self.best_tiles));
        let from = |tile: u64| best_tiles.range(tile..).map(|(_, games)| games).sum::<u64>() as f64;
        if !best_tiles.is_empty() {
            let reached = best_tiles.keys().map(|&tile| (tile, from(tile) / from(0))).collect();
            let (games, moves) = (self.games, self.moves);
            self.waiting.push(Report {
                games,
                moves,
                elapsed,
                mean_score: score / from(0),
                reached,
            });
        }
    }
}
