//! `slideroll hint`: the best move of the real game.

mod flags;
mod hinter;

use std::io::Write;
use std::time::Duration;

use serde::Serialize;
use slideroll::text::Layout;
use slideroll::tiles::Board;

pub use self::flags::Flags;
use self::hinter::{Hinter, Refusal};
use crate::shared::exit::{Failure, Status};
use crate::shared::output::Output;
use crate::shared::{input, json, signals};

#[derive(Serialize)]
struct ErrorJson {
    error: String,
}

pub fn run(arguments: &Flags, out: &mut Output) -> Result<Status, Failure> {
    let mut hinter = Hinter::new(arguments)?;
    let mut options = arguments.boards.options(Layout::Plain);
    hinter.players.add_tables(&mut options);
    if arguments.stream {
        for line in input::position_lines(arguments.file.as_deref(), options)? {
            let refusal = match line? {
                Ok(board) => answer(&mut hinter, &board, arguments.time_limit, out)?
                    .map(|why| format!("the board {why}")),
                unread => unread.err(),
            };
            match refusal {
                Some(error) if arguments.json => json::write_line(out, &ErrorJson { error })?,
                Some(error) => writeln!(out, "error: {error}")?,
                None => continue,
            }
            out.end_answer().and_then(|()| out.flush())?;
        }
    } else {
        let boards = input::read_positions(arguments.file.as_deref(), &options)?;
        out.expect(boards.len() as u64, "board");
        for (index, board) in boards.iter().enumerate() {
            let time_left = arguments.time_limit.map(|all| all.saturating_sub(hinter.time_taken()));
            if let Some(why) = answer(&mut hinter, board, time_left, out)? {
                return Err(Failure::new(format_args!("board {} {why}", index + 1)));
            }
        }
    }
    hinter.finish()
}

/// Prints the hint for a board, or gives the reason why it has none.
fn answer(
    hinter: &mut Hinter<'_>,
    board: &Board,
    time_limit: Option<Duration>,
    out: &mut Output,
) -> Result<Option<Refusal>, Failure> {
    signals::fail_if_cancelled()?;
    let answer = match hinter.hint(board, time_limit)? {
        Ok(answer) => answer,
        Err(refusal) => return Ok(Some(refusal)),
    };
    if hinter.arguments.json {
        json::write_line(out, &answer)?;
    } else {
        writeln!(out, "{}", answer.best.map_or("over".into(), String::from))?;
    }
    // The next board may take a while, or wait for this answer.
    out.end_answer().and_then(|()| out.flush())?;
    if answer.stopped && signals::is_cancelled() {
        let left = out.left_undone();
        return Err(Failure::Stopped(format!("interrupted: the last hint is shallow; {left}")));
    }
    Ok(None)
}
