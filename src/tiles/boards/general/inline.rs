//! The general board up to 8x8, which needs no allocation.

use std::hint::select_unpredictable;

use crate::tiles::boards::byte_rows::ByteRows;
use crate::tiles::boards::{MoveSet, Slide, Symmetry};
use crate::tiles::rows::bytes::{AxisMoves, MAX_SIDE, patterns, transposed};
use crate::{Cell, Direction};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InlineBoard {
    /// Byte rows of bit lengths, then zeros.
    pub(super) words: [u64; MAX_SIDE],
    pub(super) rows: u8,
    pub(super) columns: u8,
}

/// Evaluates an expression with the constant `$side` at least as long as both sides of a board.
/// The kernels for a smaller square skip the rows and the steps that it cannot need.
macro_rules! with_side {
    ($board:expr, $side:ident => $body:expr) => {
        with_side!($board, $side => $body, 4 5 6)
    };
    ($board:expr, $side:ident => $body:expr, $($limit:literal)*) => {
        match $board.rows.max($board.columns) {
            $(longer if longer <= $limit => {
                const $side: usize = $limit;
                $body
            })*
            _ => {
                const $side: usize = MAX_SIDE;
                $body
            }
        }
    };
}

impl InlineBoard {
    /// From the bit lengths in reading order.
    pub(super) fn new(rows: usize, columns: usize, lengths: &[u8]) -> Self {
        let mut words = [0; MAX_SIDE];
        for (word, row) in words.iter_mut().zip(lengths.chunks_exact(columns)) {
            *word = row.iter().rfold(0, |word, &length| word << u8::BITS | u64::from(length));
        }
        Self { words, rows: rows as u8, columns: columns as u8 }
    }

    #[inline(always)]
    pub(super) fn byte_rows<const SIDE: usize>(&self) -> ByteRows<SIDE> {
        let mut words = [0; SIDE];
        words.copy_from_slice(&self.words[..SIDE]);
        ByteRows { words, rows: self.rows.into(), columns: self.columns.into() }
    }

    #[inline(always)]
    fn with_words<const SIDE: usize>(&self, first_words: [u64; SIDE]) -> Self {
        let mut words = [0; MAX_SIDE];
        words[..SIDE].copy_from_slice(&first_words);
        Self { words, ..*self }
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> u8 {
        self.words[cell.row].to_le_bytes()[cell.column]
    }

    #[inline(always)]
    pub(super) fn replaced(&self, cell: Cell, length: u8) -> Self {
        self.with_words(self.byte_rows::<MAX_SIDE>().replaced(cell, length))
    }

    /// The board with a tile in an empty cell.
    #[inline(always)]
    pub(super) fn placed(&self, cell: Cell, length: u8) -> Self {
        self.with_words(self.byte_rows::<MAX_SIDE>().toggled(cell, length))
    }

    #[inline(always)]
    fn along<const SIDE: usize>(&self, is_horizontal: bool) -> AxisMoves<SIDE> {
        let ByteRows { words, rows, columns } = self.byte_rows::<SIDE>();
        if is_horizontal {
            patterns::along_rows::<SIDE, SIDE>(words, rows, columns)
        } else {
            patterns::along_rows::<SIDE, SIDE>(transposed(words), columns, rows).transposed()
        }
    }

    /// A pair of bit length n makes the tile 2^n, so the reward is what the kernel sums.
    #[inline(always)]
    fn slide_to<B: From<Self>, const SIDE: usize>(
        &self,
        moves: &AxisMoves<SIDE>,
        goes_back: bool,
    ) -> Slide<B> {
        let [mut words, back] = moves.lines;
        for (word, &other) in words.iter_mut().zip(&back) {
            *word = select_unpredictable(goes_back, other, *word);
        }
        let moved = select_unpredictable(goes_back, moves.moved[1], moves.moved[0]);
        Slide { board: self.with_words(words).into(), reward: moves.merged, moved }
    }

    #[inline(always)]
    pub(super) fn slide<B: From<Self>>(&self, direction: Direction) -> Slide<B> {
        with_side!(self, SIDE => {
            let moves = self.along::<SIDE>(direction.is_horizontal());
            self.slide_to(&moves, direction >= Direction::Right)
        })
    }

    #[inline(always)]
    pub(super) fn slides<B: From<Self>>(&self) -> [Slide<B>; 4] {
        with_side!(self, SIDE => {
            let (rows, columns) = (self.along::<SIDE>(true), self.along::<SIDE>(false));
            [
                self.slide_to(&rows, false),
                self.slide_to(&columns, false),
                self.slide_to(&rows, true),
                self.slide_to(&columns, true),
            ]
        })
    }

    #[inline(always)]
    pub(super) fn legal_moves(&self) -> MoveSet {
        with_side!(self, SIDE => self.byte_rows::<SIDE>().legal_moves())
    }

    /// A bit for each empty cell, a byte a row.
    #[inline(always)]
    pub(super) fn empty_cells(&self) -> u64 {
        with_side!(self, SIDE => self.byte_rows::<SIDE>().empty_cells())
    }

    #[inline(always)]
    pub(super) fn empty_count(&self) -> usize {
        with_side!(self, SIDE => self.byte_rows::<SIDE>().empty_count())
    }

    #[inline(always)]
    pub(super) fn largest(&self) -> u8 {
        with_side!(self, SIDE => ByteRows { columns: SIDE, ..self.byte_rows::<SIDE>() }.largest())
    }

    #[inline(always)]
    pub(super) fn filled(&self, choose: impl FnOnce(u64) -> (u64, u8)) -> Option<Self> {
        with_side!(self, SIDE => Some(self.with_words(self.byte_rows::<SIDE>().filled(choose)?)))
    }

    pub(super) fn transformed(&self, symmetry: Symmetry) -> Self {
        with_side!(self, SIDE => self.with_words(self.byte_rows::<SIDE>().transformed(symmetry)))
    }

    #[inline(always)]
    pub(super) fn canonical(&self) -> (Self, Symmetry) {
        with_side!(self, SIDE => {
            let (words, symmetry) = self.byte_rows::<SIDE>().canonical();
            (self.with_words(words), symmetry)
        })
    }
}
