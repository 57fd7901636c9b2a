//! The games of a file, each replayed by the rules.

use serde::Deserialize;
use slideroll::tiles::{Board, Game, ReplayError, SpawnOdds, TileBoard};
use slideroll::{Cell, Direction};

use super::replays::{self, Step, Written};
use crate::shared::{input, notation};

const EXAMPLE: &str = r#"{"board":[[2,0],[2,4]],"move":"D","spawn":{"row":1,"column":2,"tile":2}}"#;

/// A game that can have happened.
pub struct Replayed {
    /// Before each move, and after the last.
    pub boards: Vec<Board>,
    pub scores: Vec<u64>,
    pub moves: Vec<Direction>,
}

/// A line of `selfplay --record`. An agent may leave out `game` and `reward`.
#[derive(Deserialize)]
struct MoveJson {
    game: Option<serde_json::Value>,
    board: Vec<Vec<u64>>,
    #[serde(rename = "move")]
    direction: String,
    reward: Option<u64>,
    spawn: SpawnJson,
}

#[derive(Deserialize)]
struct SpawnJson {
    row: usize,
    column: usize,
    tile: u64,
}

pub fn read(bytes: &[u8], odds: SpawnOdds) -> Result<Vec<Replayed>, String> {
    let (mut text, _, is_not_unicode) = encoding_rs::UTF_8.decode(bytes);
    if is_not_unicode {
        // 2048verse saves one byte for each digit.
        text = encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0;
    }
    let is_json = text.trim_start().starts_with(['{', '[']) && text.contains("\"board\"");
    let games = if is_json { recorded(&text) } else { replays::read(&text) }?;
    (!games.is_empty()).then_some(()).ok_or("there is no game")?;
    let one =
        |(index, game)| replay(game, odds).map_err(|why| format!("game {}, {why}", index + 1));
    // A replay of 2048league needs no mark, so any text is tried as one.
    let is_marked = is_json || text.lines().any(replays::is_start);
    games.into_iter().enumerate().map(one).collect::<Result<_, String>>().map_err(|why| {
        if is_marked {
            why
        } else {
            format!("this is no recorded game, and as a replay of 2048league it fails at {why}")
        }
    })
}

fn recorded(text: &str) -> Result<Vec<Written>, String> {
    let (mut games, mut last) = (Vec::<Written>::new(), None);
    for (index, line) in serde_json::Deserializer::from_str(text).into_iter().enumerate() {
        let MoveJson { game, board, direction, reward, spawn } =
            line.map_err(|why| format!("{why}; each move is an object like {EXAMPLE}"))?;
        let fault = |why: &dyn std::fmt::Display| format!("object {}: {why}", index + 1);
        let board = Board::from_rows(&board).map_err(|why| fault(&why))?;
        let direction = direction.parse().map_err(|why| fault(&why))?;
        let cell = spawn.row.checked_sub(1).zip(spawn.column.checked_sub(1));
        let (row, column) = cell.ok_or_else(|| fault(&"a spawn's row and column count from 1"))?;
        if last.as_ref() != Some(&game) {
            games.push(Written { start: board.clone(), steps: Vec::new() });
        }
        let step = Step {
            direction,
            cell: Cell::new(row, column),
            tile: spawn.tile,
            board: Some(board),
            reward,
        };
        games.last_mut().expect("the first line starts a game").steps.push(step);
        last = Some(game);
    }
    Ok(games)
}

fn replay(Written { start, steps }: Written, odds: SpawnOdds) -> Result<Replayed, String> {
    if input::refusal(&start).is_some() {
        return Err("move 1: the board has a tile of 1; write tiles, and not exponents".into());
    }
    let mut replayed = Replayed { boards: vec![start.clone()], scores: vec![0], moves: Vec::new() };
    let mut game = Game::resume(start, 0, odds);
    for (index, Step { direction, cell, tile, board, reward }) in steps.into_iter().enumerate() {
        let fault = |why: String| format!("move {}: {why}", index + 1);
        if board.is_some_and(|board| board != *game.board()) {
            return Err(fault(
                "its board is not what the move before has left; a new game needs another \"game\""
                    .into(),
            ));
        }
        let turn = game.replay(direction, cell, tile).map_err(|error| {
            fault(match error {
                ReplayError::NotEmpty(cell) => format!(
                    "cell {} is not empty after it, so no tile spawns there",
                    notation::cell(cell)
                ),
                ReplayError::Tile(_) => format!("{error}; for other spawns, add --odds"),
                _ => error.to_string(),
            })
        })?;
        if let Some(stated) = reward.filter(|&stated| stated != turn.reward) {
            return Err(fault(format!("its reward is {}, not {stated}", turn.reward)));
        }
        replayed.boards.push(game.board().clone());
        replayed.scores.push(game.score());
        replayed.moves.push(direction);
    }
    Ok(replayed)
}
