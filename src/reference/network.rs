//! The value of a board by an n-tuple network.

/// One tuple, with its weights.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// Each cell's row and column. The first is the lowest digit of an index.
    pub cells: &'a [(usize, usize)],
    /// The bits of a digit. A larger exponent counts as the largest that fits.
    pub bits: u32,
    /// By index.
    pub weights: &'a [f32],
}

/// The sum of each table's weight, over every turn and flip of the board that has its shape.
///
/// # Panics
///
/// If a cell is off the board, or a table has too few weights.
pub fn value(board: &[Vec<u64>], tables: &[Table<'_>]) -> f64 {
    let (mut form, mut sum) = (board.to_vec(), 0.0);
    // Transposing and flipping in turn passes through all eight forms.
    for step in 0..8 {
        if form.len() == board.len() {
            for Table { cells, bits, weights } in tables {
                let digit = |&(row, column): &(usize, usize)| {
                    form[row][column].max(1).ilog2().min((1 << bits) - 1)
                };
                let index = cells
                    .iter()
                    .rev()
                    .fold(0, |index, cell| (index << bits) + digit(cell) as usize);
                sum += f64::from(weights[index]);
            }
        }
        if step % 2 == 0 {
            form = (0..form[0].len())
                .map(|column| form.iter().map(|row| row[column]).collect())
                .collect();
        } else {
            form.reverse();
        }
    }
    sum
}
