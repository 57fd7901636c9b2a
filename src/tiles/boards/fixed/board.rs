use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::support::bits::ones;
use crate::tiles::boards::byte_rows::{ByteRows, cell_at};
use crate::tiles::boards::drawing::drawn_as_text;
use crate::tiles::boards::tile::{MAX_TILE_SUM, add_tile, checked_exponent, tile_with_exponent};
use crate::tiles::boards::tile_board::{
    Private, Sealed, check_exponents, check_length, forms_at_once, from_rows_by_cell,
};
use crate::tiles::boards::{
    Board, BoardError, BoardJob, MoveSet, OverflowError, Slide, SpawnOdds, Symmetry, TileBoard,
    Tuple,
};
use crate::tiles::rows::bytes::fastest::{along_both, along_columns, along_rows};
use crate::tiles::rows::bytes::{AxisMoves, MAX_SIDE, all_at_most};
use crate::{Cell, Direction};

/// A board of up to 8x8 whose shape is known when compiling: `Copy`, fast in every phase of a game,
/// and never overflowing. Most of its methods come from [`TileBoard`].
///
/// Tiles are powers of two from 2 up, and may sum to
/// [`Board::MAX_TILE_SUM`](crate::tiles::Board::MAX_TILE_SUM). The first move along lines of a new
/// length builds that length's table, of at most 8 MiB, and lines of five cells build a second one
/// once they hold 32768. Otherwise a move does not allocate.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{FixedBoard, TileBoard};
///
/// let board: FixedBoard<2, 5> = "65536 . 65536 2 2
///                                    . 4     . . 4".parse()?;
/// let slide = board.slide(Direction::Left)?;
/// assert_eq!(slide.board, "131072 4 . . .
///                               8 . . . .".parse()?);
/// assert_eq!(slide.reward, 131_084);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A side outside 1 to 8 does not compile:
///
/// ```compile_fail
/// let board = slideroll::tiles::FixedBoard::<9, 4>::new();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FixedBoard<const ROWS: usize = 4, const COLUMNS: usize = 4>(
    /// Byte rows of exponents.
    [u64; ROWS],
);

/// 64 tiles with this exponent are within the limit on their sum, so it needs no check.
const SAFE_EXPONENT: u8 = (MAX_TILE_SUM.ilog2() - (MAX_SIDE * MAX_SIDE).ilog2()) as u8;

impl<const ROWS: usize, const COLUMNS: usize> FixedBoard<ROWS, COLUMNS> {
    pub(super) const SHAPE_FITS: () = assert!(
        matches!((ROWS, COLUMNS), (1..=MAX_SIDE, 1..=MAX_SIDE)),
        "a fixed board has sides of 1 to 8"
    );

    /// The empty board.
    #[inline]
    pub const fn new() -> Self {
        let () = Self::SHAPE_FITS;
        Self([0; ROWS])
    }

    #[inline(always)]
    pub(super) fn byte_rows(&self) -> ByteRows<ROWS> {
        ByteRows { words: self.0, rows: ROWS, columns: COLUMNS }
    }

    #[inline(always)]
    fn slide_to(moves: &AxisMoves<ROWS>, end: usize) -> Slide<Self> {
        // A pair of exponent e makes a tile of twice 2^e.
        Slide { board: Self(moves.lines[end]), reward: 2 * moves.merged, moved: moves.moved[end] }
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Sealed for FixedBoard<ROWS, COLUMNS> {
    #[inline(always)]
    fn with_spawned(&self, cell: Cell, exponent: u8, _: Private) -> Self {
        Self(self.byte_rows().toggled(cell, exponent))
    }

    #[inline(always)]
    fn spawn_by(&self, odds: &SpawnOdds, random: impl FnOnce() -> u64, _: Private) -> Option<Self> {
        self.byte_rows().filled(|empty| odds.draw(empty, random())).map(Self)
    }

    #[inline(always)]
    fn exponent_rows(&self, _: Private) -> Option<[u64; MAX_SIDE]> {
        let mut words = [0; MAX_SIDE];
        words[..ROWS].copy_from_slice(&self.0);
        Some(words)
    }

    fn from_general(board: &Board, _: Private) -> Option<Self> {
        board.try_into().ok()
    }

    fn on_wide_shape<J: BoardJob>(job: J, _: Private) -> Option<J::Output> {
        // A constant condition compiles the job for one shape only.
        Some(if const { ROWS > COLUMNS } {
            job.run(FixedBoard::<COLUMNS, ROWS>::new())
        } else {
            job.run(Self::new())
        })
    }
}

impl<const ROWS: usize, const COLUMNS: usize> TileBoard for FixedBoard<ROWS, COLUMNS> {
    fn from_rows<R: AsRef<[u64]>>(rows: &[R]) -> Result<Self, BoardError> {
        from_rows_by_cell(Self::new(), rows)
    }

    #[inline]
    fn from_exponents(rows: usize, columns: usize, exponents: &[u8]) -> Result<Self, BoardError> {
        let mut board = Self::new();
        if (rows, columns) != (ROWS, COLUMNS) {
            return Err(BoardError::Shape { rows, columns });
        }
        check_length(ROWS * COLUMNS, exponents)?;
        if exponents.iter().copied().fold(0, u8::max) > SAFE_EXPONENT {
            check_exponents(exponents)?;
        }
        for (word, row) in board.0.iter_mut().zip(exponents.chunks_exact(COLUMNS)) {
            let mut bytes = [0; MAX_SIDE];
            bytes[..COLUMNS].copy_from_slice(row);
            *word = u64::from_le_bytes(bytes);
        }
        Ok(board)
    }

    #[inline]
    fn rows(&self) -> usize {
        ROWS
    }

    #[inline]
    fn columns(&self) -> usize {
        COLUMNS
    }

    #[inline]
    fn get(&self, cell: Cell) -> Option<u64> {
        cell.is_within(ROWS, COLUMNS).then(|| tile_with_exponent(self.byte_rows().get(cell)))
    }

    #[inline]
    fn exponent(&self, cell: Cell) -> Result<u8, BoardError> {
        let exponent = cell.is_within(ROWS, COLUMNS).then(|| self.byte_rows().get(cell));
        exponent.ok_or(BoardError::OffBoard(cell))
    }

    #[inline]
    fn write_exponents(&self, exponents: &mut [u8]) -> Result<(), BoardError> {
        check_length(ROWS * COLUMNS, exponents)?;
        for (row, word) in exponents.chunks_exact_mut(COLUMNS).zip(self.0) {
            row.copy_from_slice(&word.to_le_bytes()[..COLUMNS]);
        }
        Ok(())
    }

    #[inline]
    fn with_tile(&self, cell: Cell, tile: u64) -> Result<Self, BoardError> {
        let replaced = self.get(cell).ok_or(BoardError::OffBoard(cell))?;
        let exponent = checked_exponent(tile, MAX_TILE_SUM)?;
        let words = self.byte_rows().replaced(cell, exponent);
        if !all_at_most(&words, SAFE_EXPONENT) {
            add_tile(self.tile_sum() - replaced, tile)?;
        }
        Ok(Self(words))
    }

    #[inline(always)]
    fn slide(&self, direction: Direction) -> Result<Slide<Self>, OverflowError> {
        let moves = if direction.is_horizontal() {
            along_rows::<ROWS, COLUMNS>(self.0)
        } else {
            along_columns::<ROWS, COLUMNS>(self.0)
        };
        let (mut slide, back) = (Self::slide_to(&moves, 0), Self::slide_to(&moves, 1));
        let goes_back = direction >= Direction::Right;
        for (word, &other) in slide.board.0.iter_mut().zip(&back.board.0) {
            *word = select_unpredictable(goes_back, other, *word);
        }
        slide.moved = select_unpredictable(goes_back, back.moved, slide.moved);
        Ok(slide)
    }

    #[inline(always)]
    fn slides(&self) -> Result<[Slide<Self>; 4], OverflowError> {
        let [rows, columns] = along_both::<ROWS, COLUMNS>(&self.0);
        Ok([
            Self::slide_to(&rows, 0),
            Self::slide_to(&columns, 0),
            Self::slide_to(&rows, 1),
            Self::slide_to(&columns, 1),
        ])
    }

    #[inline]
    fn legal_moves(&self) -> MoveSet {
        self.byte_rows().legal_moves()
    }

    #[inline]
    fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        ones(self.byte_rows().empty_cells()).map(cell_at)
    }

    #[inline]
    fn empty_count(&self) -> usize {
        self.byte_rows().empty_count()
    }

    #[inline]
    fn largest_tile(&self) -> u64 {
        tile_with_exponent(self.byte_rows().largest())
    }

    #[inline]
    fn tile_sum(&self) -> u64 {
        let row_sum = |word: u64| -> u64 {
            word.to_le_bytes()[..COLUMNS].iter().copied().map(tile_with_exponent).sum()
        };
        self.0.into_iter().map(row_sum).sum()
    }

    #[inline(always)]
    fn transformed(&self, symmetry: Symmetry) -> Option<Self> {
        (ROWS == COLUMNS || !symmetry.transposes())
            .then(|| Self(self.byte_rows().transformed(symmetry)))
    }

    #[inline(always)]
    fn symmetric_forms(&self) -> impl Iterator<Item = Self> {
        forms_at_once(self)
    }

    #[inline]
    fn canonical(&self) -> (Self, Symmetry) {
        let (words, symmetry) = self.byte_rows().canonical();
        (Self(words), symmetry)
    }

    #[inline(always)]
    fn tuple_index(&self, tuple: &Tuple) -> Result<usize, BoardError> {
        tuple.check_within(ROWS, COLUMNS)?;
        tuple.index_by(|cell| Ok(self.byte_rows().get(cell)))
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Default for FixedBoard<ROWS, COLUMNS> {
    fn default() -> Self {
        Self::new()
    }
}

/// From the last cell back to the first, as the other boards sort.
impl<const ROWS: usize, const COLUMNS: usize> Ord for FixedBoard<ROWS, COLUMNS> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<const ROWS: usize, const COLUMNS: usize> PartialOrd for FixedBoard<ROWS, COLUMNS> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

drawn_as_text!(FixedBoard<ROWS, COLUMNS>);
