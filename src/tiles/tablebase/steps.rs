//! The moves or the spawns of a batch of boards, as one list.
//!
//! How many a board has cannot be predicted. So a step is written whether or not it exists, and the
//! list grows only if it does.

use super::formation::{Formation, PLACES};
use super::index::{BATCH, Index, Marked, Position};
use super::keys::Keys;
use super::lines::{Lines, Moved};
use super::moving::Moving;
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
    /// With several drawings, `code` first holds a move's word, and this its drawing.
    drawing: u16,
}

pub(super) enum Moves {
    Locked(Lines),
    Moving(Moving),
}

impl Moves {
    pub(super) fn bytes(formation: &Formation) -> usize {
        if formation.has_moving_tiles() { Moving::bytes(formation) } else { Lines::BYTES }
    }

    pub(super) fn new(formation: &Formation, keys: &Keys, index: &Index) -> Self {
        if formation.has_moving_tiles() {
            Self::Moving(Moving::new(formation, keys, &index.units))
        } else {
            Self::Locked(Lines::new(formation, &keys.digits, &index.units))
        }
    }

    /// The reward of the moves along each axis.
    #[inline(always)]
    pub(super) fn rewards(&self, board: Position) -> [u32; 2] {
        match self {
            Self::Locked(lines) => lines.rewards(board),
            Self::Moving(moving) => moving.rewards(board),
        }
    }
}

pub(super) struct Steps(Box<[Step; MOST_STEPS]>);

impl Steps {
    pub(super) fn new() -> Self {
        const { assert!(BATCH <= 1 << u8::BITS) };
        Self(boxed(vec![Step::default(); MOST_STEPS]))
    }

    /// The moves after which the game goes on, and for each board whether a move wins.
    #[inline(always)]
    pub(super) fn moves(&mut self, moves: &Moves, batch: &[Marked]) -> (&[Step], [bool; BATCH]) {
        let mut wins = [false; BATCH];
        let count = match moves {
            Moves::Locked(lines) => self.moves_by_lines(lines, batch, &mut wins),
            Moves::Moving(moving) => self.moves_by_words(moving, batch, &mut wins),
        };
        (&self.0[..count], wins)
    }

    #[inline(always)]
    fn moves_by_lines(
        &mut self,
        lines: &Lines,
        batch: &[Marked],
        wins: &mut [bool; BATCH],
    ) -> usize {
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
                        Step { code: moved.code(), from: from as u8, by: axis as u8, drawing: 0 };
                    count += usize::from(moved.is_open(board));
                    is_won |= moved.is_won();
                }
            }
            wins[from] = is_won;
        }
        count
    }

    /// Each pass drops the moves that the next need not look at.
    #[inline(never)]
    fn moves_by_words(
        &mut self,
        moving: &Moving,
        batch: &[Marked],
        wins: &mut [bool; BATCH],
    ) -> usize {
        let (mut allowed, mut open) = (0, 0);
        for (from, marked) in batch.iter().enumerate() {
            let word = moving.word(marked.board);
            for (axis, moves) in moving.moves(word).into_iter().enumerate() {
                for moved in moves {
                    let (from, by, drawing) = (from as u8, axis as u8, moving.drawing(moved));
                    self.0[allowed % MOST_STEPS] = Step { code: moved, from, by, drawing };
                    allowed += usize::from((moved != word) & (drawing != u16::MAX));
                }
            }
        }
        for index in 0..allowed {
            let step = self.0[index];
            let (is_won, is_open) = moving.verdict(step.code, step.drawing);
            wins[usize::from(step.from)] |= is_won;
            self.0[open % MOST_STEPS] = step;
            open += usize::from(is_open);
        }
        self.0[..open].iter_mut().for_each(|step| step.code = moving.code(step.code, step.drawing));
        open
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
                    self.0[count % MOST_STEPS] =
                        Step { code: board.code, from: from as u8, by, drawing: 0 };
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
