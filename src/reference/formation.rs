//! The real game with some tiles kept in place, played to its end.

use std::collections::HashMap;

use super::tiles::slide;
use crate::Direction;

/// What [`move_values`] plays for. A cell is its row and its column.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    /// The cells whose tiles must not move. Those must be too large to merge with any other.
    pub locked: &'a [(usize, usize)],
    /// The tile that wins, or `None` to play for the score.
    pub goal: Option<u64>,
    /// Where that tile counts. If there is none, it counts in any cell that is not locked.
    pub goal_cells: &'a [(usize, usize)],
    /// Cells, each with the largest tile that a move may leave there without winning.
    pub caps: &'a [((usize, usize), u64)],
    /// The largest sum of the tiles that are not locked at which a move may be made without winning.
    pub max_sum: u64,
    /// Each tile that can spawn, with its probability.
    pub spawns: &'a [(u64, f64)],
}

/// The values of the boards before a spawn that have been worked out. Keep it for one set of rules.
pub type Memo = HashMap<Vec<Vec<u64>>, f64>;

/// The best chance of the goal, or the best score to come, for moving left, up, right and down. A
/// move that changes nothing has none, and one that the rules forbid has 0.
///
/// # Panics
///
/// As [`slide`], or if a cell of the rules is off the board. It recurses once for each move of a game.
pub fn move_values(board: &[Vec<u64>], rules: Rules<'_>, memo: &mut Memo) -> [Option<f64>; 4] {
    move_values_among(board, &[rules], memo)
}

/// As [`move_values`], where the large tiles may move from the locked cells of one drawing to those of another.
/// They must all differ, and the drawings may differ only in their cells.
///
/// # Panics
///
/// As `move_values`, or if there is no drawing.
pub fn move_values_among(
    board: &[Vec<u64>],
    drawings: &[Rules<'_>],
    memo: &mut Memo,
) -> [Option<f64>; 4] {
    let locked_tiles = |board: &[Vec<u64>], rules: &Rules<'_>| {
        let mut tiles: Vec<_> =
            rules.locked.iter().map(|&(row, column)| board[row][column]).collect();
        tiles.sort();
        tiles
    };
    let large = drawings.iter().map(|rules| locked_tiles(board, rules)).max().expect("a drawing");
    [Direction::Left, Direction::Up, Direction::Right, Direction::Down].map(|direction| {
        let (after, reward) = slide(board, direction);
        if after == board {
            return None;
        }
        let Some(rules) = drawings.iter().find(|rules| locked_tiles(&after, rules) == large) else {
            return Some(0.0);
        };
        let tile = |&(row, column): &(usize, usize)| after[row][column];
        let free = cells(board).filter(|cell| !rules.locked.contains(cell));
        let counts = |cell: &_| rules.goal_cells.is_empty() || rules.goal_cells.contains(cell);
        if free.clone().filter(counts).any(|cell| Some(tile(&cell)) == rules.goal) {
            Some(1.0)
        } else if rules.caps.iter().any(|(cell, cap)| tile(cell) > *cap)
            || free.map(|cell| tile(&cell)).sum::<u64>() > rules.max_sum
        {
            Some(0.0)
        } else {
            let reward = if rules.goal.is_none() { reward as f64 } else { 0.0 };
            Some(reward + value_before_spawn(&after, rules, drawings, memo))
        }
    })
}

fn cells(board: &[Vec<u64>]) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..board.len()).flat_map(|row| (0..board[row].len()).map(move |column| (row, column)))
}

fn value_before_spawn(
    board: &[Vec<u64>],
    rules: &Rules<'_>,
    drawings: &[Rules<'_>],
    memo: &mut Memo,
) -> f64 {
    // Large tiles never merge, so which stands where does not matter.
    let mut key = board.to_vec();
    rules.locked.iter().for_each(|&(row, column)| key[row][column] = u64::MAX);
    if let Some(&value) = memo.get(&key) {
        return value;
    }
    let empty: Vec<_> = cells(board).filter(|&(row, column)| board[row][column] == 0).collect();
    let mut mean = 0.0;
    for &(row, column) in &empty {
        for &(tile, probability) in rules.spawns {
            let mut spawned = board.to_vec();
            spawned[row][column] = tile;
            let best = move_values_among(&spawned, drawings, memo)
                .into_iter()
                .flatten()
                .fold(0.0, f64::max);
            mean += probability * best / empty.len() as f64;
        }
    }
    memo.insert(key, mean);
    mean
}
