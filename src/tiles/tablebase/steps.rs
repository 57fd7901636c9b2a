//! The moves or the spawns of a batch of boards, as one list.
//!
//! How many a board has cannot be predicted. So a step is written whether or not it exists, and the
//! list grows only if it does.

use super::formation::PLACES;
use super::index::{BATCH, Index, Marked};
use super::lines::{Lines, Moved};
use crate::tiles::rows::packed::{NARROW, boxed};

/// An afterstate has a tile, so there is room for the step that is written past the last.
const MOST_STEPS: usize = BATCH * PLACES;
/// Few boards have more empty cells than this, so the loop over them mostly runs once.
const CELLS_AT_ONCE: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// Of the afterstate: after the move, or before the spawn.
    pub(super) code: u64,
    /// The board's place in its batch.
    pub(super) from: u8,
    /// The place of the empty cell, or the axis of the move.
    pub(super) by: u8,
}

pub(super) struct Steps(Box<[Step; MOST_STEPS]>);

impl Steps {
    pub(super) fn new() -> Self {
        const { assert!(BATCH <= 1 << u8::BITS) };
        Self(boxed(vec![Step::default(); MOST_STEPS]))
    }

    /// The moves after which the game goes on. `on_board` hears of each board whether a move wins.
    #[inline(always)]
    pub(super) fn moves(
        &mut self,
        lines: &Lines,
        batch: &[Marked],
        mut on_board: impl FnMut(usize, bool),
    ) -> &[Step] {
        // In one loop, each board's look-ups would wait for the count of the board before.
        let (mut all_moves, mut count) = ([[[Moved::default(); 2]; 2]; BATCH], 0);
        for (moves, marked) in all_moves.iter_mut().zip(batch) {
            *moves = lines.moves(marked.board);
        }
        for (from, (&Marked { board, .. }, moves)) in batch.iter().zip(&all_moves).enumerate() {
            let mut is_won = false;
            for (axis, moves) in moves.iter().enumerate() {
                for moved in moves {
                    self.0[count % MOST_STEPS] =
                        Step { code: moved.code(), from: from as u8, by: axis as u8 };
                    count += usize::from(moved.is_open(board));
                    is_won |= moved.is_won();
                }
            }
            on_board(from, is_won);
        }
        &self.0[..count]
    }

    /// The empty cells. `on_board` hears how many each board has.
    #[inline(always)]
    pub(super) fn empty_cells(
        &mut self,
        index: &Index,
        batch: &[Marked],
        mut on_board: impl FnMut(usize, usize),
    ) -> &[Step] {
        let mut count = 0;
        for (from, &Marked { board, .. }) in batch.iter().enumerate() {
            let (mut flags, first) = (index.empty_flags(board), count);
            debug_assert_ne!(flags, 0, "a legal move leaves an empty cell");
            loop {
                for _ in 0..CELLS_AT_ONCE {
                    let by = (flags | 1 << 63).trailing_zeros() as u8 / NARROW as u8;
                    self.0[count % MOST_STEPS] = Step { code: board.code, from: from as u8, by };
                    count += usize::from(flags != 0);
                    flags &= flags.wrapping_sub(1);
                }
                if flags == 0 {
                    break;
                }
            }
            on_board(from, count - first);
        }
        &self.0[..count]
    }
}

impl Step {
    /// The code of the state with `exponent` in the empty cell.
    #[inline(always)]
    pub(super) fn spawned(self, index: &Index, exponent: u8) -> u64 {
        self.code + u64::from(exponent) * index.units[usize::from(self.by) % PLACES].code
    }
}
