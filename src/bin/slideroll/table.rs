//! `slideroll table`: an exact table.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde::Serialize;
use slideroll::support::memory::Size;
use slideroll::support::replace::Replacement;
use slideroll::tiles::SpawnOdds;
use slideroll::tiles::tablebase::{BuildError, Formation, Table};

use crate::shared::exit::{Failure, Status};
use crate::shared::output::Output;
use crate::shared::{building, json, notation, signals};

#[derive(Serialize)]
struct TableJson {
    value: Option<f64>,
    states: u64,
    afterstates: u64,
    bytes: u64,
}

#[derive(Args)]
#[command(after_help = "\
Drawing: rows between slashes, of X for a locked cell and a dot for a free one. A number is a free
cell with that cap, and a star, alone or after a number, a cell where the goal counts. With several
drawings, the Xs may slide from one to another.

Examples:
  slideroll table L3t --goal 64 --save L3t.table
  slideroll table 3x3 --goal 512
  slideroll table XXX./XXX./..../.... --goal 256 --max-sum 352 --save corner.table
  slideroll table 'X X X 64 / X X X 64* / 64 64 64* 64 / 16 16 16 16' --goal 128")]
pub struct Flags {
    /// A whole board up to 4x4, such as 3x3, a formation's name, or one or more drawings
    #[arg(required_unless_present = "list")]
    pub board: Vec<Formation>,
    /// Draw the formations that have names
    #[arg(long, exclusive = true)]
    pub list: bool,
    /// Find the chance of this tile [default: find the expected score]
    #[arg(long, value_name = "TILE")]
    pub goal: Option<u64>,
    /// Give up once the free tiles sum to more, which keeps the table small [default: none, or that of the name]
    #[arg(long, value_name = "N")]
    pub max_sum: Option<u64>,
    /// The tiles that spawn, each with a weight
    #[arg(long, value_name = "TILE:WEIGHT,...", value_parser = notation::parse_odds, default_value = "2:9,4:1")]
    pub odds: SpawnOdds,
    /// The most threads [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// The most memory for the build, in MiB or with K, M or G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_memory)]
    pub memory: Option<usize>,
    /// Write the table to FILE, replacing it
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    if arguments.list {
        return list(out);
    }
    out.expect(1, "table");
    arguments.save.as_deref().map(ensure_writable).transpose()?;
    let table = build(arguments)?;
    if let Some(path) = &arguments.save {
        let saved =
            signals::writing_file(|| table.save_unless_cancelled(path, signals::cancel_flag()));
        saved.or_else(|error| {
            signals::fail_if_cancelled().and(Err(Failure::in_file(path, error)))
        })?;
    }

    let (value, states, afterstates, bytes) =
        (table.start_value(), table.states(), table.afterstates(), table.file_size());
    if arguments.json {
        json::write_line(out, &TableJson { value, states, afterstates, bytes })?;
    } else {
        match (value, arguments.goal) {
            (Some(chance), Some(goal)) => writeln!(out, "chance of {goal}: {chance:.6}")?,
            (Some(score), None) => writeln!(out, "expected score: {score:.6}")?,
            (None, _) => {}
        }
        writeln!(out, "{states} states, {afterstates} afterstates, {}", Size(bytes))?;
    }
    out.end_answer()?;
    Ok(Status::Done)
}

fn list(out: &mut Output) -> Result<Status, Failure> {
    const SIDE_BY_SIDE: usize = 6;
    for name in Formation::names() {
        let formation: Formation = name.parse().map_err(Failure::new)?;
        let drawings: Vec<_> = formation.drawings().map(|drawing| drawing.to_string()).collect();
        writeln!(out, "{name}")?;
        for drawings in drawings.chunks(SIDE_BY_SIDE) {
            for row in 0..formation.rows() {
                let mut rows = drawings.iter().filter_map(|drawing| drawing.split(" / ").nth(row));
                writeln!(out, "  {}", rows.join("     "))?;
            }
            writeln!(out)?;
        }
    }
    writeln!(out, "free8, free9 and so on have that many free cells, and the Xs anywhere.")?;
    out.end_answer()?;
    Ok(Status::Done)
}

/// A build can take hours, so a path that cannot be written is refused first.
fn ensure_writable(path: &Path) -> Result<(), Failure> {
    signals::writing_file(|| Replacement::new(path).map(drop))
        .map_err(|error| Failure::in_file(path, error))
}

fn build(arguments: &Flags) -> Result<Table, Failure> {
    let (first, others) = arguments.board.split_first().expect("clap requires one");
    let formation = others.iter().try_fold(first.clone(), Formation::with_drawings);
    let mut formation = formation.map_err(Failure::new)?.with_odds(arguments.odds);
    if let Some(tile) = arguments.goal {
        formation = formation
            .with_goal(tile)
            .map_err(|error| Failure::new(format_args!("--goal: {error}")))?;
    }
    if let Some(sum) = arguments.max_sum {
        formation = formation.with_max_sum(sum);
    }

    let mut builder = building::builder(arguments.threads);
    if let Some(bytes) = arguments.memory {
        builder.memory_limit(bytes);
    }
    builder.build(&formation).map_err(|error| match error {
        BuildError::Cancelled => Failure::Interrupted,
        BuildError::TooLarge { .. } => Failure::new(format_args!(
            "{error}; raise --memory, or shrink it with a lower --goal, --max-sum or caps"
        )),
        _ => Failure::new(error),
    })
}
