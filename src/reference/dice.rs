//! The rolling die on rows of plain numbers: flood fill, six named faces, roll by roll.

use crate::Direction;

/// The label and the size of each cell's region. Labels count from 0 in reading order.
///
/// # Panics
///
/// May panic if the rows differ in length.
pub fn regions(grid: &[Vec<u8>]) -> Vec<Vec<(usize, usize)>> {
    regions_of(grid, false)
}

/// [`regions`] of any values, where cells may also touch at their corners.
///
/// # Panics
///
/// May panic if the rows differ in length.
pub fn regions_of<T: PartialEq>(grid: &[Vec<T>], corners: bool) -> Vec<Vec<(usize, usize)>> {
    let mut regions: Vec<_> = grid.iter().map(|row| vec![(0, 0); row.len()]).collect();
    let mut seen: Vec<_> = grid.iter().map(|row| vec![false; row.len()]).collect();
    let mut label = 0;
    for row in 0..grid.len() {
        for column in 0..grid[row].len() {
            if seen[row][column] {
                continue;
            }
            seen[row][column] = true;
            let mut members = vec![(row, column)];
            let mut next = 0;
            while let Some(&(r, c)) = members.get(next) {
                next += 1;
                let (up, left) = (r.wrapping_sub(1), c.wrapping_sub(1));
                let sides = [(r + 1, c), (r, c + 1), (up, c), (r, left)];
                let diagonals = [(up, left), (up, c + 1), (r + 1, left), (r + 1, c + 1)];
                for &(r, c) in sides.iter().chain(if corners { &diagonals[..] } else { &[] }) {
                    let inside = r < grid.len() && c < grid[row].len();
                    if inside && !seen[r][c] && grid[r][c] == grid[row][column] {
                        seen[r][c] = true;
                        members.push((r, c));
                    }
                }
            }
            for &(r, c) in &members {
                regions[r][c] = (label, members.len());
            }
            label += 1;
        }
    }
    regions
}

/// The die's place, heading and faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The die's row, from 0.
    pub row: usize,
    /// The die's column, from 0.
    pub column: usize,
    /// Where it tries to roll next.
    pub heading: Direction,
    /// Top, north, east, south, west, bottom.
    pub faces: [u8; 6],
}

impl Default for State {
    /// The puzzle's own start.
    fn default() -> Self {
        Self { row: 0, column: 0, heading: Direction::Right, faces: [1, 2, 3, 5, 4, 6] }
    }
}

/// The state after each roll, with that roll's points, without end.
///
/// # Panics
///
/// May panic if the rows differ in length, a side is under 2, or `start` is off the grid.
pub fn walk(grid: &[Vec<u8>], start: State) -> impl Iterator<Item = (State, u64)> {
    let regions = regions(grid);
    let mut state = start;
    std::iter::repeat_with(move || {
        state = roll(grid, state);
        let (_, size) = regions[state.row][state.column];
        (state, u64::from(grid[state.row][state.column]) * size as u64)
    })
}

/// The total after `rolls` rolls.
///
/// # Panics
///
/// As [`walk`].
pub fn score(grid: &[Vec<u8>], start: State, rolls: u64) -> u128 {
    (0..rolls).zip(walk(grid, start)).map(|(_, (_, points))| u128::from(points)).sum()
}

fn roll(grid: &[Vec<u8>], state: State) -> State {
    use Direction::{Down, Left, Right, Up};
    let State { row, column, heading, faces: [top, north, east, south, west, bottom] } = state;
    let heading = match heading {
        Up if row == 0 => Down,
        Down if row == grid.len() - 1 => Up,
        Left if column == 0 => Right,
        Right if column == grid[0].len() - 1 => Left,
        unblocked => unblocked,
    };
    let (row, column, faces) = match heading {
        Up => (row - 1, column, [south, top, east, bottom, west, north]),
        Down => (row + 1, column, [north, bottom, east, top, west, south]),
        Left => (row, column - 1, [east, north, bottom, south, top, west]),
        Right => (row, column + 1, [west, north, top, south, bottom, east]),
    };
    let (clockwise, anticlockwise) = match heading {
        Up => (Right, Left),
        Right => (Down, Up),
        Down => (Left, Right),
        Left => (Up, Down),
    };
    let [.., bottom] = faces;
    let heading = match bottom.cmp(&grid[row][column]) {
        std::cmp::Ordering::Greater => clockwise,
        std::cmp::Ordering::Less => anticlockwise,
        std::cmp::Ordering::Equal => heading,
    };
    State { row, column, heading, faces }
}
