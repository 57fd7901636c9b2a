//! The command line. Doc comments here are the help text.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use slideroll::dice::Die;
use slideroll::{Cell, Direction};

use crate::notation::{self, Play};

const FACES: &str = "TOP,NORTH,EAST,SOUTH,WEST,BOTTOM";
const STANDARD_DIE: &str = "1,2,3,5,4,6";

/// Exact answers for 2048 without spawns and for the rolling die, and a checker for your own
/// solutions
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  slideroll tiles board.txt --moves 10
  slideroll dice grid.txt --explain
  slideroll check tiles -- python3 solution.py

Exit status:
  0 done, 1 check found a counterexample, 2 bad input or usage, 3 stopped early"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the largest tile that K moves can make
    Tiles(Tiles),
    /// Print the rolling die's score
    Dice(Dice),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  slideroll completions bash > ~/.local/share/bash-completion/completions/slideroll"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(after_help = "\
Input: N, then N rows of N tiles, with 0 for an empty cell.

Examples:
  slideroll tiles board.txt
  slideroll tiles board.txt --moves 20 --time-limit 5
  slideroll tiles board.txt --explain
  slideroll tiles board.txt --play LURD")]
pub struct Tiles {
    /// The most moves, 0 to 255
    #[arg(long, value_name = "K", default_value_t = 5)]
    pub moves: u8,
    /// Make these moves and print the board, instead of searching
    #[arg(long, value_name = "LURD", value_parser = notation::parse_play, conflicts_with = "moves")]
    pub play: Option<Play>,
    /// The most threads [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// The most memory for the cache, in MiB or with K, M or G [default: 256]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_memory)]
    pub memory: Option<usize>,
    /// Stop after this long, print the best tile so far, and exit with 3
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_seconds)]
    pub time_limit: Option<Duration>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
#[command(after_help = "\
Input: N M K, then N rows of M numbers.

Examples:
  slideroll dice grid.txt
  slideroll dice grid.txt --rolls 1000000000000 --json
  slideroll dice grid.txt --die 1,5,3,2,4,6 --svg walk.svg")]
pub struct Dice {
    /// Roll this many times, whatever the input says
    #[arg(long, value_name = "K")]
    pub rolls: Option<u64>,
    /// The faces at the start; 1,5,3,2,4,6 is the mirrored die
    #[arg(long, value_name = FACES, value_parser = notation::parse_die, default_value = STANDARD_DIE)]
    pub die: Die,
    /// The starting cell, counted from 1
    #[arg(long, value_name = "ROW,COL", value_parser = notation::parse_cell, default_value = "1,1")]
    pub start: Cell,
    /// The starting heading
    #[arg(long, value_name = "N|E|S|W", value_parser = notation::parse_heading, default_value = "E")]
    pub heading: Direction,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Shared {
    /// The input; none or - is standard input
    pub file: Option<PathBuf>,
    /// The input starts with the number of cases, and answers read "#1 16"
    #[arg(long)]
    pub count: bool,
    /// Print a JSON object for each case, one a line
    #[arg(long)]
    pub json: bool,
    /// Show each step before the answer
    #[arg(long, conflicts_with = "json")]
    pub explain: bool,
    /// Draw the steps to an SVG file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

impl Shared {
    /// What stands before the answer of the case with this index.
    pub fn label(&self, index: usize) -> String {
        if self.count { format!("#{} ", index + 1) } else { String::new() }
    }
}
