use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::{Advice, Board, TileBoard};

use crate::arguments::Hint;
use crate::exit::{Failure, Status};
use crate::player::{self, with_board_type};
use crate::{console, input, json, notation, signals};

#[derive(Serialize)]
struct HintJson {
    #[serde(rename = "move")]
    best: Option<char>,
    values: ValuesJson,
    nodes: u64,
    stopped: bool,
    board: Vec<Vec<u64>>,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
struct ValuesJson {
    l: Option<f64>,
    u: Option<f64>,
    r: Option<f64>,
    d: Option<f64>,
}

pub fn run(arguments: &Hint, out: &mut impl Write) -> Result<Status, Failure> {
    let boards = input::read_positions(arguments.file.as_deref())?;
    let interrupted = signals::catch(&[signal_hook::consts::SIGINT])?;
    let (started, mut cut_short) = (Instant::now(), 0);
    for (index, board) in boards.iter().enumerate() {
        let time_left = arguments.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        let advice = advise(board, arguments.effort, time_left, &interrupted);
        write(board, advice, arguments.json, out)?;
        cut_short += usize::from(advice.stopped.is_some());
        if interrupted.load(std::sync::atomic::Ordering::Relaxed) {
            let left = notation::counted(boards.len() - index - 1, "board");
            console::say(format_args!(
                "interrupted: the last hint may be shallow, and {left} got none"
            ));
            return Ok(Status::Stopped);
        }
    }
    if cut_short > 0 {
        let hints = notation::counted(cut_short, "hint");
        console::say(format_args!("time limit reached: {hints} took less than the full effort"));
        return Ok(Status::Stopped);
    }
    Ok(Status::Done)
}

fn advise(
    board: &Board,
    effort: Option<u64>,
    time_limit: Option<Duration>,
    cancel: &Arc<AtomicBool>,
) -> Advice {
    let rows = board.to_rows();
    // Only the general board holds a tile of 1.
    let shape = if rows.concat().contains(&1) { (0, 0) } else { (board.rows(), board.columns()) };
    with_board_type!(shape, Kind => {
        let board = Kind::from_rows(&rows).expect("the type suits the shape and the tiles");
        let advice = player::new(effort, cancel).time_limit(time_limit).best_move(&board);
        advice.expect("only a small board overflows")
    })
}

fn write(
    board: &Board,
    advice: Advice,
    as_json: bool,
    out: &mut impl Write,
) -> std::io::Result<()> {
    let best = advice.best.map(Direction::letter);
    if as_json {
        let [l, u, r, d] = advice.values;
        let (values, stopped) = (ValuesJson { l, u, r, d }, advice.stopped.is_some());
        json::write_line(
            out,
            &HintJson { best, values, nodes: advice.nodes, stopped, board: board.to_rows() },
        )?;
    } else {
        writeln!(out, "{}", best.map_or("over".into(), String::from))?;
    }
    // The next board may take a while.
    out.flush()
}
