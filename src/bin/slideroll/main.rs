//! The `slideroll` command.

mod arguments;
mod building;
mod check;
mod commands;
mod console;
mod exit;
mod files;
mod format;
mod hints;
mod input;
mod json;
mod notation;
mod output;
mod parallel;
mod player;
mod practice;
mod random;
mod render;
mod selfplay;
mod signals;

// Shared with the library, where they are not public.
#[path = "../../lock.rs"]
mod lock;
#[path = "../../memory.rs"]
mod memory;
#[path = "../../plural.rs"]
mod plural;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};
use exit::{Failure, Status};
use output::Output;

fn main() -> ExitCode {
    let mut out = Output::default();
    let result = run(&mut out);
    ExitCode::from(exit::finish(result, out) as u8)
}

fn run(out: &mut Output) -> Result<Status, Failure> {
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command,
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return Ok(Status::Error);
        }
        Err(help) => return Ok(help.print().map(|()| Status::Done)?),
    };
    signals::catch(matches!(command, Command::Check(_)))
        .map_err(|error| Failure::new(format_args!("cannot catch Ctrl-C: {error}")))?;
    match command {
        Command::Tiles(arguments) => commands::tiles::run(&arguments, out),
        Command::Dice(arguments) => commands::dice::run(&arguments, out),
        Command::Hint(arguments) => commands::hint::run(&arguments, out),
        Command::Selfplay(arguments) => commands::selfplay::run(&arguments, out),
        Command::Table(arguments) => commands::table::run(&arguments, out),
        Command::Check(arguments) => commands::check::run(&arguments, out),
        Command::Generate(arguments) => commands::generate::run(&arguments, out),
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "slideroll", &mut script);
            out.write_all(&script)?;
            Ok(Status::Done)
        }
    }
}
