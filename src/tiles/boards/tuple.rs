use super::BoardError;
use crate::Cell;
use crate::tiles::rows::packed::MAX_CELLS as MAX_SIDE;

const MAX_CELLS: usize = 8;
/// The width of the masks.
const MAX_INDEX_BITS: usize = u32::BITS as usize;
/// Bits of a cell in a small board's word.
const NIBBLE: usize = 4;

/// Some cells whose exponents, side by side, index a table, as in an n-tuple network.
///
/// The first cell takes the lowest bits of the index. An exponent too large for its bits counts as
/// the largest that fits. Declared `const`, a tuple compiles to the masks that you would write by
/// hand on a [`SmallBoard`](super::SmallBoard)'s raw word.
///
/// A network usually reads each tuple in every symmetric position. Either index each of a board's
/// [`symmetric_forms`](super::TileBoard::symmetric_forms), or build more tuples with
/// [`Symmetry::map_cell`](super::Symmetry::map_cell).
///
/// ```
/// use slideroll::Cell;
/// use slideroll::tiles::{SmallBoard, TileBoard, Tuple};
///
/// const CORNER: Tuple = match Tuple::new(&[Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 0)], 4) {
///     Ok(tuple) => tuple,
///     Err(_) => panic!("not a tuple"),
/// };
/// let weights = vec![0.0f32; CORNER.index_count()];
/// let board: SmallBoard<2, 2> = "2 4
///                                8 .".parse()?;
/// assert_eq!(board.tuple_index(&CORNER)?, 0x321);
/// assert_eq!(weights.len(), 0x1000);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tuple {
    /// Rows and columns. Past `length` they are 0.
    cells: [[u8; 2]; MAX_CELLS],
    length: u8,
    bits: u8,
    /// The smallest board that has all the cells.
    rows: u8,
    columns: u8,
    /// The index on a small board is the union of `word.rotate_right(rotation) & mask`. Cells that
    /// move equally far share a mask, and the unused masks are 0.
    rotations: [u8; MAX_CELLS],
    masks: [u32; MAX_CELLS],
}

/// Why a [`Tuple`] could not be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TupleError {
    /// A tuple has 1 to 8 cells of 1 to 8 bits, and its indices must be countable in a `usize`
    /// and fit 32 bits.
    #[error("a tuple has 1 to 8 cells of 1 to 8 bits, and at most 32 bits in all")]
    Size,
    /// No board is large enough to have this cell.
    #[error("row {}, column {} (from 0) is off every board", .0.row, .0.column)]
    OffBoard(Cell),
}

impl Tuple {
    /// A tuple with `bits` bits for each of `cells`: 4 bits distinguish tiles up to 32768, and 5
    /// bits all the tiles of a 5x5 game. A cell may be listed twice.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 8 cells on a 64x64 board, of 1 to 8 bits each and 32 in all.
    pub const fn new(cells: &[Cell], bits: u32) -> Result<Self, TupleError> {
        if !matches!((cells.len(), bits), (1..=MAX_CELLS, 1..=u8::BITS)) {
            return Err(TupleError::Size);
        }
        let index_bits = cells.len() * bits as usize;
        if index_bits > MAX_INDEX_BITS || index_bits >= usize::BITS as usize {
            return Err(TupleError::Size);
        }
        let mut tuple = Self {
            cells: [[0; 2]; MAX_CELLS],
            length: 0,
            bits: bits as u8,
            rows: 0,
            columns: 0,
            rotations: [0; MAX_CELLS],
            masks: [0; MAX_CELLS],
        };
        while (tuple.length as usize) < cells.len() {
            let cell = cells[tuple.length as usize];
            if !cell.is_within(MAX_SIDE, MAX_SIDE) {
                return Err(TupleError::OffBoard(cell));
            }
            tuple.push(cell.row as u8, cell.column as u8);
        }
        Ok(tuple)
    }

    const fn push(&mut self, row: u8, column: u8) {
        let place = self.length as usize;
        self.cells[place] = [row, column];
        self.length += 1;
        if row >= self.rows {
            self.rows = row + 1;
        }
        if column >= self.columns {
            self.columns = column + 1;
        }

        let bit = NIBBLE * (4 * row as usize + column as usize);
        let rotation = ((bit + 64 - NIBBLE * place) % 64) as u8;
        let mut group = 0;
        while self.masks[group] != 0 && self.rotations[group] != rotation {
            group += 1;
        }
        self.rotations[group] = rotation;
        self.masks[group] |= 0xf << (NIBBLE * place);
    }

    /// The length of a table for this tuple: every index is below it.
    #[inline]
    pub const fn index_count(&self) -> usize {
        1 << (self.length * self.bits)
    }

    /// The bits that each cell takes.
    #[inline]
    pub const fn bits(&self) -> u32 {
        self.bits as u32
    }

    /// The cells, in the order given.
    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let cells = self.cells[..self.length.into()].iter();
        cells.map(|&[row, column]| Cell::new(row.into(), column.into()))
    }

    #[inline(always)]
    pub(super) fn check_within(&self, rows: usize, columns: usize) -> Result<(), BoardError> {
        if usize::from(self.rows) <= rows && usize::from(self.columns) <= columns {
            return Ok(());
        }
        let outside = self.cells().find(|cell| !cell.is_within(rows, columns));
        Err(BoardError::OffBoard(outside.unwrap_or_default()))
    }

    /// The index, from the exponent in each cell.
    #[inline(always)]
    pub(super) fn index_by(
        &self,
        exponent: impl Fn(Cell) -> Result<u8, BoardError>,
    ) -> Result<usize, BoardError> {
        let largest = u8::MAX >> (u8::BITS - u32::from(self.bits));
        let mut index = 0;
        for (place, cell) in self.cells().enumerate() {
            index |= usize::from(exponent(cell)?.min(largest)) << (place * usize::from(self.bits));
        }
        Ok(index)
    }

    /// The index on a small board that has the cells, if they take a nibble each.
    #[inline(always)]
    pub(super) fn index_in_word(&self, word: u64) -> Option<usize> {
        /// A tuple within two rows has no more groups, and then takes no branch.
        const COMMON_GROUPS: usize = 2;

        if usize::from(self.bits) != NIBBLE {
            return None;
        }
        let mut index = 0;
        for (group, (&rotation, &mask)) in self.rotations.iter().zip(&self.masks).enumerate() {
            if group >= COMMON_GROUPS && mask == 0 {
                break;
            }
            index |= word.rotate_right(rotation.into()) as u32 & mask;
        }
        Some(index as usize)
    }
}

impl std::fmt::Debug for Tuple {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cells: Vec<Cell> = self.cells().collect();
        formatter.debug_struct("Tuple").field("cells", &cells).field("bits", &self.bits).finish()
    }
}
