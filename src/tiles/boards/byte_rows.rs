//! All but the moves of a board of up to 8x8, a row at a time and without branches on the tiles.

use std::hint::select_unpredictable;

use super::{MoveSet, Symmetry};
use crate::Cell;
use crate::tiles::rows::bytes::{Bytes, MAX_SIDE, first_cells, transposed};
use crate::tiles::rows::packed::WIDE;

/// The cell of a bit of [`ByteRows::empty_cells`].
#[inline(always)]
pub(crate) fn cell_at(bit: usize) -> Cell {
    Cell::new(bit / MAX_SIDE, bit % MAX_SIDE)
}

/// A board of up to `N` rows. Every method is inlined, so a constant shape costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct ByteRows<const N: usize> {
    pub(crate) words: [u64; N],
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl<const N: usize> ByteRows<N> {
    /// Flags the cells of a row that are on the board.
    #[inline(always)]
    fn inside(&self, row: usize) -> u64 {
        if row < self.rows { first_cells(self.columns) & Bytes::FLAGS } else { 0 }
    }

    #[inline(always)]
    fn empty_flags(&self, row: usize) -> u64 {
        !Bytes::occupied_if_small(self.words[row]) & self.inside(row)
    }

    #[inline(always)]
    pub(crate) fn get(&self, cell: Cell) -> u8 {
        (self.words[cell.row] >> (cell.column * WIDE)) as u8
    }

    /// The rows with `byte` in `cell`, whatever was there.
    #[inline(always)]
    pub(crate) fn replaced(&self, cell: Cell, byte: u8) -> [u64; N] {
        self.toggled(cell, self.get(cell) ^ byte)
    }

    /// The rows with the bits of `byte` flipped in `cell`.
    #[inline(always)]
    pub(crate) fn toggled(&self, cell: Cell, byte: u8) -> [u64; N] {
        // Storing to one row by its index would stall the wide loads that copy the board next.
        let (mut words, change) = (self.words, u64::from(byte) << (cell.column * WIDE));
        let masks = &ONE_ROW[MAX_SIDE - 1 - cell.row % MAX_SIDE..][..N];
        for (word, mask) in words.iter_mut().zip(masks) {
            *word ^= change & mask;
        }
        words
    }

    #[inline(always)]
    pub(crate) fn legal_moves(&self) -> MoveSet {
        let has_next = first_cells(self.columns - 1);
        let [mut left, mut up, mut right, mut down] = [0; 4];
        for row in 0..N {
            let word = self.words[row];
            let [back, forth] = Bytes::movable_if_small(word & has_next, word >> WIDE);
            (left, right) = (left | back, right | forth);
            if row + 1 < N {
                let upper = if row + 1 < self.rows { word } else { 0 };
                let [back, forth] = Bytes::movable_if_small(upper, self.words[row + 1]);
                (up, down) = (up | back, down | forth);
            }
        }
        MoveSet::from_flags([left != 0, up != 0, right != 0, down != 0])
    }

    /// A bit for each empty cell, a byte a row.
    #[inline(always)]
    pub(crate) fn empty_cells(&self) -> u64 {
        (0..N)
            .fold(0, |cells, row| cells | Bytes::gather(self.empty_flags(row)) << (row * MAX_SIDE))
    }

    #[inline(always)]
    pub(crate) fn empty_count(&self) -> usize {
        let by_column: u64 = (0..N).map(|row| self.empty_flags(row) >> (WIDE - 1)).sum();
        (by_column.wrapping_mul(Bytes::ONES) >> (64 - WIDE)) as usize
    }

    /// The rows with one empty cell filled, unless there is none. From the number of empty cells,
    /// `choose` gives the place of one among them in reading order, and its byte.
    #[inline(always)]
    pub(crate) fn filled(&self, choose: impl FnOnce(u64) -> (u64, u8)) -> Option<[u64; N]> {
        // One product numbers a row's empty cells, going on from the rows above. There are at most
        // 64, so no byte carries.
        let (mut numbers, mut count) = ([0; N], 0);
        for (row, numbers) in numbers.iter_mut().enumerate() {
            *numbers = ((self.empty_flags(row) >> (WIDE - 1)) + count).wrapping_mul(Bytes::ONES);
            count = *numbers >> (64 - WIDE);
        }
        if count == 0 {
            return None;
        }
        let (place, byte) = choose(count);
        let (mut words, wanted) = (self.words, (place + 1) * Bytes::ONES);
        for (row, word) in words.iter_mut().enumerate() {
            let chosen = !Bytes::occupied_if_small(numbers[row] ^ wanted) & self.empty_flags(row);
            *word |= (chosen >> (WIDE - 1)) * u64::from(byte);
        }
        Some(words)
    }

    #[inline(always)]
    pub(crate) fn largest(&self) -> u8 {
        // The top bit survives the subtraction exactly where `first` is no smaller, and then the
        // other seven bits hold what it is larger by.
        let larger = |first: u64, second: u64| {
            let difference = (first | Bytes::FLAGS) - second;
            let flags = difference & Bytes::FLAGS;
            second + (difference & (flags - (flags >> (WIDE - 1))))
        };
        let by_column = self.words.into_iter().reduce(larger).unwrap_or(0);
        by_column.to_le_bytes()[..self.columns].iter().copied().fold(0, u8::max)
    }

    #[inline(always)]
    fn flipped_left_right(mut self) -> Self {
        for word in &mut self.words {
            *word = word.swap_bytes() >> ((MAX_SIDE - self.columns) * WIDE);
        }
        self
    }

    #[inline(always)]
    fn flipped_up_down(mut self) -> Self {
        if self.rows == N {
            self.words.reverse();
        } else {
            self.words[..self.rows].reverse();
        }
        self
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        debug_assert_eq!(self.rows, self.columns);
        Self { words: transposed(self.words), ..self }
    }

    /// The rows under a symmetry that keeps the shape.
    #[inline(always)]
    pub(crate) fn transformed(mut self, symmetry: Symmetry) -> [u64; N] {
        if symmetry.transposes() {
            self = self.transposed();
        }
        if symmetry.flips_left_right() {
            self = self.flipped_left_right();
        }
        if symmetry.flips_up_down() {
            self = self.flipped_up_down();
        }
        self.words
    }

    /// The rows under the first four of [`Symmetry::ALL`].
    #[inline(always)]
    fn flips(self) -> [[u64; N]; 4] {
        let mirrored = self.flipped_left_right();
        [self.words, mirrored.words, self.flipped_up_down().words, mirrored.flipped_up_down().words]
    }

    /// The least of the symmetric forms, and the first symmetry that gives it.
    #[inline(always)]
    pub(crate) fn canonical(self) -> ([u64; N], Symmetry) {
        let mut least = (self.words, Symmetry::Identity);
        let mut consider = |forms: [[u64; N]; 4], symmetries: &[Symmetry]| {
            for (form, &symmetry) in forms.iter().zip(symmetries) {
                let is_less = is_less(form, &least.0);
                for (least, &word) in least.0.iter_mut().zip(form) {
                    *least = select_unpredictable(is_less, word, *least);
                }
                least.1 = select_unpredictable(is_less, symmetry, least.1);
            }
        };
        consider(self.flips(), &Symmetry::ALL[..4]);
        if self.rows == self.columns {
            consider(self.transposed().flips(), &Symmetry::ALL[4..]);
        }
        least
    }
}

/// The window that starts `row` before the middle selects that row alone.
const ONE_ROW: [u64; 2 * MAX_SIDE - 1] = {
    let mut masks = [0; 2 * MAX_SIDE - 1];
    masks[MAX_SIDE - 1] = u64::MAX;
    masks
};

/// Compares from the last row back, as the borrow of one long subtraction.
#[inline(always)]
fn is_less<const N: usize>(first: &[u64; N], second: &[u64; N]) -> bool {
    // Bytes are below 64, so adding the borrow cannot overflow.
    first.iter().zip(second).fold(false, |borrow, (&a, &b)| a < b + u64::from(borrow))
}
