//! `slideroll selfplay`: whole games by the built-in player.

mod deaths;
mod game;
mod record;
mod summary;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use clap::{Args, value_parser};
use indicatif::HumanCount;
use slideroll::support::plural::counted;
use slideroll::text::Layout;
use slideroll::tiles::{Board, HintError, TileBoard};

use self::game::{Played, Settings};
use self::summary::Summary;
use crate::shared::exit::{Failure, Status};
use crate::shared::files::OutputFile;
use crate::shared::input::BoardFlags;
use crate::shared::output::Output;
use crate::shared::player::{PlayerFlags, Players};
use crate::shared::{console, input, json, notation, parallel, random, signals};

/// The built-in evaluation is slow past this.
const LONGEST_SIDE: usize = 8;

#[derive(Args)]
#[command(after_help = "\
Examples:
  slideroll selfplay --games 4
  slideroll selfplay --size 3x3 --games 100 --seed 1 --effort 10000 --json
  slideroll selfplay --endgames tables --from '16384 8192 4096 . / 2048 1024 . . / . . . . / . . . 2'")]
#[command(mut_arg("size", |size| size.help("The board: a side or ROWSxCOLUMNS, up to 8x8 [default: 4x4, or that of the network]")))]
pub struct Flags {
    /// Start from this board, written out or in a file
    #[arg(long, value_name = "BOARD")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub boards: BoardFlags,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    pub games: u32,
    /// End a game once it has this tile, as for a rate of wins
    #[arg(long, value_name = "TILE", value_parser = notation::parse_tile)]
    pub until: Option<u64>,
    /// The same seed gives the same games [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub player: PlayerFlags,
    /// Write a JSON object for each move to FILE, replacing it
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Also report the games lost by their count of large tiles, once equal ones have merged, and the risks that hints foresaw
    #[arg(long)]
    pub deaths: bool,
    /// The most games at once [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// Print a JSON object for each game instead of the summary
    #[arg(long)]
    pub json: bool,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let mut players = Players::new(&arguments.player, &[])?;
    let start = start(arguments, &players)?;
    let mut record = arguments
        .record
        .as_deref()
        .map(|path| open_record(path, arguments, &players))
        .transpose()?;
    players.prepare_for(&start, arguments.threads)?;
    let settings = &Settings {
        start,
        until: arguments.until.unwrap_or(u64::MAX),
        seed: random::seed_or_new(arguments.seed),
        players,
        is_recorded: record.is_some(),
        counts_deaths: arguments.deaths,
        moves_made: 0.into(),
    };
    let (games, threads) = (arguments.games.into(), parallel::threads(arguments.threads));
    let progress = console::progress_bar(games, "{bar:30} {pos}/{len} games, {msg}");

    out.expect(games, "game");
    let mut summary = Summary::default();
    let play = |number| game::play(settings, number).transpose();
    let take = |finished: Option<(u64, Result<Played, HintError>)>| {
        progress.set_message(format!("{} moves", HumanCount(settings.moves_made.load(Relaxed))));
        let Some((index, game)) = finished else { return Ok(()) };
        let mut game = game.map_err(|error| settings.players.failure(error))?;
        if let Some((moves, record)) = game.record.take().zip(record.as_mut()) {
            record.add(|file| moves.write(index, file))?;
        }
        summary.add(&game);
        progress.inc(1);
        if !arguments.json {
            return Ok(());
        }
        progress.suspend(|| {
            json::write_line(out, &game)?;
            out.end_answer().and_then(|()| out.flush()).map_err(Failure::Output)
        })
    };
    let played = signals::stopping_by_itself(|| {
        parallel::in_order(games, threads, signals::cancel_flag(), play, take)
    });
    progress.finish_and_clear();
    played?;

    if summary.games > 0 && !arguments.json {
        write!(out, "{summary}")?;
    }
    if summary.games < games {
        let finished = counted(summary.games, "game");
        return Err(Failure::Stopped(format!("interrupted after {finished} of {games}")));
    }
    Ok(Status::Done)
}

fn open_record<'a>(
    path: &'a Path,
    arguments: &Flags,
    players: &Players<'_>,
) -> Result<OutputFile<'a>, Failure> {
    let is_board =
        |from: &Path| input::is_the_input(path, (from != Path::new("-")).then_some(from));
    if arguments.from.as_deref().is_some_and(is_board) {
        return Err(Failure::new("--record would overwrite the board of --from"));
    }
    if players.reads(path) {
        return Err(Failure::new("--record would overwrite a table of --endgames, or the network"));
    }
    OutputFile::open(path)
}

fn start(arguments: &Flags, players: &Players<'_>) -> Result<Board, Failure> {
    let (rows, columns) = arguments.boards.size.or(players.network_size()).unwrap_or((4, 4));
    let mut options = arguments.boards.options(Layout::Plain);
    players.add_tables(&mut options);
    let (flag, board) = match &arguments.from {
        Some(argument) => ("--from", Some(input::start_position(argument, &options)?)),
        None => ("--size", Board::new(rows, columns).ok()),
    };
    if let Some(why) = board.as_ref().and_then(|board| players.other_shape(board)) {
        return Err(Failure::new(format_args!("{flag}: the board {why}")));
    }
    board
        .filter(|board| board.rows().max(board.columns()) <= LONGEST_SIDE)
        .ok_or_else(|| Failure::new(format_args!("{flag}: the sides are 1 to {LONGEST_SIDE}")))
}
