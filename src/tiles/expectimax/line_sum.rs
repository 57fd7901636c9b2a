//! Evaluations that sum a function over the rows and the columns.
//!
//! A spawn changes one row and one column. So on a board of up to 4x4, the last move is made once
//! for the afterstate, and for each spawn only those two lines are moved again:
//!
//! ```text
//! afterstate    moved left     with a 2 in the last cell
//! 4 . 4         8 . .          8 . .     the first row keeps its value,
//! . 2 .         2 . .          4 . .     and each column differs in one byte at most
//! ```

use std::ops::Deref;

use super::evaluation::{Evaluation, Scoring, last_move_by};
use crate::Cell;
use crate::support::bits::ones;
use crate::tiles::boards::byte_rows::{ByteRows, cell_at};
use crate::tiles::boards::line_values::{LineValues, ShortValues};
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{Board, OverflowError, TileBoard};
use crate::tiles::rows::bytes::whole_lines::{
    SHORT, SHORT_LARGEST, ShortMoves, short_product, short_slot, slot_of_product,
};
use crate::tiles::rows::bytes::{Bytes, MAX_SIDE, all_at_most, transposed};
use crate::tiles::rows::packed::WIDE;

/// The values of rows and of columns. It owns them, or borrows those of a built-in evaluation.
pub(super) struct LineSum<V> {
    pub(super) rows: V,
    pub(super) columns: V,
}

impl<B: TileBoard, V: Deref<Target = LineValues> + Send> Evaluation<B> for LineSum<V> {
    #[inline(always)]
    fn value(&self, afterstate: &B) -> f64 {
        let (rows, columns) = (afterstate.rows(), afterstate.columns());
        f64::from(match afterstate.exponent_rows(Private) {
            Some(words) => self
                .rows
                .sum::<MAX_SIDE, MAX_SIDE>(&self.columns, ByteRows { words, rows, columns }),
            None => sum_line_by_line([&self.rows, &self.columns], afterstate),
        })
    }

    fn last_move(
        &self,
        afterstate: &B,
        spawns: &[(u8, f64)],
        scoring: Scoring,
    ) -> Result<f64, OverflowError> {
        let (rows, columns) = (afterstate.rows(), afterstate.columns());
        // A merge may raise the largest byte by one, and that must still be in the tables.
        if rows.max(columns) <= SHORT
            && let Some([a, b, c, d, ..]) = afterstate.exponent_rows(Private)
            && all_at_most(&[a, b, c, d], SHORT_LARGEST - 1)
        {
            let board = ByteRows { words: [a, b, c, d], rows, columns };
            return Ok(last_move_on_short_lines(
                [&self.rows, &self.columns],
                board,
                spawns,
                scoring,
            ));
        }
        last_move_by(afterstate, spawns, scoring, |board| Ok(self.value(board)))
    }
}

/// For a board past 8x8.
#[cold]
fn sum_line_by_line([of_rows, of_columns]: [&LineValues; 2], board: &impl TileBoard) -> f32 {
    let line = |values: &LineValues, length: usize, cell: &dyn Fn(usize) -> Cell| {
        let mut exponents = [0; Board::MAX_SIDE];
        for (place, exponent) in exponents[..length].iter_mut().enumerate() {
            *exponent = board.exponent(cell(place)).expect("a search refuses a tile of 1");
        }
        values.compute(&exponents[..length])
    };
    let rows = (0..board.rows())
        .map(|row| line(of_rows, board.columns(), &|column| Cell::new(row, column)));
    let columns = (0..board.columns())
        .map(|column| line(of_columns, board.rows(), &|row| Cell::new(row, column)));
    rows.chain(columns).sum()
}

#[inline(always)]
fn last_move_on_short_lines(
    [of_rows, of_columns]: [&LineValues; 2],
    board: ByteRows<SHORT>,
    spawns: &[(u8, f64)],
    scoring: Scoring,
) -> f64 {
    debug_assert!(!scoring.counts_rewards && spawns.iter().all(|spawn| spawn.0 < SHORT_LARGEST));
    let ByteRows { words, rows, columns } = board;
    let (of_rows, of_columns) = (of_rows.short(columns), of_columns.short(rows));
    let horizontal = Axis::new(words, (rows, columns), of_rows, of_columns);
    let vertical = Axis::new(transposed(words), (columns, rows), of_columns, of_rows);
    let mut sum = 0.0;
    for Cell { row, column } in ones(board.empty_cells()).map(cell_at) {
        for &(exponent, weight) in spawns {
            let best = larger(
                horizontal.best(row, column, exponent),
                vertical.best(column, row, exponent),
            );
            sum += weight * if f64::from(best) > scoring.loss { best.into() } else { scoring.loss };
        }
    }
    sum
}

/// One instruction, where `f32::max` takes several to pass over a NaN.
#[inline(always)]
fn larger(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

/// Both moves of an afterstate along one axis.
struct Axis<'a> {
    lines: [u64; SHORT],
    cells: usize,
    moves: ShortMoves,
    along: &'a ShortValues,
    across: &'a ShortValues,
    /// For each line: the values of all the other lines, after each move.
    others_value: [[f32; 2]; SHORT],
    /// For each line: the sum of the others' summaries, which says if any of them moves.
    others_summary: [u32; SHORT],
    /// Each line after the forward move, and in the high half after the back move.
    both: [u64; SHORT],
    /// The [`short_product`] of each line across, which is a byte of each of `both`.
    crossing: [u64; 2 * SHORT],
}

impl<'a> Axis<'a> {
    #[inline(always)]
    fn new(
        lines: [u64; SHORT],
        (count, cells): (usize, usize),
        along: &'a ShortValues,
        across: &'a ShortValues,
    ) -> Self {
        let moves = ShortMoves::get(cells);
        let (mut both, mut values, mut summaries) = ([0; SHORT], [[0.0; 2]; SHORT], [0; SHORT]);
        for line in 0..count {
            let ([forward, back], summary) = moves.look_up(lines[line]);
            both[line] = forward | back << 32;
            values[line] = [along[short_slot(forward)], along[short_slot(back)]];
            summaries[line] = summary;
        }
        let mut axis = Self {
            lines,
            cells,
            moves,
            along,
            across,
            others_value: [[0.0; 2]; SHORT],
            others_summary: [0; SHORT],
            both,
            crossing: transposed(both),
        };
        // Adding the others, rather than subtracting one from the total, rounds no small value away.
        for line in 0..SHORT {
            let [a, b, c] = [line ^ 1, line ^ 2, line ^ 3];
            axis.others_summary[line] = summaries[a] + (summaries[b] + summaries[c]);
            let sum = |end: usize| values[a][end] + (values[b][end] + values[c][end]);
            axis.others_value[line] = [sum(0), sum(1)];
        }
        for crossing in &mut axis.crossing {
            *crossing = short_product(*crossing);
        }
        axis
    }

    /// The value of the better legal move after a spawn in one cell of one line, or minus infinity.
    #[inline(always)]
    fn best(&self, line: usize, cell: usize, exponent: u8) -> f32 {
        let (line, cell) = (line % SHORT, cell % SHORT);
        let (after, summary) =
            self.moves.look_up(self.lines[line] | u64::from(exponent) << (cell * WIDE));
        let is_legal = ShortMoves::moved(summary + self.others_summary[line]);
        // How each byte of the line changes, with its sign. The top bits stop any borrow.
        let changes = ((after[0] | after[1] << 32 | Bytes::FLAGS) - self.both[line]) ^ Bytes::FLAGS;
        let unit = short_product(1) << (line * WIDE);
        let mut values = [0.0; 2];
        for end in 0..2 {
            let mut value = self.others_value[line][end] + self.along[short_slot(after[end])];
            for byte in end * SHORT..end * SHORT + self.cells {
                let change = i64::from(changes.to_le_bytes()[byte] as i8) as u64;
                let product = self.crossing[byte].wrapping_add(change.wrapping_mul(unit));
                value += self.across[slot_of_product(product)];
            }
            values[end] = value + [f32::NEG_INFINITY, 0.0][usize::from(is_legal[end])];
        }
        larger(values[0], values[1])
    }
}
