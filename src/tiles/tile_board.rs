//! The vocabulary that both boards share.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use rand_core::Rng;

use super::{Board, BoardError, MoveSet, OverflowError, Slide, Spawn, SpawnOdds, Symmetry};
use crate::{Cell, Direction};

/// Out of users' reach, so that [`TileBoard`] can gain methods.
pub trait Sealed {
    /// The board with a 2 (exponent 1) or a 4 (exponent 2) in a cell known to be empty.
    fn with_spawned(&self, cell: Cell, exponent: u8, _: Private) -> Self;
}

/// Keeps generic code outside the crate from calling [`Sealed`]'s method.
#[derive(Debug)]
pub struct Private;

/// Everything that a solver asks of a board. Write against this trait, and the solver runs on
/// [`SmallBoard`](super::SmallBoard) and on [`Board`]. Tiles are face values, 0 for an empty cell.
///
/// A board displays as a line a row with a dot for an empty cell. It parses from the same, and
/// also takes `0` for a dot and `/` for a line break.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{Board, OverflowError, SmallBoard, TileBoard};
///
/// fn greediest_move(board: &impl TileBoard) -> Result<Option<Direction>, OverflowError> {
///     let slides = board.slides()?;
///     Ok(board.legal_moves().iter().max_by_key(|direction| slides[direction.index()].reward))
/// }
///
/// let drawing = "2 2 8
///                4 . 8";
/// assert_eq!(greediest_move(&drawing.parse::<SmallBoard<2, 3>>()?)?, Some(Direction::Down));
/// assert_eq!(greediest_move(&drawing.parse::<Board>()?)?, Some(Direction::Down));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait TileBoard:
    Sealed
    + Clone
    + Ord
    + Hash
    + Debug
    + Display
    + FromStr<Err = BoardError>
    + Into<Board>
    + Send
    + Sync
{
    /// A board with these rows of tiles.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, or this kind of board cannot hold the shape or a tile.
    fn from_rows<R: AsRef<[u64]>>(rows: &[R]) -> Result<Self, BoardError>;

    /// The number of rows.
    fn rows(&self) -> usize;

    /// The number of columns.
    fn columns(&self) -> usize;

    /// The tile in a cell, or `None` off the board.
    fn get(&self, cell: Cell) -> Option<u64>;

    /// The board with `tile` in `cell`, whatever was there. A tile of 0 empties the cell.
    ///
    /// # Errors
    ///
    /// If the cell is off the board, or the board cannot hold the tile.
    fn with_tile(&self, cell: Cell, tile: u64) -> Result<Self, BoardError>;

    /// Makes one move. Nothing spawns.
    ///
    /// # Errors
    ///
    /// If two tiles of 32768 merge on a small board. A [`Board`] never fails.
    fn slide(&self, direction: Direction) -> Result<Slide<Self>, OverflowError>;

    /// Makes all four moves, in the order of [`Direction::ALL`].
    ///
    /// # Errors
    ///
    /// If [`slide`](Self::slide) fails for any of them.
    fn slides(&self) -> Result<[Slide<Self>; 4], OverflowError> {
        let [left, up, right, down] = Direction::ALL.map(|direction| self.slide(direction));
        Ok([left?, up?, right?, down?])
    }

    /// The moves that change the board, including any that would overflow it.
    fn legal_moves(&self) -> MoveSet {
        MoveSet::from_flags(
            Direction::ALL.map(|direction| self.slide(direction).map_or(true, |slide| slide.moved)),
        )
    }

    /// Whether no move is legal.
    #[inline]
    fn is_game_over(&self) -> bool {
        self.legal_moves().is_empty()
    }

    /// Every cell with its tile, in reading order.
    fn cells(&self) -> impl Iterator<Item = (Cell, u64)> {
        Cell::all(self.rows(), self.columns()).filter_map(|cell| Some((cell, self.get(cell)?)))
    }

    /// The tiles of a row from the left, or `None` off the board.
    fn row(&self, row: usize) -> Option<impl Iterator<Item = u64>> {
        let tiles = (0..self.columns()).filter_map(move |column| self.get(Cell::new(row, column)));
        (row < self.rows()).then_some(tiles)
    }

    /// The tiles of a column from the top, or `None` off the board.
    fn column(&self, column: usize) -> Option<impl Iterator<Item = u64>> {
        let tiles = (0..self.rows()).filter_map(move |row| self.get(Cell::new(row, column)));
        (column < self.columns()).then_some(tiles)
    }

    /// The tiles as [`from_rows`](Self::from_rows) takes them.
    fn to_rows(&self) -> Vec<Vec<u64>> {
        (0..self.rows()).filter_map(|row| self.row(row)).map(Iterator::collect).collect()
    }

    /// The empty cells, in reading order.
    fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.cells().filter(|&(_, tile)| tile == 0).map(|(cell, _)| cell)
    }

    /// The number of empty cells.
    fn empty_count(&self) -> usize {
        self.empty_cells().count()
    }

    /// The largest tile, or 0 on an empty board.
    fn largest_tile(&self) -> u64 {
        self.cells().map(|(_, tile)| tile).max().unwrap_or(0)
    }

    /// The sum of the tiles, which no move changes.
    fn tile_sum(&self) -> u64 {
        self.cells().map(|(_, tile)| tile).sum()
    }

    /// Every possible spawn, in reading order with the 2 before the 4. The probabilities sum to
    /// 1, except that a full board has no spawn.
    #[inline]
    fn spawns(&self, odds: SpawnOdds) -> impl Iterator<Item = Spawn<Self>> {
        let share = 1.0 / self.empty_count() as f64;
        self.empty_cells().flat_map(move |cell| {
            odds.exponents().map(move |(exponent, chance)| Spawn {
                board: self.with_spawned(cell, exponent, Private),
                cell,
                tile: 1 << exponent,
                probability: chance * share,
            })
        })
    }

    /// The board with one random spawn, or `None` if it is full. Both kinds of board draw the
    /// same spawn from the same generator.
    fn spawn<R: Rng + ?Sized>(&self, odds: SpawnOdds, rng: &mut R) -> Option<Self> {
        let empty = std::num::NonZeroU64::new(self.empty_count() as u64)?;
        let (place, exponent) = odds.draw(empty.get(), rng);
        Some(self.with_spawned(self.empty_cells().nth(place as usize)?, exponent, Private))
    }

    /// The symmetries that keep this board's shape: 8 for a square, otherwise 4.
    #[inline]
    fn symmetries(&self) -> &'static [Symmetry] {
        &Symmetry::ALL[..if self.rows() == self.columns() { 8 } else { 4 }]
    }

    /// The board turned or flipped, or `None` if that would change its shape.
    fn transformed(&self, symmetry: Symmetry) -> Option<Self>;

    /// The least of this board's symmetric forms, and the first symmetry that leads to it. Boards
    /// have the same canonical form exactly when a symmetry maps one to the other.
    #[inline]
    fn canonical(&self) -> (Self, Symmetry) {
        let forms = Symmetry::ALL[1..]
            .iter()
            .filter_map(|&symmetry| Some((self.transformed(symmetry)?, symmetry)));
        forms.fold((self.clone(), Symmetry::Identity), Ord::min)
    }
}

/// The number of rows and of columns.
pub(super) fn shape_of<R: AsRef<[u64]>>(rows: &[R]) -> Result<(usize, usize), BoardError> {
    Ok((rows.len(), crate::cell::common_length(rows).map_err(|row| BoardError::Ragged { row })?))
}
