//! The bound of `rules::two_moves`, on one plane of *marks* for each cell.
//!
//! A tile is marked if it may have the rank that is due next, after either of the node's own moves. The
//! marks are shifted to where their tiles come to rest, and their pairs are counted along the lines, and
//! across them on both walls. One lane, where 8 is due next:
//!
//! ```text
//! line            2 2 8 4 4
//! marked          0 0 1 1 0       the second 4 is absorbed
//! holes so far    0 1 1 1 2
//! at rest         0 1 1           one pair along
//! from the end    1 1 0
//! ```
//!
//! Both moves leave tiles in the same places (`rules::twins`), so one set of marks serves both. The node's own merges
//! of the rank are counted apart, and taken from the need. A lane is dropped if all three counts of pairs miss the rest.

use super::batch::{Grid, Line, MOST_SIDE, Need};
use super::plane::{ALL, Counter, NONE, Numbers, Plane, with_rank};

/// The first shifts write up to this many places before a line's start.
const MARGIN: usize = 4;

/// A plane for each place of a line, after the margin.
type Places = [Plane; MARGIN + MOST_SIDE + 2];
/// A count of 8 or more overflows, which keeps the lane. Such counts seldom decide one.
type Few = Counter<3>;
/// The places that a lane's line leaves empty after its move, of that line's length in the grid, rounded up to even.
type Lacking = Numbers<5>;

/// A line after its move.
#[derive(Clone, Copy)]
struct Settled {
    /// From the forward wall, and from the back wall.
    marks: [Places; 2],
    empty: Places,
}

pub(super) struct Bound {
    lines: [Settled; MOST_SIDE],
    /// What [`mark`] and [`settle`] say of the cells of one line.
    cells: [[Plane; 2]; MOST_SIDE],
    /// For each two cells of the grid, and one more: whether they hold a merge of the rank.
    merges: [Plane; MOST_SIDE * MOST_SIDE / 2 + 1],
}

impl Bound {
    pub(super) const NEW: Self = {
        let places = [NONE; MARGIN + MOST_SIDE + 2];
        let (cells, merges) = ([[NONE; 2]; MOST_SIDE], [NONE; MOST_SIDE * MOST_SIDE / 2 + 1]);
        Self { lines: [Settled { marks: [places; 2], empty: places }; MOST_SIDE], cells, merges }
    };

    /// The live lanes that may make the `needed` merges of `rank` in their own move and the next.
    #[inline(never)]
    pub(super) fn may_meet(
        &mut self,
        grid: &Grid,
        rank: usize,
        needed: Need,
        live: Plane,
    ) -> Plane {
        let (longest, mut unknown, mut all_pairs) = (grid.longest_from(), NONE, 0);
        // Pairs are counted in squares of two lines and two places.
        let lines = &mut self.lines[..grid.lines.next_multiple_of(2)];
        for (index, Settled { marks: [forward, back], empty }) in lines.iter_mut().enumerate() {
            let length =
                if index < grid.lines { grid.lengths[index].next_multiple_of(2) } else { 0 };
            if length > 0 {
                let merges = &mut self.merges[all_pairs..][..length / 2];
                let line = &grid.cells[index];
                with_rank!(rank, mark(line, merges, &mut self.cells));
                let lacking = settle(&mut self.cells[..length], forward);
                // Four merges take eight tiles, so only the marks after those can have 4 holes before them.
                let has_far = |[marked, is_far]: &[Plane; 2]| *marked & *is_far;
                let later = self.cells.get(8..length).unwrap_or_default();
                if (later.iter().map(has_far).fold(NONE, |all, far| all | far) & live).any() {
                    for cell in 4..length {
                        let moving = forward[MARGIN + cell] & self.cells[cell][1];
                        forward[MARGIN + cell] ^= moving;
                        forward[MARGIN + cell - 4] |= moving;
                    }
                }
                // No mark is shifted by 8. One that should be is at cell 16 or later, in a line that lacks 8 or
                // more, and such a lane is kept.
                if length > 16 {
                    unknown |= (lacking.0[3] | lacking.0[4]) & line[16].nonzero();
                }
                let back = &mut back[MARGIN..][..length];
                mirror(&forward[MARGIN..][..length], lacking, back);
                for bit in (3..5).filter(|&bit| (lacking.0[bit] & live).any()) {
                    let reached = length.saturating_sub(1 << bit);
                    for place in 0..reached {
                        back[place] = lacking.0[bit].select(back[place + (1 << bit)], back[place]);
                    }
                    back[reached..].iter_mut().for_each(|mark| *mark &= !lacking.0[bit]);
                }
                write_empty(lacking, length, empty);
                all_pairs += length / 2;
            }
            for place in MARGIN + length..MARGIN + longest[index & !1].next_multiple_of(2) {
                (forward[place], back[place], empty[place]) = (NONE, NONE, ALL);
            }
        }

        self.merges[all_pairs] = NONE;
        let mut merges = Few::ZERO;
        self.merges[..=all_pairs].as_chunks().0.iter().for_each(|&two| merges.increment_twice(two));
        let (left, lines) = (merges.taken_from(needed), lines.as_chunks().0);
        let misses = |pairs: Few| pairs.taken_from(left).nonzero();
        let across = |wall| misses(pairs_across(lines, &longest, wall));
        live & (unknown | !(misses(pairs_along(lines, &longest)) & across(0) & across(1)))
    }
}

/// Counts the marks at even places that have a marked neighbour. Each merge covers one such place, and no two share it.
#[inline(never)]
fn pairs_along(lines: &[[Settled; 2]], longest: &[usize]) -> Few {
    let mut pairs = Few::ZERO;
    for (two, longest) in lines.iter().zip(longest.iter().step_by(2)) {
        let [upper, lower] = two.each_ref().map(|line| line.marks[0][MARGIN..].as_chunks().0);
        let mut last = [NONE; 2];
        for (&[a, b], &[c, d]) in upper[..longest.div_ceil(2)].iter().zip(lower) {
            pairs.increment_twice([a & (last[0] | b), c & (last[1] | d)]);
            last = [b, d];
        }
    }
    pairs
}

/// The pairs of marks in the columns on one wall. A mark waits for the next tile, over any empty places.
/// Pairing greedily finds the most pairs, so an extra mark never lowers the count.
#[inline(never)]
fn pairs_across(lines: &[[Settled; 2]], longest: &[usize], wall: usize) -> Few {
    let (mut pairs, mut height) = (Few::ZERO, lines.len());
    for first in (0..longest[0].min(MOST_SIDE)).step_by(2) {
        while longest[2 * height - 2] <= first {
            height -= 1;
        }
        let mut waits = [NONE; 2];
        for two in &lines[..height] {
            // Two lines end at most one pair of a column.
            let mut ends_pair = [NONE; 2];
            for (line, column) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let (line, place) = (&two[line], MARGIN + first + column);
                let mark = line.marks[wall % 2][place];
                ends_pair[column] |= waits[column] & mark;
                waits[column] = waits[column].select(line.empty[place], mark);
            }
            pairs.increment_twice(ends_pair);
        }
    }
    pairs
}

/// For each cell of a line of twice as many as `merges`: whether it is marked, and whether it is a hole.
/// Empty cells count as holes too, which moves no mark, and makes the holes all that the line lacks.
#[inline(never)]
fn mark<const RANK: usize, const BELOW: usize>(
    line: &Line,
    merges: &mut [Plane],
    cells: &mut [[Plane; 2]; MOST_SIDE],
) {
    let (mut absorbed, mut follows_equal) = (NONE, NONE);
    let tiles = line.as_chunks::<2>().0.iter().zip(line[1..].as_chunks::<2>().0);
    for ((merges, cells), (tiles, nexts)) in
        merges.iter_mut().zip(cells.as_chunks_mut::<2>().0).zip(tiles)
    {
        for cell in 0..2 {
            // Empty cells may merge too, since they are holes anyway.
            let (tile, equals_next) = (tiles[cell], !tiles[cell].differs(nexts[cell]));
            let (has_rank, is_below) =
                (tile.is::<RANK>(), if BELOW > 0 { tile.is::<BELOW>() } else { NONE });
            let marked = !absorbed & (has_rank | is_below & (equals_next | follows_equal));
            cells[cell] = [marked, absorbed | !tile.nonzero()];
            // A merge covers one cell at an odd index.
            if cell == 1 {
                *merges = has_rank & (equals_next | absorbed);
            }
            (absorbed, follows_equal) = (equals_next & !absorbed, equals_next);
        }
    }
}

/// Counts the holes, and makes the shifts by 1 and by 2 of `holes` on the way. Each cell's second
/// plane becomes bit 2 of the count up to and with it, which says if a mark that has arrived there moves by 4.
#[inline(never)]
fn settle(cells: &mut [[Plane; 2]], marks: &mut Places) -> Lacking {
    let [mut by_1, mut by_2, mut by_4, mut by_8, mut by_16] = Lacking::ZERO.0;
    // The marks that stay in the last cell after the first shift, and in the two before after the second.
    let (mut unshifted, mut waiting) = (NONE, [NONE; 2]);
    let (length, places) = (cells.len().min(MOST_SIDE), marks[MARGIN - 3..].as_chunks_mut::<2>().0);
    for (cells, places) in cells.as_chunks_mut::<2>().0.iter_mut().zip(places) {
        let mut carry = NONE;
        for ([marked, hole], place) in cells.iter_mut().zip(places) {
            // A mark is no hole, so the count before its cell is its own.
            let in_last = unshifted | *marked & by_1;
            unshifted = *marked & !by_1;
            *place = waiting[0] | in_last & by_2;
            waiting = [waiting[1], in_last & !by_2];
            carry |= by_2.add(by_1.add(*hole));
            *hole = by_4 ^ carry;
        }
        // Two cells carry at most once out of the low two bits.
        by_16 |= by_8.add(by_4.add(carry));
    }
    marks[MARGIN + length - 3..][..3].copy_from_slice(&[
        waiting[0] | unshifted & by_2,
        waiting[1],
        unshifted & !by_2,
    ]);
    Numbers([by_1, by_2, by_4, by_8, by_16])
}

/// Lists the marks of a line from the back wall, as far as the low three bits of `lacking` go.
#[inline(never)]
fn mirror(marks: &[Plane], lacking: Lacking, back: &mut [Plane]) {
    let [by_1, by_2, by_4, ..] = lacking.0;
    // Each shift keeps what the one before it gave for the last cells.
    let (mut last, mut last_by_1, mut last_by_2) = (NONE, [NONE; 2], [[NONE; 2]; 2]);
    for (&[even, odd], back) in
        marks.as_chunks().0.iter().zip(back.as_chunks_mut().0.iter_mut().rev())
    {
        let once = [by_1.select(last, even), by_1.select(even, odd)];
        let twice = [0, 1].map(|cell| by_2.select(last_by_1[cell], once[cell]));
        *back = [1, 0].map(|cell| by_4.select(last_by_2[0][cell], twice[cell]));
        (last, last_by_1, last_by_2) = (odd, once, [last_by_2[1], twice]);
    }
}

/// The place that is `k` from the end is empty where more than `k` are lacking. With k = 4q + r, that is
/// where `lacking / 4 > q`, or `lacking / 4 >= q` and `lacking % 4 > r`. `fours[q]` is `lacking / 4 >= q`.
#[inline(never)]
fn write_empty(lacking: Lacking, length: usize, empty: &mut Places) {
    let [a, b, c, d, e] = lacking.0;
    let more_than = [a | b, b, a & b, NONE];
    let fours = [ALL, c | d | e, d | e, c & d | e, e, (c | d) & e, d & e, c & d & e, NONE];
    let places = empty[..MARGIN + length].as_rchunks_mut::<4>().1.iter_mut().rev();
    for (places, fours) in places.zip(fours.windows(2)).take(length.div_ceil(4)) {
        *places = [3, 2, 1, 0].map(|rest| fours[1] | fours[0] & more_than[rest]);
    }
}
