//! Tests on all lanes of a word at once. Each answers with *flags*: the top bit of a lane.

/// Bits in a lane that holds values up to 15.
pub(crate) const NARROW: usize = 4;
/// Bits in a lane that holds a byte.
pub(crate) const WIDE: usize = 8;

pub(crate) struct Lanes<const BITS: usize>;

impl<const BITS: usize> Lanes<BITS> {
    pub(crate) const PER_WORD: usize = 64 / BITS;
    pub(crate) const MAX: u64 = (1 << BITS) - 1;
    pub(crate) const ONES: u64 = u64::MAX / Self::MAX;
    pub(crate) const FLAGS: u64 = Self::ONES << (BITS - 1);

    /// Lanes that are not 0: `0x0810` gives `0x0880`. No carry leaves a lane, so unlike the
    /// usual "has a zero" trick this is right in every lane.
    #[inline(always)]
    pub(crate) fn occupied(word: u64) -> u64 {
        (((word & !Self::FLAGS) + !Self::FLAGS) | word) & Self::FLAGS
    }

    /// [`occupied`](Self::occupied) in half the steps, for lanes whose top bits are clear.
    #[inline(always)]
    pub(crate) fn occupied_if_small(word: u64) -> u64 {
        debug_assert_eq!(word & Self::FLAGS, 0);
        (word + !Self::FLAGS) & Self::FLAGS
    }

    /// Given the cells before some neighbours and the cells after: the lanes where the second tile
    /// can go toward the first, and where the first can go toward the second.
    #[inline(always)]
    pub(crate) fn movable(first: u64, second: u64) -> [u64; 2] {
        Self::movable_by(Self::occupied, first, second)
    }

    /// [`movable`](Self::movable), for lanes whose top bits are clear.
    #[inline(always)]
    pub(crate) fn movable_if_small(first: u64, second: u64) -> [u64; 2] {
        Self::movable_by(Self::occupied_if_small, first, second)
    }

    #[inline(always)]
    fn movable_by(occupied: impl Fn(u64) -> u64, first: u64, second: u64) -> [u64; 2] {
        // Only a different tile stops a tile.
        let blocked = occupied(first) & occupied(second) & occupied(first ^ second);
        [occupied(second) ^ blocked, occupied(first) ^ blocked]
    }

    /// The largest lane of some words.
    #[inline(always)]
    pub(crate) fn largest(words: &[u64]) -> u8 {
        // The largest byte holds the largest top lane, and shifting brings up the other.
        let top_lane = |shift: usize| {
            let bytes = words.iter().flat_map(|word| (word << shift).to_le_bytes());
            bytes.fold(0, u8::max) >> (u8::BITS as usize - BITS)
        };
        if BITS == NARROW { top_lane(0).max(top_lane(NARROW)) } else { top_lane(0) }
    }

    /// Lanes that are 0.
    #[inline(always)]
    pub(crate) fn empty(word: u64) -> u64 {
        Self::occupied(word) ^ Self::FLAGS
    }

    /// Lanes that hold `value`.
    #[inline(always)]
    pub(crate) fn holding(word: u64, value: u8) -> u64 {
        Self::empty(word ^ (Self::ONES * u64::from(value)))
    }

    /// Lanes above `value`: those that would carry on adding `MAX - value`.
    #[inline(always)]
    pub(crate) fn above(word: u64, value: u8) -> u64 {
        let addend = !(Self::ONES * u64::from(value));
        let partial = (word & !Self::FLAGS) + (addend & !Self::FLAGS);
        ((word & addend) | ((word | addend) & partial)) & Self::FLAGS
    }

    /// Every bit of the flagged lanes.
    #[inline(always)]
    pub(crate) fn filled(flags: u64) -> u64 {
        flags | (flags - (flags >> (BITS - 1)))
    }

    /// The values in the flagged lanes.
    #[inline(always)]
    pub(crate) fn flagged(word: u64, mut flags: u64) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            (flags != 0).then(|| {
                let shift = flags.trailing_zeros() as usize + 1 - BITS;
                flags &= flags - 1;
                (word >> shift & Self::MAX) as u8
            })
        })
    }

    /// One bit a lane, side by side: `0x8008` gives `0b1001`.
    #[inline(always)]
    pub(crate) fn gather(flags: u64) -> u64 {
        if BITS == NARROW {
            let ones = flags >> (BITS - 1);
            // No two terms of either product overlap, so each is a handful of shifts at once.
            (ones.wrapping_mul(0x249) & 0x1e00_1e00_1e00_1e00).wrapping_mul(0x80_0800_8008) >> 48
        } else {
            flags.wrapping_mul(0x0002_0408_1020_4081) >> 56
        }
    }

    /// The lanes in the opposite order.
    #[inline(always)]
    pub(crate) fn reversed(word: u64) -> u64 {
        const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let bytes = word.swap_bytes();
        if BITS == NARROW { (bytes & LOW_NIBBLES) << 4 | (bytes >> 4 & LOW_NIBBLES) } else { bytes }
    }
}
