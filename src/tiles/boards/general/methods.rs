use std::cmp::Ordering;

use super::heap::HeapBoard;
use super::inline::InlineBoard;
use super::storage::Board;
use super::storage::Storage::{Heap, Inline};
use crate::support::bits::ones;
use crate::tiles::boards::byte_rows::{ByteRows, cell_at};
use crate::tiles::boards::drawing::drawn_as_text;
use crate::tiles::boards::tile::{self, add_tile, checked_bit_length, tile_with_bit_length};
use crate::tiles::boards::tile_board::{
    Private, Sealed, check_exponents, check_length, least_form, shape_of,
};
use crate::tiles::boards::{
    BoardError, BoardJob, MoveSet, OverflowError, Slide, SpawnOdds, Symmetry, TileBoard,
};
use crate::tiles::rows::bytes::{self, Bytes};
use crate::tiles::rows::packed;
use crate::{Cell, Direction};

/// The largest board can be full of tiles of this bit length, so their sum needs no check.
const SAFE_BIT_LENGTH: u8 =
    tile::bit_length(tile::MAX_TILE_SUM / (Board::MAX_SIDE * Board::MAX_SIDE) as u64);

impl Board {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = packed::MAX_CELLS;
    /// The largest sum of tiles that a board can be given: 2<sup>60</sup>.
    pub const MAX_TILE_SUM: u64 = tile::MAX_TILE_SUM;

    /// An empty board.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to [`Board::MAX_SIDE`].
    pub fn new(rows: usize, columns: usize) -> Result<Self, BoardError> {
        check_shape(rows, columns)?;
        Ok(Self::from_bit_lengths(rows, columns, &[]))
    }

    /// The board after these moves.
    #[must_use]
    pub fn play(&self, moves: impl IntoIterator<Item = Direction>) -> Self {
        moves.into_iter().fold(self.clone(), |board, direction| board.moved(direction).board)
    }

    /// A board of a valid shape from the bit lengths of its first rows.
    pub(crate) fn from_bit_lengths(rows: usize, columns: usize, lengths: &[u8]) -> Self {
        Self(if rows.max(columns) <= bytes::MAX_SIDE {
            Inline(InlineBoard::new(rows, columns, lengths))
        } else {
            Heap(HeapBoard::new(rows, columns, lengths))
        })
    }

    /// A board of a valid shape, whose bit lengths `write` gives a row at a time.
    #[inline]
    fn by_rows((rows, columns): (usize, usize), mut write: impl FnMut(usize, &mut [u8])) -> Self {
        if rows.max(columns) > bytes::MAX_SIDE {
            let mut lengths = vec![0; rows * columns];
            lengths
                .chunks_exact_mut(columns)
                .enumerate()
                .for_each(|(row, lengths)| write(row, lengths));
            return Self(Heap(HeapBoard::new(rows, columns, &lengths)));
        }
        let mut bytes = [[0; bytes::MAX_SIDE]; bytes::MAX_SIDE];
        bytes[..rows]
            .iter_mut()
            .enumerate()
            .for_each(|(row, bytes)| write(row, &mut bytes[..columns]));
        InlineBoard {
            words: bytes.map(u64::from_le_bytes),
            rows: rows as u8,
            columns: columns as u8,
        }
        .into()
    }

    /// The board with its rows as columns, whatever its shape.
    pub(in crate::tiles) fn transposed(&self) -> Self {
        Self(match self.0 {
            Inline(InlineBoard { words, rows, columns }) => Inline(InlineBoard {
                words: bytes::transposed(words),
                rows: columns,
                columns: rows,
            }),
            Heap(ref board) => Heap(board.transposed()),
        })
    }

    /// The byte rows of bit lengths, unless a side is past 8.
    #[inline]
    pub(in crate::tiles) fn byte_rows(&self) -> Option<ByteRows<{ bytes::MAX_SIDE }>> {
        match &self.0 {
            Inline(board) => Some(board.byte_rows()),
            Heap(_) => None,
        }
    }

    /// Visits the bit lengths of each row's tiles.
    #[inline]
    pub(in crate::tiles) fn for_each_row(&self, mut visit: impl FnMut(&[u8])) {
        match &self.0 {
            Inline(InlineBoard { words, rows, columns }) => {
                for word in &words[..usize::from(*rows)] {
                    visit(&word.to_le_bytes()[..usize::from(*columns)]);
                }
            }
            Heap(board) => board.for_each_row(visit),
        }
    }

    #[inline]
    fn bit_length(&self, cell: Cell) -> u8 {
        match &self.0 {
            Inline(board) => board.get(cell),
            Heap(board) => board.get(cell),
        }
    }

    #[inline]
    fn largest_bit_length(&self) -> u8 {
        match &self.0 {
            Inline(board) => board.largest(),
            Heap(board) => board.largest(),
        }
    }

    fn moved(&self, direction: Direction) -> Slide<Self> {
        match &self.0 {
            Inline(board) => board.slide(direction),
            Heap(board) => {
                let (after, reward) = board.moved(direction);
                Slide { moved: after != *board, board: Self(Heap(after)), reward }
            }
        }
    }
}

impl From<InlineBoard> for Board {
    #[inline(always)]
    fn from(board: InlineBoard) -> Self {
        Self(Inline(board))
    }
}

fn check_shape(rows: usize, columns: usize) -> Result<(), BoardError> {
    let fits = [rows, columns].iter().all(|side| (1..=Board::MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(BoardError::Shape { rows, columns }) }
}

impl Sealed for Board {
    #[inline(always)]
    fn with_spawned(&self, cell: Cell, exponent: u8, _: Private) -> Self {
        Self(match &self.0 {
            Inline(board) => Inline(board.placed(cell, exponent + 1)),
            Heap(board) => Heap(board.replaced(cell, exponent + 1)),
        })
    }

    #[inline]
    fn spawn_by(&self, odds: &SpawnOdds, random: impl FnOnce() -> u64, _: Private) -> Option<Self> {
        let choose = |empty| {
            let (place, exponent) = odds.draw(empty, random());
            (place, exponent + 1)
        };
        Some(Self(match &self.0 {
            Inline(board) => Inline(board.filled(choose)?),
            Heap(board) => Heap(board.filled(choose)?),
        }))
    }

    #[inline(always)]
    fn exponent_rows(&self, _: Private) -> Option<[u64; bytes::MAX_SIDE]> {
        let Inline(InlineBoard { mut words, .. }) = self.0 else { return None };
        let mut ones = 0;
        for word in &mut words {
            let tiles = Bytes::occupied_if_small(*word);
            *word -= tiles >> (packed::WIDE - 1);
            ones |= tiles ^ Bytes::occupied_if_small(*word);
        }
        (ones == 0).then_some(words)
    }

    fn from_general(board: &Board, _: Private) -> Option<Self> {
        Some(board.clone())
    }

    fn on_wide_shape<J: BoardJob>(_: J, _: Private) -> Option<J::Output> {
        None
    }
}

impl TileBoard for Board {
    fn from_rows<R: AsRef<[u64]>>(rows: &[R]) -> Result<Self, BoardError> {
        let shape = shape_of(rows)?;
        check_shape(shape.0, shape.1)?;
        // One pass with no branch packs the tiles, and only a suspect board is read again.
        let (mut all_bits, mut extra_bits) = (0, 0);
        let board = Self::by_rows(shape, |row, lengths| {
            for (length, &tile) in lengths.iter_mut().zip(rows[row].as_ref()) {
                *length = tile::bit_length(tile) % u64::BITS as u8;
                (all_bits, extra_bits) =
                    (all_bits | tile, extra_bits | tile & tile.wrapping_sub(1));
            }
        });
        if extra_bits != 0 || tile::bit_length(all_bits) > SAFE_BIT_LENGTH {
            let tiles = || rows.iter().flat_map(AsRef::as_ref).copied();
            tiles().try_for_each(|tile| checked_bit_length(tile).map(drop))?;
            tiles().try_fold(0, add_tile)?;
        }
        Ok(board)
    }

    fn from_exponents(rows: usize, columns: usize, exponents: &[u8]) -> Result<Self, BoardError> {
        check_shape(rows, columns)?;
        check_length(rows * columns, exponents)?;
        check_exponents(exponents)?;
        Ok(Self::by_rows((rows, columns), |row, lengths| {
            for (length, &exponent) in lengths.iter_mut().zip(&exponents[row * columns..]) {
                *length = exponent + u8::from(exponent != 0);
            }
        }))
    }

    #[inline]
    fn rows(&self) -> usize {
        match &self.0 {
            Inline(board) => board.rows.into(),
            Heap(board) => board.rows(),
        }
    }

    #[inline]
    fn columns(&self) -> usize {
        match &self.0 {
            Inline(board) => board.columns.into(),
            Heap(board) => board.columns(),
        }
    }

    #[inline]
    fn get(&self, cell: Cell) -> Option<u64> {
        cell.is_within(self.rows(), self.columns())
            .then(|| tile_with_bit_length(self.bit_length(cell)))
    }

    fn with_tile(&self, cell: Cell, tile: u64) -> Result<Self, BoardError> {
        let replaced = self.get(cell).ok_or(BoardError::OffBoard(cell))?;
        let length = checked_bit_length(tile)?;
        if length.max(self.largest_bit_length()) > SAFE_BIT_LENGTH {
            add_tile(self.tile_sum() - replaced, tile)?;
        }
        Ok(Self(match &self.0 {
            Inline(board) => Inline(board.replaced(cell, length)),
            Heap(board) => Heap(board.replaced(cell, length)),
        }))
    }

    #[inline]
    fn slide(&self, direction: Direction) -> Result<Slide<Self>, OverflowError> {
        Ok(self.moved(direction))
    }

    fn slides(&self) -> Result<[Slide<Self>; 4], OverflowError> {
        Ok(match &self.0 {
            Inline(board) => board.slides(),
            Heap(_) => Direction::ALL.map(|direction| self.moved(direction)),
        })
    }

    fn legal_moves(&self) -> MoveSet {
        match &self.0 {
            Inline(board) => board.legal_moves(),
            Heap(board) => board.legal_moves(),
        }
    }

    #[inline]
    fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        let (mut inline, mut heap) = match &self.0 {
            Inline(board) => (ones(board.empty_cells()), None),
            Heap(board) => (ones(0), Some(board.empty_cells())),
        };
        std::iter::from_fn(move || inline.next().map(cell_at).or_else(|| heap.as_mut()?.next()))
    }

    #[inline]
    fn empty_count(&self) -> usize {
        match &self.0 {
            Inline(board) => board.empty_count(),
            Heap(board) => board.empty_count(),
        }
    }

    #[inline]
    fn tile_sum(&self) -> u64 {
        let mut sum = 0;
        self.for_each_row(|row| sum += row.iter().copied().map(tile_with_bit_length).sum::<u64>());
        sum
    }

    #[inline]
    fn largest_tile(&self) -> u64 {
        tile_with_bit_length(self.largest_bit_length())
    }

    #[inline]
    fn transformed(&self, symmetry: Symmetry) -> Option<Self> {
        (self.rows() == self.columns() || !symmetry.transposes()).then(|| match &self.0 {
            Inline(board) => Self(Inline(board.transformed(symmetry))),
            Heap(board) => Self(Heap(board.transformed(symmetry))),
        })
    }

    fn canonical(&self) -> (Self, Symmetry) {
        match &self.0 {
            Inline(board) => {
                let (board, symmetry) = board.canonical();
                (board.into(), symmetry)
            }
            Heap(_) => least_form(self),
        }
    }
}

impl Ord for Board {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_shape = (self.rows(), self.columns()).cmp(&(other.rows(), other.columns()));
        by_shape.then_with(|| match (&self.0, &other.0) {
            (Inline(a), Inline(b)) => a.words.iter().rev().cmp(b.words.iter().rev()),
            (Heap(a), Heap(b)) => a.compare_tiles(b),
            _ => unreachable!("boards of one shape are stored alike"),
        })
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

drawn_as_text!(Board);
