//! `slideroll train`: an n-tuple network.

mod curve;
mod flags;

use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use indicatif::HumanCount;
use itertools::Itertools;
use serde::Serialize;
use slideroll::support::lock::lock;
use slideroll::text::{Layout, Options};
use slideroll::tiles::network::{Network, Report, Trainer};
use slideroll::tiles::{Limits, Stop};

pub use self::flags::Flags;
use crate::shared::exit::{Failure, Status};
use crate::shared::files::OutputFile;
use crate::shared::output::Output;
use crate::shared::{console, input, json, player, random, signals};

const GAMES_PER_REPORT: u64 = 1000;
/// Of the largest tiles in a report, on a terminal.
const TILES_SHOWN: usize = 3;

#[derive(Serialize)]
struct ReportJson {
    games: u64,
    moves: u64,
    seconds: f64,
    mean_score: f64,
    reached: std::collections::BTreeMap<u64, f64>,
}

fn line(report: &Report) -> String {
    let tile = |&(tile, share): &(u64, f64)| format!("{tile} in {:.1}%", 100.0 * share);
    let tiles = report.reached[report.reached.len().saturating_sub(TILES_SHOWN)..]
        .iter()
        .map(tile)
        .format(", ");
    let (games, seconds) = (HumanCount(report.games), report.elapsed.as_secs_f64());
    match report.games {
        0 => format!("{} moves in {seconds:.1} s, and no game has ended", HumanCount(report.moves)),
        _ => format!(
            "{games} games in {seconds:.1} s: mean score {:.0}, reached {tiles}",
            report.mean_score
        ),
    }
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let (mut network, save) = (network(arguments)?, &arguments.save);
    signals::writing_file(|| network.check_path(save))
        .map_err(|error| Failure::in_file(save, error))?;
    let mut picture = arguments.svg.as_deref().map(OutputFile::open).transpose()?;
    arguments.ensure_distinct_files()?;
    let mut trainer = trainer(arguments, &network)?;

    let state = Arc::new(Mutex::new((Vec::new(), Ok(()))));
    let (bar, is_json) = (console::progress_bar(0, "{msg}"), arguments.json);
    bar.set_message("training");
    trainer.on_progress(GAMES_PER_REPORT, {
        let state = state.clone();
        move |report| {
            let (curve, written) = &mut *lock(&state);
            curve.push((report.games, report.mean_score));
            bar.set_message(line(report));
            if is_json && written.is_ok() {
                *written = bar.suspend(|| write_json(&mut Output::default(), report));
                // What has been learnt is still saved.
                signals::cancel_flag().fetch_or(written.is_err(), Relaxed);
            }
        }
    });
    let trained = signals::stopping_by_itself(|| {
        let training = trainer.train(&mut network).map_err(Failure::new)?;
        signals::writing_file(|| network.save(save))
            .map_err(|error| Failure::in_file(save, error))?;
        Ok::<_, Failure>(training)
    });
    drop(trainer);
    let (curve, written) = &mut *lock(&state);
    let training = trained?;
    if let Some(picture) = &mut picture {
        picture.add(|mut file| file.write_all(curve::draw(curve).as_bytes()))?;
    }
    std::mem::replace(written, Ok(()))?;
    if !is_json {
        writeln!(out, "{}", line(&training.last))?;
        out.end_answer()?;
    }
    match training.stopped {
        Some(Stop::Cancelled) => {
            Err(Failure::Stopped("interrupted: what has been learnt is saved".into()))
        }
        _ => Ok(Status::Done),
    }
}

fn write_json(out: &mut Output, report: &Report) -> std::io::Result<()> {
    let Report { games, moves, mean_score, .. } = *report;
    let (seconds, reached) =
        (report.elapsed.as_secs_f64(), report.reached.iter().copied().collect());
    json::write_line(out, &ReportJson { games, moves, seconds, mean_score, reached })?;
    out.end_answer().and_then(|()| out.flush())
}

fn network(arguments: &Flags) -> Result<Network, Failure> {
    let (rows, columns) = arguments.size.unwrap_or((4, 4));
    let network = match (&arguments.from, &arguments.tuples) {
        (Some(path), _) => player::open_network(path),
        (None, Some(text)) => Network::parse_tuples(text, columns)
            .and_then(|tuples| Network::with_tuples(rows, columns, &tuples))
            .map_err(Failure::new),
        (None, None) => Network::new(rows, columns).map_err(Failure::new),
    }?;
    let odds = arguments.odds.unwrap_or(network.odds());
    Ok(network.with_odds(odds))
}

fn trainer(arguments: &Flags, network: &Network) -> Result<Trainer, Failure> {
    let (mut trainer, mut limits) = (Trainer::new(), Limits::default());
    (limits.time, limits.nodes) = (arguments.time_limit, arguments.moves);
    trainer
        .limits(limits)
        .cancel_flag(signals::cancel_flag().clone())
        .coherence(!arguments.no_coherence);
    arguments.games.map(|games| trainer.games(games));
    arguments.rate.map(|rate| trainer.learning_rate(rate));
    arguments.lambda.map(|lambda| trainer.lambda(lambda));
    arguments.optimistic.map(|value| trainer.optimistic_start(value));
    if let Some(path) = &arguments.starts {
        let mut options = Options::default();
        (options.layout, options.size) = (Layout::Plain, Some((network.rows(), network.columns())));
        trainer.start_boards(
            input::read_and_warn(Some(path), &[], |source| options.read_positions(source))?.cases,
        );
    }
    trainer
        .threads(arguments.threads.map_or(1, NonZeroUsize::get))
        .seed(random::seed_or_new(arguments.seed));
    Ok(trainer)
}
