//! The rules of the game that a table solves.

use crate::Cell;
use crate::tiles::boards::tile::{checked_exponent, tile_with_exponent};
use crate::tiles::boards::{SpawnOdds, Symmetry};

pub(super) const SIDE: usize = 4;
pub(super) const PLACES: usize = SIDE * SIDE;
/// The builder keeps an exponent in four bits.
pub(super) const LARGEST_EXPONENT: u8 = 15;

/// A cell's *place* is `4 * row + column`, whatever the shape.
pub(super) type ByPlace<T> = [T; PLACES];

/// A game to solve: a board of up to 4x4 with some cells locked, and what to aim for.
///
/// A *locked* tile merges with nothing, and a move that would shift it is forbidden. With a goal, a
/// table holds the chance of making that tile. Without one, it holds the score to come. With no
/// locked cell, the formation is a whole board.
///
/// Caps and a largest sum keep a table small: a move that passes one without winning is forbidden.
/// The values are then exact for a player who keeps to those limits.
///
/// A formation parses from a shape such as `3x3`, or from a drawing with `/` or a line break between
/// rows. Spaces are needed only after a number.
///
/// | drawn | cell |
/// | --- | --- |
/// | `X` | locked |
/// | `.` | free |
/// | `16` | free, with a cap of 16 |
/// | `*`, `16*` | the same as a goal cell |
///
/// ```
/// use slideroll::Cell;
/// use slideroll::tiles::tablebase::Formation;
///
/// let drawn: Formation = "X X * / . . 8".parse()?;
/// let built = Formation::new(2, 3)?
///     .with_locked(Cell::new(0, 0))?
///     .with_locked(Cell::new(0, 1))?
///     .with_goal_cell(Cell::new(0, 2))?
///     .with_cap(Cell::new(1, 2), 8)?;
/// assert_eq!(drawn, built);
/// # Ok::<(), slideroll::tiles::tablebase::FormationError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Formation {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) rules: ByPlace<Rule>,
    /// An exponent.
    pub(super) goal: Option<u8>,
    pub(super) max_sum: u64,
    pub(super) odds: SpawnOdds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Rule {
    pub(super) is_locked: bool,
    pub(super) is_goal: bool,
    /// An exponent.
    pub(super) cap: Option<u8>,
}

/// What a move comes to. That of a board is the last in this order that any of its cells has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Open,
    PastLimit,
    Won,
    ShiftsLocked,
}

/// Why there is no such [`Formation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormationError {
    /// A side is not from 1 to 4.
    #[error("a formation has sides of 1 to 4, not {rows}x{columns}")]
    Shape {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        columns: usize,
    },
    /// The rows of a drawing differ in length.
    #[error("the rows of the drawing differ in length")]
    Ragged,
    /// A drawing has this character.
    #[error("{0:?} is not X, a dot, a star or a cap")]
    Character(char),
    /// The cell is off the board, or was locked and then given a cap or the goal.
    #[error("row {}, column {} (from 0) is not a free cell", .0.row, .0.column)]
    NotFree(Cell),
    /// A goal or a cap is not a power of two from 2 to 32768.
    #[error("{0} is not a power of two from 2 to 32768")]
    Tile(u64),
    /// Every cell is locked.
    #[error("no cell is free")]
    NoFreeCell,
    /// There are goal cells, but no goal.
    #[error("goal cells need a goal")]
    NoGoal,
    /// The goal is not above this tile, which can spawn; or a cap or the largest sum is below it.
    #[error("{0} can spawn, so the goal must be above it, and no cap or largest sum below it")]
    Spawn(u64),
    /// A free tile could grow past 32768.
    #[error("a table holds tiles up to 32768; give a goal, caps or a largest sum")]
    TilesTooLarge,
}

impl Formation {
    /// A whole board, played for the score with the real game's spawns.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to 4.
    pub fn new(rows: usize, columns: usize) -> Result<Self, FormationError> {
        if !matches!((rows, columns), (1..=SIDE, 1..=SIDE)) {
            return Err(FormationError::Shape { rows, columns });
        }
        let (rules, odds) = Default::default();
        Ok(Self { rows, columns, rules, goal: None, max_sum: u64::MAX, odds })
    }

    /// Locks a cell, which loses any cap or goal that it had.
    ///
    /// # Errors
    ///
    /// Unless the cell is free.
    pub fn with_locked(mut self, cell: Cell) -> Result<Self, FormationError> {
        *self.free_rule(cell)? = Rule { is_locked: true, ..Rule::default() };
        Ok(self)
    }

    /// Forbids the moves that leave more than `tile` in a cell, unless they win.
    ///
    /// # Errors
    ///
    /// Unless the cell is free, and the tile is from 2 to 32768.
    pub fn with_cap(mut self, cell: Cell, tile: u64) -> Result<Self, FormationError> {
        self.free_rule(cell)?.cap = Some(exponent_of(tile)?);
        Ok(self)
    }

    /// Adds a cell in which the goal counts. With none, it counts in any free cell.
    ///
    /// # Errors
    ///
    /// Unless the cell is free.
    pub fn with_goal_cell(mut self, cell: Cell) -> Result<Self, FormationError> {
        self.free_rule(cell)?.is_goal = true;
        Ok(self)
    }

    /// Makes a move win if it shifts no locked tile, and leaves `tile` in a goal cell.
    ///
    /// # Errors
    ///
    /// Unless the tile is from 2 to 32768.
    pub fn with_goal(self, tile: u64) -> Result<Self, FormationError> {
        Ok(Self { goal: Some(exponent_of(tile)?), ..self })
    }

    /// Forbids the moves of a board whose free tiles sum to more, unless they win.
    #[must_use]
    pub fn with_max_sum(self, max_sum: u64) -> Self {
        Self { max_sum, ..self }
    }

    /// Sets the tiles that spawn.
    #[must_use]
    pub fn with_odds(self, odds: SpawnOdds) -> Self {
        Self { odds, ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The goal tile, or `None` if the game is played for the score.
    pub fn goal(&self) -> Option<u64> {
        self.goal.map(tile_with_exponent)
    }

    /// The largest sum of the free tiles, if there is one.
    pub fn max_sum(&self) -> Option<u64> {
        (self.max_sum != u64::MAX).then_some(self.max_sum)
    }

    /// The tiles that spawn.
    pub fn odds(&self) -> SpawnOdds {
        self.odds
    }

    fn free_rule(&mut self, cell: Cell) -> Result<&mut Rule, FormationError> {
        let rule = cell.is_within(self.rows, self.columns).then(|| &mut self.rules[place_of(cell)]);
        rule.filter(|rule| !rule.is_locked).ok_or(FormationError::NotFree(cell))
    }

    /// Checks what no one setting can.
    pub(super) fn check(&self) -> Result<(), FormationError> {
        let spawn = self.largest_spawn();
        if self.free_places().next().is_none() {
            Err(FormationError::NoFreeCell)
        } else if self.goal.is_none() && self.has_goal_cells() {
            Err(FormationError::NoGoal)
        } else if self.goal.is_some_and(|goal| goal <= spawn)
            || self.rules.iter().any(|rule| rule.cap.is_some_and(|cap| cap < spawn))
            || self.max_sum < 1 << spawn
        {
            Err(FormationError::Spawn(1 << spawn))
        } else {
            Ok(())
        }
    }

    pub(super) fn places(&self) -> impl Iterator<Item = usize> + use<> {
        Cell::all(self.rows, self.columns).map(place_of)
    }

    pub(super) fn free_places(&self) -> impl Iterator<Item = usize> {
        self.places().filter(|&place| !self.rules[place].is_locked)
    }

    pub(super) fn is_whole_board(&self) -> bool {
        !self.rules.iter().any(|rule| rule.is_locked)
    }

    fn has_goal_cells(&self) -> bool {
        self.rules.iter().any(|rule| rule.is_goal)
    }

    /// The goal, if it counts in every free cell. No tile then grows to it without winning.
    pub(super) fn goal_anywhere(&self) -> Option<u8> {
        let is_everywhere = self.free_places().all(|place| self.rules[place].is_goal);
        self.goal.filter(|_| is_everywhere || !self.has_goal_cells())
    }

    /// An exponent.
    pub(super) fn largest_spawn(&self) -> u8 {
        self.odds.kind(self.odds.kinds() - 1).0
    }

    /// The largest exponent that spawns can grow to. A merge frees a cell, so at most n - k of the
    /// n free tiles are ever k steps or more above the largest spawn.
    pub(super) fn largest_grown(&self) -> u8 {
        self.largest_spawn() + self.free_places().count() as u8 - 1
    }

    /// The largest exponent that a free cell can hold in a game that goes on.
    pub(super) fn largest_in(&self, place: usize) -> u8 {
        let limits = [self.rules[place].cap, self.goal_anywhere().map(|goal| goal - 1)];
        limits
            .into_iter()
            .flatten()
            .fold(self.largest_grown().min(self.max_sum.ilog2() as u8), u8::min)
    }

    /// What one cell says of a move that takes its exponent from `before` to `after`.
    pub(super) fn verdict(&self, place: usize, before: u8, after: u8) -> Verdict {
        let Rule { is_locked, is_goal, cap } = self.rules[place];
        if is_locked {
            if after == before { Verdict::Open } else { Verdict::ShiftsLocked }
        } else if self.goal == Some(after) && (is_goal || !self.has_goal_cells()) {
            Verdict::Won
        } else if cap.is_some_and(|cap| after > cap) {
            Verdict::PastLimit
        } else {
            Verdict::Open
        }
    }

    /// One symmetry for each different way to lay the drawing on a board.
    pub(super) fn readings(&self) -> Vec<Symmetry> {
        let laid = |symmetry: Symmetry| -> Option<Vec<Rule>> {
            let image = |cell| symmetry.map_cell(cell, self.rows, self.columns);
            Cell::all(self.rows, self.columns)
                .map(|cell| Some(self.rules[place_of(image(cell)?)]))
                .collect()
        };
        let mut found = Vec::new();
        for symmetry in Symmetry::ALL {
            if laid(symmetry).is_some() && found.iter().all(|&other| laid(other) != laid(symmetry))
            {
                found.push(symmetry);
            }
        }
        found
    }

    /// Where each place goes under each symmetry that leaves the drawing as it is. The first is the
    /// identity, and no two move the free cells alike.
    pub(super) fn symmetries(&self) -> Vec<ByPlace<usize>> {
        let mut found: Vec<ByPlace<usize>> = Vec::new();
        for symmetry in Symmetry::ALL {
            let mut images = std::array::from_fn(|place| place);
            let keeps_drawing = Cell::all(self.rows, self.columns).all(|cell| {
                let image = symmetry.map_cell(cell, self.rows, self.columns).map(place_of);
                let rule = self.rules[place_of(cell)];
                if !rule.is_locked {
                    images[place_of(cell)] = image.unwrap_or(0);
                }
                image.is_some_and(|image| self.rules[image] == rule)
            });
            if keeps_drawing && !found.contains(&images) {
                found.push(images);
            }
        }
        found
    }
}

pub(super) fn place_of(cell: Cell) -> usize {
    SIDE * cell.row + cell.column
}

fn exponent_of(tile: u64) -> Result<u8, FormationError> {
    let exponent = checked_exponent(tile, 1 << LARGEST_EXPONENT).ok().filter(|_| tile != 0);
    exponent.ok_or(FormationError::Tile(tile))
}
