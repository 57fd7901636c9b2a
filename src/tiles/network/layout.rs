//! Where each weight lies. Each bit of a tuple's index moves a weight by a stride of its own.
//!
//! A network keeps the order of its file. Training takes one that touches fewer cache lines: two tuples that share
//! all their cells but one lie together, and the shared cells' bits are interleaved, so that the small tiles, which
//! change most, decide only the low bits. From the lowest, such a pair's index has:
//!
//! ```text
//! 3 bits of the tuple's own cell | which tuple | that cell's top bit | bit 0 of each shared cell | bit 1 ...
//! ```

use crate::Cell;
use crate::tiles::boards::Tuple;

/// Only tuples with these bits for a cell are paired.
const NIBBLE: usize = 4;
/// Where the bits of a paired tuple's own cell go, the bit that tells the two apart, and the first shared bit.
const OWN_BITS: [usize; NIBBLE] = [0, 1, 2, 4];
const WHICH_BIT: usize = 3;
const SHARED_BIT: usize = 5;
/// A copy runs over this many bits in its inner loop, which covers whole cache lines on both sides.
const INNER_BITS: usize = 10;

#[derive(Clone)]
pub(super) struct Placed {
    pub(super) tuple: Tuple,
    pub(super) start: usize,
    /// For each bit of the tuple's own index, from the lowest.
    pub(super) strides: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Layout {
    pub(super) tuples: Vec<Placed>,
    pub(super) len: usize,
}

fn index_bits(tuple: &Tuple) -> usize {
    tuple.index_count().ilog2() as usize
}

/// The cells that two tuples share, if each has just one more and they can lie together.
fn shared_cells(first: &Tuple, second: &Tuple) -> Option<Vec<Cell>> {
    let is_once_in = |tuple: &Tuple, cell| tuple.cells().filter(|&own| own == cell).count() == 1;
    let shared: Vec<_> =
        first.cells().filter(|&cell| is_once_in(first, cell) && is_once_in(second, cell)).collect();
    let fits = |tuple: &Tuple| {
        tuple.bits() as usize == NIBBLE && tuple.cells().count() == shared.len() + 1
    };
    (fits(first) && fits(second)).then_some(shared)
}

impl Layout {
    /// End to end, each in the order of its index.
    pub(super) fn plain(tuples: &[Tuple]) -> Self {
        let mut len = 0;
        let place = |&tuple: &Tuple| {
            len += tuple.index_count();
            let strides = (0..index_bits(&tuple)).map(|bit| 1 << bit).collect();
            Placed { tuple, start: len - tuple.index_count(), strides }
        };
        Self { tuples: tuples.iter().map(place).collect(), len }
    }

    pub(super) fn for_training(tuples: &[Tuple]) -> Self {
        let (mut placed, mut len) = (vec![None; tuples.len()], 0);
        for (first, tuple) in tuples.iter().enumerate() {
            if placed[first].is_some() {
                continue;
            }
            let mut free = (first + 1..tuples.len()).filter(|&other| placed[other].is_none());
            let (bits, count) = (tuple.bits() as usize, tuple.cells().count());
            match free.find_map(|other| Some((other, shared_cells(tuple, &tuples[other])?))) {
                Some((second, shared)) => {
                    for (which, index) in [first, second].into_iter().enumerate() {
                        let strides = |cell| {
                            let place = shared.iter().position(|&other| other == cell);
                            let spot = move |bit: usize| {
                                place.map_or(OWN_BITS[bit], |place| {
                                    SHARED_BIT + bit * (count - 1) + place
                                })
                            };
                            (0..NIBBLE).map(move |bit| 1 << spot(bit))
                        };
                        let (tuple, start) = (tuples[index], len + (which << WHICH_BIT));
                        placed[index] = Some(Placed {
                            tuple,
                            start,
                            strides: tuple.cells().flat_map(strides).collect(),
                        });
                    }
                    len += 2 * tuple.index_count();
                }
                None => {
                    let strides = (0..bits * count)
                        .map(|bit| 1 << (bit % bits * count + bit / bits))
                        .collect();
                    placed[first] = Some(Placed { tuple: *tuple, start: len, strides });
                    len += tuple.index_count();
                }
            }
        }
        Self { tuples: placed.into_iter().flatten().collect(), len }
    }

    /// Gives each weight here that of `source` for the same tiles. Each tuple there is this one's, or some of its cells.
    pub(super) fn copy(&self, weights: &mut [f32], (source, from): (&Self, &[f32])) {
        for (own, other) in self.tuples.iter().zip(&source.tuples) {
            let (bits, mut steps) = (own.tuple.bits() as usize, Vec::new());
            for (place, cell) in own.tuple.cells().enumerate() {
                let is_same = own.tuple == other.tuple;
                let there = if is_same {
                    Some(place)
                } else {
                    other.tuple.cells().position(|at| at == cell)
                };
                let stride = |bit| there.map_or(0, |there| other.strides[there * bits + bit]);
                steps.extend((0..bits).map(|bit| (own.strides[place * bits + bit], stride(bit))));
            }
            steps.sort_by_key(|&(to, from)| if from == 0 { to } else { to.min(from) });
            let (inner, outer) = steps.split_at(steps.len().min(INNER_BITS));
            let inner = sums(inner);
            for (to_block, from_block) in sums(outer) {
                let (to, from) =
                    (&mut weights[own.start + to_block..], &from[other.start + from_block..]);
                inner.iter().for_each(|&(here, there)| to[here] = from[there]);
            }
        }
    }
}

/// The sum of each subset of some pairs.
fn sums(steps: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut sums = vec![(0, 0)];
    for step in steps {
        sums.extend_from_within(..);
        let half = sums.len() / 2;
        sums[half..].iter_mut().for_each(|sum| *sum = (sum.0 + step.0, sum.1 + step.1));
    }
    sums
}
