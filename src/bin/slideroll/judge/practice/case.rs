use std::ops::{Index, IndexMut};

use itertools::Itertools;
use rand::RngExt;
use slideroll::{Cell, Direction};

use crate::shared::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub const fn square(side: usize) -> Self {
        Self { rows: side, columns: side }
    }

    pub fn area(self) -> usize {
        self.rows * self.columns
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.area()).map(move |index| Cell::new(index / self.columns, index % self.columns))
    }

    pub fn neighbour(self, cell: Cell, direction: Direction) -> Option<Cell> {
        cell.neighbour(direction, self.rows, self.columns)
    }

    pub fn last_cell(self) -> Cell {
        Cell::new(self.rows - 1, self.columns - 1)
    }

    /// A cell in one of nine parts: the corners, the edges between them, and the inside.
    pub fn cell_in_part(self, part: usize, rng: &mut Random) -> Cell {
        let mut along =
            |side: usize, third: usize| [side - 1, 0, rng.random_range(0..side)][third % 3];
        Cell::new(along(self.rows, part), along(self.columns, part / 3))
    }
}

/// An input of either problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub shape: Shape,
    /// In reading order.
    pub numbers: Vec<u16>,
    /// 0 for tiles.
    pub rolls: u16,
}

/// An input with its right answer.
#[derive(Clone, Debug)]
pub struct Solved {
    pub case: Case,
    pub answer: u128,
}

impl Case {
    pub fn from_fn(shape: Shape, rolls: u16, number: impl FnMut(Cell) -> u16) -> Self {
        Self { shape, numbers: shape.cells().map(number).collect(), rolls }
    }

    pub fn to_rows<T: From<u16>>(&self) -> Vec<Vec<T>> {
        self.numbers
            .chunks(self.shape.columns)
            .map(|row| row.iter().map(|&number| number.into()).collect())
            .collect()
    }

    /// Orders inputs by how much there is to read.
    pub fn weight(&self) -> impl Ord + use<> {
        let filled = self.numbers.iter().filter(|&&number| number != 0).count();
        (
            self.shape.area(),
            filled,
            self.rolls,
            self.numbers.iter().map(|&number| u32::from(number)).sum::<u32>(),
        )
    }

    pub fn map(&self, change: impl Fn(Cell, u16) -> u16) -> Self {
        Self::from_fn(self.shape, self.rolls, |cell| change(cell, self[cell]))
    }

    /// The rows and the columns that pass the tests.
    pub fn keeping(&self, row: impl Fn(usize) -> bool, column: impl Fn(usize) -> bool) -> Self {
        let rows = (0..self.shape.rows).filter(|&index| row(index)).count();
        let columns = (0..self.shape.columns).filter(|&index| column(index)).count();
        let kept = self.shape.cells().filter(|cell| row(cell.row) && column(cell.column));
        Self {
            shape: Shape { rows, columns },
            numbers: kept.map(|cell| self[cell]).collect(),
            rolls: self.rolls,
        }
    }

    /// The input with a stretch of its other cells set to `blank`: halves first, single cells last.
    pub fn blanked(&self, blank: u16) -> Vec<Self> {
        let others: Vec<usize> =
            (0..self.numbers.len()).filter(|&index| self.numbers[index] != blank).collect();
        let lengths = std::iter::successors(Some(others.len().max(1)), |&length| {
            (length > 1).then(|| length.div_ceil(2))
        });
        let without = |stretch: &[usize]| {
            let mut case = self.clone();
            stretch.iter().for_each(|&index| case.numbers[index] = blank);
            case
        };
        lengths.flat_map(|length| others.chunks(length)).map(without).collect()
    }

    /// The input with every cell of one number changed, and then with single cells changed.
    pub fn lowered(&self, lower: impl Fn(u16) -> u16) -> Vec<Self> {
        let lower_if = |is_chosen: &dyn Fn(Cell) -> bool| {
            self.map(|cell, number| if is_chosen(cell) { lower(number) } else { number })
        };
        let values = || self.numbers.iter().copied().sorted().dedup();
        let from_value_up = values().map(|value| lower_if(&|cell| self[cell] >= value));
        let one_value = values().map(|value| lower_if(&|cell| self[cell] == value));
        let one_cell = self.shape.cells().map(|chosen| lower_if(&|cell| cell == chosen));
        from_value_up.chain(one_value).chain(one_cell).collect()
    }
}

impl Index<Cell> for Case {
    type Output = u16;

    fn index(&self, cell: Cell) -> &u16 {
        &self.numbers[cell.row * self.shape.columns + cell.column]
    }
}

impl IndexMut<Cell> for Case {
    fn index_mut(&mut self, cell: Cell) -> &mut u16 {
        &mut self.numbers[cell.row * self.shape.columns + cell.column]
    }
}
