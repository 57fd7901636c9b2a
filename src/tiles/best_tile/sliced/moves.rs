//! Both moves of a batch, and the lines across them.
//!
//! In a line with no gaps, the forward move merges a cell with the next if they are equal and the cell
//! was not just absorbed itself. The back move leaves its holes in the same places, and only raises other
//! cells (`rules::twins`): those that follow their equal, or start a pair when counted from the far end.
//! So one pass closes the holes for both. One lane:
//!
//! ```text
//! line               8 2 2 4 4 4
//! equals next        0 1 0 1 1 0
//! absorbed           0 0 1 0 1 0     closed    8 2 4 4
//! raised, forward    0 1 . 1 . 0               8 4 8 4
//! pair from the end  0 1 0 0 1 0
//! raised, back       0 1 . 0 . 1               8 4 4 8
//! ```

use super::batch::{Grid, Line, MOST_SIDE, Need};
use super::holes;
use super::plane::{ALL, Counter, NONE, Numbers, Plane, Tile, with_rank};

/// A cell's rank before the move, and whether the forward and the back move raise it.
type Marked = Numbers<6>;
const FORWARD: usize = 4;
const BACK: usize = 5;

/// The children's lines after the forward and after the back move, and the lines across those.
pub(super) struct Children {
    pub(super) along: [Grid; 2],
    pub(super) across: [Grid; 2],
    /// For each line: no live lane is shorter after the move.
    shortest: [usize; MOST_SIDE],
}

/// What a batch's move did.
pub(super) struct Moved {
    pub(super) has_merged: Plane,
    /// Where the two moves leave different lines.
    pub(super) differs: Plane,
}

/// Buffers that nothing keeps across a search of the children.
pub(super) struct Mover {
    /// For each line and each two cells: whether the one at the odd index merged. Every merge covers one such.
    merged: [[Plane; MOST_SIDE / 2]; MOST_SIDE],
    pairs: [usize; MOST_SIDE],
    marked: [Marked; MOST_SIDE],
    holes: [Plane; MOST_SIDE],
    /// By column, and then by line.
    empty: [[Plane; MOST_SIDE]; MOST_SIDE],
}

impl Children {
    pub(super) fn new(side: usize) -> Self {
        let grids = || [Grid::new(side), Grid::new(side)];
        Self { along: grids(), across: grids(), shortest: [0; MOST_SIDE] }
    }
}

/// The length of a line once the cells at its end that `is_kept` refuses are cut off.
#[inline(always)]
fn trimmed(line: &[Tile], is_kept: impl Fn(Plane) -> bool) -> usize {
    line.iter().rposition(|tile| is_kept(tile.nonzero())).map_or(0, |last| last + 1)
}

impl Mover {
    pub(super) const NEW: Self = Self {
        merged: [[NONE; MOST_SIDE / 2]; MOST_SIDE],
        pairs: [0; MOST_SIDE],
        marked: [Marked::ZERO; MOST_SIDE],
        holes: [NONE; MOST_SIDE],
        empty: [[NONE; MOST_SIDE]; MOST_SIDE],
    };

    /// Makes both moves of the live lanes.
    pub(super) fn slide(&mut self, grid: &Grid, live: Plane, children: &mut Children) -> Moved {
        let [forward, back] = &mut children.along;
        let (mut moved, mut lines) = (Moved { has_merged: NONE, differs: NONE }, 0);
        for (index, line) in grid.cells[..grid.lines].iter().enumerate() {
            let length = trimmed(&line[..grid.lengths[index]], |tiles| (tiles & live).any());
            self.pairs[index] = length.div_ceil(2);
            let has_merged = self.merge(line, index, live);
            if has_merged.any() {
                holes::close(&mut self.holes[..length], [&mut self.marked[..length]]);
            }
            moved.has_merged |= has_merged;
            moved.differs |=
                raise(&self.marked[..length], [&mut forward.cells[index], &mut back.cells[index]]);

            let length = trimmed(&forward.cells[index][..length], |tiles| (tiles & live).any());
            children.shortest[index] =
                trimmed(&forward.cells[index][..length], |tiles| tiles & live == live);
            forward.end_line(index, length);
            back.end_line(index, length);
            lines = if length > 0 { index + 1 } else { lines };
        }
        (forward.lines, back.lines) = (lines, lines);
        moved
    }

    /// Marks the cells of a line, with zeros for those that are absorbed. Gives the lanes that merge.
    #[inline(never)]
    fn merge(&mut self, line: &Line, index: usize, live: Plane) -> Plane {
        let pairs = self.pairs[index].min(MOST_SIDE / 2);
        let mut starts_pair = NONE;
        for cell in (0..2 * pairs).rev() {
            let equals_next = live & line[cell].nonzero() & !line[cell].differs(line[cell + 1]);
            starts_pair = equals_next & !starts_pair;
            (self.marked[cell].0[FORWARD], self.marked[cell].0[BACK]) = (equals_next, starts_pair);
        }
        let (mut absorbed, mut follows_equal, mut has_merged) = (NONE, NONE, NONE);
        for (pair, merged) in self.merged[index][..pairs].iter_mut().enumerate() {
            for cell in [2 * pair, 2 * pair + 1] {
                let ([a, b, c, d], [.., equals_next, starts_pair]) =
                    (line[cell].0, self.marked[cell].0);
                let marked = Numbers([a, b, c, d, equals_next, follows_equal | starts_pair])
                    .map(|plane| plane & !absorbed);
                (self.marked[cell], self.holes[cell]) = (marked, absorbed);
                *merged = marked.0[FORWARD] | absorbed;
                (absorbed, follows_equal) = (marked.0[FORWARD], equals_next);
            }
            has_merged |= *merged;
        }
        has_merged
    }

    /// What is still needed of a rank, after the merges of the last [`slide`](Self::slide) of this grid.
    pub(super) fn count(&self, grid: &Grid, rank: usize, need: Need) -> Need {
        with_rank!(rank, merges_of(self, grid)).taken_from(need)
    }

    /// Whether that slide merged any tile of this rank or more, which spares counting each.
    #[inline(never)]
    pub(super) fn merges_from(&self, grid: &Grid, rank: usize) -> bool {
        let least = [0, 1, 2, 3].map(|bit| if rank >> bit & 1 == 1 { ALL } else { NONE });
        // The highest bit that differs decides.
        let is_high = |tile: &Tile| {
            (0..4).fold(ALL, |high, bit| (tile.0[bit] ^ least[bit]).select(tile.0[bit], high))
        };
        (0..grid.lines).any(|line| {
            self.seconds(grid, line)
                .fold(NONE, |any, (tile, merged)| any | merged & is_high(tile))
                .any()
        })
    }

    /// The second of each two cells of a line, and whether it merged.
    #[inline(always)]
    fn seconds<'a>(
        &'a self,
        grid: &'a Grid,
        line: usize,
    ) -> impl Iterator<Item = (&'a Tile, Plane)> {
        let seconds = grid.cells[line].as_chunks().0.iter().map(|[_, second]| second);
        seconds.zip(self.merged[line][..self.pairs[line]].iter().copied())
    }

    /// Builds the lines across, each listed from the wall that its move went to. This spoils the lines
    /// after the back move. Gives the lanes in which some column had a gap.
    pub(super) fn turn(&mut self, children: &mut Children, live: Plane) -> Plane {
        let Children { along: [forward, back], across, shortest } = children;
        let (longest, lines) = (forward.longest_from(), forward.lines);
        for index in 0..lines {
            let (line, length) = (&forward.cells[index], forward.lengths[index]);
            // Each lane's line is shifted to the end of the longest, by the cells that it lacks.
            let mut lacking = Numbers::<5>::ZERO;
            let cells = self.empty.iter_mut().zip(line).enumerate();
            for (cell, (empty, tile)) in cells.take(longest[index]).skip(shortest[index]) {
                empty[index] = if cell < length { live & !tile.nonzero() } else { live };
                if cell < length {
                    lacking.increment(empty[index]);
                }
            }
            (0..shortest[index]).for_each(|cell| self.empty[cell][index] = NONE);
            for bit in (1..5).filter(|&bit| lacking.0[bit].any()) {
                shift_to_end(&mut back.cells[index][..length], lacking.0[bit], 1 << bit);
            }
            write_column(
                [&line[..length], &back.cells[index][..length]],
                lacking.0[0],
                index,
                across,
            );
            for grid in &mut *across {
                grid.cells[length..longest[index]]
                    .iter_mut()
                    .for_each(|line| line[index] = Tile::ZERO);
            }
        }

        let ([first, last], mut height, mut has_gap) = (across, lines, NONE);
        (first.lines, last.lines) = (longest[0], longest[0]);
        for column in 0..longest[0] {
            while longest[height - 1] <= column {
                height -= 1;
            }
            // No line before this one is too short for the column in any lane.
            let start =
                shortest[..height].iter().position(|&length| length <= column).unwrap_or(height);
            let (holes, mut has_later, mut has_hole) = (&mut self.holes[start..height], NONE, NONE);
            for (hole, &empty) in holes.iter_mut().zip(&self.empty[column][start..height]).rev() {
                *hole = empty & has_later;
                (has_hole, has_later) = (has_hole | *hole, has_later | !empty);
            }
            if has_hole.any() {
                holes::close(
                    holes,
                    [
                        &mut first.cells[column][start..height],
                        &mut last.cells[column][start..height],
                    ],
                );
            }
            has_gap |= has_hole;
            let length = trimmed(&first.cells[column][..height], |tiles| (tiles & live).any());
            first.end_line(column, length);
            last.end_line(column, length);
        }
        has_gap
    }
}

#[inline(never)]
fn merges_of<const RANK: usize, const BELOW: usize>(mover: &Mover, grid: &Grid) -> Counter<8> {
    let mut total = Counter::ZERO;
    for line in 0..grid.lines {
        let mut merges = Numbers::<4>::ZERO;
        for (tile, merged) in mover.seconds(grid, line) {
            let overflowed = merges.increment(merged & tile.is::<RANK>());
            debug_assert!(!overflowed.any());
        }
        total.add(merges);
    }
    total
}

/// Writes the lines after both moves, and gives the lanes where they differ. A rank of 15 that is
/// raised has won, so its overflow is never read.
#[inline(never)]
fn raise(marked: &[Marked], [forward, back]: [&mut Line; 2]) -> Plane {
    let mut differs = NONE;
    for ((&Numbers([a, b, c, d, by_forward, by_back]), forward), back) in
        marked.iter().zip(forward).zip(back)
    {
        let mut tiles = [Numbers([a, b, c, d]); 2];
        _ = (tiles[0].increment(by_forward), tiles[1].increment(by_back));
        [*forward, *back] = tiles;
        differs |= by_forward ^ by_back;
    }
    differs
}

/// Moves the line toward its end in some lanes, whose last cells are empty.
#[inline(never)]
fn shift_to_end(line: &mut [Tile], lanes: Plane, distance: usize) {
    let distance = distance.min(line.len());
    for to in (distance..line.len()).rev() {
        line[to] = line[to].zip(line[to - distance], |own, other| lanes.select(other, own));
    }
    line[..distance].iter_mut().for_each(|tile| *tile = tile.map(|own| own & !lanes));
}

/// Writes a line as cell `index` of the lines across. The back move's line is read from its end, after
/// one last shift by a cell in some lanes.
#[inline(never)]
fn write_column(
    [forward, back]: [&[Tile]; 2],
    shifted: Plane,
    index: usize,
    [first, last]: &mut [Grid; 2],
) {
    let (index, mut before) = (index.min(MOST_SIDE), Tile::ZERO);
    for (&tile, line) in forward.iter().zip(&mut first.cells) {
        line[index] = tile;
    }
    for (&tile, line) in back.iter().zip(last.cells[..back.len()].iter_mut().rev()) {
        line[index] = tile.zip(before, |own, other| shifted.select(other, own));
        before = tile;
    }
}
