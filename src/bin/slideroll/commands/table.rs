use std::io::Write;
use std::path::Path;

use indicatif::HumanBytes;
use serde::Serialize;
use slideroll::support::replace::Replacement;
use slideroll::tiles::tablebase::{BuildError, Table};

use crate::exit::{Failure, Status};
use crate::output::Output;
use crate::{arguments, building, json, signals};

#[derive(Serialize)]
struct TableJson {
    value: Option<f64>,
    states: u64,
    afterstates: u64,
    bytes: u64,
}

pub fn run(arguments: &arguments::Table, out: &mut Output) -> Result<Status, Failure> {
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
        writeln!(out, "{states} states, {afterstates} afterstates, {}", HumanBytes(bytes))?;
    }
    out.end_answer()?;
    Ok(Status::Done)
}

/// A build can take hours, so a path that cannot be written is refused first.
fn ensure_writable(path: &Path) -> Result<(), Failure> {
    signals::writing_file(|| Replacement::new(path).map(drop))
        .map_err(|error| Failure::in_file(path, error))
}

fn build(arguments: &arguments::Table) -> Result<Table, Failure> {
    let mut formation = arguments.board.clone().with_odds(arguments.odds);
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
