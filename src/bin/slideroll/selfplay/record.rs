//! The file of `selfplay --record`. Its fields keep their meaning in every later version.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use slideroll::Direction;
use slideroll::tiles::{Board, Game, TileBoard, Turn};

use crate::shared::json;

/// A game as it waits for its turn in the file, in far less memory than its lines.
pub struct Moves {
    pub start: Game<Board>,
    pub steps: Vec<(Direction, Turn)>,
}

#[derive(Serialize)]
struct MoveJson {
    game: u64,
    board: Vec<Vec<u64>>,
    #[serde(rename = "move")]
    letter: char,
    reward: u64,
    spawn: SpawnJson,
}

#[derive(Serialize)]
struct SpawnJson {
    row: usize,
    column: usize,
    tile: u64,
}

impl Moves {
    /// Writes the lines of the game with this index.
    pub fn write(&self, index: u64, out: impl Write) -> io::Result<()> {
        let (mut game, mut out, mut text) = (self.start.clone(), BufWriter::new(out), Vec::new());
        for &(direction, turn) in &self.steps {
            let (cell, tile) = turn.spawned().expect("a hint is a legal move");
            let line = MoveJson {
                game: index + 1,
                board: game.board().to_rows(),
                letter: direction.letter(),
                reward: turn.reward,
                spawn: SpawnJson { row: cell.row + 1, column: cell.column + 1, tile },
            };
            // In one piece, so that each write to the file ends with a line, whenever we are killed.
            text.clear();
            json::write_line(&mut text, &line)?;
            out.write_all(&text)?;
            game.replay(direction, cell, tile).expect("the game made this step");
        }
        out.flush()
    }
}
