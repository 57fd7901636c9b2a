//! The builder's numbering of the boards in a layer.
//!
//! The free cells are split into a *high* and a *low* part, each with a mixed-radix code. The low
//! codes are listed by what they add to the layer. So the boards of a layer with one high code form a
//! *block*, and a board's index is its block's start plus its low code's *rank* in that list. Indices
//! rise with the keys, and take two look-ups.
//!
//! Symmetries map each part onto itself. Only a high code that is the least of its forms has a block,
//! and the symmetries that lead to that form say which list of ranks to use.

use std::ops::{Add, Range};

use super::formation::{ByPlace, Formation, SIDE};
use super::keys::{Digit, Keys, weight};
use crate::bits::ones;
use crate::tiles::rows::packed::{Lanes, NARROW};

/// A code is the high code above this many bits of the low one. No list is then too long for a
/// 16-bit rank.
const LOW_BITS: u32 = 18;
pub(super) const CODE_BITS: u32 = LOW_BITS + u32::BITS;

/// The free cells in the order of the keys, and how many of them are high. The low part is the last
/// cells with their images, so that a move along the rows keeps a block together.
pub(super) fn split(formation: &Formation) -> (Vec<Digit>, usize) {
    let symmetries = formation.symmetries();
    let digit = |place| Digit { place, largest: formation.largest_in(place) };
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

pub(super) fn code_count(digits: &[Digit]) -> f64 {
    digits.iter().map(|digit| f64::from(digit.largest + 1)).product()
}

/// A board or one of its parts, in four forms that all add up from the cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub(super) code: u64,
    /// Four bits a place, with 0 in a locked cell.
    cells: u64,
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

/// Where a high code's boards are.
#[derive(Clone, Copy)]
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
    /// By high code. With no symmetry it is empty, and each code is its own block.
    forms: Vec<Form>,
    /// The low parts of each weight, by rank.
    lows: Vec<Vec<Position>>,
    /// By low code, then by symmetry: the rank of its image.
    ranks: Vec<u16>,
    symmetry_count: usize,
}

/// The start of each block in one layer, and then the layer's length.
#[derive(Default)]
pub(super) struct Layer {
    pub(super) number: usize,
    starts: Vec<u32>,
}

impl Layer {
    pub(super) fn len(&self) -> usize {
        self.starts.last().map_or(0, |&length| length as usize)
    }
}

impl Index {
    pub(super) fn new(keys: &Keys, high_count: usize) -> Self {
        let (high_digits, low_digits) = keys.digits.split_at(high_count);
        let units = units(high_digits, low_digits);
        let weight_of = |digits: &[Digit], part: Position| -> usize {
            digits.iter().map(|digit| weight(part.exponent(digit.place))).sum()
        };
        let image_code = |digits: &[Digit], part: Position, images: &ByPlace<usize>| -> u64 {
            digits
                .iter()
                .map(|digit| {
                    units[images[digit.place]].code * u64::from(part.exponent(digit.place))
                })
                .sum()
        };

        let mut lows = vec![
            Vec::new();
            low_digits.iter().map(|digit| weight(digit.largest)).sum::<usize>() + 1
        ];
        let mut own_ranks = Vec::new();
        for part in every_part(low_digits, &units) {
            let list = &mut lows[weight_of(low_digits, part)];
            own_ranks.push(u16::try_from(list.len()).expect("the low part is small"));
            list.push(part);
        }
        let mut ranks = Vec::new();
        for part in every_part(low_digits, &units) {
            ranks.extend(
                keys.symmetries
                    .iter()
                    .map(|images| own_ranks[image_code(low_digits, part, images) as usize]),
            );
        }

        let (mut blocks, mut forms) = (Vec::new(), Vec::<Form>::new());
        for part in every_part(high_digits, &units) {
            let codes =
                || keys.symmetries.iter().map(|images| image_code(high_digits, part, images));
            let least = codes().fold(part.code, u64::min);
            let block = forms
                .get((least >> LOW_BITS) as usize)
                .map_or(blocks.len() as u32, |form| form.block);
            if least == part.code {
                blocks.push(part);
            }
            if keys.symmetries.len() > 1 {
                let symmetries = codes().rfold(0, |bits, code| bits << 1 | u8::from(code == least));
                forms.push(Form { block, symmetries });
            }
        }
        Self {
            units,
            free: keys.digits.iter().map(|digit| 1 << (NARROW * digit.place + NARROW - 1)).sum(),
            high_digits: high_digits.to_vec(),
            block_weights: blocks.iter().map(|&part| weight_of(high_digits, part) as u32).collect(),
            blocks,
            forms,
            lows,
            ranks,
            symmetry_count: keys.symmetries.len(),
        }
    }

    /// The most bytes for each code of either part. A growing list may hold twice what it needs.
    pub(super) fn bytes_per_code() -> f64 {
        2.0 * (size_of::<Position>() + size_of::<u32>() + size_of::<Form>()) as f64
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
        Layer { number, starts: std::iter::once(0).chain(ends).collect() }
    }

    /// The index that a board of this layer shares with its symmetric forms.
    #[inline(always)]
    pub(super) fn of(&self, layer: &Layer, code: u64) -> usize {
        let (high, low) = ((code >> LOW_BITS) as usize, code as usize % (1 << LOW_BITS));
        if self.symmetry_count == 1 {
            return layer.starts[high] as usize + usize::from(self.ranks[low]);
        }
        let (Form { block, symmetries }, ranks) =
            (self.forms[high], &self.ranks[low * self.symmetry_count..]);
        let rank = ones(symmetries.into()).map(|symmetry| ranks[symmetry]).fold(u16::MAX, u16::min);
        layer.starts[block as usize] as usize + usize::from(rank)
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
        let mut block =
            layer.starts.partition_point(|&start| start as usize <= 64 * words.start) - 1;
        let (mut high, mut lows, mut start) = (Position::default(), &[][..], 0);
        let (mut batch, mut count) = ([Marked::default(); BATCH], 0);
        for word in words.clone() {
            for index in ones(bitmap[word]).map(|bit| 64 * word + bit) {
                if index - start >= lows.len() {
                    while layer.starts[block + 1] as usize <= index {
                        block += 1;
                    }
                    (high, lows) = (self.blocks[block], self.lows_of(layer.number, block));
                    start = layer.starts[block] as usize;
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

    /// What the keys of a block's boards are past their indices.
    pub(super) fn key_offset(&self, keys: &Keys, layer: &Layer, block: u32) -> u64 {
        let high =
            self.high_digits.iter().map(|digit| self.blocks[block as usize].exponent(digit.place));
        keys.first_key(layer.number, high) - u64::from(layer.starts[block as usize])
    }
}

/// Every way to fill some cells, in the order of their codes.
pub(super) fn every_part(
    digits: &[Digit],
    units: &ByPlace<Position>,
) -> impl Iterator<Item = Position> {
    (0..code_count(digits) as u64).map(|mut rest| {
        digits.iter().rfold(Position::default(), |part, &Digit { place, largest }| {
            let exponent = rest % u64::from(largest + 1);
            rest /= u64::from(largest + 1);
            part + units[place].times(exponent as u8)
        })
    })
}
