use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use slideroll::dice::{Cycle, Pose, Walk};

use crate::notation;

const HEADER: Style = Style::new().bold();
const POINTS: Style = AnsiColor::Green.on_default();
const FOLD: Style = AnsiColor::Yellow.on_default();
const COLUMNS: [&str; 9] =
    ["roll", "way", "cell", "top,N,E,S,W,bottom", "number", "region", "points", "total", "heading"];
const POINTS_COLUMN: usize = 6;
/// A walk this short is easier to read whole.
const NEVER_FOLDED: u64 = 30;

/// Prints a line for each roll. Whole laps of the cycle after the first fold into one line.
pub fn explain_dice(walk: &Walk<'_>, rolls: u64, out: &mut dyn Write) -> io::Result<()> {
    let cycle = (rolls > NEVER_FOLDED).then(|| walk.cycle());
    let fold = cycle.filter(|cycle| rolls >= cycle.tail + 2 * cycle.length);
    let first_part = 0..fold.map_or(rolls, |cycle| cycle.tail + cycle.length);
    let last_part = fold.map_or(rolls, |cycle| rolls - (rolls - cycle.tail) % cycle.length)..rolls;

    let start = std::iter::once(row(0, walk.start(), [const { String::new() }; 4], 0));
    let before_fold = || start.clone().chain(rows(walk, first_part.clone(), 0));
    // The last part starts in the pose where the first ends, as does the cycle.
    let after_fold = || rows(walk, last_part.clone(), fold.map_or(0, |cycle| cycle.tail));
    let header = COLUMNS.map(String::from);
    let widths = before_fold().chain(after_fold()).fold(COLUMNS.map(str::len), |widths, row| {
        std::array::from_fn(|column| widths[column].max(row[column].len()))
    });

    writeln!(out, "{HEADER}{}{HEADER:#}", aligned(&header, widths, Style::new()))?;
    before_fold().try_for_each(|row| writeln!(out, "{}", aligned(&row, widths, POINTS)))?;
    if let Some(Cycle { tail, length, score, .. }) = fold {
        let laps = notation::counted((last_part.start - first_part.end) / length, "more time");
        let (first, last, total) = (tail + 1, tail + length, walk.after(last_part.start).score);
        let end = last_part.start;
        writeln!(
            out,
            "{FOLD}... rolls {first} to {last} repeat {laps}, for {score} points each: the total is {total} after roll {end}{FOLD:#}"
        )?;
    }
    after_fold().try_for_each(|row| writeln!(out, "{}", aligned(&row, widths, POINTS)))?;
    writeln!(out)
}

/// The lines after each of these numbers of rolls, which go as the walk does after `like` rolls.
fn rows(walk: &Walk<'_>, done: Range<u64>, like: u64) -> impl Iterator<Item = [String; 9]> {
    let mut total = walk.after(done.start).score;
    done.zip(walk.steps().skip(like as usize)).map(move |(done, step)| {
        total += u128::from(step.points);
        let roll = [
            step.rolled.compass_letter().into(),
            step.number.to_string(),
            step.region_size.to_string(),
            step.points.to_string(),
        ];
        row(done + 1, step.pose, roll, total)
    })
}

fn row(
    roll: u64,
    pose: Pose,
    [way, number, region, points]: [String; 4],
    total: u128,
) -> [String; 9] {
    let (cell, faces) = (notation::cell(pose.cell), pose.die.faces().iter().join(","));
    [
        roll.to_string(),
        way,
        cell,
        faces,
        number,
        region,
        points,
        total.to_string(),
        pose.heading.compass_letter().into(),
    ]
}

fn aligned(row: &[String; 9], widths: [usize; 9], points: Style) -> String {
    let fields = row.iter().zip(widths).enumerate().map(|(column, (field, width))| {
        let style = if column == POINTS_COLUMN { points } else { Style::new() };
        format!("{style}{field:>width$}{style:#}")
    });
    fields.format("  ").to_string()
}
