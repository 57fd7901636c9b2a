use std::hint::select_unpredictable;

use crate::tiles::boards::drawing::drawn_as_text;
use crate::tiles::boards::tile::{checked_exponent, tile_with_exponent};
use crate::tiles::boards::tile_board::{
    Private, Sealed, check_length, forms_at_once, from_rows_by_cell,
};
use crate::tiles::boards::{
    Board, BoardError, BoardJob, FixedBoard, MoveSet, OverflowError, Slide, SpawnOdds, Symmetry,
    TileBoard, Tuple,
};
use crate::tiles::rows::bytes::MAX_SIDE;
use crate::tiles::rows::nibbles::tables::{AxisMoves, LineMoves, OVERFLOW};
use crate::tiles::rows::nibbles::word::{
    as_bytes, flipped_left_right, flipped_up_down, transposed,
};
use crate::tiles::rows::packed::{Lanes, NARROW};
use crate::{Cell, Direction};

type Nibbles = Lanes<NARROW>;

/// A board of up to 4x4 in one `u64`, with tiles from 2 to 32768. Most of its methods come from
/// [`TileBoard`]. After the first move has built the tables, no move or spawn allocates.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{SmallBoard, TileBoard};
///
/// let board: SmallBoard = "2 2 4 .
///                          . . . .
///                          8 . . 8
///                          2 4 2 4".parse()?;
/// let slide = board.slide(Direction::Right)?;
/// assert_eq!(slide.board, ". . 4  4
///                          . . .  .
///                          . . . 16
///                          2 4 2  4".parse()?);
/// assert_eq!(slide.reward, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Raw layout
///
/// Row `r`, column `c` is the four bits from `16 * r + 4 * c`, whatever the shape. They hold the
/// tile's exponent, or 0 for an empty cell. Bits outside the shape are 0. Boards sort by this word.
///
/// ```
/// use slideroll::tiles::SmallBoard;
///
/// let board: SmallBoard<2, 3> = "2 4    8
///                                . . 1024".parse()?;
/// assert_eq!(board.to_raw(), 0x0a00_0321);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
///
/// A side outside 1 to 4 does not compile:
///
/// ```compile_fail
/// let board = slideroll::tiles::SmallBoard::<5, 5>::new();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct SmallBoard<const ROWS: usize = 4, const COLUMNS: usize = 4>(u64);

impl<const ROWS: usize, const COLUMNS: usize> SmallBoard<ROWS, COLUMNS> {
    pub(super) const SHAPE_FITS: () =
        assert!(matches!((ROWS, COLUMNS), (1..=4, 1..=4)), "a small board has sides of 1 to 4");

    /// The bits of the cells on the board.
    const INSIDE: u64 = {
        let () = Self::SHAPE_FITS;
        ((0xffff >> (4 * (4 - COLUMNS))) * 0x0001_0001_0001_0001) >> (16 * (4 - ROWS))
    };

    /// The empty board.
    #[inline]
    pub const fn new() -> Self {
        let () = Self::SHAPE_FITS;
        Self(0)
    }

    /// The board with this [raw layout](Self#raw-layout).
    ///
    /// # Errors
    ///
    /// If a bit outside the shape is set.
    #[inline]
    pub const fn from_raw(raw: u64) -> Result<Self, BoardError> {
        match raw & !Self::INSIDE {
            0 => Ok(Self(raw)),
            outside => Err(BoardError::OffBoard(cell_at(outside.trailing_zeros()))),
        }
    }

    /// The [raw layout](Self#raw-layout).
    #[inline]
    pub const fn to_raw(self) -> u64 {
        self.0
    }

    /// The exponent in a cell of the board.
    #[inline(always)]
    pub(in crate::tiles) fn nibble(self, cell: Cell) -> u8 {
        (self.0 >> bit_of(cell) & Nibbles::MAX) as u8
    }

    /// 1 in each empty cell.
    #[inline]
    fn empty_ones(self) -> u64 {
        (Nibbles::empty(self.0) & Self::INSIDE) >> 3
    }

    #[inline(always)]
    fn slide_to(self, moves: &AxisMoves, end: usize) -> Slide<Self> {
        let word = moves.words[end];
        Slide { board: Self(word), reward: moves.reward.into(), moved: word != self.0 }
    }
}

/// The sum of the two tiles in a byte.
const PAIR_SUMS: [u32; 256] = {
    let mut sums = [0; 256];
    let mut byte = 0;
    while byte < sums.len() {
        sums[byte] = (1 << (byte % 16) & !1) + (1 << (byte / 16) & !1);
        byte += 1;
    }
    sums
};

#[inline]
const fn cell_at(bit: u32) -> Cell {
    Cell::new(bit as usize / 16, bit as usize / 4 % 4)
}

#[inline]
const fn bit_of(cell: Cell) -> usize {
    16 * cell.row + 4 * cell.column
}

impl<const ROWS: usize, const COLUMNS: usize> Sealed for SmallBoard<ROWS, COLUMNS> {
    #[inline]
    fn with_spawned(&self, cell: Cell, exponent: u8, _: Private) -> Self {
        Self(self.0 | u64::from(exponent) << bit_of(cell))
    }

    #[inline(always)]
    fn spawn_by(&self, odds: &SpawnOdds, random: impl FnOnce() -> u64, _: Private) -> Option<Self> {
        let empty = self.empty_ones();
        if empty == 0 {
            return None;
        }
        // One product counts, in each cell, the empty cells before it: at most 15, so none carries.
        let before = empty.wrapping_mul(Nibbles::ONES << 4);
        let (place, exponent) = odds.draw((before >> 60) + (empty >> 60), random());
        let chosen = Nibbles::holding(before, place as u8) >> 3 & empty;
        Some(Self(self.0 | (chosen * u64::from(exponent))))
    }

    #[inline(always)]
    fn exponent_rows(&self, _: Private) -> Option<[u64; MAX_SIDE]> {
        let mut words = [0; MAX_SIDE];
        for (words, pair) in words.chunks_exact_mut(2).zip(as_bytes(self.0)) {
            words.copy_from_slice(&[pair & u64::from(u32::MAX), pair >> u32::BITS]);
        }
        Some(words)
    }

    fn from_general(board: &Board, _: Private) -> Option<Self> {
        board.try_into().ok()
    }

    fn on_wide_shape<J: BoardJob>(job: J, _: Private) -> Option<J::Output> {
        FixedBoard::<ROWS, COLUMNS>::on_wide_shape(job, Private)
    }
}

impl<const ROWS: usize, const COLUMNS: usize> TileBoard for SmallBoard<ROWS, COLUMNS> {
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
        for (index, &exponent) in exponents.iter().enumerate() {
            if u64::from(exponent) > Nibbles::MAX {
                return Err(BoardError::ExponentOutOfRange { index, exponent });
            }
            board.0 |= u64::from(exponent) << bit_of(Cell::new(index / COLUMNS, index % COLUMNS));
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
        cell.is_within(ROWS, COLUMNS).then(|| tile_with_exponent(self.nibble(cell)))
    }

    #[inline]
    fn exponent(&self, cell: Cell) -> Result<u8, BoardError> {
        cell.is_within(ROWS, COLUMNS).then(|| self.nibble(cell)).ok_or(BoardError::OffBoard(cell))
    }

    #[inline(always)]
    fn write_exponents(&self, exponents: &mut [u8]) -> Result<(), BoardError> {
        check_length(ROWS * COLUMNS, exponents)?;
        let [upper, lower] = as_bytes(self.0);
        let bytes = [upper.to_le_bytes(), lower.to_le_bytes()];
        for (row, bytes) in exponents.chunks_exact_mut(COLUMNS).zip(bytes.as_flattened().chunks(4))
        {
            row.copy_from_slice(&bytes[..COLUMNS]);
        }
        Ok(())
    }

    #[inline]
    fn with_tile(&self, cell: Cell, tile: u64) -> Result<Self, BoardError> {
        if !cell.is_within(ROWS, COLUMNS) {
            return Err(BoardError::OffBoard(cell));
        }
        let exponent = u64::from(checked_exponent(tile, 1 << Nibbles::MAX)?);
        Ok(Self(self.0 & !(15 << bit_of(cell)) | exponent << bit_of(cell)))
    }

    #[inline(always)]
    fn slide(&self, direction: Direction) -> Result<Slide<Self>, OverflowError> {
        // A game's moves make a branch between the axes unpredictable. 4x4 has a way
        // without one, and any other shape moves along both.
        let table = LineMoves::get();
        if (ROWS, COLUMNS) == (4, 4) {
            let (word, reward) = table.one_way(self.0, direction);
            let (board, reward) = (Self(word), u64::from(reward));
            let slide = Slide { board, reward, moved: board != *self };
            return if reward < OVERFLOW.into() { Ok(slide) } else { Err(OverflowError) };
        }
        let (rows, columns) =
            (table.along_rows::<COLUMNS>(self.0), table.along_columns::<ROWS>(self.0));
        let pick =
            |row: u64, column: u64| select_unpredictable(direction.is_horizontal(), row, column);
        let words = [pick(rows.words[0], columns.words[0]), pick(rows.words[1], columns.words[1])];
        let moves =
            AxisMoves { words, reward: pick(rows.reward.into(), columns.reward.into()) as u32 };
        if moves.reward >= OVERFLOW {
            return Err(OverflowError);
        }
        Ok(self.slide_to(&moves, direction.index() / 2))
    }

    #[inline(always)]
    fn slides(&self) -> Result<[Slide<Self>; 4], OverflowError> {
        let table = LineMoves::get();
        let rows = table.along_rows::<COLUMNS>(self.0);
        let columns = table.along_columns::<ROWS>(self.0);
        if rows.reward | columns.reward >= OVERFLOW {
            return Err(OverflowError);
        }
        Ok([
            self.slide_to(&rows, 0),
            self.slide_to(&columns, 0),
            self.slide_to(&rows, 1),
            self.slide_to(&columns, 1),
        ])
    }

    #[inline]
    fn legal_moves(&self) -> MoveSet {
        // As `Lanes::movable`, but both axes share one test of which cells are occupied.
        let occupied = Nibbles::occupied(self.0);
        let along = |step: u32, has_next: u64| {
            let blocked = occupied & occupied >> step & Nibbles::occupied(self.0 ^ self.0 >> step);
            [occupied >> step, occupied].map(|tiles| (tiles ^ blocked) & has_next != 0)
        };
        let [left, right] = along(4, Self::INSIDE >> 4 & Self::INSIDE & 0x0fff_0fff_0fff_0fff);
        let [up, down] = along(16, Self::INSIDE >> 16);
        MoveSet::from_flags([left, up, right, down])
    }

    #[inline]
    fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        let mut remaining = self.empty_ones();
        std::iter::from_fn(move || {
            let cell = cell_at(remaining.trailing_zeros());
            remaining &= remaining.checked_sub(1)?;
            Some(cell)
        })
    }

    #[inline]
    fn empty_count(&self) -> usize {
        self.empty_ones().count_ones() as usize
    }

    #[inline]
    fn largest_tile(&self) -> u64 {
        // From the top bit down, keep the cells that have each bit, unless none of them has.
        let (mut candidates, mut exponent) = (Nibbles::FLAGS, 0);
        for shift in 0..NARROW {
            let with_bit = candidates & self.0 << shift;
            exponent = 2 * exponent + u8::from(with_bit != 0);
            candidates = select_unpredictable(with_bit != 0, with_bit, candidates);
        }
        tile_with_exponent(exponent)
    }

    #[inline]
    fn tile_sum(&self) -> u64 {
        let pair = |byte: u8| u64::from(PAIR_SUMS[usize::from(byte)]);
        self.0.to_le_bytes().into_iter().map(pair).sum()
    }

    #[inline(always)]
    fn symmetric_forms(&self) -> impl Iterator<Item = Self> {
        forms_at_once(self)
    }

    #[inline]
    fn canonical(&self) -> (Self, Symmetry) {
        let forms = self.symmetric_forms().zip(Symmetry::ALL);
        forms.fold((*self, Symmetry::Identity), |least, form| {
            select_unpredictable(form.0 < least.0, form, least)
        })
    }

    #[inline(always)]
    fn tuple_index(&self, tuple: &Tuple) -> Result<usize, BoardError> {
        tuple.check_within(ROWS, COLUMNS)?;
        match tuple.index_in_word(self.0) {
            Some(index) => Ok(index),
            None => tuple.index_by(|cell| Ok(self.nibble(cell))),
        }
    }

    #[inline(always)]
    fn transformed(&self, symmetry: Symmetry) -> Option<Self> {
        if symmetry.transposes() && ROWS != COLUMNS {
            return None;
        }
        let mut word = if symmetry.transposes() { transposed(self.0) } else { self.0 };
        if symmetry.flips_left_right() {
            word = flipped_left_right(word) >> (4 * (4 - COLUMNS));
        }
        if symmetry.flips_up_down() {
            word = flipped_up_down(word) >> (16 * (4 - ROWS));
        }
        Some(Self(word))
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Default for SmallBoard<ROWS, COLUMNS> {
    fn default() -> Self {
        Self::new()
    }
}

drawn_as_text!(SmallBoard<ROWS, COLUMNS>);
