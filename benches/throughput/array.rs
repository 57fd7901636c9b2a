//! 2048 on a plain array of exponents, as a solver's author would first write it.

use rand::{Rng, RngExt};
use slideroll::Direction;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Array<const R: usize, const C: usize>(pub [[u8; C]; R]);

fn slide_line<const N: usize>(line: [u8; N], goes_back: bool) -> ([u8; N], u64) {
    let place = |distance: usize| if goes_back { N - 1 - distance } else { distance };
    let (mut after, mut reward, mut next, mut may_merge) = ([0; N], 0, 0, false);
    for exponent in (0..N).map(|distance| line[place(distance)]).filter(|&exponent| exponent != 0) {
        if may_merge && after[place(next - 1)] == exponent {
            after[place(next - 1)] += 1;
            (reward, may_merge) = (reward + (2 << exponent), false);
        } else {
            after[place(next)] = exponent;
            (next, may_merge) = (next + 1, true);
        }
    }
    (after, reward)
}

impl<const R: usize, const C: usize> Array<R, C> {
    pub fn column(&self, column: usize) -> [u8; R] {
        std::array::from_fn(|row| self.0[row][column])
    }

    #[inline]
    pub fn slide(&self, direction: Direction) -> (Self, u64, bool) {
        let (mut after, mut reward, goes_back) = (*self, 0, direction >= Direction::Right);
        if direction.is_horizontal() {
            for row in &mut after.0 {
                let (line, merged) = slide_line(*row, goes_back);
                (*row, reward) = (line, reward + merged);
            }
        } else {
            for column in 0..C {
                let (line, merged) = slide_line(self.column(column), goes_back);
                after.0.iter_mut().zip(line).for_each(|(row, exponent)| row[column] = exponent);
                reward += merged;
            }
        }
        (after, reward, after != *self)
    }

    pub fn legal_moves(&self) -> u8 {
        let mut bits = 0;
        let mut note = |axis: u8, first: u8, second: u8| {
            let is_open = first == second || first == 0 || second == 0;
            bits |= u8::from(is_open && second != 0) << axis
                | u8::from(is_open && first != 0) << (axis + 2);
        };
        self.0.iter().flat_map(|row| row.windows(2)).for_each(|pair| note(0, pair[0], pair[1]));
        for rows in self.0.windows(2) {
            (0..C).for_each(|column| note(1, rows[0][column], rows[1][column]));
        }
        bits
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = usize> {
        (0..R * C).filter(|&cell| self.0.as_flattened()[cell] == 0)
    }

    pub fn with(mut self, cell: usize, exponent: u8) -> Self {
        self.0.as_flattened_mut()[cell] = exponent;
        self
    }

    pub fn spawn(self, rng: &mut impl Rng) -> Self {
        let cell = self.empty_cells().nth(rng.random_range(0..self.empty_cells().count()));
        self.with(cell.unwrap(), 1 + u8::from(rng.random_ratio(1, 10)))
    }

    pub fn largest(&self) -> u8 {
        self.0.as_flattened().iter().copied().fold(0, u8::max)
    }

    pub fn canonical(&self) -> Self {
        let least_flip = |mut form: Self| {
            let mut least = form;
            for step in 0..3 {
                if step == 1 {
                    form.0.reverse();
                } else {
                    form.0.iter_mut().for_each(|row| row.reverse());
                }
                least = least.min(form);
            }
            least
        };
        if R != C {
            return least_flip(*self);
        }
        let transposed =
            std::array::from_fn(|row| std::array::from_fn(|column| self.0[column][row]));
        least_flip(*self).min(least_flip(Self(transposed)))
    }
}
