//! The weights that a board has: one *feature* for each tuple in each symmetry.
//!
//! A feature's place is a sum over its cells. So for each cell and exponent, a row lists what that adds to every
//! feature, and a board's places are the sum of its cells' rows. A word holds two places, whose sums never carry.
//! Where that keeps the table small, a row serves two cells, which halves the additions.

use super::layout::Layout;
use crate::Cell;
use crate::tiles::boards::Symmetry;

pub(super) const MOST_CELLS: usize = 64;
/// The words that are summed at once, in registers.
const WORDS: usize = 8;
const LANES: usize = 2 * WORDS;
/// Rows for two cells must fit a processor's second cache. The usual ones for 4x4 take half of this.
const MOST_PAIRED_BYTES: usize = 512 << 10;

/// In reading order. Only the board's cells count.
pub(super) type Exponents = [u8; MOST_CELLS];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([u64; WORDS]);

#[derive(Clone)]
pub(super) struct Features {
    /// By block of [`LANES`] features, then by group of cells, then by their exponents, with the first one lowest.
    rows: Vec<Row>,
    groups: usize,
    /// The cells in a group: 1 or 2.
    span: usize,
    exponent_bits: usize,
    pub(super) count: usize,
}

impl Features {
    pub(super) fn new((rows, columns): (usize, usize), layout: &Layout) -> Self {
        /// No tile has a larger exponent.
        const MOST_BITS: u32 = 6;
        let symmetries = &Symmetry::ALL[..if rows == columns { 8 } else { 4 }];
        let (cells, count) = (rows * columns, layout.tuples.len() * symmetries.len());
        let exponent_bits = layout
            .tuples
            .iter()
            .map(|placed| placed.tuple.bits().min(MOST_BITS))
            .max()
            .unwrap_or(0) as usize;
        let length =
            |span| (count.div_ceil(LANES) * cells.div_ceil(span)) << (span * exponent_bits);
        let span = if length(2) * size_of::<Row>() <= MOST_PAIRED_BYTES { 2 } else { 1 };
        let (mut all, groups) = (vec![Row::default(); length(span)], cells.div_ceil(span));
        let features = layout
            .tuples
            .iter()
            .flat_map(|placed| symmetries.iter().map(move |symmetry| (placed, symmetry)));
        for (feature, (placed, symmetry)) in features.enumerate() {
            let bits = placed.tuple.bits() as usize;
            let mut add = |Cell { row, column }, exponent: usize, amount: usize| {
                let (group, place) =
                    ((row * columns + column) / span, (row * columns + column) % span);
                let start = (feature / LANES * groups + group) << (span * exponent_bits);
                for other in 0..1 << ((span - 1) * exponent_bits) {
                    let key = exponent << (place * exponent_bits)
                        | other << ((1 - place) * exponent_bits);
                    all[start + key].0[feature % LANES / 2] +=
                        (amount as u64) << (u32::BITS as usize * (feature % 2));
                }
            };
            for exponent in 0..1 << exponent_bits {
                add(Cell::new(0, 0), exponent, placed.start);
                for (cell, strides) in placed.tuple.cells().zip(placed.strides.chunks(bits)) {
                    let digit = exponent.min((1 << bits) - 1);
                    let amount = (0..bits).map(|bit| (digit >> bit & 1) * strides[bit]).sum();
                    add(
                        symmetry.map_cell(cell, rows, columns).expect("it keeps the shape"),
                        exponent,
                        amount,
                    );
                }
            }
        }
        Self { rows: all, groups, span, exponent_bits, count }
    }

    /// Calls `visit` with the places of a board's features, some at a time.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        exponents: &Exponents,
        mut visit: impl FnMut(&[u32; LANES], usize),
    ) {
        let Self { groups, span, exponent_bits: bits, count: mut left, .. } = *self;
        let (mut keys, each) = ([0u16; MOST_CELLS], 1 << (span * bits));
        for (group, key) in keys[..groups].iter_mut().enumerate() {
            let exponent = |cell| {
                u16::from(exponents[(span * group + cell) % MOST_CELLS]).min((1 << bits) - 1)
            };
            *key = exponent(0) | exponent(1) << bits;
        }
        for block in self.rows.chunks_exact(groups * each) {
            let mut sums = [0u64; WORDS];
            // With one cell in a group, the mask drops the next one from the key.
            for (rows, &key) in block.chunks_exact(each).zip(&keys) {
                let row = &rows[usize::from(key) & (each - 1)].0;
                (0..WORDS).for_each(|word| sums[word] += row[word]);
            }
            let places = std::array::from_fn(|lane| {
                (sums[lane / 2] >> (u32::BITS as usize * (lane % 2))) as u32
            });
            visit(&places, left.min(LANES));
            left = left.saturating_sub(LANES);
        }
    }

    /// The length of a list for [`write`](Self::write).
    pub(super) fn padded_count(&self) -> usize {
        self.count.next_multiple_of(LANES)
    }

    #[inline(always)]
    pub(super) fn write(&self, exponents: &Exponents, places: &mut [u32]) {
        let mut blocks = places.as_chunks_mut().0.iter_mut();
        self.for_each(exponents, |block, _| {
            *blocks.next().expect("the list is long enough") = *block
        });
    }
}

/// The sum of some weights. Four sums are kept, so that no addition waits for all those before it.
#[inline(always)]
pub(super) fn sum(places: &[u32], weight: impl Fn(usize) -> f32) -> f32 {
    let (fours, rest) = places.as_chunks::<4>();
    debug_assert!(rest.is_empty(), "a tuple has four or eight features");
    let mut sums = [0.0; 4];
    for four in fours {
        (0..4).for_each(|lane| sums[lane] += weight(four[lane] as usize));
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}
