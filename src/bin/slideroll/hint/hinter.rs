//! The answers of `hint`.

use std::time::{Duration, Instant};

use serde::Serialize;
use slideroll::Direction;
use slideroll::support::plural;
use slideroll::tiles::{self, Board, Player, Source, Stop, TileBoard};

use super::flags::Flags;
use crate::shared::exit::{Failure, Status};
use crate::shared::player::Players;
use crate::shared::{input, json, signals};

#[derive(Serialize)]
pub struct Answer {
    #[serde(rename = "move")]
    pub best: Option<char>,
    values: json::Values,
    nodes: u64,
    pub stopped: bool,
    source: &'static str,
    chance: Option<f64>,
    meaning: &'static str,
    goal: Option<u64>,
    board: Vec<Vec<u64>>,
}

impl Answer {
    fn new(board: &Board, hint: &tiles::Hint) -> Self {
        let (meaning, goal) = json::meaning(hint.meaning);
        Self {
            best: hint.best.map(Direction::letter),
            values: hint.values.into(),
            nodes: hint.nodes,
            stopped: hint.stopped.is_some(),
            source: if hint.source == Source::Table { "table" } else { "search" },
            chance: hint.chance(),
            meaning,
            goal,
            board: board.to_rows(),
        }
    }
}

/// Why a board has no answer, as words that follow "the board".
pub type Refusal = String;

pub struct Hinter<'a> {
    pub arguments: &'a Flags,
    pub players: Players<'a>,
    player: Player,
    /// When the first search began, put off by any time that went on building tables.
    started: Option<Instant>,
    cut_short: usize,
    first_stop: Option<Stop>,
}

impl<'a> Hinter<'a> {
    pub fn new(arguments: &'a Flags) -> Result<Self, Failure> {
        let players = Players::new(&arguments.player, &arguments.table)?;
        let player = players.player();
        Ok(Self { arguments, player, players, started: None, cut_short: 0, first_stop: None })
    }

    pub fn time_taken(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    pub fn hint(
        &mut self,
        board: &Board,
        time_limit: Option<Duration>,
    ) -> Result<Result<Answer, Refusal>, Failure> {
        let refusal = input::refusal(board).or_else(|| self.players.other_shape(board));
        if let Some(why) = refusal.or_else(|| self.players.misfit(board)) {
            return Ok(Err(why));
        }
        let taken = self.time_taken();
        if self.players.prepare_for(board, None)? || self.started.is_none() {
            (self.player, self.started) =
                (self.players.player(), Instant::now().checked_sub(taken));
        }
        if let Some(time) = self.arguments.think {
            self.player.think(time);
        }
        let hint =
            signals::stopping_by_itself(|| self.player.time_limit(time_limit).best_move(board));
        let hint = hint.map_err(|error| self.players.failure(error))?;
        self.cut_short += usize::from(hint.stopped.is_some());
        self.first_stop = self.first_stop.or(hint.stopped);
        Ok(Ok(Answer::new(board, &hint)))
    }

    pub fn finish(self) -> Result<Status, Failure> {
        let Some(stop) = self.first_stop else { return Ok(Status::Done) };
        let hints = plural::counted(self.cut_short, "hint");
        Err(Failure::Stopped(match stop {
            Stop::OutOfMemory => {
                format!(
                    "a board far from the table's needs more --memory, so the search gave {hints}"
                )
            }
            _ => format!("{stop}: {hints} took less than the full effort"),
        }))
    }
}
