//! What the ends of a formation's game are worth, where a win is not simply 1 and all else 0.

use super::formation::{Formation, SIDE};
use crate::tiles::boards::{SmallBoard, TileBoard};
use crate::tiles::rows::packed::NARROW;

/// Only for a 4x4 formation with one drawing and a goal. `T` is a table, or whatever names one.
#[derive(Clone, Copy)]
pub(crate) struct Endings<T> {
    /// After a win, the new tile is locked too. The win is worth the mean of what these tables make
    /// of that afterstate, or 1 if there are none.
    pub(crate) next: T,
    /// The worth of a win whose afterstate does not fit them. With `None`, that move is forbidden.
    pub(crate) misfit: Option<f64>,
    /// The places of two locked tiles that are equal and touch. A move that merges them is a win.
    pub(crate) twins: Option<[usize; 2]>,
    /// The worth of a board whose legal moves are all forbidden, by its empty cells. The last is for any more.
    pub(crate) dead_ends: [f64; 5],
    /// Whether any board may start a game. Another table's wins lead to many that this one's own games
    /// never reach, and working each of those out would take longer than solving them all.
    pub(crate) starts_anywhere: bool,
}

impl<T> Endings<T> {
    pub(crate) fn with_next<U>(&self, next: U) -> Endings<U> {
        let Self { misfit, twins, dead_ends, starts_anywhere, .. } = *self;
        Endings { next, misfit, twins, dead_ends, starts_anywhere }
    }

    /// 0 if moves along the rows merge the twins, and 1 if those along the columns do.
    pub(super) fn merging_axis(&self) -> Option<usize> {
        self.twins.map(|[first, second]| usize::from(first.abs_diff(second) == SIDE))
    }

    /// The worth of a board that has no allowed move.
    #[inline(always)]
    pub(super) fn dead_end(&self, empty_cells: usize, has_legal_move: bool) -> f64 {
        if has_legal_move { self.dead_ends[empty_cells.min(self.dead_ends.len() - 1)] } else { 0.0 }
    }

    /// [`dead_end`](Self::dead_end) for the builder's words, which have nothing in their locked cells.
    pub(super) fn dead_end_of_word(&self, formation: &Formation) -> impl Fn(u64) -> f64 {
        // A chequer of 16384 and 32768 merges with nothing.
        let chequer = |place: usize| 14 + (place / SIDE + place) as u64 % 2;
        debug_assert!(formation.largest_held().iter().all(|&exponent| exponent < 14));
        let locked = formation.places().filter(|&place| formation.drawings[0][place].is_locked);
        let locked: u64 = locked.map(|place| chequer(place) << (NARROW * place)).sum();
        move |word| {
            let board = <SmallBoard>::from_raw(word | locked).expect("any word is a 4x4 board");
            self.dead_end(board.empty_count(), self.twins.is_some() || !board.is_game_over())
        }
    }
}
