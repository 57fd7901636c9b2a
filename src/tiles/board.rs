//! The general board.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::code::{checked_code, tile_of};
use super::packed::{self, Lanes, NARROW, Row, RowTables, WIDE, with_chunks, words_for};
use super::tile_board::{Private, Sealed, shape_of};
use super::{BoardError, OverflowError, Slide, Symmetry, TileBoard, drawing};
use crate::{Cell, Direction};

/// A board of 1 to 64 rows and 1 to 64 columns. Most of its methods come from [`TileBoard`].
///
/// Tiles are powers of two from 1 up, and may sum to [`Board::MAX_TILE_SUM`], so no merge can
/// overflow. Boards sort by rows, then columns, then tiles from the last cell back to the first,
/// which is also how small boards sort.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::Board;
///
/// let board: Board = "2 2 4 2 2 2
///                     . 8 . . 8 1".parse()?;
/// assert_eq!(board.play([Direction::Left]), " 4 4 4 2 . .
///                                            16 1 . . . .".parse()?);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u8,
    columns: u8,
    /// Narrow exactly when every code fits, so that equal boards have equal words.
    lane_bits: u8,
    /// Packed rows. A tile's code is its exponent plus 1, which leaves room for tiles of 1.
    words: Box<[u64]>,
}

const NARROW_LIMIT: u8 = Lanes::<NARROW>::MAX_CODE as u8;

impl Board {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = packed::MAX_CELLS;
    /// The largest sum of tiles that a board can be given: 2<sup>60</sup>.
    pub const MAX_TILE_SUM: u64 = 1 << 60;

    /// An empty board.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to [`Board::MAX_SIDE`].
    pub fn new(rows: usize, columns: usize) -> Result<Self, BoardError> {
        if [rows, columns].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            Ok(Self::blank(rows, columns, NARROW))
        } else {
            Err(BoardError::Shape { rows, columns })
        }
    }

    /// The board after these moves.
    #[must_use]
    pub fn play(&self, moves: impl IntoIterator<Item = Direction>) -> Self {
        moves.into_iter().fold(self.clone(), |board, direction| board.moved(direction).0)
    }

    fn blank(rows: usize, columns: usize, lane_bits: usize) -> Self {
        let words = vec![0; rows * words_for(lane_bits, columns)].into();
        Self { rows: rows as u8, columns: columns as u8, lane_bits: lane_bits as u8, words }
    }

    /// A board of a valid shape from its codes in reading order.
    pub(crate) fn from_codes(rows: usize, columns: usize, codes: &[u8]) -> Self {
        let lane_bits = if codes.iter().all(|&code| code <= NARROW_LIMIT) { NARROW } else { WIDE };
        Self::packing(rows, columns, lane_bits, codes.iter().copied())
    }

    fn packing(
        rows: usize,
        columns: usize,
        lane_bits: usize,
        codes: impl Iterator<Item = u8>,
    ) -> Self {
        let mut board = Self::blank(rows, columns, lane_bits);
        Cell::all(rows, columns).zip(codes).for_each(|(cell, code)| board.set_code(cell, code));
        board
    }

    /// The codes in reading order.
    pub(super) fn codes(&self) -> impl Iterator<Item = u8> {
        self.words.chunks_exact(self.stride()).flat_map(|row| {
            (0..self.columns()).map(|column| packed::code_at(row, self.lane_bits.into(), column))
        })
    }

    fn stride(&self) -> usize {
        words_for(self.lane_bits.into(), self.columns())
    }

    fn is_narrow(&self) -> bool {
        usize::from(self.lane_bits) == NARROW
    }

    fn code(&self, cell: Cell) -> u8 {
        packed::code_at(&self.words[cell.row * self.stride()..], self.lane_bits.into(), cell.column)
    }

    fn set_code(&mut self, cell: Cell, code: u8) {
        let start = cell.row * self.stride();
        packed::set_code(&mut self.words[start..], self.lane_bits.into(), cell.column, code);
    }

    fn with_lanes(&self, lane_bits: usize) -> Self {
        Self::packing(self.rows(), self.columns(), lane_bits, self.codes())
    }

    /// The board after a move, and the reward.
    fn moved(&self, direction: Direction) -> (Self, u64) {
        let mut board = if direction.is_horizontal() { self.clone() } else { self.transposed() };
        let mirrored = matches!(direction, Direction::Right | Direction::Down);
        let (reward, tiles_made) = with_chunks!(board.columns(), CHUNKS => if self.is_narrow() {
            board.slide_rows::<NARROW, CHUNKS>(mirrored)
        } else {
            board.slide_rows::<WIDE, CHUNKS>(mirrored)
        });
        if self.is_narrow() && tiles_made >> NARROW_LIMIT != 0 {
            return self.with_lanes(WIDE).moved(direction);
        }
        (if direction.is_horizontal() { board } else { board.transposed() }, reward)
    }

    /// Returns the sum and the bitwise or of the tiles made.
    fn slide_rows<const BITS: usize, const CHUNKS: usize>(&mut self, mirrored: bool) -> (u64, u64) {
        let (tables, columns) = (RowTables::get::<BITS>(), self.columns());
        let orient = |row: Row<BITS, CHUNKS>| if mirrored { row.mirrored(columns) } else { row };
        let (mut reward, mut tiles_made) = (0, 0);
        for words in self.words.chunks_exact_mut(Row::<BITS, CHUNKS>::WORDS) {
            let closed = orient(Row::load(words)).close_gaps(tables);
            let (merged, pairs) = closed.merge(tables);
            closed.for_each_flagged(pairs, |code| {
                reward += 1 << code;
                tiles_made |= 1 << code;
            });
            orient(merged).store(words);
        }
        (reward, tiles_made)
    }

    fn transposed(&self) -> Self {
        let mut board = Self::blank(self.columns(), self.rows(), self.lane_bits.into());
        let transpose =
            if self.is_narrow() { packed::transpose::<NARROW> } else { packed::transpose::<WIDE> };
        transpose(&self.words, self.stride(), (self.rows(), self.columns()), &mut board.words);
        board
    }

    fn mirror_rows<const BITS: usize, const CHUNKS: usize>(&mut self) {
        let columns = self.columns();
        for words in self.words.chunks_exact_mut(Row::<BITS, CHUNKS>::WORDS) {
            Row::<BITS, CHUNKS>::load(words).mirrored(columns).store(words);
        }
    }
}

/// Adds a tile to a sum, within the limit that keeps merges from overflowing.
fn add_tile(sum: u64, tile: u64) -> Result<u64, BoardError> {
    let sum = sum.checked_add(tile).filter(|&sum| tile == 0 || sum <= Board::MAX_TILE_SUM);
    sum.ok_or(BoardError::TileOutOfRange(tile))
}

impl Sealed for Board {
    fn with_spawned(&self, cell: Cell, exponent: u8, _: Private) -> Self {
        let mut board = self.clone();
        board.set_code(cell, exponent + 1);
        board
    }
}

impl TileBoard for Board {
    fn from_rows<R: AsRef<[u64]>>(rows: &[R]) -> Result<Self, BoardError> {
        let (row_count, columns) = shape_of(rows)?;
        Self::new(row_count, columns)?;
        let tiles = || rows.iter().flat_map(AsRef::as_ref).copied();
        let codes = tiles().map(checked_code).collect::<Result<Vec<_>, _>>()?;
        tiles().try_fold(0, add_tile)?;
        Ok(Self::from_codes(row_count, columns, &codes))
    }

    #[inline]
    fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    fn columns(&self) -> usize {
        self.columns.into()
    }

    fn get(&self, cell: Cell) -> Option<u64> {
        cell.is_within(self.rows(), self.columns()).then(|| tile_of(self.code(cell)))
    }

    fn with_tile(&self, cell: Cell, tile: u64) -> Result<Self, BoardError> {
        let replaced = self.get(cell).ok_or(BoardError::OffBoard(cell))?;
        let code = checked_code(tile)?;
        add_tile(self.tile_sum() - replaced, tile)?;
        let mut codes: Vec<u8> = self.codes().collect();
        codes[cell.row * self.columns() + cell.column] = code;
        Ok(Self::from_codes(self.rows(), self.columns(), &codes))
    }

    fn slide(&self, direction: Direction) -> Result<Slide<Self>, OverflowError> {
        let (board, reward) = self.moved(direction);
        Ok(Slide { moved: board != *self, board, reward })
    }

    fn transformed(&self, symmetry: Symmetry) -> Option<Self> {
        if !self.symmetries().contains(&symmetry) {
            return None;
        }
        let mut board = if symmetry.transposes() { self.transposed() } else { self.clone() };
        if symmetry.flips_left_right() {
            with_chunks!(self.columns(), CHUNKS => if self.is_narrow() {
                board.mirror_rows::<NARROW, CHUNKS>()
            } else {
                board.mirror_rows::<WIDE, CHUNKS>()
            });
        }
        if symmetry.flips_up_down() {
            board.words.reverse();
            board.words.chunks_exact_mut(self.stride()).for_each(<[u64]>::reverse);
        }
        Some(board)
    }
}

impl Ord for Board {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rows, self.columns).cmp(&(other.rows, other.columns)).then_with(|| {
            match (self.is_narrow(), other.is_narrow()) {
                (true, false) => self.with_lanes(WIDE).cmp(other),
                (false, true) => self.cmp(&other.with_lanes(WIDE)),
                _ => self.words.iter().rev().cmp(other.words.iter().rev()),
            }
        })
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        drawing::draw(self, formatter)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Board({:?})", self.to_rows())
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(drawing: &str) -> Result<Self, BoardError> {
        drawing::parse(drawing)
    }
}
