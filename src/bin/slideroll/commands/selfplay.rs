use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::arguments::Selfplay;
use crate::exit::{Failure, Status};
use crate::output::Output;
use crate::plural::counted;
use crate::selfplay::{self, Settings, Summary};
use crate::{json, parallel, player, signals};

/// The built-in evaluation is slow past this.
const LONGEST_SIDE: usize = 8;

pub fn run(arguments: &Selfplay, out: &mut Output) -> Result<Status, Failure> {
    let (rows, columns) = arguments.size;
    if rows.min(columns) == 0 || rows.max(columns) > LONGEST_SIDE {
        return Err(Failure::new(format_args!("--size: the sides are 1 to {LONGEST_SIDE}")));
    }
    player::ensure_room()?;
    let settings = &Settings {
        shape: arguments.size,
        seed: super::seed_or_new(arguments.seed),
        effort: arguments.effort,
        moves_made: 0.into(),
    };
    let (games, threads) = (arguments.games.into(), super::threads(arguments.threads));
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {msg}");
    let progress = ProgressBar::new(games).with_style(style.map_err(Failure::new)?);

    out.expect(games, "game");
    let mut summary = Summary::default();
    let play = |number| selfplay::play(settings, number);
    let take = |finished: Option<(u64, selfplay::Played)>| {
        progress.set_message(format!("{} moves", HumanCount(settings.moves_made.load(Relaxed))));
        let Some((_, game)) = finished else { return Ok(()) };
        summary.add(&game);
        progress.inc(1);
        if !arguments.json {
            return Ok(());
        }
        progress.suspend(|| {
            json::write_line(out, &game)?;
            out.end_answer().and_then(|()| out.flush())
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
