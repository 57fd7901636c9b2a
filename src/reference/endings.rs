//! A formation whose wins and dead ends have worths of their own, as in the endgame tables.

use std::cell::RefCell;

use super::formation::{Memo, Rules};
use super::tiles::slide;
use crate::Direction;

/// Above any free tile. A locked cell holds this times a power of two of its own.
const LARGE: u64 = 1 << 20;

/// A 4x4 game with a goal, and what follows it.
#[derive(Debug)]
pub struct Game<'a> {
    /// Its cells and limits.
    pub rules: Rules<'a>,
    /// A win is worth the mean of these games' values, with the new tile locked, or 1 if there are none.
    pub next: Vec<Game<'a>>,
    /// The worth of a win whose board does not fit them, or `None` if that move is forbidden.
    pub misfit: Option<f64>,
    /// Two locked cells with equal tiles. A move that merges them wins.
    pub twins: Option<[(usize, usize); 2]>,
    /// The worth of a board with only forbidden moves, for 0 to 4 or more empty cells.
    pub dead_ends: [f64; 5],
    /// Start it empty.
    pub memo: RefCell<Memo>,
}

type Rows = Vec<Vec<u64>>;

fn cells() -> impl Iterator<Item = (usize, usize)> {
    (0..16).map(|cell| (cell / 4, cell % 4))
}

fn large_cells(board: &Rows) -> Vec<(usize, usize)> {
    cells().filter(|&(row, column)| board[row][column] >= LARGE).collect()
}

impl Game<'_> {
    /// The worth of moving left, up, right and down, or `None` for a move that is not legal or is
    /// forbidden. What the locked cells hold does not matter.
    pub fn move_values(&self, board: &Rows) -> [Option<f64>; 4] {
        let board = self.locked(board);
        Direction::ALL.map(|direction| {
            let after = slide(&board, direction).0;
            if large_cells(&after).len() < self.rules.locked.len() {
                return self.win(&after);
            }
            self.afterstate(&after).filter(|_| after != board)
        })
    }

    fn locked(&self, board: &Rows) -> Rows {
        let mut board = board.clone();
        for (number, &(row, column)) in self.rules.locked.iter().enumerate() {
            board[row][column] = LARGE << number;
        }
        if let Some([first, second]) = self.twins {
            board[second.0][second.1] = board[first.0][first.1];
        }
        board
    }

    fn win(&self, board: &Rows) -> Option<f64> {
        let values: Option<Vec<_>> = self.next.iter().map(|next| next.afterstate(board)).collect();
        match values.as_deref() {
            None => self.misfit,
            Some([]) => Some(1.0),
            Some(values) => Some(values.iter().sum::<f64>() / values.len() as f64),
        }
    }

    fn afterstate(&self, board: &Rows) -> Option<f64> {
        let (rules, tile) = (self.rules, |&(row, column): &(usize, usize)| board[row][column]);
        if large_cells(board) != rules.locked {
            return None;
        }
        let mut won = board.clone();
        for &(row, column) in rules.goal_cells.iter().filter(|cell| Some(tile(cell)) == rules.goal)
        {
            won[row][column] = LARGE;
        }
        if won != *board {
            return self.win(&won);
        }
        let sum: u64 = board.iter().flatten().filter(|&&tile| tile < LARGE).sum();
        let fits = sum <= rules.max_sum && rules.caps.iter().all(|(cell, cap)| tile(cell) <= *cap);
        fits.then(|| self.mean_over_spawns(self.locked(board)))
    }

    fn mean_over_spawns(&self, board: Rows) -> f64 {
        if let Some(&value) = self.memo.borrow().get(&board) {
            return value;
        }
        let empty: Vec<_> = cells().filter(|&(row, column)| board[row][column] == 0).collect();
        let mut mean = 0.0;
        for &(row, column) in &empty {
            for &(tile, probability) in self.rules.spawns {
                let mut spawned = board.clone();
                spawned[row][column] = tile;
                let can_move = Direction::ALL.iter().any(|&to| slide(&spawned, to).0 != spawned);
                let dead_end =
                    if can_move { self.dead_ends[(empty.len() - 1).min(4)] } else { 0.0 };
                let best = self.move_values(&spawned).into_iter().flatten().reduce(f64::max);
                mean += probability * best.unwrap_or(dead_end) / empty.len() as f64;
            }
        }
        self.memo.borrow_mut().insert(board, mean);
        mean
    }
}
