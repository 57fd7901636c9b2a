//! The replays of 2048verse and 2048league. The fuzzer uses this file too.
//!
//! A replay is a list of records. The first two have the starting tiles, and each later one a move and then its
//! spawn. Rows and columns count from 0, and bits from the lowest.
//!
//! ```text
//! 2048verse     ROWSxCOLUMNS-MODE_   three digits a record, the highest first   move 2, a four 2, column 3, row 3, time 11
//! 2048league    replay_ or nothing   one digit a record                         row 2, column 2, a four 1, move 2
//! ```

use slideroll::Cell;
use slideroll::Direction::{self, Down, Left, Right, Up};
use slideroll::tiles::{Board, TileBoard};

const VERSE_SIDE: usize = 8;
const LEAGUE_SIDE: usize = 4;
const LEAGUE_MARK: &str = "replay";
/// Its digits from 95 on. Those before are ASCII from the space.
const LEAGUE_DIGITS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";

/// A game as it was written, which the rules have yet to check.
pub struct Written {
    pub start: Board,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub direction: Direction,
    pub cell: Cell,
    pub tile: u64,
    /// The board before the move, and the reward, if they are stated.
    pub board: Option<Board>,
    pub reward: Option<u64>,
}

/// Reads a replay from each line that starts as one. Any other line goes on with the last, as a pasted text may wrap.
pub fn read(text: &str) -> Result<Vec<Written>, String> {
    let mut replays: Vec<String> = Vec::new();
    for line in text.split(['\r', '\n']).filter(|line| !line.is_empty() && !line.starts_with("```"))
    {
        let trimmed = line.trim_start();
        let is_start = is_start(line);
        match replays.last_mut() {
            Some(last) if !is_start => last.push_str(line),
            _ => replays.push(if is_start { trimmed } else { line }.into()),
        }
    }
    let one = |(index, replay): (usize, &String)| {
        let written = verse_header(replay)
            .map_or_else(|| league(replay), |(size, digits)| verse(size, digits));
        written.map_err(|why| format!("game {}: {why}", index + 1))
    };
    replays.iter().enumerate().map(one).collect()
}

pub fn is_start(line: &str) -> bool {
    verse_header(line.trim_start()).is_some() || line.trim_start().starts_with(LEAGUE_MARK)
}

/// The size at the start of a text, such as `3x4`, and the rest.
fn size(text: &str, longest_side: usize) -> Option<((usize, usize), &str)> {
    let side = |digit: u8| {
        Some(usize::from(digit.checked_sub(b'0')?)).filter(|side| (1..=longest_side).contains(side))
    };
    let &[rows, b'x', columns, ..] = text.as_bytes() else { return None };
    Some(((side(rows)?, side(columns)?), text.get(3..)?))
}

fn verse_header(text: &str) -> Option<((usize, usize), &str)> {
    let (size, rest) = size(text, VERSE_SIDE)?;
    let (mode, digits) = rest.strip_prefix('-')?.split_once('_')?;
    mode.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((size, digits))
}

fn verse(size: (usize, usize), text: &str) -> Result<Written, String> {
    let alphabet: Vec<_> =
        ('0'..='9').chain('a'..='z').chain('A'..='Z').chain('À'..='ÿ').chain(['¤', '¾']).collect();
    let digits =
        digits(text.chars().filter(|letter| !letter.is_whitespace()), &alphabet, "2048verse")?;
    let (records, []) = digits.as_chunks() else {
        return Err("the last record is cut short".into());
    };
    let step = |&[high, middle, low]: &[usize; 3]| {
        let bits = high << 14 | middle << 7 | low;
        step(
            [Up, Down, Left, Right][bits & 3],
            Cell::new(bits >> 7 & 7, bits >> 4 & 7),
            bits >> 2 & 3,
        )
    };
    game(size, records.iter().map(step).collect())
}

fn league(text: &str) -> Result<Written, String> {
    let rest = text.strip_prefix(LEAGUE_MARK);
    let marked = rest.and_then(|rest| rest.strip_prefix(['_', ':']));
    let whole = ((LEAGUE_SIDE, LEAGUE_SIDE), marked.or(rest).unwrap_or(text));
    let (size, text) = marked.and_then(|rest| size(rest, LEAGUE_SIDE)).unwrap_or(whole);
    let alphabet: Vec<_> = (' '..='~').chain(LEAGUE_DIGITS.chars()).collect();
    // A web page keeps a run of spaces as no-break ones.
    let letters = text.chars().map(|letter| if letter == '\u{a0}' { ' ' } else { letter });
    let step = |bits: usize| {
        step([Up, Right, Down, Left][bits >> 5], Cell::new(bits & 3, bits >> 2 & 3), bits >> 4 & 1)
    };
    game(size, digits(letters, &alphabet, "2048league")?.into_iter().map(step).collect())
}

fn digits(
    letters: impl Iterator<Item = char>,
    alphabet: &[char],
    site: &str,
) -> Result<Vec<usize>, String> {
    let digit = |(index, letter)| {
        let place = alphabet.iter().position(|&digit| digit == letter);
        place.ok_or_else(|| {
            format!("digit {} is {letter:?}, which no replay of {site} has", index + 1)
        })
    };
    letters.enumerate().map(digit).collect()
}

fn step(direction: Direction, cell: Cell, doublings: usize) -> Step {
    Step { direction, cell, tile: 2 << doublings, board: None, reward: None }
}

fn game((rows, columns): (usize, usize), mut records: Vec<Step>) -> Result<Written, String> {
    let (mut start, steps) = (
        Board::new(rows, columns).map_err(|why| why.to_string())?,
        records.split_off(records.len().min(2)),
    );
    for Step { cell, tile, .. } in &records {
        let placed = start.with_tile(*cell, *tile).ok().filter(|_| start.get(*cell) == Some(0));
        start = placed.ok_or(
            "its two starting tiles are not in two cells of the board, so it is no replay",
        )?;
    }
    (records.len() == 2)
        .then_some(Written { start, steps })
        .ok_or("it lacks its two starting tiles".into())
}
