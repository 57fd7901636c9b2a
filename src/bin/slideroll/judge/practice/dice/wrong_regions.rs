//! Region sizes as mistaken programs count them.

use slideroll::{Cell, Direction};

use crate::judge::practice::Case;

/// Cells that one search for the longest path may enter.
const MOST_WORK: usize = 200_000;

#[derive(Clone, Copy)]
pub enum Counting {
    Rightly,
    WithDiagonals,
    /// Only right and down.
    Forward,
    /// Goes on to the first neighbour that fits, and never comes back for the others.
    OnePath([Direction; 4]),
    /// The greatest depth of a depth-first search.
    Depth([Direction; 4]),
    /// The same, with cells unmarked on the way back.
    LongestPath,
}

impl Counting {
    /// Counts from `start`, and marks what it counts in `seen`. `None` if that takes too long.
    pub fn count(&self, case: &Case, start: Cell, seen: &mut Case) -> Option<usize> {
        self.visit(case, start, seen, &mut MOST_WORK.clone())
    }

    fn visit(&self, case: &Case, cell: Cell, seen: &mut Case, work: &mut usize) -> Option<usize> {
        *work = work.checked_sub(1)?;
        seen[cell] = 1;
        let directions = match self {
            Self::OnePath(order) | Self::Depth(order) => &order[..],
            Self::Forward => &[Direction::Right, Direction::Down],
            _ => &Direction::ALL,
        };
        let sides = directions.iter().map(|&direction| case.shape.neighbour(cell, direction));
        let corner = |&way: &Direction| {
            case.shape.neighbour(case.shape.neighbour(cell, way)?, way.clockwise())
        };
        let corners = directions.iter().filter(|_| matches!(self, Self::WithDiagonals)).map(corner);

        let mut others = 0;
        for next in sides.chain(corners).flatten() {
            if case[next] == case[cell] && seen[next] == 0 {
                let found = self.visit(case, next, seen, work)?;
                match self {
                    Self::OnePath(_) => return Some(1 + found),
                    Self::Depth(_) | Self::LongestPath => others = others.max(found),
                    _ => others += found,
                }
            }
        }
        if matches!(self, Self::LongestPath) {
            seen[cell] = 0;
        }
        Some(1 + others)
    }

    /// The size at each cell when the grid is labelled once, in reading order.
    pub fn label_all(&self, case: &Case) -> Option<Case> {
        let (mut seen, mut sizes) = (case.map(|_, _| 0), case.map(|_, _| 0));
        for start in case.shape.cells() {
            if seen[start] == 0 {
                let size = self.count(case, start, &mut seen)? as u16;
                let new = sizes
                    .numbers
                    .iter_mut()
                    .zip(&seen.numbers)
                    .filter(|(size, seen)| **size == 0 && **seen != 0);
                new.for_each(|(unset, _)| *unset = size);
            }
        }
        Some(sizes)
    }
}
