//! A game with its verdicts, and its JSON.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::{Grade, Hint, Meaning, Source, TileBoard, Verdict};

use super::games::Replayed;
use crate::shared::json;

/// Each with its name in JSON, and for a reader.
pub const GRADES: [(Grade, &str, &str); 7] = [
    (Grade::Forced, "forced", "forced"),
    (Grade::Best, "best", "best"),
    (Grade::NotPreferred, "not_preferred", "another preferred"),
    (Grade::Slip, "slip", "slip"),
    (Grade::Inaccuracy, "inaccuracy", "inaccuracy"),
    (Grade::Mistake, "mistake", "mistake"),
    (Grade::Blunder, "blunder", "blunder"),
];

pub struct Judged<'a> {
    /// From 1.
    pub number: usize,
    pub game: &'a Replayed,
    pub hints: Vec<Hint>,
    pub verdicts: Vec<Verdict>,
    pub has_network: bool,
}

#[derive(Serialize)]
pub struct GameJson {
    game: usize,
    moves: usize,
    score: u64,
    best_tile: u64,
    accuracy: Option<f64>,
    judged: BTreeMap<&'static str, usize>,
    grades: BTreeMap<&'static str, usize>,
    worst: Vec<usize>,
    verdicts: Vec<VerdictJson>,
}

#[derive(Serialize)]
struct VerdictJson {
    #[serde(rename = "move")]
    played: char,
    best: Option<char>,
    grade: &'static str,
    loss: Option<f64>,
    share_lost: Option<f64>,
    values: json::Values,
    meaning: &'static str,
    goal: Option<u64>,
    source: &'static str,
}

pub fn names(grade: Grade) -> (&'static str, &'static str) {
    GRADES
        .iter()
        .find(|named| named.0 == grade)
        .map_or(("other", "other"), |named| (named.1, named.2))
}

impl<'a> Judged<'a> {
    pub fn new(number: usize, game: &'a Replayed, hints: Vec<Hint>, has_network: bool) -> Self {
        let judge =
            |(hint, &played): (&Hint, _)| hint.judge(played).expect("the game was replayed");
        Self {
            number,
            game,
            verdicts: hints.iter().zip(&game.moves).map(judge).collect(),
            hints,
            has_network,
        }
    }

    pub fn score(&self) -> u64 {
        self.game.scores[self.hints.len()]
    }

    pub fn best_tile(&self) -> u64 {
        self.game.boards[self.hints.len()].largest_tile()
    }

    pub fn accuracy(&self) -> Option<f64> {
        Verdict::accuracy(&self.verdicts)
    }

    fn source(&self, hint: &Hint) -> &'static str {
        match hint.source {
            Source::Table => "table",
            _ if self.has_network => "network",
            _ => "search",
        }
    }

    /// How many moves each source judged.
    pub fn sources(&self) -> BTreeMap<&'static str, usize> {
        self.hints.iter().map(|hint| self.source(hint)).counts().into_iter().collect()
    }

    pub fn count(&self, grade: Grade) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.grade == grade).count()
    }

    /// The indices of the moves that were not the best, the worst first. Those with a loss go by its share, and then
    /// the others by how far the order puts them below the best.
    pub fn mistakes(&self) -> Vec<usize> {
        let badness = |&index: &usize| {
            let (hint, verdict) = (&self.hints[index], &self.verdicts[index]);
            let gap = hint
                .best
                .and_then(|best| Some(hint.value(best)? - hint.value(self.game.moves[index])?));
            (verdict.meaning != Meaning::Order, verdict.share_lost.or(gap).unwrap_or(0.0))
        };
        let worse = |a: (bool, f64), b: (bool, f64)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1));
        let all =
            (0..self.verdicts.len()).filter(|&index| self.verdicts[index].grade > Grade::Best);
        all.sorted_by(|a, b| worse(badness(a), badness(b))).collect()
    }

    pub fn json(&self) -> GameJson {
        let verdict = |((hint, verdict), played): ((&Hint, &Verdict), &Direction)| {
            let ((meaning, goal), Verdict { loss, share_lost, .. }) =
                (json::meaning(hint.meaning), *verdict);
            let (played, best, grade) =
                (played.letter(), hint.best.map(Direction::letter), names(verdict.grade).0);
            VerdictJson {
                played,
                best,
                grade,
                loss,
                share_lost,
                values: hint.values.into(),
                meaning,
                goal,
                source: self.source(hint),
            }
        };
        GameJson {
            game: self.number,
            moves: self.hints.len(),
            score: self.score(),
            best_tile: self.best_tile(),
            accuracy: self.accuracy(),
            judged: self.sources(),
            grades: GRADES.iter().map(|named| (named.1, self.count(named.0))).collect(),
            worst: self.mistakes().into_iter().map(|index| index + 1).collect(),
            verdicts: self
                .hints
                .iter()
                .zip(&self.verdicts)
                .zip(&self.game.moves)
                .map(verdict)
                .collect(),
        }
    }
}
