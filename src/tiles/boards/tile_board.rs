//! The vocabulary that all boards share.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use super::spawn::Spawns;
use super::tile::{add_tile, bit_length};
use super::{
    Board, BoardError, BoardJob, MoveSet, OverflowError, Slide, Spawn, SpawnOdds, Symmetry, Tuple,
};
use crate::tiles::rows::bytes::MAX_SIDE;
use crate::{Cell, Direction, Random};

/// Out of users' reach, so that [`TileBoard`] can gain methods.
pub trait Sealed: Sized + 'static {
    /// The board with a tile of exponent 15 or less in a cell known to be empty.
    fn with_spawned(&self, cell: Cell, exponent: u8, _: Private) -> Self;

    /// The board with one spawn. A full board gives `None`, and does not call `random`.
    fn spawn_by(&self, odds: &SpawnOdds, random: impl FnOnce() -> u64, _: Private) -> Option<Self>;

    /// Byte rows of exponents, then zeros, unless a side is past 8 or a tile is 1.
    fn exponent_rows(&self, _: Private) -> Option<[u64; MAX_SIDE]>;

    /// The same tiles, if this kind of board can hold them.
    fn from_general(board: &Board, _: Private) -> Option<Self>;

    /// Runs `job` on an empty fixed board with this kind's sides, the longer one across. It is `None`
    /// if the kind has no shape of its own.
    fn on_wide_shape<J: BoardJob>(job: J, _: Private) -> Option<J::Output>;
}

/// Keeps generic code outside the crate from calling [`Sealed`]'s methods.
#[derive(Debug)]
pub struct Private;

/// Everything that a solver asks of a board. Write against this trait, and the solver runs on
/// [`SmallBoard`](super::SmallBoard), [`FixedBoard`](super::FixedBoard) and [`Board`]. Tiles are
/// face values, 0 for an empty cell. An exponent is 0 for an empty cell, 1 for a 2 and 2 for a 4.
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

    /// A board of this shape from its exponents in reading order.
    ///
    /// # Errors
    ///
    /// Unless there is one for each cell, and this kind of board can hold the shape and the tiles.
    fn from_exponents(rows: usize, columns: usize, exponents: &[u8]) -> Result<Self, BoardError>;

    /// The number of rows.
    fn rows(&self) -> usize;

    /// The number of columns.
    fn columns(&self) -> usize;

    /// The tile in a cell, or `None` off the board.
    fn get(&self, cell: Cell) -> Option<u64>;

    /// The exponent in a cell.
    ///
    /// # Errors
    ///
    /// If the cell is off the board or holds a tile of 1, which only a [`Board`] can.
    #[inline]
    fn exponent(&self, cell: Cell) -> Result<u8, BoardError> {
        match self.get(cell).ok_or(BoardError::OffBoard(cell))? {
            1 => Err(BoardError::NoExponent(cell)),
            tile => Ok(bit_length(tile >> 1)),
        }
    }

    /// Writes the exponents in reading order, as [`from_exponents`](Self::from_exponents) takes them.
    ///
    /// # Errors
    ///
    /// Unless the slice is as long as the board has cells, or if the board holds a tile of 1.
    #[inline]
    fn write_exponents(&self, exponents: &mut [u8]) -> Result<(), BoardError> {
        check_length(self.rows() * self.columns(), exponents)?;
        for (row, exponents) in exponents.chunks_exact_mut(self.columns()).enumerate() {
            for (column, exponent) in exponents.iter_mut().enumerate() {
                *exponent = self.exponent(Cell::new(row, column))?;
            }
        }
        Ok(())
    }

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
    /// If two tiles of 32768 merge on a small board. The other boards never fail.
    fn slide(&self, direction: Direction) -> Result<Slide<Self>, OverflowError>;

    /// Makes all four moves, in the order of [`Direction::ALL`].
    ///
    /// # Errors
    ///
    /// If [`slide`](Self::slide) fails for any of them.
    fn slides(&self) -> Result<[Slide<Self>; 4], OverflowError>;

    /// The moves that change the board, including any that would overflow it.
    fn legal_moves(&self) -> MoveSet;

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
    fn empty_cells(&self) -> impl Iterator<Item = Cell>;

    /// The number of empty cells.
    fn empty_count(&self) -> usize;

    /// The largest tile, or 0 on an empty board.
    fn largest_tile(&self) -> u64;

    /// The sum of the tiles, which no move changes.
    fn tile_sum(&self) -> u64 {
        self.cells().map(|(_, tile)| tile).sum()
    }

    /// Every possible spawn, in reading order and from the smallest tile. The probabilities sum to
    /// 1, except that a full board has no spawn.
    #[inline(always)]
    fn spawns(&self, odds: SpawnOdds) -> impl Iterator<Item = Spawn<Self>> {
        Spawns::new(self.empty_cells(), self.empty_count(), odds, |cell, exponent| {
            self.with_spawned(cell, exponent, Private)
        })
    }

    /// The board with one random spawn, or `None` if it is full. Every kind of board draws the
    /// same spawn from the same generator. [`RandomFn`](crate::RandomFn) adapts any generator.
    #[inline(always)]
    fn spawn<R: Random + ?Sized>(&self, odds: SpawnOdds, rng: &mut R) -> Option<Self> {
        self.spawn_by(&odds, || rng.random_word(), Private)
    }

    /// [`spawn`](Self::spawn), decided by one uniformly random `u64`.
    #[inline(always)]
    fn spawn_with(&self, odds: SpawnOdds, random: u64) -> Option<Self> {
        self.spawn_by(&odds, || random, Private)
    }

    /// The symmetries that keep this board's shape: 8 for a square, otherwise 4.
    #[inline]
    fn symmetries(&self) -> &'static [Symmetry] {
        &Symmetry::ALL[..if self.rows() == self.columns() { 8 } else { 4 }]
    }

    /// The board turned or flipped, or `None` if that would change its shape.
    fn transformed(&self, symmetry: Symmetry) -> Option<Self>;

    /// The board under each of its [`symmetries`](Self::symmetries), in that order.
    fn symmetric_forms(&self) -> impl Iterator<Item = Self> {
        self.symmetries().iter().filter_map(|&symmetry| self.transformed(symmetry))
    }

    /// The least of this board's symmetric forms, and the first symmetry that leads to it. Boards
    /// have the same canonical form exactly when a symmetry maps one to the other.
    fn canonical(&self) -> (Self, Symmetry) {
        least_form(self)
    }

    /// The exponents in a tuple's cells, side by side: see [`Tuple`].
    ///
    /// # Errors
    ///
    /// If one of the cells is off the board or holds a tile of 1.
    #[inline]
    fn tuple_index(&self, tuple: &Tuple) -> Result<usize, BoardError> {
        tuple.index_by(|cell| self.exponent(cell))
    }
}

pub(super) fn least_form<B: TileBoard>(board: &B) -> (B, Symmetry) {
    let others = board.symmetric_forms().zip(Symmetry::ALL).skip(1);
    others.fold((board.clone(), Symmetry::Identity), Ord::min)
}

/// The symmetric forms in straight-line code, where the compiler shares their common steps.
#[inline(always)]
pub(super) fn forms_at_once<B: TileBoard + Copy>(board: &B) -> impl Iterator<Item = B> {
    let mut forms = [*board; 8];
    macro_rules! transform {
        ($($index:literal)*) => {
            $(forms[$index] = board.transformed(Symmetry::ALL[$index]).unwrap_or(*board);)*
        };
    }
    transform!(1 2 3 4 5 6 7);
    (0..board.symmetries().len()).map(move |index| forms[index])
}

/// The tiles of `rows` on an empty board of a fixed shape.
pub(super) fn from_rows_by_cell<B: TileBoard>(
    empty: B,
    rows: &[impl AsRef<[u64]>],
) -> Result<B, BoardError> {
    match shape_of(rows)? {
        shape if shape == (empty.rows(), empty.columns()) => Cell::all(shape.0, shape.1)
            .zip(rows.iter().flat_map(AsRef::as_ref))
            .try_fold(empty, |board, (cell, &tile)| board.with_tile(cell, tile)),
        (rows, columns) => Err(BoardError::Shape { rows, columns }),
    }
}

#[inline]
pub(super) fn check_length(cells: usize, exponents: &[u8]) -> Result<(), BoardError> {
    let found = exponents.len();
    if found == cells { Ok(()) } else { Err(BoardError::Length { cells, found }) }
}

/// Checks that the tiles with these exponents are within the limit on their sum.
pub(super) fn check_exponents(exponents: &[u8]) -> Result<(), BoardError> {
    let mut sum = 0;
    for (index, &exponent) in exponents.iter().enumerate() {
        let tile = 1u64.checked_shl(exponent.into()).map_or(u64::MAX, |power| power & !1);
        sum =
            add_tile(sum, tile).map_err(|_| BoardError::ExponentOutOfRange { index, exponent })?;
    }
    Ok(())
}

/// The number of rows and of columns.
pub(super) fn shape_of<R: AsRef<[u64]>>(rows: &[R]) -> Result<(usize, usize), BoardError> {
    Ok((rows.len(), crate::cell::common_length(rows).map_err(|row| BoardError::Ragged { row })?))
}
