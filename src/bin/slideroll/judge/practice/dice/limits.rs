//! The numbers and rolls that the problem allows.

use crate::dice::format::Format;
use crate::judge::practice::Case;

pub(super) const MOST_ROLLS: u16 = 1000;

pub(super) fn highest_number(format: Format) -> u16 {
    match format {
        Format::Baekjoon => 9,
        Format::Codetree => 6,
    }
}

/// Whether the numbers and the rolls are within the problem's limits.
pub fn allows(case: &Case, format: Format) -> bool {
    (1..=MOST_ROLLS).contains(&case.rolls)
        && case.numbers.iter().all(|number| (1..=highest_number(format)).contains(number))
}
