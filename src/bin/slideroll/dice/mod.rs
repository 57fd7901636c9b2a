//! `slideroll dice`: the rolling die's score.

pub mod explain;
pub mod format;
mod picture;

use std::io::Write;

use clap::Args;
use serde::Serialize;
use slideroll::dice::{Die, Finish, Pose, Walk};
use slideroll::{Cell, Direction, text};

use self::format::Format;
use crate::shared::exit::{Failure, Status};
use crate::shared::input::CaseFlags;
use crate::shared::output::Output;
use crate::shared::{input, json, notation, signals, svg};

#[derive(Args)]
#[command(after_help = "\
Input: N M K, then N rows of M numbers.

Examples:
  slideroll dice grid.txt
  slideroll dice grid.txt --rolls 1000000000000 --json
  slideroll dice grid.txt --die 1,5,3,2,4,6 --svg walk.svg")]
pub struct Flags {
    /// Roll this many times, whatever the input says
    #[arg(long, value_name = "K")]
    pub rolls: Option<u64>,
    /// Whose version of the problem the input is
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// The faces at the start [default: 1,2,3,5,4,6, or for codetree the mirrored 1,5,3,2,4,6]
    #[arg(long, value_name = notation::FACES, value_parser = notation::parse_die)]
    pub die: Option<Die>,
    /// The starting cell, counted from 1
    #[arg(long, value_name = "ROW,COL", value_parser = notation::parse_cell, default_value = "1,1")]
    pub start: Cell,
    /// The starting heading
    #[arg(long, value_name = "N|E|S|W", value_parser = notation::parse_heading, default_value = "E")]
    pub heading: Direction,
    #[command(flatten)]
    pub shared: CaseFlags,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let (shared, format) = (&arguments.shared, arguments.format);
    let text::Input { cases, stated_answers, .. } =
        input::read(shared, |source, layout| format.read(source, layout))?;
    let usual_start = Pose { die: format.die(), ..Pose::default() };
    let die = arguments.die.unwrap_or(usual_start.die);
    let start = Pose { cell: arguments.start, heading: arguments.heading, die };
    if let Some(index) = cases.iter().position(|case| case.grid.get(start.cell).is_none()) {
        let (cell, grid) = (notation::cell(start.cell), &cases[index].grid);
        let (rows, columns, case) = (grid.rows(), grid.columns(), index + 1);
        return Err(Failure::new(format_args!(
            "--start {cell} is off the {rows}x{columns} grid of case {case}"
        )));
    }

    out.expect(cases.len() as u64, "case");
    for (index, case) in cases.iter().enumerate() {
        signals::fail_if_cancelled()?;
        let walk = Walk::new(&case.grid, start).map_err(Failure::new)?;
        let rolls = arguments.rolls.unwrap_or(case.rolls);
        if let Some(path) = &shared.svg {
            svg::save(path, picture::dice_svg(&walk, rolls))?;
        }
        if shared.explain {
            explain::explain_dice(&walk, rolls, out)?;
        }
        let finish = walk.after(rolls);
        if start == usual_start && rolls == case.rolls {
            input::compare_answer(shared.file.as_deref(), &stated_answers, index, finish.score);
        }
        if shared.json {
            json::write_line(out, &to_json(finish))?;
        } else {
            writeln!(out, "{}{}", notation::label(shared.count, index), finish.score)?;
        }
        out.end_answer()?;
    }
    Ok(Status::Done)
}

#[derive(Serialize)]
struct FinishJson {
    score: String,
    cell: CellJson,
    die: DieJson,
    heading: char,
}

/// Counted from 1.
#[derive(Serialize)]
struct CellJson {
    row: usize,
    column: usize,
}

#[derive(Serialize)]
struct DieJson {
    top: u8,
    north: u8,
    east: u8,
    south: u8,
    west: u8,
    bottom: u8,
}

fn to_json(Finish { score, pose, .. }: Finish) -> FinishJson {
    let [top, north, east, south, west, bottom] = pose.die.faces();
    FinishJson {
        score: score.to_string(),
        cell: CellJson { row: pose.cell.row + 1, column: pose.cell.column + 1 },
        die: DieJson { top, north, east, south, west, bottom },
        heading: pose.heading.compass_letter(),
    }
}
