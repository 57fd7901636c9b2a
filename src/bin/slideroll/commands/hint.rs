use std::io::Write;
use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::tablebase::{ProbeError, Table};
use slideroll::tiles::{Board, Stop, TileBoard};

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

impl HintJson {
    fn new(
        board: &Board,
        best: Option<Direction>,
        [l, u, r, d]: [Option<f64>; 4],
        (nodes, stopped): (u64, bool),
    ) -> Self {
        let (best, values) = (best.map(Direction::letter), ValuesJson { l, u, r, d });
        Self { best, values, nodes, stopped, board: board.to_rows() }
    }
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
    if let Some(path) = &arguments.table {
        return look_up(path, arguments, out);
    }
    let boards = input::read_positions(arguments.file.as_deref())?;
    player::ensure_room()?;
    let (mut player, started, mut cut_short) = (player::new(arguments.effort), Instant::now(), 0);
    out.expect(boards.len() as u64, "board");
    for board in &boards {
        signals::fail_if_cancelled()?;
        let time_left = arguments.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        let advice = signals::stopping_by_itself(|| player.time_limit(time_left).best_move(board));
        let advice = advice.expect("only a small board overflows");
        let (work, best) = ((advice.nodes, advice.stopped.is_some()), advice.best);
        write(HintJson::new(board, best, advice.values, work), arguments.json, out)?;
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

fn look_up(path: &Path, arguments: &Hint, out: &mut Output) -> Result<Status, Failure> {
    let table = Table::open(path).map_err(|error| Failure::in_file(path, error))?;
    let boards = input::read_positions(arguments.file.as_deref())?;
    out.expect(boards.len() as u64, "board");
    for (index, board) in boards.iter().enumerate() {
        signals::fail_if_cancelled()?;
        let probe = table.probe(board).map_err(|error| match error {
            ProbeError::File(error) => Failure::in_file(path, error),
            ProbeError::Misfit(why) => Failure::new(format_args!(
                "board {} does not fit the table of {}: {why}",
                index + 1,
                table.formation()
            )),
            _ => Failure::new(error),
        })?;
        write(HintJson::new(board, probe.best, probe.values, (0, false)), arguments.json, out)?;
    }
    Ok(Status::Done)
}

fn write(hint: HintJson, as_json: bool, out: &mut Output) -> std::io::Result<()> {
    if as_json {
        json::write_line(out, &hint)?;
    } else {
        writeln!(out, "{}", hint.best.map_or("over".into(), String::from))?;
    }
    out.end_answer()?;
    // The next board may take a while.
    out.flush()
}
