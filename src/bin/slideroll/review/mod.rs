//! `slideroll review`: where a game was lost.

mod games;
mod judged;
mod page;
mod replays;
mod text;

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use slideroll::tiles::{Board, Hint, HintError, Source, Stop};

use self::games::Replayed;
use self::judged::Judged;
use crate::shared::exit::{Failure, Status};
use crate::shared::files::OutputFile;
use crate::shared::output::Output;
use crate::shared::player::{PlayerFlags, Players};
use crate::shared::{console, input, json, parallel, signals};

/// Each job makes a player of its own, which takes as long as a few quick hints.
const MOVES_PER_JOB: usize = 32;

#[derive(Args)]
#[command(after_help = "\
Input: the lines of selfplay --record, or replays of 2048verse or 2048league.

Examples:
  slideroll review games.jsonl --endgames tables
  slideroll review game.vrs --table 2x4.table --html game.html")]
pub struct Flags {
    /// The games; none or - is standard input
    pub file: Option<PathBuf>,
    /// Judge by this file of `slideroll table` where it serves; of several, the first
    #[arg(long, value_name = "TABLE", conflicts_with = "odds")]
    pub table: Vec<PathBuf>,
    #[command(flatten)]
    pub player: PlayerFlags,
    /// The most threads [default: all cores]
    #[arg(long, value_name = "T")]
    pub threads: Option<NonZeroUsize>,
    /// Print a JSON object for each game, with the verdict on each move
    #[arg(long)]
    pub json: bool,
    /// Write a page that steps through the games to FILE, replacing it
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let (mut players, file) =
        (Players::new(&arguments.player, &arguments.table)?, arguments.file.as_deref());
    let is_read =
        |page: &&Path| input::is_the_input(page, input::named(file)) || players.reads(page);
    if let Some(page) = arguments.html.as_deref().filter(is_read) {
        return Err(Failure::in_file(page, "--html would overwrite an input"));
    }
    let mut page = arguments.html.as_deref().map(OutputFile::open).transpose()?;
    let (name, mut bytes) = (input::name(file), Vec::new());
    input::open_asking(file)?.read_to_end(&mut bytes).map_err(|why| Failure::in_file(name, why))?;
    let games = games::read(&bytes, players.odds).map_err(|why| Failure::in_file(name, why))?;
    for (number, game) in (1..).zip(&games) {
        if let Some(why) = players.other_shape(&game.boards[0]) {
            return Err(Failure::in_file(name, format_args!("the board of game {number} {why}")));
        }
        players.prepare_for(&game.boards[0], arguments.threads)?;
    }

    out.expect(games.len() as u64, "game");
    let judged = judge(&games, &players, arguments, out)?;
    if judged.len() > 1 && !arguments.json {
        writeln!(out)?;
        text::write_summary(out, &judged)?;
    }
    if let Some(page) = &mut page {
        // The page may be sent to others, so it has no folder's name.
        let title = name.file_name().unwrap_or_default().to_string_lossy();
        let html = page::page(&title, &judged).map_err(Failure::new)?;
        page.add(|mut file| file.write_all(html.as_bytes()))?;
    }
    let hints = || judged.iter().flat_map(|game| &game.hints);
    if !arguments.table.is_empty() && hints().all(|hint| hint.source != Source::Table) {
        console::say("warning: no table judged any move, since no board fits one with a chance");
    }
    let is_short = |hint: &Hint| hint.stopped == Some(Stop::OutOfMemory);
    if hints().any(is_short) {
        return Err(Failure::Stopped(
            "a board far from the table's needs more --memory, so the search judged it".into(),
        ));
    }
    Ok(Status::Done)
}

/// Prints each game as soon as it is judged.
fn judge<'a>(
    games: &'a [Replayed],
    players: &Players<'_>,
    arguments: &Flags,
    out: &mut Output,
) -> Result<Vec<Judged<'a>>, Failure> {
    let parts = |game: &'a Replayed| {
        let played = &game.boards[..game.moves.len()];
        played.chunks(MOVES_PER_JOB).chain(played.is_empty().then_some(played))
    };
    let jobs: Vec<&[Board]> = games.iter().flat_map(parts).collect();
    let job = |number: u64| {
        let mut player = players.player();
        let hints = jobs[number as usize].iter().map(|board| player.best_move(board)).collect();
        Some(hints).filter(|_| !signals::is_cancelled())
    };
    let moves = games.iter().map(|game| game.moves.len() as u64).sum();
    let progress = console::progress_bar(moves, "{bar:30} {human_pos}/{human_len} moves");
    let (mut judged, mut hints, mut due) = (Vec::new(), Vec::new(), 0);
    let take = |finished: Option<(u64, Result<Vec<Hint>, HintError>)>| {
        // After Ctrl-C, some jobs are missing.
        let Some((_, more)) = finished.filter(|job| job.0 == due) else { return Ok(()) };
        let (more, game) = (more.map_err(|error| players.failure(error))?, &games[judged.len()]);
        progress.inc(more.len() as u64);
        hints.extend(more);
        due += 1;
        if hints.len() == game.moves.len() {
            let game = Judged::new(
                judged.len() + 1,
                game,
                std::mem::take(&mut hints),
                players.network.is_some(),
            );
            progress.suspend(|| {
                match arguments.json {
                    true => json::write_line(out, &game.json()),
                    false if judged.is_empty() => text::write_game(out, &game),
                    false => writeln!(out).and_then(|()| text::write_game(out, &game)),
                }?;
                out.end_answer().and_then(|()| out.flush())
            })?;
            judged.push(game);
        }
        Ok::<_, Failure>(())
    };
    let threads = parallel::threads(arguments.threads);
    signals::stopping_by_itself(|| {
        parallel::in_order(jobs.len() as u64, threads, signals::cancel_flag(), job, take)
    })?;
    signals::fail_if_cancelled().map(|()| judged)
}
