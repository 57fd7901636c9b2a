//! The general board past 8x8: packed rows on the heap.

use std::cmp::Ordering;

use crate::support::bits::ones;
use crate::tiles::boards::{MoveSet, Symmetry};
use crate::tiles::rows::packed::{
    self, Lanes, NARROW, Row, RowTables, WIDE, with_chunks, words_for,
};
use crate::{Cell, Direction};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct HeapBoard {
    rows: u8,
    columns: u8,
    /// Narrow exactly when every tile fits, so that equal boards have equal words.
    lane_bits: u8,
    /// Packed rows of bit lengths.
    words: Box<[u64]>,
}

const NARROW_LIMIT: u8 = Lanes::<NARROW>::MAX as u8;

/// Evaluates an expression with the constant `$bits` set to a board's lane width.
macro_rules! with_lanes {
    ($board:expr, $bits:ident => $body:expr) => {
        if $board.is_narrow() {
            const $bits: usize = NARROW;
            $body
        } else {
            const $bits: usize = WIDE;
            $body
        }
    };
}

impl HeapBoard {
    /// From the bit lengths of the first rows, in reading order.
    pub(super) fn new(rows: usize, columns: usize, lengths: &[u8]) -> Self {
        let is_narrow = lengths.iter().copied().fold(0, u8::max) <= NARROW_LIMIT;
        Self::packing(rows, columns, if is_narrow { NARROW } else { WIDE }, lengths)
    }

    fn blank(rows: usize, columns: usize, lane_bits: usize) -> Self {
        let words = vec![0; rows * words_for(lane_bits, columns)].into();
        Self { rows: rows as u8, columns: columns as u8, lane_bits: lane_bits as u8, words }
    }

    fn packing(rows: usize, columns: usize, lane_bits: usize, lengths: &[u8]) -> Self {
        let mut board = Self::blank(rows, columns, lane_bits);
        let lanes = lengths.chunks_exact(columns).flat_map(|row| row.chunks(64 / lane_bits));
        for (word, lanes) in board.words.iter_mut().zip(lanes) {
            *word = lanes.iter().rfold(0, |word, &length| word << lane_bits | u64::from(length));
        }
        board
    }

    fn with_lane_bits(&self, lane_bits: usize) -> Self {
        let mut lengths = Vec::with_capacity(self.rows() * self.columns());
        self.for_each_row(|row| lengths.extend_from_slice(row));
        Self::packing(self.rows(), self.columns(), lane_bits, &lengths)
    }

    #[inline]
    pub(super) fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    pub(super) fn columns(&self) -> usize {
        self.columns.into()
    }

    #[inline]
    fn stride(&self) -> usize {
        words_for(self.lane_bits.into(), self.columns())
    }

    #[inline]
    fn is_narrow(&self) -> bool {
        usize::from(self.lane_bits) == NARROW
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> u8 {
        packed::lane_at(&self.words[cell.row * self.stride()..], self.lane_bits.into(), cell.column)
    }

    #[inline]
    pub(super) fn for_each_row(&self, mut visit: impl FnMut(&[u8])) {
        let mut lengths = [0; packed::MAX_CELLS];
        for row in self.words.chunks_exact(self.stride()) {
            with_lanes!(self, BITS => {
                for (lengths, word) in lengths.chunks_exact_mut(Lanes::<BITS>::PER_WORD).zip(row) {
                    for (lane, length) in lengths.iter_mut().enumerate() {
                        *length = (word >> (lane * BITS) & Lanes::<BITS>::MAX) as u8;
                    }
                }
            });
            visit(&lengths[..self.columns()]);
        }
    }

    /// The board with a tile of this bit length in `cell`, in the narrowest lanes that hold it.
    pub(super) fn replaced(&self, cell: Cell, length: u8) -> Self {
        let must_widen = self.is_narrow() && length > NARROW_LIMIT;
        let mut board = if must_widen { self.with_lane_bits(WIDE) } else { self.clone() };
        let start = cell.row * board.stride();
        packed::set_lane(&mut board.words[start..], board.lane_bits.into(), cell.column, length);
        let must_narrow = self.get(cell) > NARROW_LIMIT && board.largest() <= NARROW_LIMIT;
        if must_narrow { board.with_lane_bits(NARROW) } else { board }
    }

    pub(super) fn largest(&self) -> u8 {
        with_lanes!(self, BITS => Lanes::<BITS>::largest(&self.words))
    }

    /// A bit for each empty cell of a row.
    fn empty_in_row(&self, row: usize) -> u64 {
        let words = self.words[row * self.stride()..][..self.stride()].iter();
        let empty = with_lanes!(self, BITS => words.rfold(0, |later, &word| {
            later << Lanes::<BITS>::PER_WORD | Lanes::<BITS>::gather(Lanes::<BITS>::empty(word))
        }));
        empty & u64::MAX >> (64 - self.columns())
    }

    #[inline]
    pub(super) fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows())
            .flat_map(|row| ones(self.empty_in_row(row)).map(move |column| Cell::new(row, column)))
    }

    pub(super) fn empty_count(&self) -> usize {
        let tiles: u32 = with_lanes!(self, BITS => {
            self.words.iter().map(|&word| Lanes::<BITS>::occupied(word).count_ones()).sum()
        });
        self.rows() * self.columns() - tiles as usize
    }

    /// The board with one empty cell filled, unless there is none. From the number of empty cells,
    /// `choose` gives the place of one among them in reading order, and its bit length.
    pub(super) fn filled(&self, choose: impl FnOnce(u64) -> (u64, u8)) -> Option<Self> {
        let count = std::num::NonZero::new(self.empty_count() as u64)?;
        let (mut place, length) = choose(count.get());
        (0..self.rows()).find_map(|row| {
            let empty = self.empty_in_row(row);
            let Some(later) = place.checked_sub(empty.count_ones().into()) else {
                return Some(
                    self.replaced(Cell::new(row, ones(empty).nth(place as usize)?), length),
                );
            };
            place = later;
            None
        })
    }

    pub(super) fn legal_moves(&self) -> MoveSet {
        with_lanes!(self, BITS => with_chunks!(self.columns(), CHUNKS => {
            self.legal_moves_in::<BITS, CHUNKS>()
        }))
    }

    fn legal_moves_in<const BITS: usize, const CHUNKS: usize>(&self) -> MoveSet {
        let mut has_next = Row::<BITS, CHUNKS>::default().map(|_| u64::MAX);
        has_next = has_next.mirrored(self.columns()).successors();
        let mut movable = [0; 4];
        let mut note = |axis: usize, first: Row<BITS, CHUNKS>, second: Row<BITS, CHUNKS>| {
            for (&first, &second) in first.words().iter().zip(second.words()) {
                let [back, forth] = Lanes::<BITS>::movable(first, second);
                movable[axis] |= back;
                movable[axis + 2] |= forth;
            }
        };
        let mut above = None;
        for row in self.words.chunks_exact(Row::<BITS, CHUNKS>::WORDS).map(Row::load) {
            note(0, row.zip(has_next, |word, mask| word & mask), row.successors());
            if let Some(above) = above.replace(row) {
                note(1, above, row);
            }
        }
        MoveSet::from_flags(movable.map(|flags| flags != 0))
    }

    /// The board after a move, and the reward.
    pub(super) fn moved(&self, direction: Direction) -> (Self, u64) {
        let mut board = if direction.is_horizontal() { self.clone() } else { self.transposed() };
        let mirrored = matches!(direction, Direction::Right | Direction::Down);
        let (reward, tiles_made) = with_lanes!(self, BITS => {
            with_chunks!(board.columns(), CHUNKS => board.slide_rows::<BITS, CHUNKS>(mirrored))
        });
        if self.is_narrow() && tiles_made >> NARROW_LIMIT != 0 {
            return self.with_lane_bits(WIDE).moved(direction);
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
            closed.for_each_flagged(pairs, |length| {
                reward += 1 << length;
                tiles_made |= 1 << length;
            });
            orient(merged).store(words);
        }
        (reward, tiles_made)
    }

    pub(super) fn transposed(&self) -> Self {
        let mut board = Self::blank(self.columns(), self.rows(), self.lane_bits.into());
        let transpose = with_lanes!(self, BITS => packed::transpose::<BITS>);
        transpose(&self.words, self.stride(), (self.rows(), self.columns()), &mut board.words);
        board
    }

    fn mirror_rows<const BITS: usize, const CHUNKS: usize>(&mut self) {
        let columns = self.columns();
        for words in self.words.chunks_exact_mut(Row::<BITS, CHUNKS>::WORDS) {
            Row::<BITS, CHUNKS>::load(words).mirrored(columns).store(words);
        }
    }

    /// The board under a symmetry that keeps its shape.
    pub(super) fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut board = if symmetry.transposes() { self.transposed() } else { self.clone() };
        if symmetry.flips_left_right() {
            with_lanes!(self, BITS => {
                with_chunks!(self.columns(), CHUNKS => board.mirror_rows::<BITS, CHUNKS>())
            });
        }
        if symmetry.flips_up_down() {
            board.words.reverse();
            board.words.chunks_exact_mut(self.stride()).for_each(<[u64]>::reverse);
        }
        board
    }

    /// Compares with a board of the same shape, from the last cell back.
    pub(super) fn compare_tiles(&self, other: &Self) -> Ordering {
        match (self.is_narrow(), other.is_narrow()) {
            (true, false) => self.with_lane_bits(WIDE).compare_tiles(other),
            (false, true) => self.compare_tiles(&other.with_lane_bits(WIDE)),
            _ => self.words.iter().rev().cmp(other.words.iter().rev()),
        }
    }
}
