//! Moves as mistaken programs make them.

use slideroll::Direction;
use slideroll::tiles::MoveSet;

/// A square board's tiles in reading order.
pub type Tiles = Vec<u32>;

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    None,
    /// A merged tile merges with the next one to arrive: 2 2 4 gives 8.
    MergesOnward,
    /// It also merges with the tile ahead: 4 2 2 gives 8.
    MergesBothWays,
    /// The move repeats until nothing changes.
    Repeats,
    PairsFromFarEnd,
    /// Only tiles that touch before the move merge.
    GapBlocks,
    /// Gaps left by merges stay open.
    LeavesGaps,
    WrittenReversed,
}

/// A slip, and the directions that have it.
#[derive(Clone, Copy)]
pub struct Mover(pub Slip, pub MoveSet);

impl Mover {
    pub fn always(slip: Slip) -> Self {
        Self(slip, Direction::ALL.into_iter().collect())
    }

    pub fn apply(self, tiles: &Tiles, direction: Direction) -> Tiles {
        let slip = if self.1.contains(direction) { self.0 } else { Slip::None };
        let side = tiles.len().isqrt();
        let place = |line: usize, distance: usize| match direction {
            Direction::Left => line * side + distance,
            Direction::Right => line * side + side - 1 - distance,
            Direction::Up => distance * side + line,
            Direction::Down => (side - 1 - distance) * side + line,
        };
        let mut after = vec![0; tiles.len()];
        let mut line = Vec::with_capacity(side);
        for index in 0..side {
            line.extend((0..side).map(|distance| tiles[place(index, distance)]));
            slip.slide(&mut line);
            for (distance, tile) in line.drain(..).enumerate() {
                after[place(index, distance)] = tile;
            }
        }
        after
    }
}

impl Slip {
    /// Slides a line toward its start. Trailing empty cells may be dropped.
    fn slide(self, line: &mut Vec<u32>) {
        if self != Self::GapBlocks {
            close_gaps(line);
        }
        match self {
            Self::None | Self::GapBlocks | Self::WrittenReversed | Self::LeavesGaps => {
                merge_neighbours(line)
            }
            Self::PairsFromFarEnd => {
                line.reverse();
                merge_neighbours(line);
                line.reverse();
            }
            Self::Repeats => {
                while line.windows(2).any(|pair| pair[0] == pair[1]) {
                    Self::None.slide(line);
                }
            }
            Self::MergesOnward | Self::MergesBothWays => {
                for mut tile in std::mem::take(line) {
                    let mut merges = 0;
                    while line.last() == Some(&tile)
                        && (merges == 0 || self == Self::MergesBothWays)
                    {
                        line.pop();
                        (tile, merges) = (2 * tile, merges + 1);
                    }
                    line.push(tile);
                }
            }
        }
        if self != Self::LeavesGaps {
            close_gaps(line);
        }
        if self == Self::WrittenReversed {
            line.reverse();
        }
    }
}

fn close_gaps(line: &mut Vec<u32>) {
    line.retain(|&tile| tile != 0);
}

fn merge_neighbours(line: &mut [u32]) {
    for index in 1..line.len() {
        if line[index - 1] == line[index] {
            (line[index - 1], line[index]) = (2 * line[index], 0);
        }
    }
}
