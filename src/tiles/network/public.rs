//! The network.

use std::fmt;
use std::ops::Range;

use super::error::{NetworkError, Result};
use super::features::{Exponents, Features, MOST_CELLS, sum};
use super::layout::Layout;
use crate::Cell;
use crate::support::buffer::Buffer;
use crate::tiles::boards::{BoardError, SpawnOdds, TileBoard, Tuple};

const MOST_SIDE: usize = 8;
pub(super) const MOST_TUPLES: usize = 256;
/// A place has 32 bits.
const MOST_WEIGHTS: u64 = u32::MAX as u64;
const USUAL_BITS: u32 = 4;

/// Estimates the score to come from an afterstate, as the sum of one weight for each tuple in each of the
/// board's eight symmetric forms, or four if it is no square.
///
/// A tile that is too large for a tuple's bits counts as the largest that fits: with four bits, as 32768.
/// Threads may share a network.
pub struct Network {
    pub(super) shape: (usize, usize),
    pub(super) odds: SpawnOdds,
    pub(super) layout: Layout,
    pub(super) weights: Buffer,
    /// Whether no weight has been written yet.
    pub(super) is_blank: bool,
    features: Features,
}

/// Two rectangles of six cells, and two rows of four with two more below, as far as the shape has room.
/// 3x3 has two of its own: the upper two rows, and the triangle in a corner.
pub(super) fn usual_tuples(rows: usize, columns: usize) -> Vec<Tuple> {
    let row = |row, length| (0..length).map(move |column| Cell::new(row, column));
    let mut shapes: Vec<Vec<Cell>> = Vec::new();
    for (upper, lower) in [(4, 2), (3, 3)] {
        for top in 0..2 {
            shapes.push(row(top, upper).chain(row(top + 1, lower)).collect());
        }
    }
    if (rows, columns) == (3, 3) {
        shapes = vec![
            row(0, 3).chain(row(1, 3)).collect(),
            row(0, 3).chain(row(1, 2)).chain(row(2, 1)).collect(),
            row(0, 2).chain(row(1, 3)).chain([Cell::new(2, 1)]).collect(),
        ];
    }
    let (short, long, mut tuples) = (rows.min(columns), rows.max(columns), Vec::new());
    for mut cells in shapes {
        cells.retain(|cell| cell.is_within(short, long));
        cells
            .iter_mut()
            .filter(|_| rows > columns)
            .for_each(|cell| *cell = Cell::new(cell.column, cell.row));
        tuples.extend(Tuple::new(&cells, USUAL_BITS).ok().filter(|tuple| !tuples.contains(tuple)));
    }
    tuples
}

impl Network {
    /// A network of zeros with good tuples for the shape. On 4x4, those are `012345 456789 012456 45689a`,
    /// which take 256 MiB.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to 8, and the system gives the memory.
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        Self::with_tuples(rows, columns, &usual_tuples(rows, columns))
    }

    /// A network of zeros with these tuples.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or unless there are 1 to 256 tuples, all on the board, with fewer than
    /// 2<sup>32</sup> weights together.
    pub fn with_tuples(rows: usize, columns: usize, tuples: &[Tuple]) -> Result<Self> {
        if !matches!((rows, columns), (1..=MOST_SIDE, 1..=MOST_SIDE)) {
            return Err(NetworkError::Shape(rows, columns));
        }
        let fault = |cause: &str| Err(NetworkError::Tuples(cause.into()));
        if !(1..=MOST_TUPLES).contains(&tuples.len()) {
            return fault("a network has 1 to 256 tuples");
        } else if tuples.iter().flat_map(Tuple::cells).any(|cell| !cell.is_within(rows, columns)) {
            return fault(&format!("a tuple has a cell that is off the board of {rows}x{columns}"));
        } else if tuples.iter().map(|tuple| tuple.index_count() as u64).sum::<u64>() > MOST_WEIGHTS
        {
            return fault("the tuples have 2^32 weights or more");
        }
        let (shape, layout) = ((rows, columns), Layout::plain(tuples));
        let (weights, features) = (Buffer::new(layout.len)?, Features::new(shape, &layout));
        Ok(Self { shape, odds: SpawnOdds::default(), layout, weights, is_blank: true, features })
    }

    /// Reads tuples such as `012345 456789`, with four bits a cell. Cells are numbered from 0 in reading order, each
    /// by a digit from `0` to `z`, or else in decimal with commas, as in `0,1,8,40`.
    ///
    /// # Errors
    ///
    /// If a word is no such tuple, of 1 to 8 cells.
    pub fn parse_tuples(text: &str, columns: usize) -> Result<Vec<Tuple>> {
        let tuple = |word: &str| {
            let numbers: Option<Vec<usize>> = match word.contains(',') {
                true => word.split_terminator(',').map(|number| number.parse().ok()).collect(),
                false => word.chars().map(|digit| Some(digit.to_digit(36)? as usize)).collect(),
            };
            let fault = || {
                NetworkError::Tuples(format!(
                    "{word:?} is not a tuple of 1 to 8 cells, such as 0145"
                ))
            };
            numbers.and_then(|numbers| numbered(&numbers, columns, USUAL_BITS)).ok_or_else(fault)
        };
        text.split_whitespace().map(tuple).collect()
    }

    /// Sets the tiles that spawn when it is trained, and by default when a player has it.
    #[must_use]
    pub fn with_odds(self, odds: SpawnOdds) -> Self {
        Self { odds, ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape.0
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.shape.1
    }

    /// The tiles that spawn.
    pub fn odds(&self) -> SpawnOdds {
        self.odds
    }

    /// The tuples, in order.
    pub fn tuples(&self) -> Vec<Tuple> {
        self.layout.tuples.iter().map(|placed| placed.tuple).collect()
    }

    /// The weights of one tuple, by [`tuple_index`](TileBoard::tuple_index), or `None` past the last tuple.
    pub fn weights(&self, tuple: usize) -> Option<&[f32]> {
        Some(&self.weights.floats()[self.range(tuple)?])
    }

    /// The same, to be changed. They should stay finite.
    pub fn weights_mut(&mut self, tuple: usize) -> Option<&mut [f32]> {
        let range = self.range(tuple)?;
        self.is_blank = false;
        Some(&mut self.weights.floats_mut()[range])
    }

    /// The score to come from an afterstate.
    ///
    /// # Errors
    ///
    /// If the board has another shape, or a tile of 1.
    #[inline]
    pub fn value(&self, afterstate: &impl TileBoard) -> Result<f32> {
        Ok(self.value_of(&self.exponents(afterstate)?))
    }

    /// Spreads `change` evenly over the weights of an afterstate, which moves its value by that much, or by more if
    /// some of its forms share a weight. For TD(0), `change` is the learning rate times the error.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value), or if `change` is not finite.
    #[inline]
    pub fn update(&mut self, afterstate: &impl TileBoard, change: f32) -> Result<()> {
        change.is_finite().then_some(()).ok_or(NetworkError::Setting("a change must be finite"))?;
        let (exponents, each) = (self.exponents(afterstate)?, change / self.features.count as f32);
        let weights = self.weights.floats_mut();
        self.features.for_each(&exponents, |places, count| {
            places[..count].iter().for_each(|&place| weights[place as usize] += each);
        });
        self.is_blank = false;
        Ok(())
    }

    /// A copy.
    ///
    /// # Errors
    ///
    /// If the system refuses the memory.
    pub fn try_clone(&self) -> Result<Self> {
        let mut weights = Buffer::new(self.layout.len)?;
        weights.floats_mut().copy_from_slice(self.weights.floats());
        Ok(Self { weights, layout: self.layout.clone(), features: self.features.clone(), ..*self })
    }

    fn range(&self, tuple: usize) -> Option<Range<usize>> {
        self.layout
            .tuples
            .get(tuple)
            .map(|placed| placed.start..placed.start + placed.tuple.index_count())
    }

    #[inline(always)]
    pub(super) fn exponents(&self, board: &impl TileBoard) -> Result<Exponents> {
        let (shape, mut exponents) = ((board.rows(), board.columns()), [0; MOST_CELLS]);
        if shape != self.shape {
            return Err(NetworkError::OtherShape { board: shape, network: self.shape });
        }
        match board.write_exponents(&mut exponents[..shape.0 * shape.1]) {
            Err(BoardError::NoExponent(cell)) => Err(NetworkError::TileOfOne(cell)),
            _ => Ok(exponents),
        }
    }

    fn value_of(&self, exponents: &Exponents) -> f32 {
        let (weights, mut value) = (self.weights.floats(), 0.0);
        self.features.for_each(exponents, |places, count| {
            value += sum(&places[..count], |place| weights[place])
        });
        value
    }
}

/// The tuple of the cells with these numbers in reading order.
pub(super) fn numbered(numbers: &[usize], columns: usize, bits: u32) -> Option<Tuple> {
    let cell = |number: &usize| Some(Cell::new(number.checked_div(columns)?, number % columns));
    Tuple::new(&numbers.iter().map(cell).collect::<Option<Vec<_>>>()?, bits).ok()
}

pub(super) fn numbers(tuple: &Tuple, columns: usize) -> Vec<usize> {
    tuple.cells().map(|cell| cell.row * columns + cell.column).collect()
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tuples: Vec<_> =
            self.tuples().iter().map(|tuple| numbers(tuple, self.columns())).collect();
        formatter
            .debug_struct("Network")
            .field("shape", &self.shape)
            .field("tuples", &tuples)
            .finish_non_exhaustive()
    }
}
