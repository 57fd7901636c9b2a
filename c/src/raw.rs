//! 4x4 boards in one word.

use std::mem::MaybeUninit;

use engine::tiles::{SmallBoard, SpawnOdds, TileBoard};

use crate::arguments::direction_of;
use crate::status::{Status, call_into};

/// A board after a move, before any tile spawns. A move that is not legal leaves the board as it was.
#[repr(C)]
pub struct Afterstate {
    pub board: u64,
    /// The sum of the tiles that the merges made.
    pub reward: u64,
}

/// All four, by direction.
#[repr(C)]
pub struct Afterstates {
    pub boards: [u64; 4],
    pub rewards: [u64; 4],
}

#[inline(always)]
fn small(raw: u64) -> SmallBoard {
    // Every word is a 4x4 board.
    SmallBoard::from_raw(raw).unwrap_or_default()
}

/// One step of SplitMix64. A spawn is decided by a word's high bits, which a narrow generator leaves 0.
/// No two words give the same result, so uniform words stay uniform.
#[inline(always)]
fn mixed(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// Makes one move on a raw board, where the four bits from 16 * row + 4 * column hold an exponent.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_raw_move(
    board: u64,
    direction: u32,
    result: Option<&mut MaybeUninit<Afterstate>>,
) -> Status {
    call_into(result, || {
        let slide = small(board)
            .slide(direction_of(direction)?)
            .map_err(|cause| Status::Overflow.because(cause))?;
        Ok(Afterstate { board: slide.board.to_raw(), reward: slide.reward })
    })
}

/// Makes all four moves. It fails if any of them overflows.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_raw_moves(
    board: u64,
    result: Option<&mut MaybeUninit<Afterstates>>,
) -> Status {
    call_into(result, || {
        let slides = small(board).slides().map_err(|cause| Status::Overflow.because(cause))?;
        Ok(Afterstates {
            boards: slides.map(|slide| slide.board.to_raw()),
            rewards: slides.map(|slide| slide.reward),
        })
    })
}

/// The moves that change the board: bit 0 for left, up to bit 3 for down.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_raw_legal_moves(board: u64) -> u32 {
    small(board).legal_moves().to_bits().into()
}

/// Adds a 2, or one time in ten a 4. A full board stays so. `random` is a number from any generator,
/// such as rand().
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_raw_spawn(board: u64, random: u64) -> u64 {
    small(board).spawn_with(SpawnOdds::default(), mixed(random)).map_or(board, SmallBoard::to_raw)
}

/// The least word among the board's eight symmetric forms.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_raw_canonical(board: u64) -> u64 {
    small(board).canonical().0.to_raw()
}
