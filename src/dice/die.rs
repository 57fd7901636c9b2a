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

/// Why two faces do not place a die.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The value wanted at this side is not on the die.
    #[error("the value wanted at {0:?} is not on the die")]
    Absent(Face),
    /// No rotation shows both values, as when opposite faces are wanted at adjacent sides.
    #[error("no rotation of the die shows both values at those sides")]
    Impossible,
    /// Rotations that look different show both values: a value repeats, or the sides share an axis.
    #[error("the two values leave the die's other faces undecided")]
    Ambiguous,
}

impl Die {
    /// The puzzle's die: top 1, north 2, east 3, south 5, west 4, bottom 6.
    ///
    /// **It is left-handed**: 1, 2 and 3 run clockwise around their corner. The die of UVa 810 and
    /// of AOJ's dice problems is right-handed, and no rolling turns one into the other. For those,
    /// use `Die::STANDARD.mirrored()`. From above, with north up and 6 underneath:
    ///
    /// ```text
    ///   STANDARD       STANDARD.mirrored()
    ///
    ///     +---+              +---+
    ///     | 2 |              | 5 |
    /// +---+---+---+      +---+---+---+
    /// | 4 | 1 | 3 |      | 4 | 1 | 3 |
    /// +---+---+---+      +---+---+---+
    ///     | 5 |              | 2 |
    ///     +---+              +---+
    /// ```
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
        let orientation = self.orientation.roll(direction);
        self.oriented(orientation)
    }

    /// Turns the die by any rotation, such as a spin.
    #[inline]
    #[must_use]
    pub fn rotate(self, rotation: Orientation) -> Self {
        let orientation = self.orientation.compose(rotation);
        self.oriented(orientation)
    }

    /// The mirror image: the values now at the north and south change places. That turns a
    /// left-handed die, such as [`Die::STANDARD`], into a right-handed one.
    #[must_use]
    pub const fn mirrored(mut self) -> Self {
        let north = self.orientation.face_at(Face::North);
        let south = self.orientation.face_at(Face::South);
        self.values.swap(north as usize, south as usize);
        self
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
        self.shown_at(self.orientation)
    }

    fn shown_at(&self, orientation: Orientation) -> [&T; 6] {
        Face::ALL.map(|side| self.value_at(orientation, side))
    }
}

impl<T: PartialEq> Die<T> {
    /// Turns the die so that it shows two values, each at its side.
    ///
    /// ```
    /// use slideroll::dice::{Die, Face};
    ///
    /// let die = Die::STANDARD.placed((Face::Top, 6), (Face::South, 5))?;
    /// assert_eq!(die[Face::East], 4);
    /// let die = Die::STANDARD.mirrored().placed((Face::Top, 6), (Face::South, 5))?;
    /// assert_eq!(die[Face::East], 3);
    /// # Ok::<(), slideroll::dice::PlaceError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no rotation shows both values, or if those that do differ at some other side.
    pub fn placed(self, first: (Face, T), second: (Face, T)) -> Result<Self, PlaceError> {
        let wanted = [first, second];
        if let Some(&(side, _)) = wanted.iter().find(|(_, value)| !self.values.contains(value)) {
            return Err(PlaceError::Absent(side));
        }
        // No turn is tried first, so a die that is already in place keeps its orientation.
        let mut fits = Orientation::all()
            .map(|turn| self.orientation.compose(turn))
            .filter(|&fit| wanted.iter().all(|(side, value)| self.value_at(fit, *side) == value));
        let fit = fits.next().ok_or(PlaceError::Impossible)?;
        if fits.any(|other| self.shown_at(other) != self.shown_at(fit)) {
            return Err(PlaceError::Ambiguous);
        }
        Ok(self.oriented(fit))
    }

    /// Whether some rotation makes the two dice equal.
    ///
    /// ```
    /// use slideroll::Direction;
    /// use slideroll::dice::Die;
    ///
    /// assert!(Die::STANDARD.roll(Direction::Up).is_rotation_of(&Die::STANDARD));
    /// assert!(!Die::STANDARD.mirrored().is_rotation_of(&Die::STANDARD));
    /// ```
    pub fn is_rotation_of(&self, other: &Self) -> bool {
        let shown = self.shown();
        Orientation::all().any(|orientation| other.shown_at(orientation) == shown)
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
