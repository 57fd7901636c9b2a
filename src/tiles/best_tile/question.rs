//! The one question that the search answers.

use super::ranks::{Rank, Ranks};
use crate::Direction;

/// Can a tile of rank `target` be made within `moves`?
#[derive(Clone)]
pub(super) struct Question {
    pub(super) ranks: Ranks,
    pub(super) moves: u8,
    /// Above the board's top rank, and at most its `ceiling`.
    pub(super) target: Rank,
    /// A higher rank is welcome, up to this one, which is at most the ceiling too.
    pub(super) enough: Rank,
}

/// Has neither part only if the search was stopped.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer {
    /// A rank of `target` or more, with a play whose last move makes it.
    pub(super) made: Option<(Rank, Path)>,
    /// Whether it is proven that no higher rank can be made, or not even `target` if none was.
    pub(super) nothing_higher: bool,
}

impl Answer {
    /// Adds what another thread found. Both are true, so the higher rank and any proof stand.
    pub(super) fn combine(&mut self, other: Self) {
        if other.made.map(|(rank, _)| rank) > self.made.map(|(rank, _)| rank) {
            self.made = other.made;
        }
        self.nothing_higher |= other.nothing_higher;
    }
}

/// Up to 255 moves, two bits each.
#[derive(Clone, Copy)]
pub(super) struct Path {
    moves: [u8; 64],
    length: u8,
}

impl Path {
    pub(super) const EMPTY: Self = Self { moves: [0; 64], length: 0 };

    #[inline]
    pub(super) fn push(&mut self, direction: Direction) {
        self.moves[usize::from(self.length / 4)] |= (direction as u8) << (self.length % 4 * 2);
        self.length += 1;
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Direction> {
        (0..usize::from(self.length)).map(|index| {
            Direction::from_low_bits(usize::from(self.moves[index / 4]) >> (index % 4 * 2))
        })
    }
}
