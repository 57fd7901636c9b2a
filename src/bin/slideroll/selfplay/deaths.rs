//! Where games are lost, and how well the hints foresaw it. A *stage* lasts until the tiles of 512 or
//! more have grown by 512.

use std::fmt;

use serde::Serialize;
use slideroll::tiles::{Board, Hint, Meaning, TileBoard};

const LARGE_TILE: u64 = 512;
/// The upper end of each band of foreseen risk.
const BANDS: [f64; 6] = [0.001, 0.01, 0.03, 0.1, 0.3, 1.0];

/// Hints that foresaw a like risk.
#[derive(Clone, Copy, Default)]
struct Band {
    hints: u64,
    risks: f64,
    /// Of those hints, the ones whose stage was lost.
    lost: u64,
}

#[derive(Default, Serialize)]
pub struct Deaths {
    /// By the large tiles that a stage has once they have merged: how many began, and how many were lost.
    stages: Vec<u64>,
    deaths: Vec<u64>,
    #[serde(skip)]
    bands: [Band; BANDS.len()],
    /// The sum of the large tiles, and the hints in each band since that changed.
    #[serde(skip)]
    stage: Option<(u64, [u64; BANDS.len()])>,
}

impl Deaths {
    /// Notes each board of one game in turn. A hint with no move ends it.
    pub fn note(&mut self, board: &Board, hint: &Hint) {
        let sum: u64 = board.cells().map(|(_, tile)| tile).filter(|&tile| tile >= LARGE_TILE).sum();
        let count = sum.count_ones() as usize;
        if self.stage.take_if(|stage| stage.0 != sum).is_some() || self.stage.is_none() {
            self.make_room(count + 1);
            self.stages[count] += 1;
        }
        let (_, hints) = self.stage.get_or_insert((sum, [0; BANDS.len()]));
        let Some(chance) = hint.best.and_then(|best| hint.value(best)) else {
            self.deaths[count] += 1;
            return self.bands.iter_mut().zip(hints).for_each(|(band, hints)| band.lost += *hints);
        };
        if hint.meaning == Meaning::Survival {
            let band = BANDS.partition_point(|&end| end < 1.0 - chance);
            hints[band] += 1;
            self.bands[band].hints += 1;
            self.bands[band].risks += 1.0 - chance;
        }
    }

    fn make_room(&mut self, counts: usize) {
        let length = self.stages.len().max(counts);
        self.stages.resize(length, 0);
        self.deaths.resize(length, 0);
    }

    pub fn add(&mut self, game: &Self) {
        self.make_room(game.stages.len());
        self.stages.iter_mut().zip(&game.stages).for_each(|(all, own)| *all += own);
        self.deaths.iter_mut().zip(&game.deaths).for_each(|(all, own)| *all += own);
        for (all, own) in self.bands.iter_mut().zip(game.bands) {
            *all = Band {
                hints: all.hints + own.hints,
                risks: all.risks + own.risks,
                lost: all.lost + own.lost,
            };
        }
    }
}

impl fmt::Display for Deaths {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |part: f64, whole: u64| 100.0 * part / whole as f64;
        let counts = self.stages.iter().zip(&self.deaths).enumerate();
        for (count, (&stages, &deaths)) in counts.filter(|(_, (stages, _))| **stages > 0) {
            let share = percent(deaths as f64, stages);
            writeln!(
                out,
                "large tiles {count:>2}: lost {deaths:>5} of {stages:>7} stages, {share:>6.2}%"
            )?;
        }
        for (band, end) in self.bands.iter().zip(BANDS).filter(|(band, _)| band.hints > 0) {
            let [foreseen, lost] =
                [band.risks, band.lost as f64].map(|part| percent(part, band.hints));
            let (end, hints) = (100.0 * end, band.hints);
            writeln!(
                out,
                "risk to {end:>5.1}%: foreseen {foreseen:>6.2}%, lost {lost:>6.2}%, in {hints} hints"
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use slideroll::tiles::Player;

    use super::*;

    #[test]
    fn a_death_counts_for_its_stage_and_for_the_hints_in_it() {
        let (mut game, mut all, mut player) = (Deaths::default(), Deaths::default(), Player::new());
        for (rows, chance) in [
            ("256 256 . . / . . . . / . . . . / . . . .", 0.9995),
            ("512 512 . . / . . . . / . . . . / . . . .", 0.9995),
            ("1024 256 . . / . . . . / . . . . / . . . .", 0.8),
            ("1024 2 4 2 / 2 4 2 4 / 4 2 4 2 / 2 4 2 4", 0.0),
        ] {
            let board = rows.parse().unwrap();
            let mut hint = player.depth(0).best_move(&board).unwrap();
            hint.values = [Some(chance); 4];
            game.note(&board, &hint);
        }
        (0..2).for_each(|_| all.add(&game));
        let expected = "\
large tiles  0: lost     0 of       2 stages,   0.00%
large tiles  1: lost     2 of       2 stages, 100.00%
risk to   0.1%: foreseen   0.05%, lost  50.00%, in 4 hints
risk to  30.0%: foreseen  20.00%, lost 100.00%, in 2 hints
";
        assert_eq!(all.to_string(), expected);
    }
}
