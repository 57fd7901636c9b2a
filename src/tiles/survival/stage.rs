//! What the large tiles say of a board. A tile is *large* from 512 up, and a *stage* lasts until
//! their sum rises, which takes about 233 moves.

use crate::tiles::{OverflowError, SmallBoard, TileBoard};

/// The exponent of the least large tile.
pub const LARGE: u8 = 9;
/// Stages are of one class if they end with as many large tiles, and both or neither with a 512.
pub const CLASSES: usize = 16;
/// A loss counts this much less for each move that it lies ahead. Without that, training learns nothing.
pub const DISCOUNT: f32 = 0.997;
/// The least share of the next stage's risk that counts in this one, so that tidier is always better.
const LEAST_CARRIED: f32 = 0.05;

#[derive(Clone, Copy, Default)]
pub struct Stage {
    /// The sum of the large tiles, in 512s.
    pub number: u16,
    /// The sum of the others.
    pub small_sum: u16,
    /// How many large tiles there are.
    pub count: u8,
    /// The least exponent that two of them share, or 0.
    pub pair: u8,
    /// Bit `e` is set if a large tile has the exponent `e`.
    pub kinds: u16,
}

impl Stage {
    pub fn of(board: SmallBoard) -> Self {
        let (mut stage, mut twice) = (Self::default(), 0u16);
        for exponent in (0..16).map(|cell| (board.to_raw() >> (4 * cell)) as u8 % 16) {
            if exponent < LARGE {
                stage.small_sum += 1 << exponent & !1;
            } else {
                stage.number += 1 << (exponent - LARGE);
                stage.count += 1;
                twice |= stage.kinds & 1 << exponent;
                stage.kinds |= 1 << exponent;
            }
        }
        Self { pair: (twice.trailing_zeros() % u16::BITS) as u8, ..stage }
    }

    pub fn class(self) -> usize {
        2 * self.number.count_ones().min(7) as usize + usize::from(self.number % 2)
    }
}

/// A board, before or after its move.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub board: SmallBoard,
    pub stage: Stage,
}

/// One legal move.
#[derive(Clone, Copy, Default)]
pub struct Reply {
    /// Its place in `Direction::ALL`.
    pub direction: u8,
    pub after: Position,
    /// As the stage before the move counts it.
    pub risk: f32,
}

impl Position {
    pub fn new(board: SmallBoard) -> Self {
        Self { board, stage: Stage::of(board) }
    }

    /// Puts a tile in the empty cell whose lowest bit is `cell`.
    #[inline(always)]
    pub fn spawned(self, cell: u64, exponent: u8) -> Self {
        let stage = Stage { small_sum: self.stage.small_sum + (1 << exponent), ..self.stage };
        Self { board: board_of(self.board.to_raw() | (cell * u64::from(exponent))), stage }
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub fn empty_cells(self) -> impl Iterator<Item = u64> {
        let mut left = !at_least(self.board.to_raw(), 1) & ONES;
        std::iter::from_fn(move || {
            let cell = left & left.wrapping_neg();
            left ^= cell;
            (cell != 0).then_some(cell)
        })
    }

    /// Lists the legal moves, without their risks.
    #[inline(always)]
    pub fn replies(self, list: &mut [Reply; 4]) -> Result<&mut [Reply], OverflowError> {
        let mut count = 0;
        for (direction, slide) in (0..).zip(self.board.slides()?) {
            // Only a merge into a large tile changes the stage, and it scores at least that tile.
            let stage =
                if slide.reward >> LARGE == 0 { self.stage } else { Stage::of(slide.board) };
            let after = Self { board: slide.board, stage };
            list[count % 4] = Reply { direction, after, risk: 1.0 };
            count += usize::from(slide.moved);
        }
        Ok(&mut list[..count])
    }
}

/// The risk of an afterstate, as the stage before its move counts it. Of a new stage's risk, only
/// what is above that of a tidy start counts.
#[inline(always)]
pub fn carried(risk: f32, from: Stage, to: Stage, tidy_risk: impl FnOnce(usize) -> f32) -> f32 {
    if from.number == to.number {
        return risk;
    }
    let tidy = tidy_risk(to.class());
    ((risk - tidy) / (1.0 - tidy)).max(LEAST_CARRIED * risk)
}

pub const ONES: u64 = 0x1111_1111_1111_1111;

#[inline(always)]
pub fn board_of(word: u64) -> SmallBoard {
    SmallBoard::from_raw(word).expect("any word is a 4x4 board")
}

/// All four bits of each cell with this exponent or more, which may be from 1 to 16.
#[inline(always)]
pub fn at_least(word: u64, exponent: u8) -> u64 {
    debug_assert!((1..=16).contains(&exponent));
    // Every other cell gets a byte, where adding what it lacks of 16 carries into the fifth bit.
    const BYTES: u64 = 0x0101_0101_0101_0101;
    let carries = |cells: u64| (cells & (15 * BYTES)) + u64::from(16 - exponent) * BYTES;
    (carries(word) >> 4 & BYTES | carries(word >> 4) & BYTES << 4) * 15
}

/// Of a word's eight symmetric forms, the greatest. Its large tiles are in the high bits.
#[inline(always)]
pub fn greatest_form(word: u64) -> u64 {
    !board_of(!word).canonical().0.to_raw()
}
