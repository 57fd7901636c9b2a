use std::io::Write;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use slideroll::tiles::{Board, HintError, TileBoard};

use crate::arguments::Selfplay;
use crate::exit::{Failure, Status};
use crate::files::OutputFile;
use crate::output::Output;
use crate::player::Players;
use crate::plural::counted;
use crate::selfplay::{self, Played, Settings, Summary};
use crate::{input, json, parallel, signals};

/// The built-in evaluation is slow past this.
const LONGEST_SIDE: usize = 8;

pub fn run(arguments: &Selfplay, out: &mut Output) -> Result<Status, Failure> {
    let (start, mut players) = (start(arguments)?, Players::new(&arguments.player, &[])?);
    let mut record =
        arguments.record.as_deref().map(|path| open_record(path, arguments)).transpose()?;
    players.prepare_for(&start, arguments.threads)?;
    let settings = &Settings {
        start,
        odds: arguments.player.odds,
        seed: super::seed_or_new(arguments.seed),
        players,
        is_recorded: record.is_some(),
        moves_made: 0.into(),
    };
    let (games, threads) = (arguments.games.into(), parallel::threads(arguments.threads));
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {msg}");
    let progress = ProgressBar::new(games).with_style(style.map_err(Failure::new)?);

    out.expect(games, "game");
    let mut summary = Summary::default();
    let play = |number| selfplay::play(settings, number).transpose();
    let take = |finished: Option<(u64, Result<Played, HintError>)>| {
        progress.set_message(format!("{} moves", HumanCount(settings.moves_made.load(Relaxed))));
        let Some((index, game)) = finished else { return Ok(()) };
        let mut game = game?;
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

fn open_record<'a>(path: &'a Path, arguments: &Selfplay) -> Result<OutputFile<'a>, Failure> {
    let is_board =
        |from: &Path| input::is_the_input(path, (from != Path::new("-")).then_some(from));
    if arguments.from.as_deref().is_some_and(is_board) {
        return Err(Failure::new("--record would overwrite the board of --from"));
    }
    let listed = arguments.player.endgames.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let mut tables =
        listed.map(|entry| entry.path()).filter(|file| file.extension() == Some("table".as_ref()));
    if tables.any(|table| input::is_the_input(path, Some(&table))) {
        return Err(Failure::new("--record would overwrite a table of --endgames"));
    }
    OutputFile::open(path)
}

fn start(arguments: &Selfplay) -> Result<Board, Failure> {
    let (flag, board) = match &arguments.from {
        Some(argument) => ("--from", Some(input::start_position(argument, arguments.cells)?)),
        None => ("--size", Board::new(arguments.size.0, arguments.size.1).ok()),
    };
    board
        .filter(|board| board.rows().max(board.columns()) <= LONGEST_SIDE)
        .ok_or_else(|| Failure::new(format_args!("{flag}: the sides are 1 to {LONGEST_SIDE}")))
}
