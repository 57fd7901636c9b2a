//! A walk as a table, with a line for each roll.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use slideroll::Cell;
use slideroll::dice::{Cycle, Pose, Walk};
use slideroll::support::plural;

use crate::shared::notation;

const HEADER: Style = Style::new().bold();
const POINTS: Style = AnsiColor::Green.on_default();
const REMARK: Style = AnsiColor::Yellow.on_default();
const COLUMNS: [&str; 9] =
    ["roll", "way", "cell", "top,N,E,S,W,bottom", "number", "region", "points", "total", "heading"];
const POINTS_COLUMN: usize = 6;
const LEGEND: &str = "\
(way: where it rolled; a bounce reverses it at an edge. cell: row,column. The faces are those after
the roll. points: the cell's number times its region's size. heading: the way after the turn.)";
/// A walk this short is easier to read whole.
const NEVER_FOLDED: u64 = 30;
/// The most rolls that are looked at before the first line is printed.
const LOOKAHEAD: u64 = 4096;

struct Row {
    fields: [String; COLUMNS.len()],
    is_bounce: bool,
}

type Widths = [usize; COLUMNS.len()];

/// Prints a line for each roll. Whole laps of the cycle after the first fold into one line.
pub fn explain_dice(walk: &Walk<'_>, rolls: u64, out: &mut dyn Write) -> io::Result<()> {
    let fold_within = |ahead: u64| {
        let cycle = walk.cycle_within(ahead.min(rolls));
        cycle.filter(|cycle| rolls > NEVER_FOLDED && rolls >= cycle.tail + 2 * cycle.length)
    };
    let mut fold = fold_within(LOOKAHEAD);
    let start = row(0, walk.start(), Default::default(), 0, false);
    let widths = if fold.is_some() || rolls <= LOOKAHEAD {
        let before_fold = rows(walk, 0..fold.map_or(rolls, first_lap_end), 0, 0);
        let after_fold = fold.into_iter().flat_map(|cycle| rows_after_fold(walk, rolls, cycle));
        before_fold
            .chain(after_fold)
            .fold(widened(COLUMNS.map(str::len), &start), |widths, row| widened(widths, &row))
    } else {
        widest_possible(walk, rolls)
    };

    let header = Row { fields: COLUMNS.map(String::from), is_bounce: false };
    writeln!(out, "{HEADER}{}{HEADER:#}", aligned(&header, widths, Style::new()))?;
    writeln!(out, "{}", aligned(&start, widths, POINTS))?;
    for (done, row) in (1..).zip(rows(walk, 0..rolls, 0, 0)) {
        writeln!(out, "{}", aligned(&row, widths, POINTS))?;
        // The search for the cycle keeps just ahead of the lines, so its work grows with theirs.
        if fold.is_none() && done >= LOOKAHEAD && done.is_power_of_two() {
            fold = fold_within(done.saturating_mul(2));
        }
        if fold.is_some_and(|cycle| done == first_lap_end(cycle)) {
            break;
        }
    }
    if let Some(cycle @ Cycle { tail, length, score, .. }) = fold {
        let (first, last, end) = (tail + 1, first_lap_end(cycle), last_lap_end(cycle, rolls));
        let (laps, total) =
            (plural::counted((end - last) / length, "more time"), walk.after(end).score);
        writeln!(
            out,
            "{REMARK}... rolls {first} to {last} repeat {laps}, for {score} points each: the total is {total} after roll {end}{REMARK:#}"
        )?;
        rows_after_fold(walk, rolls, cycle)
            .try_for_each(|row| writeln!(out, "{}", aligned(&row, widths, POINTS)))?;
    }
    writeln!(out, "{LEGEND}\n")
}

fn first_lap_end(cycle: Cycle) -> u64 {
    cycle.tail + cycle.length
}

fn last_lap_end(cycle: Cycle, rolls: u64) -> u64 {
    rolls - (rolls - cycle.tail) % cycle.length
}

/// The unfinished last lap, which goes as the first one does.
fn rows_after_fold(walk: &Walk<'_>, rolls: u64, cycle: Cycle) -> impl Iterator<Item = Row> {
    let start = last_lap_end(cycle, rolls);
    rows(walk, start..rolls, cycle.tail, walk.after(start).score)
}

/// The lines after each of these numbers of rolls, which go as the walk does after `like` rolls.
fn rows(
    walk: &Walk<'_>,
    done: Range<u64>,
    like: u64,
    mut total: u128,
) -> impl Iterator<Item = Row> {
    let mut heading = walk.after(like).pose.heading;
    done.zip(walk.steps().skip(like as usize)).map(move |(done, step)| {
        total += u128::from(step.points);
        let roll = [
            step.rolled.compass_letter().into(),
            step.number.to_string(),
            step.region_size.to_string(),
            step.points.to_string(),
        ];
        let is_bounce = std::mem::replace(&mut heading, step.pose.heading) != step.rolled;
        row(done + 1, step.pose, roll, total, is_bounce)
    })
}

fn row(
    roll: u64,
    pose: Pose,
    [way, number, region, points]: [String; 4],
    total: u128,
    is_bounce: bool,
) -> Row {
    let (cell, faces) = (notation::cell(pose.cell), notation::die(pose.die));
    let (roll, heading) = (roll.to_string(), pose.heading.compass_letter().into());
    Row {
        fields: [roll, way, cell, faces, number, region, points, total.to_string(), heading],
        is_bounce,
    }
}

fn widened(widths: Widths, row: &Row) -> Widths {
    std::array::from_fn(|column| widths[column].max(row.fields[column].len()))
}

/// Widths that hold any line of this walk, found without walking.
fn widest_possible(walk: &Walk<'_>, rolls: u64) -> Widths {
    let grid = walk.grid();
    let number = grid.as_slice().iter().copied().fold(0, u8::max);
    let region = walk.regions().sizes().fold(0, usize::max);
    let points = u128::from(number) * region as u128;
    let pose = Pose { cell: Cell::new(grid.rows() - 1, grid.columns() - 1), ..walk.start() };
    let roll = [String::new(), number.to_string(), region.to_string(), points.to_string()];
    widened(COLUMNS.map(str::len), &row(rolls, pose, roll, points * u128::from(rolls), false))
}

fn aligned(row: &Row, widths: Widths, points: Style) -> String {
    let fields = row.fields.iter().zip(widths).enumerate().map(|(column, (field, width))| {
        let style = if column == POINTS_COLUMN { points } else { Style::new() };
        format!("{style}{field:>width$}{style:#}")
    });
    fields.chain(row.is_bounce.then(|| format!("{REMARK}bounce{REMARK:#}"))).join("  ")
}
