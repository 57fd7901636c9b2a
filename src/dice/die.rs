use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use super::{Face, Orientation};
use crate::Direction;

/// A cube with any value on each face. Index it by the [`Face`] that a value is at now. Two dice
/// are equal when they show the same values, however they got there.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::dice::{Die, Face};
///
/// //   2              2
/// // 4 1 3    ->    6 4 1
/// //   5              5
/// //   6              3
/// let mut die = Die::STANDARD.roll(Direction::Right);
/// assert_eq!(die.faces(), [4, 2, 1, 5, 6, 3]);
/// die[Face::Bottom] = 9;
/// assert_eq!(die.roll(Direction::Left)[Face::East], 9);
/// ```
#[derive(Clone, Copy)]
pub struct Die<T = u8> {
    /// By the side that each was at when the die was made.
    values: [T; 6],
    orientation: Orientation,
}

impl Die {
    /// The puzzle's die: top 1, north 2, east 3, south 5, west 4, bottom 6.
    pub const STANDARD: Self = Self::new([1, 2, 3, 5, 4, 6]);
}

impl<T> Die<T> {
    /// A die that shows these values at the top, north, east, south, west and bottom.
    pub const fn new(faces: [T; 6]) -> Self {
        Self { values: faces, orientation: Orientation::IDENTITY }
    }

    /// The values now at the top, north, east, south, west and bottom.
    pub fn faces(&self) -> [T; 6]
    where
        T: Clone,
    {
        self.shown().map(T::clone)
    }

    /// How the die has turned since it was made.
    #[inline]
    pub const fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// Tips the die over one edge.
    #[inline]
    #[must_use]
    pub fn roll(self, direction: Direction) -> Self {
        Self { orientation: self.orientation.roll(direction), ..self }
    }

    /// Turns the die by any rotation, such as a spin.
    #[inline]
    #[must_use]
    pub fn rotate(self, rotation: Orientation) -> Self {
        Self { orientation: self.orientation.compose(rotation), ..self }
    }

    #[inline]
    pub(super) fn oriented(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    #[inline]
    pub(super) fn value_at(&self, orientation: Orientation, side: Face) -> &T {
        &self.values[orientation.face_at(side) as usize]
    }

    fn shown(&self) -> [&T; 6] {
        Face::ALL.map(|side| &self[side])
    }
}

impl<T> Index<Face> for Die<T> {
    type Output = T;

    #[inline]
    fn index(&self, side: Face) -> &T {
        self.value_at(self.orientation, side)
    }
}

impl<T> IndexMut<Face> for Die<T> {
    #[inline]
    fn index_mut(&mut self, side: Face) -> &mut T {
        &mut self.values[self.orientation.face_at(side) as usize]
    }
}

impl<T: PartialEq> PartialEq for Die<T> {
    fn eq(&self, other: &Self) -> bool {
        Face::ALL.into_iter().all(|side| self[side] == other[side])
    }
}

impl<T: Eq> Eq for Die<T> {}

impl<T: Hash> Hash for Die<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shown().hash(state);
    }
}

impl<T: fmt::Debug> fmt::Debug for Die<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Die({:?})", self.shown())
    }
}
