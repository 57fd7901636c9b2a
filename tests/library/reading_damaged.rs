//! A board in any form, whole or with one character damaged, is never read as another board.

use rand::RngExt;
use rand::seq::IndexedRandom;
use slideroll::text::{Layout, read_positions, read_tiles};
use slideroll::tiles::{Board, TileBoard};

use crate::random::{Random, seeded};

type Rows = Vec<Vec<u64>>;

const MARKS: [&str; 9] = ["0", ".", "-", "_", "·", "nan", "null", "None", ""];
const UNKNOWN_MARKS: [&str; 7] = ["x", "?", "*", "□", "NA", "empty", "--"];
const SEPARATORS: [&str; 8] = [" ", "  ", "\t", ",", ", ", ";", "|", " | "];
/// The line end is left out: one more can part a square into two boards that are both well written.
const SLIPS: &str = "xO?#*=+:~-_.,;|/ \t\"'[](){}<│·0137e";

fn board(rng: &mut Random, height: usize, width: usize) -> Rows {
    let filled = *[0.3, 0.6, 1.0].choose(rng).unwrap();
    let (blank_row, blank_column) =
        (rng.random_range(0..2 * height), rng.random_range(0..2 * width));
    let mut tile = |row, column| {
        let is_filled = row != blank_row && column != blank_column && rng.random_bool(filled);
        u64::from(is_filled) << rng.random_range(1..=11)
    };
    (0..height).map(|row| (0..width).map(|column| tile(row, column)).collect()).collect()
}

/// Each way to write a board with this mark and separator, and whether it must be read.
fn writings(rows: &Rows, mark: &str, separator: &str) -> Vec<(String, bool)> {
    let cell = |tile: &u64| if *tile == 0 { mark.into() } else { tile.to_string() };
    let joined =
        |row: &Vec<u64>, between: &str| row.iter().map(cell).collect::<Vec<_>>().join(between);
    let lines = |[open, between, close]: [&str; 3]| -> Vec<_> {
        rows.iter().map(|row| format!("{open}{}{close}", joined(row, between))).collect()
    };
    let rule = |[open, between, close]: [&str; 3], line: &str| {
        format!("{open}{}{close}\n", vec![line.repeat(4); rows[0].len()].join(between))
    };
    let boxes = lines(["| ", " | ", " |\n"]);
    let (ascii, plain) = (rule(["+"; 3], "-"), lines(["", separator, ""]));
    let drawn = [["┌", "┬", "┐"], ["├", "┼", "┤"], ["└", "┴", "┘"]].map(|ends| rule(ends, "─"));
    let is_square = rows.len() == rows[0].len();
    let (has_mark, has_bars) = (!mark.is_empty(), separator.contains('|'));
    let mut all = vec![
        (format!("{ascii}{}{ascii}", boxes.join(&ascii)), is_square),
        (format!("{ascii}{}{ascii}", boxes.concat()), is_square),
        (
            format!("{}{}{}", drawn[0], lines(["│", "│", "│\n"]).join(&drawn[1]), drawn[2]),
            is_square,
        ),
    ];
    // With nothing between spaces, or a blank line at the edge of a rectangle, no text shows the cells.
    if has_mark || is_square && !separator.trim_matches(' ').is_empty() {
        all.push((plain.join("\n") + "\n", has_mark && is_square));
        all.push((
            format!("{}{}{}", boxes[0], rule(["|"; 3], "-"), boxes[1..].concat()),
            is_square && has_mark,
        ));
    }
    if has_mark && !has_bars {
        let nested = |open: &str, close: &str, gap| {
            format!("{open}{}{close}", lines([open, separator, close]).join(gap))
        };
        all.extend([
            (plain.join("\n--------\n"), is_square),
            (format!("{ascii}{}{ascii}", lines(["| ", " ", " |\n"]).concat()), is_square),
            (plain.join(" / "), true),
            (lines(["", " ", ""]).join("; "), true),
            (format!("[{}]", lines(["", " ", ""]).join("; ")), true),
            (nested("[", "]", ", "), true),
            (nested("[", "]", "\n "), true),
            (nested("{", "}", ",\n"), true),
            (nested("(", ")", ", "), true),
            (lines(["[", ", ", "]\n"]).concat(), is_square),
            (format!(r#"{{"score":4,"board":{rows:?},"over":false}}"#), true),
        ]);
    }
    if has_mark && is_square {
        all.push((format!("{}\n{}\n", rows.len(), plain.join("\n")), !has_bars));
        all.push((format!("[{}]", joined(&rows.concat(), ", ")), rows.len() > 2));
    }
    all
}

fn read(text: &str) -> impl Iterator<Item = Vec<Board>> + use<> {
    let both = [
        read_positions(text.as_bytes(), Layout::Plain),
        read_tiles(text.as_bytes(), Layout::Plain),
    ];
    both.into_iter().flatten().map(|input| input.cases)
}

fn random_writings(rng: &mut Random, marks: &[&str], least: usize) -> (Rows, Vec<(String, bool)>) {
    let height = rng.random_range(least..=6);
    let width = if rng.random_bool(0.7) { height } else { rng.random_range(least..=6) };
    let rows = board(rng, height, width);
    let writings = writings(&rows, marks.choose(rng).unwrap(), SEPARATORS.choose(rng).unwrap());
    (rows, writings)
}

/// Lines of 5 cells that all start with 2 are as well a 2x2 board each. And rows that are not nested
/// show nothing wrong if they are a square after one of them has become a note, or two squares after a rule has.
fn is_beyond_shapes(rows: &Rows) -> bool {
    rows[0].len() == 5 && rows.iter().all(|row| row[0] == 2)
        || [rows[0].len() + 1, 2 * rows[0].len()].contains(&rows.len())
}

#[test]
fn every_form_is_read_as_its_board_or_refused() {
    let (rng, mut wrong) = (&mut seeded(1), Vec::new());
    for marks in [&MARKS[..], &UNKNOWN_MARKS].repeat(750) {
        let (rows, writings) = random_writings(rng, marks, 2);
        let expected = [Board::from_rows(&rows).unwrap()];
        for (text, is_plain) in writings.into_iter().filter(|_| !is_beyond_shapes(&rows)) {
            let must_read = is_plain && marks == MARKS;
            if read(&text).any(|boards| boards != expected) || must_read && read(&text).count() == 0
            {
                wrong.push((text.len(), read(&text).next(), text));
            }
        }
    }
    wrong.sort();
    assert!(wrong.is_empty(), "{} such as {:?}", wrong.len(), &wrong[..wrong.len().min(12)]);
}

#[test]
fn one_damaged_character_gives_the_same_board_or_none() {
    let (rng, mut wrong, mut refused) = (&mut seeded(2), Vec::new(), 0);
    let slips: Vec<_> = SLIPS.chars().collect();
    for _ in 0..500 {
        let (rows, writings) = random_writings(rng, &MARKS, 3);
        let board = Board::from_rows(&rows).unwrap();
        for (text, _) in
            writings.iter().filter(|_| !is_beyond_shapes(&rows)).flat_map(|text| [text; 10])
        {
            let mut letters: Vec<_> = text.chars().collect();
            let place = rng.random_range(0..letters.len());
            let new = rng.random_bool(0.9).then(|| *slips.choose(rng).unwrap());
            let old: Vec<_> = letters.splice(place..place + rng.random_range(0..=1), new).collect();
            // A cell that became another valid cell is the one slip that nothing can show.
            // So is a header that has joined the first cell.
            let is_in_cell = place == 1 && old == ['\n']
                || old.iter().chain(&new).any(|letter| "0123456789.-_·e".contains(*letter));
            let is_right = |found: &Board| {
                let changed =
                    found.cells().zip(board.cells()).filter(|(found, cell)| found != cell);
                found.cells().count() == board.cells().count()
                    && changed.count() <= usize::from(is_in_cell)
            };
            let damaged: String = letters.into_iter().collect();
            // A semicolon in the middle of a flat list makes two well-written rows.
            if new == Some(';') && text.matches(['[', ';']).count() == 1 {
                continue;
            }
            // A 1 alone above a tile is a contest's case.
            if new == Some('1') && read(&damaged).all(|boards| boards[0].rows() == 1) {
                continue;
            }
            refused += usize::from(read(&damaged).count() == 0);
            if read(&damaged).any(|boards| boards.len() != 1 || !is_right(&boards[0])) {
                wrong.push((text.len(), read(&damaged).next(), damaged));
            }
        }
    }
    wrong.sort();
    assert!(wrong.is_empty(), "{} such as {:?}", wrong.len(), &wrong[..wrong.len().min(12)]);
    assert!(refused > 5000);
}
