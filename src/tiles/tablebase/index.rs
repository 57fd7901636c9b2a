//! The builder's numbering of the boards in a layer.
//!
//! The free cells are split into a *high* and a *low* part, each with a mixed-radix code. The low
//! codes are listed by what they add to the layer. So the boards of a layer with one high code form a
//! *block*, and a board's index is its block's start plus its low code's *rank* in that list. Indices
//! rise with the keys, and take two look-ups.
//!
//! Symmetries map each part onto itself. Only a high code that is the least of its forms has a block,
//! and the symmetries that lead to that form say which list of ranks to use. A part whose tiles
//! alone are past the last layer has no block and no rank.
//!
//! With several drawings, a layer has all those blocks once for each class.

use std::collections::BTreeMap;
use std::ops::{Add, Range};

use super::formation::{ByPlace, Formation, SIDE};
use super::keys::{Digit, Keys, ways, weight};
use super::placements::Placements;
use crate::support::bits::ones;
use crate::tiles::rows::packed::{Lanes, NARROW};

/// From its lowest bit, a code has the low code, the high code and the class.
const LOW_BITS: u32 = 24;
const HIGH_BITS: u32 = 26;
pub(super) const CODE_BITS: u32 = LOW_BITS + HIGH_BITS;

/// The free cells in the order of the keys, and how many of them are high. The low part is the last
/// cells with their images, so that a move along the rows keeps a block together.
pub(super) fn split(formation: &Formation, symmetries: &[ByPlace<usize>]) -> (Vec<Digit>, usize) {
    let largest = formation.largest_held();
    let digit = |place: usize| Digit { place, largest: largest[place] };
    let all: Vec<_> = formation.free_places().map(digit).collect();
    // Parts of about equal size keep both tables small.
    let most_codes = (2.0 * code_count(&all).sqrt()).min(f64::from(1 << LOW_BITS));
    let parts = |is_low: &ByPlace<bool>| -> (Vec<_>, Vec<_>) {
        all.iter().partition(|digit| is_low[digit.place])
    };
    let mut is_low = ByPlace::default();
    for digit in all.iter().rev() {
        let mut more = is_low;
        symmetries.iter().for_each(|images| more[images[digit.place]] = true);
        if code_count(&parts(&more).0) <= most_codes {
            is_low = more;
        }
    }
    let (low, high) = parts(&is_low);
    let high_count = high.len();
    ([high, low].concat(), high_count)
}

fn code_count(digits: &[Digit]) -> f64 {
    digits.iter().map(|digit| f64::from(digit.largest + 1)).product()
}

/// A board or one of its parts, in four forms that all add up from the cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub(super) code: u64,
    /// Four bits a place, as if in the first drawing, with 0 in a locked cell.
    pub(super) cells: u64,
    /// Sixteen bits for each row, and for each column: a mixed-radix code of that line. Its four
    /// nibbles would do, but would use only a few of the cache's sets.
    pub(super) lines: [u64; 2],
}

impl Add for Position {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let lines = [self.lines[0] + other.lines[0], self.lines[1] + other.lines[1]];
        Self { code: self.code + other.code, cells: self.cells + other.cells, lines }
    }
}

impl Position {
    fn times(self, exponent: u8) -> Self {
        let factor = u64::from(exponent);
        Self {
            code: self.code * factor,
            cells: self.cells * factor,
            lines: self.lines.map(|lines| lines * factor),
        }
    }

    pub(super) fn exponent(self, place: usize) -> u8 {
        (self.cells >> (NARROW * place) & Lanes::<NARROW>::MAX) as u8
    }
}

/// What each step of a cell's exponent adds to a board.
fn units(high_digits: &[Digit], low_digits: &[Digit]) -> ByPlace<Position> {
    let mut units = ByPlace::<Position>::default();
    let mut line_strides: [[u64; SIDE]; 2] =
        [std::array::from_fn(|line| 1 << (u16::BITS as usize * line)); 2];
    for (digits, mut code) in [(low_digits, 1), (high_digits, 1 << LOW_BITS)] {
        for &Digit { place, largest } in digits.iter().rev() {
            let next = |stride: &mut u64| {
                std::mem::replace(stride, stride.wrapping_mul(u64::from(largest + 1)))
            };
            let lines = [
                next(&mut line_strides[0][place / SIDE]),
                next(&mut line_strides[1][place % SIDE]),
            ];
            units[place] = Position { code: next(&mut code), cells: 1 << (NARROW * place), lines };
        }
    }
    units
}

/// Each step of the work runs over this many boards before the next begins. Its loop is then short
/// enough for the processor to wait for many look-ups at once.
pub(super) const BATCH: usize = 256;

/// A board whose bit is set.
#[derive(Clone, Copy, Default)]
pub(super) struct Marked {
    pub(super) board: Position,
    pub(super) index: u32,
    pub(super) block: u32,
}

/// The sizes of an index, which are known before it is built.
pub(super) struct Plan<'a> {
    high_digits: &'a [Digit],
    low_digits: &'a [Digit],
    /// The last layer that has states.
    last_layer: usize,
    pub(super) symmetry_count: usize,
    pub(super) classes: usize,
    /// How many low parts have each weight.
    low_counts: Vec<u64>,
    /// The high parts within the last layer.
    high_count: u64,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        placements: &Placements,
        (high_digits, low_digits): (&'a [Digit], &'a [Digit]),
        last_layer: usize,
    ) -> Self {
        let counts = |digits| ways(digits, last_layer).swap_remove(0);
        Self {
            high_digits,
            low_digits,
            last_layer,
            symmetry_count: placements.symmetries.len(),
            classes: placements.classes.len(),
            low_counts: counts(low_digits),
            high_count: counts(high_digits).into_iter().fold(0, u64::saturating_add),
        }
    }

    /// Whether each high code is its own block and each rank has 16 bits, which is the quickest.
    /// That wastes memory if most high codes are past the last layer.
    fn is_direct(&self) -> bool {
        self.symmetry_count == 1
            && 2.0 * self.high_count as f64 >= code_count(self.high_digits)
            && self.low_counts.iter().all(|&count| count <= u16::MAX.into())
    }

    /// Whether a code has room for the high part.
    pub(super) fn has_codes(&self) -> bool {
        code_count(self.high_digits) < f64::from(1u32 << HIGH_BITS)
    }

    /// The memory of the index, apart from the few more blocks that are their own images.
    pub(super) fn bytes(&self) -> f64 {
        let (highs, lows) = (code_count(self.high_digits), code_count(self.low_digits));
        let (part, word) = (size_of::<Position>() as f64, size_of::<u32>() as f64);
        let lists = self.low_counts.iter().sum::<u64>() as f64 * part;
        if self.is_direct() {
            return lists + highs * (part + word) + lows * size_of::<u16>() as f64;
        }
        let (forms, symmetries) = (size_of::<Form>() as f64, self.symmetry_count as f64);
        let blocks = self.high_count as f64 / symmetries;
        lists + blocks * (part + word) + highs * forms + lows * symmetries * word
    }
}

/// Where a high code's boards are.
#[derive(Clone, Copy, Default)]
struct Form {
    block: u32,
    /// A bit for each symmetry that leads to the block's own code.
    symmetries: u8,
}

pub(super) struct Index {
    pub(super) units: ByPlace<Position>,
    /// The flag of each free cell's lane.
    free: u64,
    high_digits: Vec<Digit>,
    /// The high part of each block, and its weight.
    blocks: Vec<Position>,
    block_weights: Vec<u32>,
    /// The low parts of each weight, by rank.
    lows: Vec<Vec<Position>>,
    /// By low code. Only a [direct](Plan::is_direct) index has these, and it lacks the next two.
    ranks: Vec<u16>,
    /// By high code.
    forms: Vec<Form>,
    /// By low code, then by symmetry: the rank of its image.
    image_ranks: Vec<u32>,
    symmetry_count: usize,
    classes: usize,
}

#[derive(Default)]
pub(super) struct Layer {
    pub(super) number: usize,
    /// The start of each block in the first class, and then their end.
    starts: Vec<u32>,
    per_class: usize,
    classes: usize,
}

impl Layer {
    pub(super) fn len(&self) -> usize {
        self.classes * self.per_class
    }
}

impl Index {
    pub(super) fn new(plan: &Plan<'_>, symmetries: &[ByPlace<usize>]) -> Self {
        let &Plan { high_digits, low_digits, last_layer, symmetry_count, classes, .. } = plan;
        let (units, is_direct) = (units(high_digits, low_digits), plan.is_direct());
        let image_code = |digits: &[Digit], part: Position, images: &ByPlace<usize>| -> u64 {
            let code = |place: usize| units[images[place]].code * u64::from(part.exponent(place));
            digits.iter().map(|digit| code(digit.place)).sum()
        };

        let mut lows: Vec<_> =
            plan.low_counts.iter().map(|&count| Vec::with_capacity(count as usize)).collect();
        for_each_part(low_digits, &units, last_layer, &mut |part, weight| lows[weight].push(part));
        let low_codes = code_count(low_digits) as usize;
        let mut ranks = vec![0; if is_direct { low_codes } else { 0 }];
        let mut image_ranks = vec![0; if is_direct { 0 } else { low_codes * symmetry_count }];
        for (rank, &part) in lows.iter().flat_map(|list| list.iter().enumerate()) {
            if is_direct {
                ranks[part.code as usize] = rank as u16;
            } else {
                image_ranks[part.code as usize * symmetry_count] = rank as u32;
            }
        }
        // The first symmetry is the identity, so those ranks are the parts' own.
        for &part in lows.iter().flatten() {
            for (symmetry, images) in symmetries.iter().enumerate().skip(1) {
                let image = image_code(low_digits, part, images) as usize;
                image_ranks[part.code as usize * symmetry_count + symmetry] =
                    image_ranks[image * symmetry_count];
            }
        }

        let (high_codes, mut block_weights) = (code_count(high_digits) as usize, Vec::new());
        let mut forms = vec![Form::default(); if is_direct { 0 } else { high_codes }];
        let mut blocks = Vec::with_capacity(if is_direct { high_codes } else { 0 });
        let heaviest = if is_direct { usize::MAX } else { last_layer };
        for_each_part(high_digits, &units, heaviest, &mut |part, weight| {
            let codes = || symmetries.iter().map(|images| image_code(high_digits, part, images));
            let (least, next_block) = (codes().fold(part.code, u64::min), blocks.len() as u32);
            if least == part.code {
                blocks.push(part);
                block_weights.push(weight as u32);
            }
            if !is_direct {
                let met_before = forms[(least >> LOW_BITS) as usize].block;
                forms[(part.code >> LOW_BITS) as usize] = Form {
                    block: if least == part.code { next_block } else { met_before },
                    symmetries: codes().rfold(0, |bits, code| bits << 1 | u8::from(code == least)),
                };
            }
        });
        blocks.shrink_to_fit();
        block_weights.shrink_to_fit();
        let flag = |digit: &Digit| 1 << (NARROW * digit.place + NARROW - 1);
        Self {
            units,
            free: high_digits.iter().chain(low_digits).map(flag).sum(),
            high_digits: high_digits.to_vec(),
            blocks,
            block_weights,
            lows,
            ranks,
            forms,
            image_ranks,
            symmetry_count,
            classes,
        }
    }

    /// The memory of a [`Layer`].
    pub(super) fn layer_bytes(&self) -> usize {
        size_of_val(&self.block_weights[..])
    }

    /// The number of boards in each layer.
    pub(super) fn layer_lengths(&self) -> Vec<u64> {
        let mut blocks = BTreeMap::<usize, u64>::new();
        for &weight in &self.block_weights {
            *blocks.entry(weight as usize).or_default() += 1;
        }
        let mut lengths = vec![0; self.lows.len()];
        for (weight, count) in blocks {
            for (length, lows) in lengths.iter_mut().skip(weight).zip(&self.lows) {
                *length += count * (self.classes * lows.len()) as u64;
            }
        }
        lengths
    }

    fn lows_of(&self, layer: usize, block: usize) -> &[Position] {
        let weight = layer.wrapping_sub(self.block_weights[block] as usize);
        self.lows.get(weight).map_or(&[], Vec::as_slice)
    }

    pub(super) fn layer(&self, number: usize) -> Layer {
        let mut end = 0;
        let ends = (0..self.blocks.len()).map(|block| {
            end += self.lows_of(number, block).len() as u32;
            end
        });
        let starts = std::iter::once(0).chain(ends).collect();
        Layer { number, starts, per_class: end as usize, classes: self.classes }
    }

    /// The index that a board of this layer shares with its symmetric forms.
    #[inline(always)]
    pub(super) fn of(&self, layer: &Layer, code: u64) -> usize {
        if self.classes == 1 {
            return self.within_class(layer, code);
        }
        (code >> CODE_BITS) as usize * layer.per_class
            + self.within_class(layer, code % (1 << CODE_BITS))
    }

    #[inline(always)]
    fn within_class(&self, layer: &Layer, code: u64) -> usize {
        let (high, low) = ((code >> LOW_BITS) as usize, code as usize % (1 << LOW_BITS));
        if self.forms.is_empty() {
            return layer.starts[high] as usize + usize::from(self.ranks[low]);
        }
        let (Form { block, symmetries }, ranks) =
            (self.forms[high], &self.image_ranks[low * self.symmetry_count..]);
        let rank = ones(symmetries.into()).map(|symmetry| ranks[symmetry]).fold(u32::MAX, u32::min);
        layer.starts[block as usize] as usize + rank as usize
    }

    /// The flag of each empty cell's lane.
    #[inline(always)]
    pub(super) fn empty_flags(&self, board: Position) -> u64 {
        Lanes::<NARROW>::empty(board.cells) & self.free
    }

    /// Visits the boards whose bits are set in some words of a layer's bitmap, in order and at most
    /// [`BATCH`] at a time.
    #[inline(always)]
    pub(super) fn for_each_batch(
        &self,
        layer: &Layer,
        (bitmap, words): (&[u64], Range<usize>),
        mut visit: impl FnMut(&[Marked]),
    ) {
        // The indices of the present class, its part of a code, and the present block.
        let (mut class, mut class_code, mut block) = (0..0, 0, 0);
        let (mut high, mut lows, mut start) = (Position::default(), &[][..], 0);
        let (mut batch, mut count) = ([Marked::default(); BATCH], 0);
        for word in words.clone() {
            for index in ones(bitmap[word]).map(|bit| 64 * word + bit) {
                if index - start >= lows.len() {
                    if !class.contains(&index) {
                        let first = index - index % layer.per_class;
                        class = first..first + layer.per_class;
                        block =
                            layer.starts.partition_point(|&at| first + at as usize <= index) - 1;
                        class_code = ((first / layer.per_class) as u64) << CODE_BITS;
                    }
                    while class.start + layer.starts[block + 1] as usize <= index {
                        block += 1;
                    }
                    (high, lows) = (self.blocks[block], self.lows_of(layer.number, block));
                    high.code += class_code;
                    start = class.start + layer.starts[block] as usize;
                }
                batch[count % BATCH] = Marked {
                    board: high + lows[index - start],
                    index: index as u32,
                    block: block as u32,
                };
                count += 1;
            }
            if count > BATCH - 64 || word + 1 == words.end {
                visit(&batch[..std::mem::take(&mut count)]);
            }
        }
    }

    /// What the keys of a block's boards are past their indices. Several classes have no symmetry within,
    /// so each has as many keys as indices, and this holds for all.
    pub(super) fn key_offset(&self, keys: &Keys, layer: &Layer, block: u32) -> u64 {
        let high =
            self.high_digits.iter().map(|digit| self.blocks[block as usize].exponent(digit.place));
        keys.first_key(layer.number, high) - u64::from(layer.starts[block as usize])
    }
}

/// Visits every way to fill some cells up to a weight, with its weight, in the order of the codes.
pub(super) fn for_each_part(
    digits: &[Digit],
    units: &ByPlace<Position>,
    heaviest: usize,
    visit: &mut dyn FnMut(Position, usize),
) {
    let Some((last, earlier)) = digits.split_last() else { return visit(Position::default(), 0) };
    for_each_part(earlier, units, heaviest, &mut |part, so_far| {
        for exponent in (0..=last.largest).take_while(|&next| so_far + weight(next) <= heaviest) {
            visit(part + units[last.place].times(exponent), so_far + weight(exponent));
        }
    });
}
