use std::io::Write;
use std::time::{Duration, Instant};

use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::{Advice, Board, Stop, TileBoard};

use crate::arguments::Hint;
use crate::exit::{Failure, Status};
use crate::output::Output;
use crate::player::{self, with_board_type};
use crate::{input, json, plural, signals};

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

/// Past this side, the first pass of a search is too long to wait for after Ctrl-C.
const LONGEST_QUICK_SIDE: usize = 8;

pub fn run(arguments: &Hint, out: &mut Output) -> Result<Status, Failure> {
    let boards = input::read_positions(arguments.file.as_deref())?;
    let (started, mut cut_short) = (Instant::now(), 0);
    out.expect(boards.len() as u64, "board");
    for board in &boards {
        signals::fail_if_cancelled()?;
        let time_left = arguments.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        let search = || advise(board, arguments.effort, time_left);
        let is_quick = board.rows().max(board.columns()) <= LONGEST_QUICK_SIDE;
        let advice = if is_quick { signals::stopping_by_itself(search) } else { search() };
        write(board, advice, arguments.json, out)?;
        if advice.stopped == Some(Stop::Cancelled) {
            let left = out.left_undone();
            return Err(Failure::Stopped(format!("interrupted: the last hint is shallow; {left}")));
        }
        cut_short += usize::from(advice.stopped.is_some());
    }
    if cut_short > 0 {
        let hints = plural::counted(cut_short, "hint");
        let message = format!("time limit reached: {hints} took less than the full effort");
        return Err(Failure::Stopped(message));
    }
    Ok(Status::Done)
}

fn advise(board: &Board, effort: Option<u64>, time_limit: Option<Duration>) -> Advice {
    let rows = board.to_rows();
    // Only the general board holds a tile of 1.
    let shape = if rows.concat().contains(&1) { (0, 0) } else { (board.rows(), board.columns()) };
    with_board_type!(shape, Kind => {
        let board = Kind::from_rows(&rows).expect("the type suits the shape and the tiles");
        let advice = player::new(effort).time_limit(time_limit).best_move(&board);
        advice.expect("only a small board overflows")
    })
}

fn write(board: &Board, advice: Advice, as_json: bool, out: &mut Output) -> std::io::Result<()> {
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
    out.end_answer()?;
    // The next board may take a while.
    out.flush()
}
