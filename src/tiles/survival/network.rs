//! The weights that ship, and the risks already worked out.

use super::features::{for_each_slot, mixed, risk_of};
use super::stage::{DISCOUNT, LARGE, Position, Reply, Stage, carried};
use super::weights::{UNIT, Weights};
use crate::tiles::boards::{Board, OverflowError, SmallBoard, TileBoard};

static WEIGHTS: Weights<'_> = Weights(include_bytes!("weights.bin"));

/// A search meets its boards again in its next pass, and in that of the next move.
const CACHE_BITS: u32 = 14;
/// Fitted to whole stages. `selfplay --deaths` shows how well it holds.
const ODDS_FACTOR: f64 = 1.4;

pub(crate) struct Risks {
    /// Words with their risks. No afterstate is the empty board, so 0 is no word.
    cache: Vec<(u64, f32)>,
}

impl Risks {
    pub(crate) fn new() -> Self {
        Self { cache: vec![(0, 0.0); 1 << CACHE_BITS] }
    }

    /// Lists the legal moves, each with the risk of its afterstate.
    #[inline(always)]
    pub(crate) fn replies<'a>(
        &mut self,
        position: Position,
        list: &'a mut [Reply; 4],
    ) -> Result<&'a mut [Reply], OverflowError> {
        let replies = position.replies(list)?;
        for Reply { after, risk, .. } in replies.iter_mut() {
            let word = after.board.to_raw();
            let known = &mut self.cache[(mixed(word) >> (u64::BITS - CACHE_BITS)) as usize];
            if known.0 != word {
                *known = (word, evaluate(*after));
            }
            *risk = Self::carried(known.1, position.stage, after.stage);
        }
        Ok(replies)
    }

    #[inline(always)]
    pub(crate) fn carried(risk: f32, from: Stage, to: Stage) -> f32 {
        carried(risk, from, to, |class| WEIGHTS.tidy_risk(class))
    }
}

#[inline(never)]
pub(super) fn evaluate(afterstate: Position) -> f32 {
    let mut units = 0;
    let first = for_each_slot(afterstate, |slot| units += i32::from(WEIGHTS.get(slot)));
    risk_of(first + units as f32 * UNIT)
}

/// A 4x4 board in four bits a cell. While its tiles could make a 65536, those above a missing size are
/// halved. That keeps their order, and which are equal. Where two sizes in a row are missing, it also
/// keeps which are one step apart, so such a gap is taken first.
pub(crate) fn packed(board: &Board) -> Option<Position> {
    let mut cells = [0; 16];
    board.write_exponents(&mut cells).ok()?;
    while cells.iter().map(|&exponent| 1 << exponent.min(16)).sum::<u32>() >= 1 << 16 {
        let largest = cells.into_iter().max()?;
        // A 1024 that became a 512 would merge with the next one, unless it merges with its twin first.
        let has_twins = cells.iter().filter(|&&exponent| exponent == LARGE + 1).count() > 1;
        let gaps = (LARGE + u8::from(!has_twins)..largest).filter(|size| !cells.contains(size));
        let is_wide = |size: u8| size > LARGE && !cells.contains(&(size - 1));
        let Some(missing) = gaps.max_by_key(|&size| is_wide(size)) else { break };
        cells.iter_mut().for_each(|exponent| *exponent -= u8::from(*exponent > missing));
    }
    SmallBoard::from_exponents(4, 4, &cells).ok().map(Position::new)
}

/// A risk is that of play with no search, and discounted. In games with a search, the odds of
/// losing the stage were about [`ODDS_FACTOR`] times its odds to the power 11/8.
pub(crate) fn chance_of_surviving(risk: f32) -> f64 {
    // A loss at the next spawn has the risk `DISCOUNT`, and no chance.
    let odds = f64::from(risk) / f64::from(DISCOUNT - risk).max(0.0);
    let fourth_root = odds.sqrt().sqrt();
    1.0 / (1.0 + ODDS_FACTOR * odds * fourth_root * fourth_root.sqrt())
}
