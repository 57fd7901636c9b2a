use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use slideroll::tiles::SpawnOdds;

use crate::shared::exit::Failure;
use crate::shared::{input, notation};

#[derive(Args)]
#[command(after_help = "\
With no --games, --moves or --time-limit, it makes 100 million moves. Ctrl-C saves what has been learnt.

Examples:
  slideroll train --save 4x4.safetensors
  slideroll train --size 3x3 --tuples '012345 0134' --time-limit 10 --save 3x3.safetensors
  slideroll train --from 4x4.safetensors --games 100000 --threads 4 --save 4x4.w")]
pub struct Flags {
    /// Write the network to FILE, replacing it: as safetensors, or for TDL2048 if it ends in .w
    #[arg(long, value_name = "FILE")]
    pub save: PathBuf,
    /// Go on from this network
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "tuples", "optimistic"])]
    pub from: Option<PathBuf>,
    /// The board: a side or ROWSxCOLUMNS, up to 8x8 [default: 4x4]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_size)]
    pub size: Option<(usize, usize)>,
    /// Cells from 0 in reading order, as digits from 0 to z or with commas [default on 4x4: '012345 456789 012456 45689a']
    #[arg(long, value_name = "TUPLES")]
    pub tuples: Option<String>,
    /// The tiles that spawn, each with a weight [default: 2:9,4:1, or those of --from]
    #[arg(long, value_name = "TILE:WEIGHT,...", value_parser = notation::parse_odds)]
    pub odds: Option<SpawnOdds>,
    /// Start each game from a random one of the boards in FILE
    #[arg(long, value_name = "FILE")]
    pub starts: Option<PathBuf>,
    /// End after this many games
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// End after about this many moves
    #[arg(long, value_name = "N")]
    pub moves: Option<u64>,
    /// End after this long
    #[arg(long, value_name = "SECONDS", value_parser = notation::parse_seconds)]
    pub time_limit: Option<Duration>,
    /// On one thread, the same seed gives the same network [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Threads that share the weights [default: 1]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// The learning rate, from 0 to 1 [default: 1, or 0.1 with --no-coherence]
    #[arg(long, value_name = "ALPHA")]
    pub rate: Option<f32>,
    /// The lambda of TD(lambda), from 0 to 1 [default: 0.4]
    #[arg(long, value_name = "LAMBDA")]
    pub lambda: Option<f32>,
    /// Learn without temporal coherence, in half the memory
    #[arg(long)]
    pub no_coherence: bool,
    /// Start with this value for every board, which pays only in long trainings
    #[arg(long, value_name = "SCORE")]
    pub optimistic: Option<f32>,
    /// Print a JSON object for each 1000 games
    #[arg(long)]
    pub json: bool,
    /// Draw the learning curve to an SVG file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

impl Flags {
    /// Only the network may replace what it came from.
    pub fn ensure_distinct_files(&self) -> Result<(), Failure> {
        let (save, absolute) = (Some(self.save.clone()), |path| std::path::absolute(path).ok());
        let pairs = [
            (&self.svg, &save),
            (&self.svg, &self.from),
            (&self.svg, &self.starts),
            (&save, &self.starts),
        ];
        let mut pairs =
            pairs.into_iter().filter_map(|(written, other)| written.as_ref().zip(other.as_ref()));
        match pairs.find(|&(written, other)| {
            absolute(written) == absolute(other) || input::is_the_input(written, Some(other))
        }) {
            Some((written, _)) => Err(Failure::in_file(
                written,
                "two flags name this file, so one would overwrite it",
            )),
            None => Ok(()),
        }
    }
}
