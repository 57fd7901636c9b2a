//! What a move gives, and sets of moves.

use std::fmt;

use crate::{Direction, Random};

/// The result of one move, before any tile spawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slide<B> {
    /// The afterstate.
    pub board: B,
    /// The sum of the tiles that the merges made: the game's score for this move.
    pub reward: u64,
    /// Whether the board changed, which makes the move legal.
    pub moved: bool,
}

/// A set of moves. It iterates in the order of [`Direction::ALL`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MoveSet(u8);

/// Twelve divides evenly among one to four members, so one of twelve equally likely words can hold
/// a fair choice for every set, in two bits each. The word is then drawn before the set is known.
const CHOICES: [u32; 12] = {
    let mut table = [0; 12];
    let mut index: usize = 0;
    while index < 12 * 15 {
        let (draw, set) = (index / 15, index % 15 + 1);
        let (mut rest, mut skipped) = (set as u32, 0);
        while skipped < draw as u32 % set.count_ones() {
            (rest, skipped) = (rest & (rest - 1), skipped + 1);
        }
        table[draw] |= rest.trailing_zeros() << (2 * set);
        index += 1;
    }
    table
};

impl MoveSet {
    pub(crate) const ALL: Self = Self(0b1111);

    /// The moves that change the board, from [`TileBoard::slides`](super::TileBoard::slides).
    #[inline]
    pub fn legal_in<B>(slides: &[Slide<B>; 4]) -> Self {
        Self::from_flags(slides.each_ref().map(|slide| slide.moved))
    }

    #[inline]
    pub(crate) fn from_flags(flags: [bool; 4]) -> Self {
        let [left, up, right, down] = flags.map(u8::from);
        Self(left | up << 1 | right << 2 | down << 3)
    }

    /// The set as a mask: bit [`Direction::index`] for each move, so left is 1, up 2, right 4
    /// and down 8.
    #[inline]
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// The set with this [mask](Self::to_bits), or `None` if it is above 15.
    #[inline]
    pub const fn from_bits(bits: u8) -> Option<Self> {
        if bits >> Direction::ALL.len() == 0 { Some(Self(bits)) } else { None }
    }

    /// For each of [`Direction::ALL`], whether the set holds it.
    #[inline]
    pub fn to_flags(self) -> [bool; 4] {
        Direction::ALL.map(|direction| self.contains(direction))
    }

    /// Whether the set holds `direction`.
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction.index() & 1 == 1
    }

    /// The number of moves.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no move.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The moves, in order.
    #[inline]
    pub fn iter(self) -> MoveSetIter {
        MoveSetIter(self)
    }

    /// One of the moves, each equally likely, or `None` if there is none.
    #[inline]
    pub fn choose<R: Random + ?Sized>(self, rng: &mut R) -> Option<Direction> {
        if self.is_empty() {
            return None;
        }
        let draw = (u128::from(rng.random_word()) * CHOICES.len() as u128) >> 64;
        Some(Direction::from_low_bits((CHOICES[draw as usize] >> (2 * self.0)) as usize))
    }
}

impl fmt::Debug for MoveSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

impl FromIterator<Direction> for MoveSet {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        Self(directions.into_iter().fold(0, |set, direction| set | 1 << direction.index()))
    }
}

impl IntoIterator for MoveSet {
    type Item = Direction;
    type IntoIter = MoveSetIter;

    #[inline]
    fn into_iter(self) -> MoveSetIter {
        self.iter()
    }
}

/// The moves of a [`MoveSet`].
#[derive(Clone, Debug)]
pub struct MoveSetIter(MoveSet);

impl Iterator for MoveSetIter {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let set = self.0.0;
        self.0.0 = set & set.checked_sub(1)?;
        Some(Direction::from_low_bits(set.trailing_zeros() as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for MoveSetIter {}
impl std::iter::FusedIterator for MoveSetIter {}
