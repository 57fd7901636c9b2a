//! The page: `page.html`, with the games as data.

use serde::Serialize;
use slideroll::tiles::TileBoard;

use super::judged::{GRADES, GameJson, Judged};

const PAGE: &str = include_str!("page.html");
const DATA_MARK: &str = "{{DATA}}";

#[derive(Serialize)]
struct Data<'a> {
    name: &'a str,
    grades: Vec<[&'static str; 2]>,
    games: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    review: GameJson,
    columns: usize,
    /// For each cell in reading order, the character that is its exponent past `0`.
    boards: Vec<String>,
    scores: &'a [u64],
}

pub fn page(name: &str, games: &[Judged<'_>]) -> serde_json::Result<String> {
    let shown = games.iter().map(|judged| {
        let letter = |(_, tile): (_, u64)| char::from(b'0' + tile.max(1).ilog2() as u8);
        let boards =
            judged.game.boards.iter().map(|board| board.cells().map(letter).collect()).collect();
        Shown {
            review: judged.json(),
            columns: judged.game.boards[0].columns(),
            boards,
            scores: &judged.game.scores,
        }
    });
    let data = Data {
        name,
        grades: GRADES.iter().map(|named| [named.1, named.2]).collect(),
        games: shown.collect(),
    };
    // With no `<`, nothing in the data can end its element. The page shows all text as text.
    Ok(PAGE.replacen(DATA_MARK, &serde_json::to_string(&data)?.replace('<', "\\u003c"), 1))
}
