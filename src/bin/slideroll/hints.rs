//! The answers of `hint`, from the player or from one table.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::tablebase::{ProbeError, Table};
use slideroll::tiles::{Board, Player, Source, TileBoard};

use crate::arguments::Hint;
use crate::exit::{Failure, Status};
use crate::player::Players;
use crate::{console, plural, signals};

#[derive(Serialize)]
pub struct Answer {
    #[serde(rename = "move")]
    pub best: Option<char>,
    values: Values,
    nodes: u64,
    pub stopped: bool,
    /// Only with `--endgames`.
    #[serde(flatten)]
    origin: Option<Origin>,
    board: Vec<Vec<u64>>,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
struct Values {
    l: Option<f64>,
    u: Option<f64>,
    r: Option<f64>,
    d: Option<f64>,
}

#[derive(Serialize)]
struct Origin {
    source: &'static str,
    chance: Option<f64>,
}

impl Answer {
    fn new(board: &Board, best: Option<Direction>, [l, u, r, d]: [Option<f64>; 4]) -> Self {
        let (best, values) = (best.map(Direction::letter), Values { l, u, r, d });
        Self { best, values, nodes: 0, stopped: false, origin: None, board: board.to_rows() }
    }
}

/// Why a board has no answer, as words that follow "the board".
pub type Refusal = String;

pub struct Hinter<'a> {
    pub arguments: &'a Hint,
    table: Option<(Table, &'a Path)>,
    players: Players<'a>,
    player: Player,
    /// When the first search began, put off by any time that went on building tables.
    started: Option<Instant>,
    cut_short: usize,
    has_met_a_one: bool,
}

impl<'a> Hinter<'a> {
    pub fn new(arguments: &'a Hint) -> Result<Self, Failure> {
        let open = |path| match Table::open(path) {
            Ok(table) => Ok((table, path)),
            Err(error) => Err(Failure::in_file(path, error)),
        };
        let table = arguments.table.as_deref().map(open).transpose()?;
        let players = Players::new(&arguments.player)?;
        Ok(Self {
            arguments,
            table,
            player: players.player(),
            players,
            started: None,
            cut_short: 0,
            has_met_a_one: false,
        })
    }

    pub fn time_taken(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    pub fn hint(
        &mut self,
        board: &Board,
        time_limit: Option<Duration>,
    ) -> Result<Result<Answer, Refusal>, Failure> {
        if !self.has_met_a_one && board.cells().any(|(_, tile)| tile == 1) {
            self.has_met_a_one = true;
            console::say("warning: a board has a tile of 1; for exponents, add --cells exponents");
        }
        if let Some((table, path)) = &self.table {
            return match table.probe(board) {
                Ok(probe) => Ok(Ok(Answer::new(board, probe.best, probe.values))),
                Err(ProbeError::Misfit(why)) => {
                    Ok(Err(format!("does not fit the table of {}: {why}", table.formation())))
                }
                Err(ProbeError::File(error)) => Err(Failure::in_file(path, error)),
                Err(error) => Err(Failure::new(error)),
            };
        }
        let taken = self.time_taken();
        if self.players.prepare_for(board, None)? || self.started.is_none() {
            (self.player, self.started) =
                (self.players.player(), Instant::now().checked_sub(taken));
        }
        let hint =
            signals::stopping_by_itself(|| self.player.time_limit(time_limit).best_move(board))?;
        let (nodes, stopped) = (hint.nodes, hint.stopped.is_some());
        self.cut_short += usize::from(stopped);
        let source = if hint.source == Source::Table { "table" } else { "search" };
        let origin = Origin { source, chance: hint.chance() };
        let origin = self.arguments.player.endgames.is_some().then_some(origin);
        Ok(Ok(Answer { nodes, stopped, origin, ..Answer::new(board, hint.best, hint.values) }))
    }

    pub fn finish(self) -> Result<Status, Failure> {
        if self.cut_short == 0 {
            return Ok(Status::Done);
        }
        let hints = plural::counted(self.cut_short, "hint");
        Err(Failure::Stopped(format!("time limit reached: {hints} took less than the full effort")))
    }
}
