//! The formations that have tables, and which of them a board fits.
//!
//! Large tiles fill a block in the corner, and the least of them is the *anchor*. The free cells make
//! its equal beside it. An anchor above every goal is served by the table of the largest goal.

use crate::tiles::boards::tile::tile_with_exponent;
use crate::tiles::tablebase::Formation;

const SIDE: usize = 4;
/// Two equal locked tiles above this exponent are best merged, which no table would do.
const LARGEST_TWINS: u8 = 9;
/// The free tiles may sum to this much more than the goal.
const SUM_PAST_GOAL: u64 = 64;

/// A goal of this size is late once the free tiles sum to [`LATE_SUM`] more.
const CROWDING_GOAL: u64 = 128;
const LATE_SUM: u64 = 12;

/// Exponents in reading order.
pub(super) type Cells = [u8; SIDE * SIDE];

/// A block of locked cells, with a table for each goal.
pub(super) struct Block {
    name: &'static str,
    /// As a [`Formation`] parses it, with `h` for a cap of half the goal and `c` for the low cap.
    drawing: &'static str,
    /// Indices in [`Cells`].
    locked: &'static [usize],
    /// The locked cells that touch a goal cell.
    beside_goal: &'static [usize],
    /// Each is twice the one before.
    pub(super) goals: &'static [Goal],
    /// With no better chance than this, the search plays.
    pub(super) least_chance: f64,
}

pub(super) struct Goal {
    tile: u64,
    low_cap: u64,
    /// Of its file, roughly.
    pub(super) bytes: u64,
}

const fn goal(tile: u64, low_cap: u64, mebibytes: u64) -> Goal {
    Goal { tile, low_cap, bytes: mebibytes << 20 }
}

/// In the order in which they are tried: more free cells give better chances.
pub(super) const BLOCKS: [Block; 2] = [
    Block {
        name: "eleven",
        drawing: "X X X h / X X h* h / h h h h / c c c c",
        locked: &[0, 1, 2, 4, 5],
        beside_goal: &[2, 5],
        goals: &[goal(32, 16, 11), goal(64, 16, 45), goal(128, 16, 137), goal(256, 16, 366)],
        least_chance: 0.5,
    },
    Block {
        name: "ten",
        drawing: "X X X h / X X X h* / h h h* h / c c c c",
        locked: &[0, 1, 2, 4, 5, 6],
        beside_goal: &[6],
        goals: &[goal(64, 32, 20), goal(128, 16, 29), goal(256, 32, 121), goal(512, 64, 384)],
        least_chance: 0.0,
    },
];

/// Tables that build in a moment.
#[cfg(test)]
pub(super) const TINY: [Block; 1] = [Block {
    name: "tiny",
    drawing: "X X X X / X X X X / X h* h h / c c c c",
    locked: &[0, 1, 2, 3, 4, 5, 6, 7, 8],
    beside_goal: &[5, 8],
    goals: &[goal(16, 8, 1), goal(32, 8, 2)],
    least_chance: 0.1,
}];

impl Block {
    pub(super) fn file_name(&self, goal: &Goal) -> String {
        format!("{}-{}.table", self.name, goal.tile)
    }

    pub(super) fn formation(&self, goal: &Goal) -> Formation {
        let [half, low] = [goal.tile / 2, goal.low_cap].map(|cap| cap.to_string());
        let drawn = self.drawing.replace('h', &half).replace('c', &low).parse::<Formation>();
        let formation = drawn.and_then(|formation| formation.with_goal(goal.tile));
        formation.expect("the set is drawn rightly").with_max_sum(goal.tile + SUM_PAST_GOAL)
    }

    /// The index of the goal that serves a board as it stands.
    pub(super) fn goal_for(&self, cells: &Cells) -> Option<usize> {
        let anchor = self.locked.iter().map(|&cell| cells[cell]).min()?;
        let steps = u32::from(anchor).checked_sub(self.goals[0].tile.ilog2())? as usize;
        let index = steps.min(self.goals.len() - 1);
        let can_merge = self.beside_goal.iter().any(|&cell| cells[cell] == anchor);
        let is_below_goal =
            self.free_exponents(cells).all(|free| 1 << free < self.goals[index].tile);
        ((can_merge || steps > index) && is_below_goal && !self.has_twins(cells)).then_some(index)
    }

    /// Whether the goal is overdue. Small tiles then crowd the board, and a win can leave no move.
    pub(super) fn is_late(&self, goal: &Goal, cells: &Cells) -> bool {
        let sum: u64 = self.free_exponents(cells).map(tile_with_exponent).sum();
        goal.tile >= CROWDING_GOAL && sum >= goal.tile + LATE_SUM
    }

    fn free_exponents(&self, cells: &Cells) -> impl Iterator<Item = u8> {
        (0..cells.len()).filter(|cell| !self.locked.contains(cell)).map(|cell| cells[cell])
    }

    /// Whether two locked tiles are equal, and are neighbours or large.
    fn has_twins(&self, cells: &Cells) -> bool {
        let are_twins = |first: usize, second: usize| {
            let touch = second == first + SIDE || second == first + 1 && first % SIDE < SIDE - 1;
            first < second
                && cells[first] == cells[second]
                && (touch || cells[first] > LARGEST_TWINS)
        };
        self.locked.iter().any(|&first| self.locked.iter().any(|&second| are_twins(first, second)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::{Board, TileBoard};

    #[test]
    fn the_lists_of_cells_are_those_of_the_drawings() {
        for block in BLOCKS.iter().chain(&TINY) {
            let marks: Vec<_> = block.drawing.split(' ').filter(|&mark| mark != "/").collect();
            let locked = || (0..16usize).filter(|&cell| marks[cell] == "X");
            let touch = |a: usize, b: usize| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4) == 1;
            let is_beside = |&cell: &usize| (0..16).any(|to| marks[to] == "h*" && touch(cell, to));
            assert_eq!(locked().collect::<Vec<_>>(), block.locked);
            assert_eq!(locked().filter(is_beside).collect::<Vec<_>>(), block.beside_goal);
            assert!(block.goals.is_sorted_by(|a, b| b.tile == 2 * a.tile));
            assert!(block.goals.iter().all(|goal| block.formation(goal).goal() == Some(goal.tile)));
        }
    }

    #[test]
    fn a_board_fits_the_table_that_makes_its_anchor() {
        for (top, goals) in [
            ("8192 4096 2048 4 / 1024 128 64 2", [Some(128), Some(64)]),
            ("8192 4096 128 4 / 1024 512 8 2", [Some(128), None]),
            ("8192 4096 2048 4 / 1024 512 8 2", [Some(256), None]),
            ("8192 4096 2048 4 / 1024 512 256 2", [None, Some(256)]),
            ("16384 8192 4096 4 / 32768 2048 1024 256", [None, Some(512)]),
            ("8192 4096 2048 4 / 128 1024 8 2", [None, None]),
            ("8192 4096 2048 4 / 1024 16 8 2", [None, None]),
            ("8192 4096 128 4 / 1024 128 8 2", [Some(128), None]),
            ("8192 128 128 4 / 1024 512 8 2", [None, None]),
            ("8192 1024 128 4 / 1024 512 8 2", [None, None]),
        ] {
            let (board, mut cells) = (format!("{top} / 2 4 8 . / . . . 2"), [0; 16]);
            board.parse::<Board>().unwrap().write_exponents(&mut cells).unwrap();
            let found = BLOCKS.map(|block| Some(block.goals[block.goal_for(&cells)?].tile));
            assert_eq!(found, goals, "{top}");
        }
    }
}
