//! `slideroll tiles`: the best tile in K moves.

pub mod explain;
mod frames;
mod picture;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{HumanCount, ProgressBar};
use serde::Serialize;
use slideroll::support::plural;
use slideroll::tiles::{Board, Outcome, Progress, Solver, Stop, TileBoard};
use slideroll::{Direction, text};

use crate::shared::exit::{Failure, Status};
use crate::shared::input::{BoardFlags, CaseFlags};
use crate::shared::output::Output;
use crate::shared::{console, input, json, notation, parallel, signals, svg};

pub const DEFAULT_MOVES: u8 = 5;
const QUIET_SEARCH: Duration = Duration::from_secs(1);
const LONG_PROOF: Duration = Duration::from_secs(2);
/// Showing a play with more cells in all its boards would delay the end after Ctrl-C.
const MOST_CELLS_AFTER_INTERRUPTION: usize = 50_000;

#[derive(Serialize)]
struct PlayJson {
    board: Vec<Vec<u64>>,
}

#[derive(Serialize)]
struct SearchJson {
    best_tile: u64,
    moves: String,
    exact: bool,
    upper_bound: u64,
    shortest: bool,
}

#[derive(Args)]
#[command(after_help = "\
Input: N, then N rows of N tiles, with 0 for an empty cell.

Examples:
  slideroll tiles board.txt
  slideroll tiles board.txt --moves 20 --time-limit 5
  slideroll tiles board.txt --explain
  slideroll tiles board.txt --play LURD")]
pub struct Flags {
    /// The most moves, 0 to 255
    #[arg(long, value_name = "K", default_value_t = DEFAULT_MOVES)]
    pub moves: u8,
    /// Make these moves and print the board, instead of searching
    #[arg(long, value_name = "LURD", value_parser = notation::parse_play, conflicts_with = "moves")]
    pub play: Option<notation::Play>,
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
    #[command(flatten)]
    pub boards: BoardFlags,
    #[command(flatten)]
    pub shared: CaseFlags,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let input = input::read(&arguments.shared, |source, layout| {
        arguments.boards.options(layout).read_tiles(source)
    })?;
    out.expect(input.cases.len() as u64, "case");
    match &arguments.play {
        Some(play) => play_all(&input.cases, &play.0, &arguments.shared, out),
        None => search_all(&input, arguments, out),
    }
}

fn play_all(
    boards: &[Board],
    moves: &[Direction],
    shared: &CaseFlags,
    out: &mut Output,
) -> Result<Status, Failure> {
    for (index, board) in boards.iter().enumerate() {
        signals::fail_if_cancelled()?;
        show(board, moves, shared, out)?;
        let after = board.play(moves.iter().copied());
        if shared.json {
            json::write_line(out, &PlayJson { board: after.to_rows() })?;
        } else {
            write!(
                out,
                "{}{}",
                notation::label(shared.count, index).replace(' ', "\n"),
                notation::board(&after)
            )?;
        }
        out.end_answer()?;
    }
    Ok(Status::Done)
}

fn search_all(
    input: &text::Input<Board>,
    arguments: &Flags,
    out: &mut Output,
) -> Result<Status, Failure> {
    let (boards, shared) = (&input.cases, &arguments.shared);
    let mut solver = Solver::new();
    solver.threads(parallel::threads(arguments.threads));
    solver.cancel_flag(signals::cancel_flag().clone()).stop_if_out_of_memory(true);
    if let Some(bytes) = arguments.memory {
        solver.memory_limit(bytes);
    }

    let (started, on_terminal) = (Instant::now(), io::stderr().is_terminal());
    let wants_play = shared.json || shared.explain || shared.svg.is_some();
    let may_advise = Arc::new(AtomicBool::new(true));
    // The searches that were stopped get one message at the end, and so do those never begun.
    let (mut first_stopped, mut stopped, mut is_interrupted) = (None, 0usize, false);
    for (index, board) in boards.iter().enumerate() {
        if signals::is_cancelled() {
            is_interrupted = true;
            break;
        }
        solver
            .time_limit(arguments.time_limit.map(|limit| limit.saturating_sub(started.elapsed())));
        let spinner = on_terminal.then(ProgressBar::new_spinner);
        solver.on_progress(reporter(spinner.clone(), may_advise.clone()));
        let outcome = signals::stopping_by_itself(|| match (wants_play, arguments.any_play) {
            (false, _) => solver.best_tile(board, arguments.moves),
            (true, false) => solver.best_play(board, arguments.moves),
            (true, true) => solver.any_play(board, arguments.moves),
        });
        spinner.inspect(ProgressBar::finish_and_clear);

        let moves = outcome.moves.as_deref().unwrap_or_default();
        let cells = moves.len() * board.rows() * board.columns();
        if outcome.stopped != Some(Stop::Cancelled) || cells <= MOST_CELLS_AFTER_INTERRUPTION {
            show(board, moves, shared, out)?;
        }
        if shared.json {
            let object = SearchJson {
                best_tile: outcome.best_tile,
                moves: notation::play(moves),
                exact: outcome.is_exact(),
                upper_bound: outcome.upper_bound,
                shortest: outcome.stopped.is_none() && !arguments.any_play,
            };
            json::write_line(out, &object)?;
        } else {
            writeln!(out, "{}{}", notation::label(shared.count, index), outcome.best_tile)?;
        }
        out.end_answer()?;
        if arguments.moves == DEFAULT_MOVES && outcome.is_exact() {
            input::compare_answer(
                shared.file.as_deref(),
                &input.stated_answers,
                index,
                outcome.best_tile.into(),
            );
        }
        if outcome.stopped.is_some() {
            first_stopped.get_or_insert((index, outcome));
            stopped += 1;
        }
    }

    let mut parts = Vec::new();
    if let Some((index, outcome)) = &first_stopped {
        let case = if boards.len() > 1 { format!("case {}: ", index + 1) } else { String::new() };
        parts.push(format!("{case}{}", shortfall(outcome)));
    }
    if stopped > 1 {
        parts.push(format!("{} stopped too", plural::counted(stopped - 1, "later case")));
    }
    if is_interrupted {
        let is_said =
            first_stopped.is_some_and(|(_, first)| first.stopped == Some(Stop::Cancelled));
        let cause = if is_said { "" } else { "interrupted: " };
        parts.push(format!("{cause}{}", out.left_undone()));
    }
    if parts.is_empty() { Ok(Status::Done) } else { Err(Failure::Stopped(parts.join("; "))) }
}

fn shortfall(outcome: &Outcome) -> String {
    let cause = match outcome.stopped {
        Some(Stop::Cancelled) => "interrupted",
        Some(Stop::OutOfMemory) => "not enough memory (a smaller --memory may fit)",
        _ => "time limit reached",
    };
    let Outcome { best_tile, upper_bound, .. } = outcome;
    if outcome.is_exact() {
        format!(
            "{cause}: {best_tile} is proven, but its moves may not be the shortest; --any-play asks for no more"
        )
    } else {
        format!("{cause}: {best_tile} is unproven; the upper bound is {upper_bound}")
    }
}

/// Shows a long search on the spinner, and advises once if only the shortest play is still sought.
fn reporter(spinner: Option<ProgressBar>, may_advise: Arc<AtomicBool>) -> impl Fn(Progress) {
    move |Progress { best_tile, upper_bound, nodes, elapsed, .. }| {
        if elapsed >= LONG_PROOF && best_tile == upper_bound && may_advise.swap(false, Relaxed) {
            spinner.iter().for_each(ProgressBar::finish_and_clear);
            console::say(format_args!(
                "{best_tile} is proven, and its fewest moves are being sought; --any-play skips that"
            ));
            spinner.iter().for_each(ProgressBar::reset);
        }
        if let Some(spinner) = spinner.as_ref().filter(|_| elapsed >= QUIET_SEARCH) {
            let (seconds, nodes) = (elapsed.as_secs(), HumanCount(nodes));
            spinner.set_message(format!(
                "{seconds} s, {nodes} nodes: best {best_tile}, at most {upper_bound}"
            ));
            spinner.tick();
        }
    }
}

fn show(
    board: &Board,
    moves: &[Direction],
    shared: &CaseFlags,
    out: &mut Output,
) -> Result<(), Failure> {
    if let Some(path) = &shared.svg {
        svg::save(path, picture::tiles_svg(board, moves))?;
    }
    if shared.explain {
        explain::explain_tiles(board, moves, out)?;
    }
    Ok(())
}
