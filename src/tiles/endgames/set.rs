//! The formations that have tables, and which of them a board fits.
//!
//! Large tiles fill a block in the corner, and the least of them is the *anchor*. The free cells make
//! its equal beside it.
//!
//! A table that only reaches its goal often leaves no move but one that breaks the block. So those
//! with eleven free cells are *safe*: a win is worth what follows it.
//!
//! ```text
//! safe-G     makes the anchor's equal        a win is worth the mean of the two below
//! twins-*    merges those two, or waits      then the value of `refill`
//! refill     makes a 64 in the freed cell    a win is worth 1
//! hold-256   makes a 256 beside larger ones  then the chance of `ten-256`
//! ```

use crate::tiles::boards::tile::tile_with_exponent;
use crate::tiles::tablebase::{Endings, Formation};

const SIDE: usize = 4;
/// Two equal locked tiles above this exponent are best merged, which no table would do.
const LARGEST_TWINS: u8 = 8;

/// A goal is late once the free tiles sum to this much more.
const LATE_SUM: u64 = 12;

/// Exponents in reading order.
pub(super) type Cells = [u8; SIDE * SIDE];

/// One table. A change to what it holds needs a new name, since folders keep their files.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) name: &'static str,
    /// As a [`Formation`] parses it, with `h` for a cap of half the goal and `c` for the low cap.
    pub(super) drawing: &'static str,
    pub(super) goal: u64,
    pub(super) low_cap: u64,
    pub(super) max_sum: u64,
    /// Of its file, roughly.
    pub(super) bytes: u64,
    pub(super) endings: Option<Endings<&'static [&'static Entry]>>,
}

/// A block of locked cells, with a table for each anchor.
pub(super) struct Block {
    /// Indices in [`Cells`].
    locked: &'static [usize],
    /// The locked cells that touch a goal cell.
    beside_goal: &'static [usize],
    /// For the anchors that equal their goals, each twice the one before. The last also serves any
    /// larger anchor, or only those if it repeats a goal.
    pub(super) tables: &'static [&'static Entry],
    /// With no better value than this, the search plays.
    pub(super) least_chance: f64,
}

const ELEVEN: &str = "X X X h / X X h* h / h h h h / c c c c";
const TEN: &str = "X X X h / X X X h* / h h h* h / c c c c";

const fn plain(
    name: &'static str,
    drawing: &'static str,
    [goal, low_cap]: [u64; 2],
    mebibytes: u64,
) -> Entry {
    Entry {
        name,
        drawing,
        goal,
        low_cap,
        max_sum: goal + 64,
        bytes: mebibytes << 20,
        endings: None,
    }
}

impl Entry {
    const fn then(self, next: &'static [&'static Self], misfit: Option<f64>) -> Self {
        // A move that breaks the block or a cap is likelier to be survived on a roomy board.
        let dead_ends = [0.3, 0.4, 0.6, 0.75, 0.85];
        let endings = Endings { next, misfit, twins: None, dead_ends, starts_anywhere: false };
        Self { endings: Some(endings), ..self }
    }

    /// One of the steps after a safe table's win.
    const fn step(
        self,
        twins: Option<[usize; 2]>,
        next: &'static [&'static Self],
        max_sum: u64,
    ) -> Self {
        let Some(endings) = self.then(next, None).endings else { unreachable!() };
        Self { endings: Some(Endings { twins, starts_anywhere: true, ..endings }), max_sum, ..self }
    }
}

/// Estimates for a win that passes a cap of the next table. That is far worse than a usual one, but no loss.
const SAFE_MISFIT: f64 = 0.95;
const HOLD_MISFIT: f64 = 0.7;
/// A win leaves a sum of at most 68. This has room for some moves of waiting.
const TWINS_SUM: u64 = 76;
static REFILL: Entry = plain("refill", ELEVEN, [64, 16], 50).step(None, &[], 112);
static TWINS: [&Entry; 2] = [
    &plain("twins-row", TEN, [64, 16], 6).step(Some([5, 6]), &[&REFILL], TWINS_SUM),
    &plain("twins-column", TEN, [64, 16], 6).step(Some([2, 6]), &[&REFILL], TWINS_SUM),
];
static TEN_256: Entry = plain("ten-256", TEN, [256, 32], 121);

/// In the order in which they are tried: more free cells give better chances. Tables for anchors below 128
/// lose games: they build where the block wants a tile, and leave equal large tiles apart.
pub(super) static BLOCKS: [Block; 2] = [
    Block {
        locked: &[0, 1, 2, 4, 5],
        beside_goal: &[2, 5],
        tables: &[
            &plain("safe-128", ELEVEN, [128, 16], 137).then(&TWINS, Some(SAFE_MISFIT)),
            &plain("safe-256", ELEVEN, [256, 16], 366).then(&TWINS, Some(SAFE_MISFIT)),
            &plain("hold-256", ELEVEN, [256, 16], 366).then(&[&TEN_256], Some(HOLD_MISFIT)),
        ],
        least_chance: 0.9,
    },
    Block {
        locked: &[0, 1, 2, 4, 5, 6],
        beside_goal: &[6],
        tables: &[
            &plain("ten-128", TEN, [128, 16], 29),
            &TEN_256,
            &plain("ten-512", TEN, [512, 64], 384),
            &plain("ten-1024", TEN, [1024, 64], 676),
        ],
        least_chance: 0.0,
    },
];

/// Tables of each kind that build in a moment.
#[cfg(any(test, fuzzing))]
pub(super) mod tiny {
    use super::*;

    const SEVEN: &str = "X X X X / X X X X / X h* h h / c c c c";
    const SIX: &str = "X X X X / X X X X / X X h* h / c c c c";

    const fn small(name: &'static str, drawing: &'static str, goal: u64) -> Entry {
        Entry { max_sum: goal + 24, ..plain(name, drawing, [goal, 8], 1) }
    }

    pub static REFILL: Entry = small("refill", SEVEN, 16).step(None, &[], 40);
    pub static TWINS: [&Entry; 2] = [
        &small("twins-row", SIX, 16).step(Some([8, 9]), &[&REFILL], 36),
        &small("twins-column", SIX, 16).step(Some([5, 9]), &[&REFILL], 36),
    ];
    pub static SIX_16: Entry = small("six-16", SIX, 16);
    pub static SAFE: Entry = small("safe-16", SEVEN, 16).then(&TWINS, Some(SAFE_MISFIT));
    pub static HOLD: Entry = small("hold-16", SEVEN, 16).then(&[&SIX_16], Some(HOLD_MISFIT));
    pub static BLOCKS: [Block; 2] = [
        Block {
            locked: &[0, 1, 2, 3, 4, 5, 6, 7, 8],
            beside_goal: &[5, 8],
            tables: &[&SAFE, &HOLD],
            least_chance: 0.1,
        },
        Block {
            locked: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
            beside_goal: &[6, 9],
            tables: &[&SIX_16],
            least_chance: 0.0,
        },
    ];
}

impl Entry {
    pub(super) fn formation(&self) -> Formation {
        let [half, low] = [self.goal / 2, self.low_cap].map(|cap| cap.to_string());
        let drawn = self.drawing.replace('h', &half).replace('c', &low).parse::<Formation>();
        let formation = drawn.and_then(|formation| formation.with_goal(self.goal));
        formation.expect("the set is drawn rightly").with_max_sum(self.max_sum)
    }

    /// The tables that its wins lead to.
    pub(super) fn next(&self) -> &'static [&'static Self] {
        self.endings.map_or(&[], |endings| endings.next)
    }

    /// Lists it after all that it rests on, unless it is listed.
    pub(super) fn list(&'static self, listed: &mut Vec<&'static Self>) {
        self.next().iter().for_each(|next| next.list(listed));
        if listed.iter().all(|entry| entry.name != self.name) {
            listed.push(self);
        }
    }
}

impl Block {
    /// The index of the table that serves a board as it stands.
    pub(super) fn table_for(&self, cells: &Cells) -> Option<usize> {
        let anchor = self.locked.iter().map(|&cell| cells[cell]).min()?;
        let steps = u32::from(anchor).checked_sub(self.tables[0].goal.ilog2())? as usize;
        let index = steps.min(self.tables.len() - 1);
        let goal = self.tables[index].goal;
        let can_merge = self.beside_goal.iter().any(|&cell| cells[cell] == anchor);
        let is_below_goal = self.free_exponents(cells).all(|free| 1 << free < goal);
        ((can_merge || 1 << anchor > goal) && is_below_goal && !self.has_twins(cells))
            .then_some(index)
    }

    /// Whether the goal is overdue. Small tiles then crowd the board, and a win can leave no move.
    pub(super) fn is_late(&self, entry: &Entry, cells: &Cells) -> bool {
        let sum: u64 = self.free_exponents(cells).map(tile_with_exponent).sum();
        sum >= entry.goal + LATE_SUM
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
        for block in BLOCKS.iter().chain(&tiny::BLOCKS) {
            let drawing = block.tables[0].drawing;
            let marks: Vec<_> = drawing.split(' ').filter(|&mark| mark != "/").collect();
            let locked = || (0..16usize).filter(|&cell| marks[cell] == "X");
            let touch = |a: usize, b: usize| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4) == 1;
            let is_beside = |&cell: &usize| (0..16).any(|to| marks[to] == "h*" && touch(cell, to));
            assert_eq!(locked().collect::<Vec<_>>(), block.locked);
            assert_eq!(locked().filter(is_beside).collect::<Vec<_>>(), block.beside_goal);
            // Only a safe block ends in a table of its own for the larger anchors.
            let (last, others) = block.tables.split_last().unwrap();
            let equal = if last.endings.is_some() { others } else { block.tables };
            assert!(equal.is_sorted_by(|a, b| b.goal == 2 * a.goal));
            assert_eq!(equal.last().unwrap().goal, last.goal);
            assert!(block.tables.iter().all(|entry| entry.drawing == drawing));
        }
    }

    #[test]
    fn a_board_fits_the_table_that_makes_its_anchor() {
        for (top, names) in [
            ("8192 4096 2048 4 / 1024 128 64 2", ["safe-128", ""]),
            ("8192 4096 128 4 / 1024 512 8 2", ["safe-128", ""]),
            ("8192 4096 2048 4 / 1024 256 8 2", ["safe-256", ""]),
            ("8192 4096 2048 4 / 1024 512 8 2", ["hold-256", ""]),
            ("8192 4096 2048 4 / 1024 512 256 2", ["", "ten-256"]),
            ("16384 8192 4096 4 / 2048 1024 512 256", ["", "ten-512"]),
            ("16384 8192 4096 512 / 32768 2048 1024 256", ["", "ten-1024"]),
            ("16384 8192 4096 4 / 32768 65536 2048 256", ["", "ten-1024"]),
            ("8192 4096 2048 4 / 128 1024 8 2", ["", ""]),
            ("8192 4096 2048 4 / 1024 64 8 2", ["", ""]),
            ("8192 4096 2048 4 / 1024 256 128 2", ["safe-256", "ten-128"]),
            ("8192 4096 128 4 / 1024 128 8 2", ["safe-128", ""]),
            ("8192 128 128 4 / 1024 512 8 2", ["", ""]),
            ("8192 1024 128 4 / 1024 512 8 2", ["", ""]),
        ] {
            let (board, mut cells) = (format!("{top} / 2 4 8 . / . . . 2"), [0; 16]);
            board.parse::<Board>().unwrap().write_exponents(&mut cells).unwrap();
            let name = |block: &Block| block.table_for(&cells).map(|at| block.tables[at].name);
            assert_eq!(BLOCKS.each_ref().map(|block| name(block).unwrap_or("")), names, "{top}");
        }
    }
}
