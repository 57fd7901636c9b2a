//! Values as the command reads and writes them. Rows and columns count from 1 here.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use slideroll::dice::Die;
use slideroll::text::Cells;
use slideroll::tiles::{Board, SpawnOdds, TileBoard};
use slideroll::{Cell, Direction};

pub const FACES: &str = "TOP,NORTH,EAST,SOUTH,WEST,BOTTOM";

#[derive(Clone, Debug)]
pub struct Play(pub Vec<Direction>);

fn spelled(letter: char, spelling: fn(Direction) -> char) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&direction| spelling(direction).eq_ignore_ascii_case(&letter))
}

pub fn parse_play(text: &str) -> Result<Play, String> {
    let direction = |letter| {
        spelled(letter, Direction::letter).ok_or_else(|| format!("{letter:?} is not L, U, R or D"))
    };
    text.chars().map(direction).try_collect().map(Play)
}

pub fn cells() -> impl TypedValueParser<Value = Cells> {
    PossibleValuesParser::new(["tiles", "exponents", "hex", "raw"]).map(|name| match &*name {
        "exponents" => Cells::Exponents,
        "hex" => Cells::Hex,
        "raw" => Cells::Raw,
        _ => Cells::Tiles,
    })
}

pub fn parse_heading(text: &str) -> Result<Direction, &'static str> {
    let heading = text.parse().ok().and_then(|letter| spelled(letter, Direction::compass_letter));
    heading.ok_or("expected N, E, S or W")
}

fn parse_list<T: std::str::FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let values: Option<Vec<T>> = text.split(',').map(|field| field.trim().parse().ok()).collect();
    values?.try_into().ok()
}

pub fn parse_die(text: &str) -> Result<Die, &'static str> {
    parse_list(text).map(Die::new).ok_or("expected six numbers from 0 to 255, with commas between")
}

pub fn parse_cell(text: &str) -> Result<Cell, &'static str> {
    match parse_list::<usize, 2>(text) {
        Some([row, column]) if row > 0 && column > 0 => Ok(Cell::new(row - 1, column - 1)),
        _ => Err("expected ROW,COL, where the top-left cell is 1,1"),
    }
}

/// `ROWSxCOLUMNS`, or one number for a square.
pub fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X']).unwrap_or((text, text));
    rows.parse()
        .ok()
        .zip(columns.parse().ok())
        .ok_or("expected a side, such as 4, or ROWSxCOLUMNS, such as 4x5")
}

pub fn parse_tile(text: &str) -> Result<u64, &'static str> {
    text.parse()
        .ok()
        .filter(|tile: &u64| tile.is_power_of_two() && *tile > 1)
        .ok_or("expected a tile, such as 2048")
}

pub fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    Some(parse_seconds(text)?)
        .filter(|timeout| !timeout.is_zero())
        .ok_or("expected more than 0 seconds")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 10 or 0.5")
}

pub fn parse_memory(text: &str) -> Result<usize, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
    let unit_bytes = match unit.trim().to_ascii_lowercase().as_str() {
        "k" | "kb" | "kib" => Some(1 << 10),
        "" | "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let bytes =
        unit_bytes.and_then(|unit_bytes| number.parse::<usize>().ok()?.checked_mul(unit_bytes));
    bytes.ok_or("expected a whole number of MiB, or a size such as 512K, 64M or 2G")
}

/// `2:9,4:1`.
pub fn parse_odds(text: &str) -> Result<SpawnOdds, String> {
    let pair = |field: &str| {
        let (tile, weight) = field.split_once(':')?;
        tile.trim().parse().ok().zip(weight.trim().parse().ok())
    };
    let weights: Option<Vec<_>> = text.split(',').map(pair).collect();
    let weights = weights.ok_or("expected tiles with their weights, such as 2:9,4:1")?;
    SpawnOdds::from_weights(&weights).map_err(|error| error.to_string())
}

pub fn play(moves: &[Direction]) -> String {
    moves.iter().map(|direction| direction.letter()).collect()
}

pub fn cell(cell: Cell) -> String {
    format!("{},{}", cell.row + 1, cell.column + 1)
}

/// A header and rows, in the input format.
pub fn case<T: std::fmt::Display>(header: impl std::fmt::Display, rows: &[Vec<T>]) -> String {
    format!("{header}\n{}\n", rows.iter().map(|row| row.iter().format(" ")).format("\n"))
}

pub fn board(board: &Board) -> String {
    case(board.rows(), &board.to_rows())
}

/// `1,2,3,5,4,6`, as `--die` takes it.
pub fn die(die: Die) -> String {
    die.faces().iter().join(",")
}

pub fn compass(direction: Direction) -> &'static str {
    match direction {
        Direction::Left => "west",
        Direction::Up => "north",
        Direction::Right => "east",
        Direction::Down => "south",
    }
}

/// What stands before the answer of the case with this index, if the cases are counted.
pub fn label(is_counted: bool, index: usize) -> String {
    if is_counted { format!("#{} ", index + 1) } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_of_memory_are_in_binary_units() {
        let sizes = ["3K", "3 kib", "3", "3MB", "3g"].map(|text| parse_memory(text).unwrap());
        assert_eq!(sizes, [3072, 3072, 3_145_728, 3_145_728, 3_221_225_472]);
        assert!(["", "3T", "1.5G", "-1"].iter().all(|text| parse_memory(text).is_err()));
    }

    #[test]
    fn cells_count_from_one() {
        assert_eq!(parse_cell("1, 3"), Ok(Cell::new(0, 2)));
        assert!(["0,1", "1,0", "1", "1,1,1"].iter().all(|text| parse_cell(text).is_err()));
    }
}
