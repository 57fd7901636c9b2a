//! Inputs for the fuzz targets.
//!
//! An exhausted fuzz input yields only minimums, so sizes and choices are drawn before cells. Cells
//! come from the input while it lasts and from a drawn seed after that, so that a short input still
//! fills a large board.

use arbitrary::{Arbitrary, Result, Unstructured};
use slideroll::Direction;

/// Both sides of every lane, chunk and word boundary.
const BOUNDARIES: [usize; 26] = [
    1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 20, 23, 24, 25, 31, 32, 33, 40, 41, 47, 48, 49, 57, 63, 64,
];

#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Move(u8);

impl From<Move> for Direction {
    fn from(Move(byte): Move) -> Self {
        Self::ALL[usize::from(byte % 4)]
    }
}

fn side(input: &mut Unstructured<'_>, longest: usize) -> Result<usize> {
    let side = if input.arbitrary()? {
        input.int_in_range(1..=longest)?
    } else {
        *input.choose(&BOUNDARIES)?
    };
    Ok((side - 1) % longest + 1)
}

fn cells<T>(
    input: &mut Unstructured<'_>,
    (rows, columns): (usize, usize),
    mut cell: impl FnMut(u8) -> T,
) -> Result<Vec<Vec<T>>> {
    let mut state: u64 = input.arbitrary()?;
    let mut byte = || {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        input.bytes(1).map_or((state >> 56) as u8, |bytes| bytes[0])
    };
    Ok((0..rows).map(|_| (0..columns).map(|_| cell(byte())).collect()).collect())
}

/// Tiles from a narrow band, since uniform exponents seldom merge, with a few far below it.
#[derive(Debug)]
pub struct Tiles<const LONGEST_SIDE: usize>(pub Vec<Vec<u64>>);

impl<const LONGEST_SIDE: usize> Arbitrary<'_> for Tiles<LONGEST_SIDE> {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        let shape = (side(input, LONGEST_SIDE)?, side(input, LONGEST_SIDE)?);
        let lowest: u8 = *input.choose(&[1, 0, 8, 11, 12, 13, 14, 15, 17, 28, 30])?;
        let (band, empty, strays) = (
            input.int_in_range(1..=12)?,
            input.int_in_range(0..=230)?,
            input.int_in_range(0..=3)? * 20,
        );
        let tile = |byte: u8| match byte {
            _ if byte < empty => 0,
            _ if 255 - byte < strays => 1 << (byte % (lowest + 1)),
            _ => 1 << (lowest + byte % band),
        };
        cells(input, shape, tile).map(Self)
    }
}

/// Few values, with runs, so that regions are large and winding.
#[derive(Debug)]
pub struct Numbers<const LONGEST_SIDE: usize>(pub Vec<Vec<u8>>);

impl<const LONGEST_SIDE: usize> Arbitrary<'_> for Numbers<LONGEST_SIDE> {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        let shape = (side(input, LONGEST_SIDE)?, side(input, LONGEST_SIDE)?);
        let (values, sticky): (u8, u8) = (input.int_in_range(1..=9)?, input.arbitrary()?);
        // A step of 128 makes neighbours that differ in the top bit alone.
        let (lowest, step): (u8, u8) =
            *input.choose(&[(0, 1), (1, 1), (247, 1), (0, 128), (1, 127)])?;
        let mut last = lowest;
        let number = |byte: u8| {
            if byte >= sticky {
                last = lowest.wrapping_add(step.wrapping_mul(byte % values));
            }
            last
        };
        cells(input, shape, number).map(Self)
    }
}
