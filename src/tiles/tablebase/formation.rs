//! The rules of the game that a table solves.

use crate::Cell;
use crate::tiles::boards::SpawnOdds;
use crate::tiles::boards::tile::{checked_exponent, tile_with_exponent};

pub(super) const SIDE: usize = 4;
pub(super) const PLACES: usize = SIDE * SIDE;
/// The builder keeps an exponent in four bits.
pub(super) const LARGEST_EXPONENT: u8 = 15;
/// With several drawings, 15 stands for a large tile, so no merge may make it.
pub(super) const LARGEST_AMONG_MOVING: u8 = 13;
/// A name lets the free tiles sum past the goal by half of it, but at least by this.
const LEAST_SUM_PAST_GOAL: u64 = 32;

/// A cell's *place* is `4 * row + column`, whatever the shape.
pub(super) type ByPlace<T> = [T; PLACES];

/// A game to solve: a board of up to 4x4 with some cells locked, and what to aim for.
///
/// A *locked* tile merges with nothing, and a move that would shift it is forbidden. With a goal, a
/// table holds the chance of making that tile. Without one, it holds the score to come. With no
/// locked cell, the formation is a whole board.
///
/// With several drawings, the large tiles slide but never merge, and a move is allowed if they end as in
/// one of the drawings. That one's caps and goal cells then count.
///
/// Caps and a largest sum keep a table small: a move that passes one without winning is forbidden.
/// The values are then exact for a player who keeps to those limits.
///
/// A formation parses from a shape such as `3x3`, from one of the [names](Self::names), or from a drawing
/// with `/` or a line break between rows. Spaces are needed only after a number, and `+` joins drawings.
///
/// | drawn | cell |
/// | --- | --- |
/// | `X`, `x` | locked |
/// | `.`, `_` | free |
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
#[derive(Clone, Debug)]
pub struct Formation {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// At least one. They lock as many cells, and no two lock the same.
    pub(super) drawings: Vec<Drawing>,
    /// An exponent.
    pub(super) goal: Option<u8>,
    pub(super) max_sum: u64,
    /// The most by which a name sets the largest sum past the goal, until a sum is given.
    pub(super) sum_past_goal: Option<u64>,
    pub(super) odds: SpawnOdds,
}

/// Formations are equal if they are the same game, whether or not a name gave the largest sum.
impl PartialEq for Formation {
    fn eq(&self, other: &Self) -> bool {
        let settings = |of: &Self| (of.rows, of.columns, of.goal, of.max_sum, of.odds);
        settings(self) == settings(other) && self.drawings == other.drawings
    }
}

pub(super) type Drawing = ByPlace<Rule>;

/// A bit for each place that meets a condition.
pub(super) fn mask_of(is_set: impl Fn(usize) -> bool) -> u16 {
    (0..PLACES).map(|place| u16::from(is_set(place)) << place).sum()
}

pub(super) fn locked_mask(drawing: &Drawing) -> u16 {
    mask_of(|place| drawing[place].is_locked)
}

fn has_goal_cells(drawing: &Drawing) -> bool {
    drawing.iter().any(|rule| rule.is_goal)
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
    /// Some drawings differ in their shape, or in their number of locked cells.
    #[error("all drawings need the same shape and the same number of Xs")]
    UnlikeDrawings,
    /// Two drawings lock the same cells.
    #[error("two drawings have their Xs in the same cells")]
    RepeatedDrawing,
    /// A text is neither a name nor a drawing, since it has this character.
    #[error("{0:?} is not X, a dot, a star or a cap, and no formation has this name")]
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
    /// A free tile could grow past 32768, or with several drawings past 8192.
    #[error(
        "a table holds tiles up to 32768, or 8192 with several drawings; give a goal, caps or a largest sum"
    )]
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
        let (drawings, odds) = (vec![Drawing::default()], SpawnOdds::default());
        Ok(Self {
            rows,
            columns,
            drawings,
            goal: None,
            max_sum: u64::MAX,
            sum_past_goal: None,
            odds,
        })
    }

    /// Adds the drawings of another formation, so that the large tiles may move there. Its other
    /// settings do not count.
    ///
    /// # Errors
    ///
    /// Unless all drawings have the same shape and as many locked cells, but never the same ones.
    pub fn with_drawings(mut self, other: &Self) -> Result<Self, FormationError> {
        let is_alike = (self.rows, self.columns) == (other.rows, other.columns);
        is_alike.then_some(()).ok_or(FormationError::UnlikeDrawings)?;
        self.drawings.extend(&other.drawings);
        self.check_drawings().map(|()| self)
    }

    /// Each drawing, as a formation with the same settings.
    pub fn drawings(&self) -> impl ExactSizeIterator<Item = Self> {
        self.drawings.iter().map(|&drawing| Self { drawings: vec![drawing], ..*self })
    }

    /// Locks a cell, which loses any cap or goal that it had.
    ///
    /// # Errors
    ///
    /// Unless the cell is free in every drawing.
    pub fn with_locked(self, cell: Cell) -> Result<Self, FormationError> {
        let locked =
            self.with_rule(cell, |rule| *rule = Rule { is_locked: true, ..Rule::default() })?;
        locked.check_drawings().map(|()| locked).map_err(|_| FormationError::NotFree(cell))
    }

    /// Forbids the moves that leave more than `tile` in a cell, unless they win.
    ///
    /// # Errors
    ///
    /// Unless the cell is free in some drawing, and the tile is from 2 to 32768.
    pub fn with_cap(self, cell: Cell, tile: u64) -> Result<Self, FormationError> {
        let cap = Some(exponent_of(tile)?);
        self.with_rule(cell, |rule| rule.cap = cap)
    }

    /// Adds a cell in which the goal counts. With none, it counts in any free cell.
    ///
    /// # Errors
    ///
    /// Unless the cell is free in some drawing.
    pub fn with_goal_cell(self, cell: Cell) -> Result<Self, FormationError> {
        self.with_rule(cell, |rule| rule.is_goal = true)
    }

    /// Makes a move win if it shifts no locked tile, and leaves `tile` in a goal cell. A formation with a
    /// name also gets a largest sum that suits the tile, unless it is given one.
    ///
    /// # Errors
    ///
    /// Unless the tile is from 2 to 32768.
    pub fn with_goal(self, tile: u64) -> Result<Self, FormationError> {
        let goal = Some(exponent_of(tile)?);
        let max_sum = self
            .sum_past_goal
            .map_or(self.max_sum, |most| tile + (tile / 2).max(LEAST_SUM_PAST_GOAL).min(most));
        Ok(Self { goal, max_sum, ..self })
    }

    /// Forbids the moves of a board whose free tiles sum to more, unless they win.
    #[must_use]
    pub fn with_max_sum(self, max_sum: u64) -> Self {
        Self { max_sum, sum_past_goal: None, ..self }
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

    /// Changes a cell in each drawing that has it free.
    fn with_rule(mut self, cell: Cell, change: impl Fn(&mut Rule)) -> Result<Self, FormationError> {
        cell.is_within(self.rows, self.columns)
            .then_some(())
            .ok_or(FormationError::NotFree(cell))?;
        let rules = self.drawings.iter_mut().map(|drawing| &mut drawing[place_of(cell)]);
        let changed = rules.filter(|rule| !rule.is_locked).map(change).count();
        if changed > 0 { Ok(self) } else { Err(FormationError::NotFree(cell)) }
    }

    pub(super) fn check_drawings(&self) -> Result<(), FormationError> {
        let mut masks: Vec<_> = self.drawings.iter().map(locked_mask).collect();
        masks.sort_unstable();
        if masks.iter().any(|mask| mask.count_ones() != masks[0].count_ones()) {
            Err(FormationError::UnlikeDrawings)
        } else if masks.windows(2).any(|pair| pair[0] == pair[1]) {
            Err(FormationError::RepeatedDrawing)
        } else {
            Ok(())
        }
    }

    /// Checks what no one setting can.
    pub(super) fn check(&self) -> Result<(), FormationError> {
        let spawn = self.largest_spawn();
        if self.free_places().next().is_none() {
            Err(FormationError::NoFreeCell)
        } else if self.goal.is_none() && self.drawings.iter().any(has_goal_cells) {
            Err(FormationError::NoGoal)
        } else if self.goal.is_some_and(|goal| goal <= spawn)
            || self.drawings.iter().flatten().any(|rule| rule.cap.is_some_and(|cap| cap < spawn))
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

    pub(super) fn free_places_of(&self, drawing: &Drawing) -> impl Iterator<Item = usize> {
        self.places().filter(|&place| !drawing[place].is_locked)
    }

    /// Those of the first drawing. Each also stands for the free cell of any other that has as many before it.
    pub(super) fn free_places(&self) -> impl Iterator<Item = usize> {
        self.free_places_of(&self.drawings[0])
    }

    pub(super) fn is_whole_board(&self) -> bool {
        locked_mask(&self.drawings[0]) == 0
    }

    pub(super) fn has_moving_tiles(&self) -> bool {
        self.drawings.len() > 1
    }

    /// The goal, if it counts in every free cell. No tile then grows to it without winning.
    pub(super) fn goal_anywhere(&self) -> Option<u8> {
        let is_everywhere = |drawing| {
            !has_goal_cells(drawing)
                || self.free_places_of(drawing).all(|place| drawing[place].is_goal)
        };
        self.goal.filter(|_| self.drawings.iter().all(is_everywhere))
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

    /// For each of the [`free_places`](Self::free_places): the largest exponent that it can hold in a game
    /// that goes on.
    pub(super) fn largest_held(&self) -> ByPlace<u8> {
        let by_sum = self.largest_grown().min(self.max_sum.ilog2() as u8);
        let most = self.goal_anywhere().map_or(by_sum, |goal| by_sum.min(goal - 1));
        let mut largest = ByPlace::default();
        for drawing in &self.drawings {
            for (first, place) in self.free_places().zip(self.free_places_of(drawing)) {
                largest[first] = drawing[place].cap.unwrap_or(most).min(most).max(largest[first]);
            }
        }
        largest
    }

    /// What one cell of a drawing says of a move that takes its exponent from `before` to `after`.
    pub(super) fn verdict(
        &self,
        drawing: &Drawing,
        place: usize,
        before: u8,
        after: u8,
    ) -> Verdict {
        let Rule { is_locked, is_goal, cap } = drawing[place];
        if is_locked {
            if after == before { Verdict::Open } else { Verdict::ShiftsLocked }
        } else if self.goal == Some(after) && (is_goal || !has_goal_cells(drawing)) {
            Verdict::Won
        } else if cap.is_some_and(|cap| after > cap) {
            Verdict::PastLimit
        } else {
            Verdict::Open
        }
    }
}

pub(super) fn place_of(cell: Cell) -> usize {
    SIDE * cell.row + cell.column
}

fn exponent_of(tile: u64) -> Result<u8, FormationError> {
    let exponent = checked_exponent(tile, 1 << LARGEST_EXPONENT).ok().filter(|_| tile != 0);
    exponent.ok_or(FormationError::Tile(tile))
}
