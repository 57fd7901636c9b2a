//! 2048 on rows of plain numbers, with 0 for an empty cell.

use crate::Direction;

/// The board after one move, and the sum of the tiles that its merges made.
///
/// # Panics
///
/// May panic if the rows differ in length or the tiles sum past `u64::MAX`.
pub fn slide(board: &[Vec<u64>], direction: Direction) -> (Vec<Vec<u64>>, u64) {
    let rows = board.len();
    let columns = board.first().map_or(0, Vec::len);
    let (lines, length) = match direction {
        Direction::Left | Direction::Right => (rows, columns),
        Direction::Up | Direction::Down => (columns, rows),
    };
    // The cell of a line that is `distance` away from the side moved toward.
    let place = |line: usize, distance: usize| match direction {
        Direction::Left => (line, distance),
        Direction::Right => (line, columns - 1 - distance),
        Direction::Up => (distance, line),
        Direction::Down => (rows - 1 - distance, line),
    };

    let mut after = vec![vec![0; columns]; rows];
    let mut reward = 0;
    for line in 0..lines {
        let mut tiles = (0..length)
            .map(|distance| place(line, distance))
            .map(|(row, column)| board[row][column])
            .filter(|&tile| tile != 0)
            .peekable();
        let mut distance = 0;
        while let Some(mut tile) = tiles.next() {
            if tiles.peek() == Some(&tile) {
                tiles.next();
                tile += tile;
                reward += tile;
            }
            let (row, column) = place(line, distance);
            after[row][column] = tile;
            distance += 1;
        }
    }
    (after, reward)
}

/// The largest tile after at most `moves` moves, from trying all 4<sup>`moves`</sup> plays.
///
/// # Panics
///
/// As [`slide`].
pub fn best_tile(board: &[Vec<u64>], moves: u8) -> u64 {
    best_play(board, moves).0
}

/// The largest tile and the shortest play that makes it. Of several, the first in the order
/// left, up, right, down.
///
/// # Panics
///
/// As [`slide`].
pub fn best_play(board: &[Vec<u64>], moves: u8) -> (u64, Vec<Direction>) {
    let mut best = board.iter().flatten().copied().max().unwrap_or(0);
    let mut play = Vec::new();
    if moves > 0 {
        for first in [Direction::Left, Direction::Up, Direction::Right, Direction::Down] {
            let (tile, mut candidate) = best_play(&slide(board, first).0, moves - 1);
            candidate.insert(0, first);
            if tile > best || (tile == best && candidate.len() < play.len()) {
                (best, play) = (tile, candidate);
            }
        }
    }
    (best, play)
}

/// What [`move_values`] counts.
#[derive(Clone, Copy)]
pub struct Valuation<'a> {
    /// Each tile that can spawn, with its probability.
    pub spawns: &'a [(u64, f64)],
    /// The value of a board after the last move.
    pub evaluate: &'a dyn Fn(&[Vec<u64>]) -> f64,
    /// Whether the tiles that merges make are added to the value.
    pub counts_rewards: bool,
    /// The value of a lost game. Unless rewards count, no board with the player to move is worth less.
    pub loss: f64,
}

impl std::fmt::Debug for Valuation<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Valuation").field("spawns", &self.spawns).finish_non_exhaustive()
    }
}

/// The expected value of moving left, up, right and down in the real game, from trying every spawn
/// and every reply for `depth` spawns. A move that changes nothing has none.
///
/// # Panics
///
/// As [`slide`].
pub fn move_values(board: &[Vec<u64>], depth: u8, valuation: Valuation<'_>) -> [Option<f64>; 4] {
    [Direction::Left, Direction::Up, Direction::Right, Direction::Down].map(|direction| {
        let (after, reward) = slide(board, direction);
        let reward = if valuation.counts_rewards { reward as f64 } else { 0.0 };
        (after != board).then(|| reward + value_before_spawn(&after, depth, valuation))
    })
}

fn value_before_spawn(board: &[Vec<u64>], depth: u8, valuation: Valuation<'_>) -> f64 {
    if depth == 0 {
        return (valuation.evaluate)(board);
    }
    let (mut sum, mut empty_cells) = (0.0, 0.0);
    for row in 0..board.len() {
        for column in (0..board[row].len()).filter(|&column| board[row][column] == 0) {
            empty_cells += 1.0;
            for &(tile, probability) in valuation.spawns {
                let mut spawned = board.to_vec();
                spawned[row][column] = tile;
                let replies = move_values(&spawned, depth - 1, valuation);
                let floor = (!valuation.counts_rewards).then_some(valuation.loss);
                let best = replies.into_iter().flatten().chain(floor).reduce(f64::max);
                sum += probability * best.unwrap_or(valuation.loss);
            }
        }
    }
    sum / empty_cells
}
