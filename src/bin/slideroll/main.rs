//! The `slideroll` command. Doc comments on its flags are the help text.

mod dice;
mod hint;
mod judge;
mod review;
mod selfplay;
mod shared;
mod table;
mod tiles;
mod train;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::judge::{check, generate};
use crate::shared::exit::{self, Failure, Status};
use crate::shared::output::Output;
use crate::shared::signals;

/// Hints and exact tables for 2048, exact answers for 2048 without spawns and for the rolling die,
/// and a checker for your own solutions
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  slideroll tiles board.txt --moves 10
  slideroll dice grid.txt --explain
  slideroll hint position.txt
  slideroll check tiles -- solution.py

Exit status:
  0 done, 1 check found a counterexample, 2 bad input or usage, 3 stopped early"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Defining every command's flags would take longer than a short search.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the largest tile that K moves can make
    Tiles(tiles::Flags),
    /// Print the rolling die's score
    Dice(dice::Flags),
    /// Print the best move of the real game, where tiles spawn
    Hint(hint::Flags),
    /// Play whole games with the player that gives the hints
    Selfplay(selfplay::Flags),
    /// Say where a recorded game was lost
    Review(review::Flags),
    /// Train an n-tuple network, for hint --network
    Train(train::Flags),
    /// Solve a small board or an endgame formation exactly, for hint --table
    Table(Box<table::Flags>),
    /// Find the smallest input that breaks your solution
    Check(check::Flags),
    /// Print inputs that tell right solutions from wrong ones
    Generate(generate::Flags),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  slideroll completions bash > ~/.local/share/bash-completion/completions/slideroll"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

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
        Command::Tiles(arguments) => tiles::run(&arguments, out),
        Command::Dice(arguments) => dice::run(&arguments, out),
        Command::Hint(arguments) => hint::run(&arguments, out),
        Command::Selfplay(arguments) => selfplay::run(&arguments, out),
        Command::Review(arguments) => review::run(&arguments, out),
        Command::Train(arguments) => train::run(&arguments, out),
        Command::Table(arguments) => table::run(&arguments, out),
        Command::Check(arguments) => check::run(&arguments, out),
        Command::Generate(arguments) => generate::run(&arguments, out),
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "slideroll", &mut script);
            out.write_all(&script)?;
            Ok(Status::Done)
        }
    }
}
