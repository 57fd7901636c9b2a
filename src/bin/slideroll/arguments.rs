//! The command line. Doc comments here are the help text.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use slideroll::dice::Die;
use slideroll::text::Cells;
use slideroll::tiles::SpawnOdds;
use slideroll::tiles::tablebase::Formation;
use slideroll::{Cell, Direction};

use crate::format::Format;
use crate::notation::{self, Play};

const FACES: &str = "TOP,NORTH,EAST,SOUTH,WEST,BOTTOM";
/// As many as a file may hold.
const CASES: RangeInclusive<i64> = 1..=slideroll::text::MAX_CASES as i64;
pub const DEFAULT_MOVES: u8 = 5;

/// Exact answers for 2048 without spawns and for the rolling die, and a checker for your own
/// solutions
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
    /// Print the best move of the real game, where tiles spawn
    Hint(Hint),
    /// Play whole games with the player that gives the hints
    Selfplay(Selfplay),
    /// Solve a small board or an endgame formation exactly, for hint --table
    Table(Box<Table>),
    /// Find the smallest input that breaks your solution
    Check(Check),
    /// Print inputs that tell right solutions from wrong ones
    Generate(Generate),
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
    #[arg(long, value_name = "K", default_value_t = DEFAULT_MOVES)]
    pub moves: u8,
    /// Make these moves and print the board, instead of searching
    #[arg(long, value_name = "LURD", value_parser = notation::parse_play, conflicts_with = "moves")]
    pub play: Option<Play>,
    /// Show any moves that make the tile, which can be far quicker than the fewest
    #[arg(long, conflicts_with = "play")]
    pub any_play: bool,
    /// The most threads [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// The most memory for the cache, in MiB or with K, M or G; at least 1M [default: 256]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_memory)]
    pub memory: Option<usize>,
    /// Stop after this long, print the best tile so far, and exit with 3
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_seconds)]
    pub time_limit: Option<Duration>,
    /// How the cells are written
    #[arg(long, value_name = "FORM", value_parser = notation::cells(), default_value = "tiles")]
    pub cells: Cells,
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
    /// Whose version of the problem the input is
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// The faces at the start [default: 1,2,3,5,4,6, or for codetree the mirrored 1,5,3,2,4,6]
    #[arg(long, value_name = FACES, value_parser = notation::parse_die)]
    pub die: Option<Die>,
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
#[command(after_help = "\
Input: rows of tiles with 0 or a dot for an empty cell, a spreadsheet, a frame, a list or JSON.
Output: L, U, R or D for each board, or \"over\" if it has no move.

Examples:
  echo '[[2, 2, 0], [0, 4, 0], [8, 0, 0]]' | slideroll hint
  slideroll hint position.txt --think 2 --json
  slideroll hint --stream --endgames tables")]
pub struct Hint {
    /// The input; none or - is standard input
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub player: Player,
    /// How the cells are written
    #[arg(long, value_name = "FORM", value_parser = notation::cells(), default_value = "tiles")]
    pub cells: Cells,
    /// Answer each line at once as one board; a bad line gets an error in its place
    #[arg(long)]
    pub stream: bool,
    /// Search each board for this long, instead of by an effort
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_seconds, conflicts_with = "effort")]
    pub think: Option<Duration>,
    /// Stop searching after this long, print the best moves so far, and exit with 3
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_seconds)]
    pub time_limit: Option<Duration>,
    /// Give the exact values from this file of `slideroll table`; of several, the first that serves
    #[arg(long, value_name = "TABLE", conflicts_with = "odds")]
    pub table: Vec<PathBuf>,
    /// Print a JSON object for each board, with the values of all four moves
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  slideroll selfplay --games 4
  slideroll selfplay --size 3x3 --games 100 --seed 1 --effort 10000 --json
  slideroll selfplay --endgames tables --from '16384 8192 4096 . / 2048 1024 . . / . . . . / . . . 2'")]
pub struct Selfplay {
    /// The board: a side or ROWSxCOLUMNS, up to 8x8
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size, default_value = "4x4")]
    pub size: (usize, usize),
    /// Start from this board, written out or in a file
    #[arg(long, value_name = "BOARD", conflicts_with = "size")]
    pub from: Option<PathBuf>,
    /// How the cells of --from are written
    #[arg(long, value_name = "FORM", value_parser = notation::cells(), default_value = "tiles", requires = "from")]
    pub cells: Cells,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    pub games: u32,
    /// The same seed gives the same games [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub player: Player,
    /// Write a JSON object for each move to FILE, replacing it
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The most games at once [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// Print a JSON object for each game instead of the summary
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Player {
    /// The budget of nodes for a move; roomy boards take less [default: 150000]
    #[arg(long, value_name = "NODES")]
    pub effort: Option<u64>,
    /// The tiles that spawn, each with a weight
    #[arg(long, value_name = "TILE:WEIGHT,...", value_parser = notation::parse_odds, default_value = "2:9,4:1")]
    pub odds: SpawnOdds,
    /// The most memory for the work on a board, in MiB or with K, M or G [default: 64]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_memory)]
    pub memory: Option<usize>,
    /// Play 4x4 with the tables in DIR, building them if need be (1.2 GB)
    #[arg(long, value_name = "DIR")]
    pub endgames: Option<PathBuf>,
}

#[derive(Args)]
#[command(after_help = "\
Drawing: rows between slashes, of X for a locked cell and a dot for a free one. A number is a free
cell with that cap, and a star, alone or after a number, a cell where the goal counts.

Examples:
  slideroll table 3x3 --goal 512
  slideroll table XXX./XXX./..../.... --goal 256 --max-sum 352 --save corner.table
  slideroll table 'X X X 64 / X X X 64* / 64 64 64* 64 / 16 16 16 16' --goal 128")]
pub struct Table {
    /// A whole board up to 4x4, such as 3x3, or a drawing
    pub board: Formation,
    /// Find the chance of this tile [default: find the expected score]
    #[arg(long, value_name = "TILE")]
    pub goal: Option<u64>,
    /// Give up once the free tiles sum to more, which keeps the table small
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

#[derive(Args)]
#[command(after_help = "\
Examples:
  slideroll check tiles -- solution.cpp
  slideroll check 12094 --size 8 --timeout 20 -- pypy3 solution.py
  slideroll check dice --tests test --save test -- Main.java")]
pub struct Check {
    #[command(flatten)]
    pub practice: Practice,
    /// The number of inputs to try
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(CASES))]
    pub cases: u32,
    /// The largest input, for slow programs: a side, or ROWSxCOLUMNS for dice [default: 20]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size)]
    pub size: Option<(usize, usize)>,
    /// Your program reads the number of cases first, and its answers read "#1 16"
    #[arg(long)]
    pub count: bool,
    /// First try the inputs in these files or folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub tests: Vec<PathBuf>,
    /// The time allowed for one run
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_timeout, default_value = "5")]
    pub timeout: Duration,
    /// The most runs at once [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// Write a counterexample to DIR as NAME.in and NAME.out
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Your source file (.c, .cpp, .java, .js, .py or .rs), or a command and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  slideroll generate tiles --size 4 > board.txt
  slideroll generate dice --seed 7 --cases 50 --save test")]
pub struct Generate {
    #[command(flatten)]
    pub practice: Practice,
    /// The number of inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(CASES))]
    pub cases: u32,
    /// One size for all: a side, or ROWSxCOLUMNS for dice [default: from small to large]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size)]
    pub size: Option<(usize, usize)>,
    /// Write each case to DIR as NAME.in and NAME.out, instead of printing it
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
}

#[derive(Args)]
pub struct Practice {
    /// The puzzle
    pub puzzle: Puzzle,
    /// For tiles: the most moves [default: 5]
    #[arg(long, value_name = "K")]
    pub moves: Option<u8>,
    /// For dice: whose version of the problem [default: baekjoon]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// For dice: the faces at the start [default: 1,2,3,5,4,6, or for codetree 1,5,3,2,4,6]
    #[arg(long, value_name = FACES, value_parser = notation::parse_die)]
    pub die: Option<Die>,
    /// The same seed gives the same inputs [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Puzzle {
    /// The largest tile in K moves
    Tiles,
    /// The rolling die's score
    Dice,
    /// Baekjoon's number for tiles in 5 moves
    #[value(name = "12100")]
    TilesInFive,
    /// Baekjoon's number for tiles in 10 moves
    #[value(name = "12094")]
    TilesInTen,
    /// Baekjoon's number for dice
    #[value(name = "23288")]
    BaekjoonDice,
}
