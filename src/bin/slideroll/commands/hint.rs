use std::io::Write;
use std::time::Instant;

use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::{Advice, Board, Stop, TileBoard};

use crate::arguments::Hint;
use crate::exit::{Failure, Status};
use crate::output::Output;
use crate::{input, json, player, plural, signals};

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

pub fn run(arguments: &Hint, out: &mut Output) -> Result<Status, Failure> {
    let boards = input::read_positions(arguments.file.as_deref())?;
    player::ensure_room()?;
    let (mut player, started, mut cut_short) = (player::new(arguments.effort), Instant::now(), 0);
    out.expect(boards.len() as u64, "board");
    for board in &boards {
        signals::fail_if_cancelled()?;
        let time_left = arguments.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        let advice = signals::stopping_by_itself(|| player.time_limit(time_left).best_move(board));
        let advice = advice.expect("only a small board overflows");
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
