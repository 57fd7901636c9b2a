//! One screen for each game, and a summary of many.

use std::io::{self, Write};

use itertools::Itertools;
use slideroll::support::plural::counted;
use slideroll::tiles::{Grade, Meaning};

use super::judged::{GRADES, Judged, names};

const WORST_SHOWN: usize = 3;

fn grades(count: impl Fn(Grade) -> usize) -> String {
    let found = GRADES.iter().filter(|named| count(named.0) > 0);
    found.map(|named| format!("{} {}", named.2, count(named.0))).join(", ")
}

/// A small share needs more digits.
fn percent(share: f64) -> String {
    let digits = (1.0 - (100.0 * share).log10()).ceil().clamp(1.0, 7.0) as usize;
    format!("{:.digits$}%", 100.0 * share)
}

pub fn write_game(out: &mut dyn Write, judged: &Judged<'_>) -> io::Result<()> {
    let (number, score, moves) =
        (judged.number, judged.score(), counted(judged.hints.len(), "move"));
    writeln!(out, "game {number}: score {score} in {moves}, largest tile {}", judged.best_tile())?;
    if judged.hints.is_empty() {
        return Ok(());
    }
    let sources = judged
        .sources()
        .into_iter()
        .rev()
        .map(|(source, moves)| format!("{moves} by the {source}"));
    writeln!(out, "judged:   {}", sources.format(", "))?;
    if let Some(accuracy) = judged.accuracy() {
        writeln!(out, "accuracy: {accuracy:.5}")?;
    }
    writeln!(out, "moves:    {}", grades(|grade| judged.count(grade)))?;
    for index in judged.mistakes().into_iter().take(WORST_SHOWN) {
        let (hint, verdict, played) =
            (&judged.hints[index], &judged.verdicts[index], judged.game.moves[index]);
        let best = hint.best.expect("a move was played");
        let [own, most] = [played, best].map(|direction| hint.value(direction).unwrap_or_default());
        let (grade, lost) =
            (names(verdict.grade).1, percent(verdict.share_lost.unwrap_or_default()));
        write!(out, "\nmove {}: {played}, but {best} ", index + 1)?;
        match verdict.meaning {
            Meaning::Survival => writeln!(
                out,
                "was better; {grade}, {lost} of the estimated chance of surviving ({most:.6} to {own:.6})"
            ),
            Meaning::Chance { goal } | Meaning::SafeChance { goal } => writeln!(
                out,
                "was better; {grade}, {lost} of the chance of {goal} ({most:.6} to {own:.6})"
            ),
            Meaning::Score => {
                writeln!(out, "was better; {grade}, {:.2} points of {most:.1} to come", most - own)
            }
            _ => writeln!(out, "was preferred"),
        }?;
        judged.game.boards[index]
            .to_string()
            .lines()
            .try_for_each(|row| writeln!(out, "    {row}"))?;
    }
    Ok(())
}

pub fn write_summary(out: &mut dyn Write, games: &[Judged<'_>]) -> io::Result<()> {
    let mean = |values: Vec<f64>| {
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    };
    let score = mean(games.iter().map(|game| game.score() as f64).collect()).unwrap_or_default();
    write!(out, "{}: mean score {score:.0}", counted(games.len(), "game"))?;
    if let Some(accuracy) = mean(games.iter().filter_map(Judged::accuracy).collect()) {
        write!(out, ", mean accuracy {accuracy:.5}")?;
    }
    writeln!(
        out,
        "\nmoves:    {}",
        grades(|grade| games.iter().map(|game| game.count(grade)).sum())
    )
}
