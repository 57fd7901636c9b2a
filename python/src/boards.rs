//! Arrays of exponent boards with any leading axes.

use std::fmt::Display;

use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use slideroll::tiles::{Board, BoardError, SpawnOdds, TileBoard};

use crate::errors::value_error;

pub type BoardArray<'py> = PyReadonlyArrayDyn<'py, u8>;

#[derive(Clone, Copy)]
pub struct Boards<'a> {
    pub leading: &'a [usize],
    pub rows: usize,
    pub columns: usize,
    pub exponents: &'a [u8],
}

impl<'a> Boards<'a> {
    pub fn of(array: &'a BoardArray<'_>) -> PyResult<Self> {
        let Some((leading, &[rows, columns])) = array.shape().split_last_chunk() else {
            return Err(value_error("boards need rows and columns"));
        };
        Ok(Self { leading, rows, columns, exponents: array.as_slice()? })
    }

    pub fn count(&self) -> usize {
        self.leading.iter().product()
    }

    pub fn empty(&self) -> PyResult<Board> {
        Board::new(self.rows, self.columns).map_err(value_error)
    }

    #[inline(always)]
    pub fn get<B: TileBoard>(&self, index: usize) -> PyResult<B> {
        let cells = self.rows * self.columns;
        B::from_exponents(self.rows, self.columns, &self.exponents[index * cells..][..cells])
            .map_err(|error| self.refusal(index, error))
    }

    #[cold]
    fn refusal(&self, index: usize, error: BoardError) -> PyErr {
        let BoardError::ExponentOutOfRange { index: cell, exponent } = error else {
            return value_error(error);
        };
        let cause = format!("an exponent of {exponent} takes the sum of the tiles past 2**60");
        self.error(index, &[cell / self.columns, cell % self.columns], cause)
    }

    /// Names a board, or a cell of it, as the caller would index it.
    pub fn error(&self, mut index: usize, cell: &[usize], cause: impl Display) -> PyErr {
        let mut place = cell.to_vec();
        for &length in self.leading.iter().rev() {
            place.insert(0, index % length);
            index /= length;
        }
        let place = if place.is_empty() { String::new() } else { format!("{place:?}") };
        value_error(format_args!("boards{place}: {cause}"))
    }
}

/// Writes a board to its place among boards of its shape.
#[inline(always)]
pub fn write(board: &impl TileBoard, boards: &mut [u8], place: usize) -> PyResult<()> {
    let cells = board.rows() * board.columns();
    board.write_exponents(&mut boards[place * cells..][..cells]).map_err(value_error)
}

pub fn odds_of(weights: &[(u64, f64)]) -> PyResult<SpawnOdds> {
    SpawnOdds::from_weights(weights).map_err(|error| value_error(format_args!("odds: {error}")))
}
