//! Runs: the stretches of equal numbers within a row, numbered in reading order.
//!
//! ```text
//! numbers   7 7 3 7        starts   1 0 1 1        runs   0 0 1 2
//!           7 3 3 3                 1 1 0 0               3 4 4 4
//! ```
//!
//! A bit a cell marks the starts, so a cell's run is a count of bits, and a region needs one
//! label a run rather than one a cell.

use bitvec::order::Lsb0;
use bitvec::vec::BitVec;

use super::GridError;
use super::grid::try_collect;
use crate::support::bits::ones;
use crate::support::lanes::{Lanes, WIDE};

/// Cells in a word of bits.
const BLOCK: usize = usize::BITS as usize;

/// The cells of a grid, as far as regions need them.
pub(super) struct Cells<F> {
    pub(super) count: usize,
    pub(super) columns: usize,
    /// [`equal_bytes`] or [`equal_values`] of these cells.
    pub(super) equal_to_earlier: F,
}

#[derive(Clone)]
pub(super) struct Runs {
    starts: BitVec<usize, Lsb0>,
    /// The starts before each block, and then all of them.
    counts: Vec<u32>,
}

impl Runs {
    pub(super) fn of(cells: &Cells<impl Fn(usize, usize) -> usize>) -> Result<Self, GridError> {
        let blocks =
            (0..cells.count).step_by(BLOCK).map(|first| !(cells.equal_to_earlier)(first, 1));
        let mut starts = BitVec::<usize, Lsb0>::from_vec(try_collect(blocks.len(), blocks)?);
        starts.truncate(cells.count);
        starts.set_uninitialized(false);
        (0..cells.count).step_by(cells.columns).for_each(|row_start| starts.set(row_start, true));

        let mut total = 0;
        let totals = starts.as_raw_slice().iter().map(|block| {
            total += block.count_ones();
            total
        });
        let counts = try_collect(1 + totals.len(), std::iter::once(0).chain(totals))?;
        Ok(Self { starts, counts })
    }

    pub(super) fn count(&self) -> u32 {
        self.counts[self.counts.len() - 1]
    }

    /// The run of the cell with this index.
    #[inline]
    pub(super) fn containing(&self, cell: usize) -> u32 {
        let block = self.starts.as_raw_slice()[cell / BLOCK];
        self.counts[cell / BLOCK] + (block << (BLOCK - 1 - cell % BLOCK)).count_ones() - 1
    }

    /// Visits each run's length, in order.
    #[inline]
    pub(super) fn for_each_length(&self, mut visit: impl FnMut(u32)) {
        let mut start = 0;
        for (index, &block) in self.starts.as_raw_slice().iter().enumerate() {
            // Each start ends the run before it, except the very first.
            for bit in ones(block as u64 - u64::from(index == 0)) {
                let next = (index * BLOCK + bit) as u32;
                visit(next - std::mem::replace(&mut start, next));
            }
        }
        visit(self.starts.len() as u32 - start);
    }

    /// Visits, once each, the pairs of a run and a run above it that touch and are equal.
    #[inline]
    pub(super) fn for_each_link(
        &self,
        cells: &Cells<impl Fn(usize, usize) -> usize>,
        mut visit: impl FnMut(u32, u32),
    ) {
        let mut carry = 0;
        for (index, &starts) in self.starts.as_raw_slice().iter().enumerate() {
            let equal_above = (cells.equal_to_earlier)(index * BLOCK, cells.columns);
            // If the cell before is in this run and linked, both cells above are one run too.
            let links = equal_above & (starts | !(equal_above << 1 | carry));
            carry = equal_above >> (BLOCK - 1);
            for bit in ones(links as u64) {
                let cell = index * BLOCK + bit;
                visit(self.containing(cell), self.containing(cell - cells.columns));
            }
        }
    }

    /// Visits the pairs of a run and an equal run above it that touch only at a corner.
    pub(super) fn for_each_corner(
        &self,
        cells: &Cells<impl Fn(usize, usize) -> usize>,
        mut visit: impl FnMut(u32, u32),
    ) {
        let Cells { count, columns, ref equal_to_earlier } = *cells;
        for first in (0..count).step_by(BLOCK) {
            // An equal cell right above is in the run of any equal cell beside it.
            let unlinked = !equal_to_earlier(first, columns);
            // Up and left, and up and right; each with the column that has no such neighbour.
            for (distance, edge) in [(columns + 1, 0), (columns - 1, columns - 1)] {
                let linked = ones((unlinked & equal_to_earlier(first, distance)) as u64);
                for cell in linked.map(|bit| first + bit).filter(|cell| cell % columns != edge) {
                    visit(self.containing(cell), self.containing(cell - distance));
                }
            }
        }
    }

    /// Copies each run's value to its cells.
    pub(super) fn spread(&self, by_run: &[u32], by_cell: &mut [u32]) {
        /// With more runs than this in a block, a step for each cell beats a loop for each run.
        const FEW_RUNS: u32 = 4;

        let blocks = self.starts.as_raw_slice().iter().zip(self.counts.windows(2));
        for (cells, (&starts, counts)) in by_cell.chunks_mut(BLOCK).zip(blocks) {
            let mut begun = counts[0] as usize;
            if counts[1] - counts[0] > FEW_RUNS {
                for (bit, cell) in cells.iter_mut().enumerate() {
                    begun += starts >> bit & 1;
                    *cell = by_run[begun - 1];
                }
                continue;
            }
            let mut first = 0;
            for end in ones(starts as u64).chain([cells.len()]) {
                // Before the grid's first run, the stretch is empty.
                cells[first..end].fill(by_run[begun.max(1) - 1]);
                (first, begun) = (end, begun + 1);
            }
        }
    }

    /// For each cell in order, whether it starts a run.
    pub(super) fn starts(&self) -> impl ExactSizeIterator<Item = bool> {
        // The bit vector's own iterator costs half a nanosecond more a cell.
        let blocks = self.starts.as_raw_slice();
        (0..self.starts.len()).map(|cell| blocks[cell / BLOCK] >> (cell % BLOCK) & 1 == 1)
    }
}

/// A bit for each cell of the block at `first` that equals the cell `distance` before it.
#[inline]
pub(super) fn equal_values<T: PartialEq>(values: &[T], first: usize, distance: usize) -> usize {
    let cells = first.max(distance)..values.len().min(first + BLOCK);
    cells.map(|cell| usize::from(values[cell] == values[cell - distance]) << (cell - first)).sum()
}

/// [`equal_values`], eight cells at a time.
#[inline]
pub(super) fn equal_bytes(numbers: &[u8], first: usize, distance: usize) -> usize {
    type Bytes = Lanes<WIDE>;
    let whole_block = |first: usize| numbers[first..].first_chunk::<BLOCK>();
    let (Some(later), Some(earlier)) =
        (whole_block(first), first.checked_sub(distance).and_then(whole_block))
    else {
        return equal_values(numbers, first, distance);
    };
    let mut equal = 0;
    for (index, (later, earlier)) in
        later.as_chunks().0.iter().zip(earlier.as_chunks().0).enumerate()
    {
        let difference = u64::from_le_bytes(*later) ^ u64::from_le_bytes(*earlier);
        equal |= (Bytes::gather(Bytes::empty(difference)) as usize) << (8 * index);
    }
    equal
}
