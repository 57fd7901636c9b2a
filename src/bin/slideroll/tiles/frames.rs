//! The boards of a play, each with the cells where its move merged tiles.

use std::collections::BTreeSet;

use slideroll::support::plural;
use slideroll::tiles::{Board, TileBoard};
use slideroll::{Cell, Direction};

pub struct Frame {
    pub caption: String,
    pub board: Board,
    pub merged: BTreeSet<Cell>,
}

/// The starting board, then one frame a move.
pub fn frames(board: &Board, moves: &[Direction]) -> impl Iterator<Item = Frame> {
    let start = Frame { caption: "start".into(), board: board.clone(), merged: BTreeSet::new() };
    let later = moves.iter().zip(1..).scan(board.clone(), |board, (&direction, number)| {
        let before = std::mem::replace(board, board.play([direction]));
        let merged = merged_cells(&before, board, direction);
        let effect = if before == *board {
            "no change".into()
        } else {
            plural::counted(merged.len(), "merge")
        };
        Some(Frame {
            caption: format!("move {number}: {direction}, {effect}"),
            board: board.clone(),
            merged,
        })
    });
    std::iter::once(start).chain(later)
}

/// A line keeps its order, so a tile that differs from the next one of the old line is two of them.
fn merged_cells(before: &Board, after: &Board, direction: Direction) -> BTreeSet<Cell> {
    let in_line_order = |board: &Board| {
        let mut tiles: Vec<_> = board.cells().filter(|&(_, tile)| tile != 0).collect();
        if !direction.is_horizontal() {
            tiles.sort_by_key(|(cell, _)| cell.column);
        }
        tiles.into_iter()
    };
    let mut sources = in_line_order(before).map(|(_, tile)| tile);
    let merged = in_line_order(after)
        .filter(|&(_, tile)| sources.next() != Some(tile) && sources.next().is_some());
    merged.map(|(cell, _)| cell).collect()
}
