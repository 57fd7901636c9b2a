use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::shared::input::BoardFlags;
use crate::shared::notation;
use crate::shared::player::PlayerFlags;

#[derive(Args)]
#[command(after_help = "\
Input: rows of tiles with 0 or a dot for an empty cell, a spreadsheet, a frame, a list or JSON.
Output: L, U, R or D for each board, or \"over\" if it has no move.

Examples:
  echo '[[2, 2, 0], [0, 4, 0], [8, 0, 0]]' | slideroll hint
  slideroll hint position.txt --think 2 --json
  slideroll hint --stream --endgames tables")]
pub struct Flags {
    /// The input; none or - is standard input
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub player: PlayerFlags,
    #[command(flatten)]
    pub boards: BoardFlags,
    /// Answer each line at once as one board; a bad line gets an error in its place
    #[arg(long)]
    pub stream: bool,
    /// Search each board for this long, instead of by an effort
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_seconds, conflicts_with_all = ["effort", "depth"])]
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
