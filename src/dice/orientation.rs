//! The cube's 24 rotations, as indices into tables made at compile time.

use crate::Direction;

/// A side of a cube that rests on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Face {
    /// Facing up.
    Top,
    /// Facing [`Direction::Up`].
    North,
    /// Facing [`Direction::Right`].
    East,
    /// Facing [`Direction::Down`].
    South,
    /// Facing [`Direction::Left`].
    West,
    /// On the grid.
    Bottom,
}

use Face::{Bottom, East, North, South, Top, West};

impl Face {
    /// The six sides, in the order in which a [`Die`](super::Die) lists its values.
    pub const ALL: [Self; 6] = [Top, North, East, South, West, Bottom];
}

/// For each side, the side that its face came from.
type Permutation = [Face; 6];

const ROLL_NORTH: Permutation = [South, Top, East, Bottom, West, North];
const ROLL_EAST: Permutation = [West, North, Top, South, Bottom, East];
const COUNT: usize = Orientation::COUNT;

const fn product(first: Permutation, second: Permutation) -> Permutation {
    let mut both = first;
    let mut side = 0;
    while side < 6 {
        both[side] = first[second[side] as usize];
        side += 1;
    }
    both
}

/// A rotation's place in a list, or the list's length. Two sides fix a rotation.
const fn position(list: &[Permutation], rotation: Permutation) -> usize {
    let mut index = 0;
    while index < list.len()
        && (list[index][0] as u8 != rotation[0] as u8 || list[index][1] as u8 != rotation[1] as u8)
    {
        index += 1;
    }
    index
}

/// Everything that the two rolls generate, with the identity first.
const PERMUTATIONS: [Permutation; COUNT] = {
    let mut found = [Face::ALL; COUNT];
    let (mut count, mut step) = (1, 0);
    while step < 2 * count {
        let next = product(found[step / 2], [ROLL_NORTH, ROLL_EAST][step % 2]);
        if position(found.split_at(count).0, next) == count {
            found[count] = next;
            count += 1;
        }
        step += 1;
    }
    assert!(count == COUNT);
    found
};

const PRODUCTS: [[Orientation; COUNT]; COUNT] = {
    let mut table = [[Orientation::IDENTITY; COUNT]; COUNT];
    let mut pair = 0;
    while pair < COUNT * COUNT {
        let (first, second) = (pair / COUNT, pair % COUNT);
        table[first][second] = Orientation::of(product(PERMUTATIONS[first], PERMUTATIONS[second]));
        pair += 1;
    }
    table
};

/// By [`Direction::index`].
const ROLLS: [Orientation; 4] = {
    let (north, east) = (Orientation::of(ROLL_NORTH), Orientation::of(ROLL_EAST));
    [east.inverse(), north, east, north.inverse()]
};
const SPIN: Orientation = Orientation::of([Top, West, North, East, South, Bottom]);

/// One of the cube's 24 rotations: how a die has turned since it was set down.
///
/// ```
/// use slideroll::Direction::{Down, Right, Up};
/// use slideroll::dice::{Face, Orientation};
///
/// let rolled = Orientation::IDENTITY.roll(Right);
/// assert_eq!(rolled.face_at(Face::Top), Face::West);
/// assert_eq!(rolled.compose(rolled.inverse()), Orientation::IDENTITY);
/// assert_eq!(
///     Orientation::IDENTITY.roll(Up).roll(Right).roll(Down),
///     Orientation::IDENTITY.spin_anticlockwise(),
/// );
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Orientation(u8);

impl Orientation {
    /// The number of orientations.
    pub const COUNT: usize = 24;
    /// No rotation.
    pub const IDENTITY: Self = Self(0);

    const fn of(rotation: Permutation) -> Self {
        Self(position(&PERMUTATIONS, rotation) as u8)
    }

    /// All 24, by [`index`](Self::index).
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..COUNT as u8).map(Self)
    }

    /// A number below 24, for arrays and visited sets. Which orientation has which number may
    /// change between versions, so do not store it.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The orientation with this [`index`](Self::index), or `None` from 24 on.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < COUNT { Some(Self(index as u8)) } else { None }
    }

    /// This rotation and then `next`, both about the grid's fixed axes.
    #[inline]
    #[must_use]
    pub const fn compose(self, next: Self) -> Self {
        PRODUCTS[self.index()][next.index()]
    }

    /// The rotation that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        let mut undo = Face::ALL;
        let mut side = 0;
        while side < 6 {
            undo[self.face_at(Face::ALL[side]) as usize] = Face::ALL[side];
            side += 1;
        }
        Self::of(undo)
    }

    /// Tips the cube over one edge.
    #[inline]
    #[must_use]
    pub const fn roll(self, direction: Direction) -> Self {
        self.compose(ROLLS[direction.index()])
    }

    /// A quarter turn on the spot, clockwise from above: north goes to east.
    #[inline]
    #[must_use]
    pub const fn spin_clockwise(self) -> Self {
        self.compose(SPIN)
    }

    /// A quarter turn on the spot, anticlockwise from above.
    #[inline]
    #[must_use]
    pub const fn spin_anticlockwise(self) -> Self {
        self.compose(const { SPIN.inverse() })
    }

    /// Where the face that is now at `side` was before the rotation.
    #[inline]
    pub const fn face_at(self, side: Face) -> Face {
        PERMUTATIONS[self.index()][side as usize]
    }
}
