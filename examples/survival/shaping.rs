//! How untidy a board is. Early in training that counts as a risk, or play never finds its order.

use crate::stage::{LARGE, Position, at_least, board_of, greatest_form};
use crate::tiles::{Symmetry, TileBoard};

/// By exponent: what a tile costs in the half away from the large ones, and its height on a slope.
const STRAY: [u8; 10] = [0, 0, 0, 0, 0, 0, 1, 6, 12, 16];
const HEIGHT: [u8; 10] = [0, 0, 0, 0, 1, 2, 4, 8, 16, 32];
/// Two equal large tiles.
const PAIR: u32 = 48;
/// A large tile at the end of the first two rows, which is outside a block of two by three.
const PAST_BLOCK: u32 = 12;

pub fn untidiness(Position { board, stage }: Position) -> f32 {
    let word = greatest_form(board.to_raw() | at_least(board.to_raw(), LARGE));
    let transposed = board_of(word).transformed(Symmetry::Transpose).expect("it is square");
    // The large tiles are at the top left of these rows.
    let rows = |word: u64| {
        [48, 32, 16, 0]
            .map(|row| [12, 8, 4, 0].map(|cell| (word >> (row + cell) & 15).min(9) as usize))
    };
    let forms = [rows(word), rows(transposed.to_raw())];
    let strays = forms.map(|rows| {
        let cost = |row: usize| rows[row].iter().map(|&tile| u32::from(STRAY[tile])).sum::<u32>();
        let past_block = rows[..2].iter().filter(|row| row[3] == usize::from(LARGE)).count() as u32;
        (cost(2) + 2 * cost(3)) * if stage.count >= 6 { 3 } else { 1 } + PAST_BLOCK * past_block
    });
    // On a crowded board, only the large tiles need slope away from the corner.
    let height = |tile| if stage.count > 3 && tile < usize::from(LARGE) { 0 } else { HEIGHT[tile] };
    let steps = forms.as_flattened().iter().flat_map(|row| row.windows(2));
    let rises: u32 =
        steps.map(|step| u32::from(height(step[1]).saturating_sub(height(step[0])))).sum();
    (strays[0].min(strays[1]) + rises + PAIR * u32::from(stage.pair != 0)) as f32
}
