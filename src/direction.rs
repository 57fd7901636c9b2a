/// A move of the tiles, or a heading of the die. North is up.
///
/// Directions sort as `Left < Up < Right < Down`, which is also clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Toward column 0: west.
    Left,
    /// Toward row 0: north.
    Up,
    /// Away from column 0: east.
    Right,
    /// Away from row 0: south.
    Down,
}

impl Direction {
    /// The four directions, in order.
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    /// This direction's place in [`Direction::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The direction whose index is in the low two bits.
    #[inline]
    pub(crate) const fn from_low_bits(bits: usize) -> Self {
        match bits % 4 {
            0 => Self::Left,
            1 => Self::Up,
            2 => Self::Right,
            _ => Self::Down,
        }
    }

    /// A quarter turn clockwise.
    #[inline]
    #[must_use]
    pub const fn clockwise(self) -> Self {
        Self::from_low_bits(self.index() + 1)
    }

    /// A half turn.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::from_low_bits(self.index() + 2)
    }

    /// A quarter turn anticlockwise.
    #[inline]
    #[must_use]
    pub const fn anticlockwise(self) -> Self {
        Self::from_low_bits(self.index() + 3)
    }

    /// Whether this is `Left` or `Right`.
    #[inline]
    pub const fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// `L`, `U`, `R` or `D`.
    pub const fn letter(self) -> char {
        ['L', 'U', 'R', 'D'][self.index()]
    }

    /// `W`, `N`, `E` or `S`.
    pub const fn compass_letter(self) -> char {
        ['W', 'N', 'E', 'S'][self.index()]
    }

    /// The direction with this [`letter`](Self::letter), in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter().eq_ignore_ascii_case(&letter))
    }

    /// The direction with this [`compass_letter`](Self::compass_letter), in either case.
    pub fn from_compass_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|heading| heading.compass_letter().eq_ignore_ascii_case(&letter))
    }
}
