//! The `slideroll` command.

// Much of `practice` serves only `check`.
#![cfg_attr(not(unix), allow(dead_code))]

mod arguments;
#[cfg(unix)]
mod check;
mod commands;
mod console;
mod exit;
mod input;
mod json;
mod notation;
mod parallel;
mod player;
mod practice;
mod random;
mod render;
mod selfplay;
mod signals;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};
use exit::{Failure, Status};

fn main() -> ExitCode {
    match run() {
        Ok(status) => status.into(),
        Err(failure) => failure.report(),
    }
}

fn run() -> Result<Status, Failure> {
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command,
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return Ok(Status::Error);
        }
        Err(help) => return Ok(help.print().map(|()| Status::Done)?),
    };
    let out = &mut console::stdout();
    let status = match command {
        Command::Tiles(arguments) => commands::tiles::run(&arguments, out)?,
        Command::Dice(arguments) => commands::dice::run(&arguments, out)?,
        Command::Hint(arguments) => commands::hint::run(&arguments, out)?,
        Command::Selfplay(arguments) => commands::selfplay::run(&arguments, out)?,
        #[cfg(unix)]
        Command::Check(arguments) => commands::check::run(&arguments, out)?,
        #[cfg(not(unix))]
        Command::Check(_) => {
            return Err(Failure::new("check needs process groups: use Linux, macOS or WSL"));
        }
        Command::Generate(arguments) => commands::generate::run(&arguments, out)?,
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "slideroll", &mut script);
            out.write_all(&script)?;
            Status::Done
        }
    };
    exit::unless_closed(out.flush())?;
    Ok(status)
}
