use std::fmt;
use std::str::FromStr;

/// A move of the tiles, or a heading of the die. North is up.
///
/// Directions sort as `Left < Up < Right < Down`, which is also clockwise.
///
/// A direction prints as `left`, `up`, `right` or `down`. It parses from those words, from `west`,
/// `north`, `east` and `south`, and from the first letter of any of them, in either case.
///
/// ```
/// use slideroll::Direction;
///
/// assert_eq!(Direction::Up.to_string(), "up");
/// assert_eq!(["Up", "u", "NORTH", "N"].map(str::parse), [const { Ok(Direction::Up) }; 4]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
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

/// The text names no [`Direction`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected left, up, right, down, west, north, east or south, or the first letter of one")]
#[non_exhaustive]
pub struct ParseDirectionError;

/// By [`Direction::index`].
const WORDS: [&str; 4] = ["left", "up", "right", "down"];
const COMPASS_WORDS: [&str; 4] = ["west", "north", "east", "south"];

impl Direction {
    /// The four directions, in order.
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    /// This direction's place in [`Direction::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The direction with this [`index`](Self::index), or `None` from 4 on.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::ALL.len() { Some(Self::from_low_bits(index)) } else { None }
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
}

impl fmt::Display for Direction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(WORDS[self.index()])
    }
}

impl FromStr for Direction {
    type Err = ParseDirectionError;

    fn from_str(text: &str) -> Result<Self, ParseDirectionError> {
        let spells =
            |word: &str| text.eq_ignore_ascii_case(word) || text.eq_ignore_ascii_case(&word[..1]);
        Self::ALL
            .into_iter()
            .find(|direction| {
                spells(WORDS[direction.index()]) || spells(COMPASS_WORDS[direction.index()])
            })
            .ok_or(ParseDirectionError)
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::{Down, Left, Right, Up};
    use super::*;

    #[test]
    fn every_spelling_parses() {
        for (direction, spellings) in [
            (Left, "left LEFT l L West w W"),
            (Up, "up UP u U North n N"),
            (Right, "right RIGHT r R East e E"),
            (Down, "down DOWN d D South s S"),
        ] {
            for text in spellings.split(' ') {
                assert_eq!(text.parse(), Ok(direction), "{text}");
            }
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", " ", "a", "0", "le", "LU", "upward", " up", "위"] {
            assert_eq!(text.parse::<Direction>(), Err(ParseDirectionError), "{text}");
        }
    }

    #[test]
    fn directions_print_as_words() {
        assert_eq!(format!("{Left} {Up:>4} {Right} {Down}"), "left   up right down");
    }

    #[test]
    fn only_four_indices_are_directions() {
        assert_eq!([0, 1, 2, 3].map(Direction::from_index), [Left, Up, Right, Down].map(Some));
        assert_eq!([4, usize::MAX].map(Direction::from_index), [None; 2]);
    }
}
