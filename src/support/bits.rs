/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = bits.trailing_zeros() as usize % 64;
        bits &= bits.checked_sub(1)?;
        Some(position)
    })
}

#[inline]
pub(crate) const fn bit_length(number: u64) -> u8 {
    (u64::BITS - number.leading_zeros()) as u8
}

/// Swaps the bits of `mask` with those `distance` higher: with mask `0x0f` and distance 8,
/// `0x1234` gives `0x1432`.
#[inline(always)]
pub(crate) const fn delta_swap(word: u64, mask: u64, distance: usize) -> u64 {
    let delta = (word ^ word >> distance) & mask;
    word ^ delta ^ delta << distance
}

/// Swaps the bits of `mask` in `second` with those `distance` higher in `first`: with mask `0x0f`
/// and distance 4, `0x12` and `0x34` give `0x42` and `0x31`.
#[inline(always)]
pub(crate) const fn delta_swap_between(
    [first, second]: [u64; 2],
    mask: u64,
    distance: usize,
) -> [u64; 2] {
    let delta = (first >> distance ^ second) & mask;
    [first ^ delta << distance, second ^ delta]
}
