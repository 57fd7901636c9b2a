//! The slots whose weights a board sums. A feature is some cells with what they hold, hashed to a slot.
//!
//! All large tiles look alike to a tuple, so what is learnt with one set of them serves any other of as many.
//! Only the greatest form of a board is read. In hexadecimal, a mask shows that form row by row.

use super::stage::{LARGE, ONES, Position, at_least, board_of, greatest_form};
use crate::tiles::{Symmetry, TileBoard};

/// As many as fit in the file, with 128 slots for each of its buckets.
pub const SLOTS: usize = 374_000 << 7;
/// Weights start at 0, so a board that was never seen has a risk of 0.7%. With an even chance
/// instead, most runs of training settle on a bad strategy.
const FIRST_LOG_ODDS: f32 = -5.0;
/// Such a board is riskier the more its tiles rise away from the corner.
const LOG_ODDS_PER_RISE: f32 = 0.04;

/// The first of the tuples: the rows, the columns and the squares.
const SMALL_TUPLES: usize = 17;
#[rustfmt::skip]
const TUPLES: [u64; 33] = [
    0xffff_0000_0000_0000, 0x0000_ffff_0000_0000, 0x0000_0000_ffff_0000, 0x0000_0000_0000_ffff,
    0xf000_f000_f000_f000, 0x0f00_0f00_0f00_0f00, 0x00f0_00f0_00f0_00f0, 0x000f_000f_000f_000f,
    0xff00_ff00_0000_0000, 0x0ff0_0ff0_0000_0000, 0x00ff_00ff_0000_0000,
    0x0000_ff00_ff00_0000, 0x0000_0ff0_0ff0_0000, 0x0000_00ff_00ff_0000,
    0x0000_0000_ff00_ff00, 0x0000_0000_0ff0_0ff0, 0x0000_0000_00ff_00ff,
    // Eight or nine cells, mostly away from the corner of the large tiles.
    0x0000_0000_ffff_ffff, 0x00ff_00ff_00ff_00ff, 0x0000_ffff_ffff_0000,
    0x0000_0fff_0fff_0fff, 0x0000_fff0_fff0_fff0, 0x0fff_0fff_0fff_0000,
    // Six cells.
    0x0000_0000_fff0_fff0, 0x0000_0000_0fff_0fff, 0x00ff_00ff_00ff_0000, 0x0000_00ff_00ff_00ff,
    0x0000_0fff_0fff_0000, 0x0000_fff0_fff0_0000, 0x0000_0000_ffff_ff00, 0x0000_0000_00ff_ffff,
    0x000f_000f_00ff_00ff, 0xffff_00ff_0000_0000,
];

/// An odd multiplier for each tuple.
const MULTIPLIERS: [u64; TUPLES.len()] = {
    let (mut all, mut tuple) = ([0; TUPLES.len()], 0);
    while tuple < all.len() {
        all[tuple] = mixed(tuple as u64 + 1) | 1;
        tuple += 1;
    }
    all
};

/// Every bit of the word bears on the high bits of this.
#[inline(always)]
pub const fn mixed(word: u64) -> u64 {
    let word = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (word ^ word >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Calls `visit` with the slot of each feature of an afterstate, and gives the log odds that their weights add to.
#[inline(always)]
pub fn for_each_slot(Position { board, stage }: Position, mut visit: impl FnMut(usize)) -> f32 {
    let mut put = |hash: u64| visit((((hash >> 32) * SLOTS as u64) >> 32) as usize);
    let mut put_tuples = |word: u64, count: usize, salt: u64| {
        for (mask, multiplier) in TUPLES.into_iter().zip(MULTIPLIERS).take(count) {
            put((word | !mask).wrapping_mul(multiplier).wrapping_add(salt));
        }
    };
    let (word, large) = (board.to_raw(), at_least(board.to_raw(), LARGE));
    let (plain, crowding) = (greatest_form(word | large), u64::from(stage.count.clamp(2, 7)));
    put_tuples(plain, TUPLES.len(), mixed(crowding));

    // Here the large tiles that will merge next stand out: a pair and the size above it, or else a 512.
    let holding = |exponent| at_least(word, exponent) & !at_least(word, (exponent + 1).min(16));
    let marked = match stage.pair {
        0 if stage.number % 2 == 0 => plain,
        0 => greatest_form(word | at_least(word, LARGE + 1)),
        pair => {
            let lowered = holding(pair) & (2 * ONES) | holding(pair + 1) & ONES;
            let marked = greatest_form((word | large) - lowered);
            put_tuples(marked, SMALL_TUPLES, mixed(8 + crowding));
            put(mixed(marked & at_least(marked, LARGE)));
            marked
        }
    };

    // How far the stage has come, and with that the layout of the tiles from 32 and from 128.
    let kind = (2 * u64::from(stage.count.min(8)) + u64::from(stage.pair != 0)) << 4
        | stage.class() as u64;
    let salt = |exponent: u8| {
        mixed(kind << 24 | u64::from(exponent) << 16 | u64::from(stage.small_sum >> exponent))
    };
    put(salt(2));
    put(salt(15));
    for exponent in [5, 7] {
        put(mixed(marked & at_least(marked, exponent) ^ salt(exponent)));
    }

    // The order of the large tiles, and how many of them the next 512 will merge with.
    let exponents = (LARGE..16).filter(|exponent| stage.kinds >> exponent & 1 == 1);
    let ranks: u64 = exponents.map(|exponent| at_least(word, exponent) & ONES).sum();
    let chain = u64::from(stage.number.trailing_ones()) << 8 | u64::from(stage.small_sum >> 8);
    put(mixed(mixed(greatest_form(ranks)) ^ chain));

    FIRST_LOG_ODDS + LOG_ODDS_PER_RISE * rises(plain) as f32
}

/// How far tiles rise from one cell to the next, along the rows and down the columns.
#[inline(always)]
fn rises(word: u64) -> u32 {
    const HEIGHTS: [u8; 16] = [0, 0, 1, 2, 4, 8, 14, 22, 32, 32, 32, 32, 32, 32, 32, 32];
    /// By a byte of two cells.
    const RISES: [u8; 256] = {
        let (mut rises, mut pair) = ([0; 256], 0);
        while pair < rises.len() {
            rises[pair] = HEIGHTS[pair % 16].saturating_sub(HEIGHTS[pair / 16]);
            pair += 1;
        }
        rises
    };
    let along_rows = |word: u64| -> u32 {
        let pairs = [48, 32, 16, 0].map(|row| [8, 4, 0].map(|cell| (word >> (row + cell)) as u8));
        pairs.as_flattened().iter().map(|&pair| u32::from(RISES[usize::from(pair)])).sum()
    };
    let transposed = board_of(word).transformed(Symmetry::Transpose).expect("it is square");
    along_rows(word) + along_rows(transposed.to_raw())
}

/// The risk with these log odds. It takes only the four basic operations, which are the
/// same on every system, as `exp` is not.
#[inline(always)]
pub fn risk_of(log_odds: f32) -> f32 {
    // e^x is (e^(x / 32))^32, and four terms of the series do for so small a power.
    let small = log_odds.clamp(-24.0, 24.0) / 32.0;
    let root = 1.0 + small * (1.0 + small * (0.5 + small * (1.0 / 6.0)));
    let odds = (0..5).fold(root, |power, _| power * power);
    odds / (1.0 + odds)
}
