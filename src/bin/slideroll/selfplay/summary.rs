//! What many games come to.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use slideroll::support::plural::counted;

use super::deaths::Deaths;
use super::game::Played;

#[derive(Default)]
pub struct Summary {
    pub games: u64,
    mean: f64,
    /// The sum of the squared distances from the mean, kept by Welford's method.
    squares: f64,
    /// The games that ended with each largest tile.
    best_tiles: BTreeMap<u64, u64>,
    moves: u64,
    time: Duration,
    deaths: Deaths,
}

impl Summary {
    pub fn add(&mut self, game: &Played) {
        let (score, old_mean) = (game.score as f64, self.mean);
        self.games += 1;
        self.mean += (score - old_mean) / self.games as f64;
        self.squares += (score - old_mean) * (score - self.mean);
        *self.best_tiles.entry(game.best_tile).or_default() += 1;
        self.moves += game.moves;
        self.time += game.time;
        game.deaths.iter().for_each(|deaths| self.deaths.add(deaths));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = self.games as f64;
        write!(out, "mean score {:.0}", self.mean)?;
        if self.games > 1 {
            write!(out, ", standard error {:.0}", (self.squares / (games - 1.0) / games).sqrt())?;
        }
        writeln!(out, ", over {}", counted(self.games, "game"))?;

        let tiles = || self.best_tiles.keys().copied();
        let (least, most) = (tiles().next().unwrap_or(1), tiles().next_back().unwrap_or(0));
        for tile in
            (least.ilog2()..u64::BITS).map(|power| 1 << power).take_while(|&tile| tile <= most)
        {
            let reached: u64 = self.best_tiles.range(tile..).map(|(_, games)| games).sum();
            writeln!(out, "reached {tile:>7} in {:>5.1}%", 100.0 * reached as f64 / games)?;
        }
        write!(out, "{}", self.deaths)?;
        let milliseconds =
            if self.moves == 0 { 0.0 } else { 1e3 * self.time.as_secs_f64() / self.moves as f64 };
        writeln!(out, "{}, {milliseconds:.3} ms a move on one thread", counted(self.moves, "move"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_those_of_the_textbook() {
        let mut summary = Summary::default();
        for (score, best_tile) in [(1000, 128), (2000, 128), (3000, 512), (10_000, 1024)] {
            let time = Duration::from_millis(100);
            summary.add(&Played { score, best_tile, moves: 250, deaths: None, time, record: None });
        }
        let expected = "\
mean score 4000, standard error 2041, over 4 games
reached     128 in 100.0%
reached     256 in  50.0%
reached     512 in  50.0%
reached    1024 in  25.0%
1000 moves, 0.400 ms a move on one thread
";
        assert_eq!(summary.to_string(), expected);
    }
}
