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
