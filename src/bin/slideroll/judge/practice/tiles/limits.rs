//! The tiles that the problem allows.

use crate::judge::practice::Case;

pub(super) const LARGEST_TILE: u16 = 1024;

/// Whether the tiles are within the problem's limits, given that they are powers of two.
pub fn allows(case: &Case) -> bool {
    let mut tiles = case.numbers.iter().filter(|&&tile| tile != 0).peekable();
    tiles.peek().is_some() && tiles.all(|tile| (2..=LARGEST_TILE).contains(tile))
}
