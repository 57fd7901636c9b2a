//! The bounds of `rules::one_move` and `rules::two_moves`, on one plane of *marks* for each cell.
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

use super::batch::{Grid, Line, MOST_SIDE, Need};
use super::plane::{ALL, Counter, NONE, Numbers, Plane, with_rank};

/// The first shifts write up to this many places before a line's start.
const MARGIN: usize = 4;

/// A plane for each place of a line, after the margin.
type Places = [Plane; MARGIN + MOST_SIDE + 2];
/// Quotas of 8 or more are seldom what decides a lane.
type Few = Counter<3>;
/// The cells that a line lacks after its move, of those that the longest had before.
type Lacking = Numbers<5>;

pub(super) struct Bound {
    /// For each line: its marks from the forward wall, those from the back wall, and its empty places.
    forward: [Places; MOST_SIDE],
    back: [Places; MOST_SIDE],
    empty: [Places; MOST_SIDE],
    /// What [`mark`] and [`settle`] say of the cells of one line.
    cells: [[Plane; 2]; MOST_SIDE],
    /// For each two cells of the grid: whether they hold a merge of the rank below, and of the rank.
    merges: [[Plane; 2]; MOST_SIDE * MOST_SIDE / 2],
}

impl Bound {
    pub(super) const NEW: Self = {
        let places = [[NONE; MARGIN + MOST_SIDE + 2]; MOST_SIDE];
        let (cells, merges) = ([[NONE; 2]; MOST_SIDE], [[NONE; 2]; MOST_SIDE * MOST_SIDE / 2]);
        Self { forward: places, back: places, empty: places, cells, merges }
    };

    /// The live lanes that may meet both quotas: that of the rank below on their own move, and that of
    /// `rank` on the next.
    #[inline(never)]
    pub(super) fn may_meet(
        &mut self,
        grid: &Grid,
        rank: usize,
        [own, next]: [Need; 2],
        live: Plane,
    ) -> Plane {
        let longest = grid.longest_from().map(|length| length.next_multiple_of(2));
        let (mut along, mut unknown, mut all_pairs) = (Few::ZERO, NONE, 0);
        // Lines are counted across in twos.
        for index in 0..grid.lines.next_multiple_of(2) {
            let length =
                if index < grid.lines { grid.lengths[index].next_multiple_of(2) } else { 0 };
            let (forward, back) = (&mut self.forward[index], &mut self.back[index]);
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
                // more, and such a lane is taken to meet `next`.
                if length > 16 {
                    unknown |= (lacking.0[3] | lacking.0[4]) & line[16].nonzero();
                }
                let back = &mut back[MARGIN..][..length];
                mirror(&forward[MARGIN..][..length], lacking, back, &mut along);
                for bit in (3..5).filter(|&bit| (lacking.0[bit] & live).any()) {
                    for place in 0..length {
                        let farther = back.get(place + (1 << bit)).copied().unwrap_or(NONE);
                        back[place] = lacking.0[bit].select(farther, back[place]);
                    }
                }
                write_empty(lacking, length, &mut self.empty[index]);
                all_pairs += length / 2;
            }
            for place in MARGIN + length..MARGIN + longest[index & !1] {
                (forward[place], back[place], self.empty[index][place]) = (NONE, NONE, ALL);
            }
        }

        let ([below, of_rank], [first, last]) =
            (count(&self.merges[..all_pairs]), self.pairs_across(&longest, grid.lines));
        // A lane stays if its own merges meet `own`, and those of `rank` with the best count of pairs meet `next`.
        let left = of_rank.taken_from(next);
        let misses = |pairs: Few| pairs.taken_from(left).nonzero();
        live & !below.taken_from(own).nonzero()
            & (unknown | !(misses(along) & misses(first) & misses(last)))
    }

    /// The pairs of marks in the columns on each wall. A mark waits for the next tile, over any empty places.
    #[inline(never)]
    fn pairs_across(&self, longest: &[usize; MOST_SIDE + 2], lines: usize) -> [Few; 2] {
        let (mut pairs, mut height) = ([Few::ZERO; 2], lines.div_ceil(2));
        for place in MARGIN..MARGIN + longest[0].min(MOST_SIDE) {
            while MARGIN + longest[2 * height - 2] <= place {
                height -= 1;
            }
            let mut waits = [NONE; 2];
            for two in 0..height.min(MOST_SIDE / 2) {
                // Two lines end at most one pair.
                let mut ends_pair = [NONE; 2];
                for line in [2 * two, 2 * two + 1] {
                    for (wall, mark) in
                        [self.forward[line][place], self.back[line][place]].into_iter().enumerate()
                    {
                        ends_pair[wall] |= waits[wall] & mark;
                        waits[wall] = waits[wall].select(self.empty[line][place], mark);
                    }
                }
                pairs[0].increment(ends_pair[0]);
                pairs[1].increment(ends_pair[1]);
            }
        }
        pairs
    }
}

/// For each cell of a line of twice as many as `merges`: whether it is marked, and whether it is a hole.
/// Empty cells count as holes too, which moves no mark, and makes the holes all that the line lacks.
#[inline(never)]
fn mark<const RANK: usize, const BELOW: usize>(
    line: &Line,
    merges: &mut [[Plane; 2]],
    cells: &mut [[Plane; 2]; MOST_SIDE],
) {
    let (mut absorbed, mut follows_equal) = (NONE, NONE);
    let pairs = merges.len().min(MOST_SIDE / 2);
    for (pair, merges) in merges[..pairs].iter_mut().enumerate() {
        for cell in [2 * pair, 2 * pair + 1] {
            // Empty cells may merge too, since they are holes anyway.
            let (tile, equals_next) = (line[cell], !line[cell].differs(line[cell + 1]));
            let (has_rank, is_below) =
                (tile.is::<RANK>(), if BELOW > 0 { tile.is::<BELOW>() } else { NONE });
            let marked = !absorbed & (has_rank | is_below & (equals_next | follows_equal));
            cells[cell] = [marked, absorbed | !tile.nonzero()];
            // A merge covers one cell at an odd index, and only that cell's entry stays.
            *merges = [is_below, has_rank].map(|lanes| lanes & (equals_next | absorbed));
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

/// Counts the pairs along a line, and lists its marks from the back wall as far as the low three bits of
/// `lacking` go.
#[inline(never)]
fn mirror(marks: &[Plane], lacking: Lacking, back: &mut [Plane], along: &mut Few) {
    let [by_1, by_2, by_4, ..] = lacking.0;
    // Each shift keeps what the one before it gave for the last cells.
    let (mut pairs, mut last, mut last_by_1, mut last_by_2) =
        (*along, NONE, [NONE; 2], [[NONE; 2]; 2]);
    for (&[even, odd], back) in
        marks.as_chunks().0.iter().zip(back.as_chunks_mut().0.iter_mut().rev())
    {
        let once = [by_1.select(last, even), by_1.select(even, odd)];
        let twice = [0, 1].map(|cell| by_2.select(last_by_1[cell], once[cell]));
        *back = [1, 0].map(|cell| by_4.select(last_by_2[0][cell], twice[cell]));
        // Pairs that merge have different even cells, so this counts at least as many.
        pairs.increment(even & (last | odd));
        (last, last_by_1, last_by_2) = (odd, once, [last_by_2[1], twice]);
    }
    *along = pairs;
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

#[inline(never)]
fn count(merges: &[[Plane; 2]]) -> [Few; 2] {
    let mut counts = [Few::ZERO; 2];
    for &[below, of_rank] in merges {
        counts[0].increment(below);
        counts[1].increment(of_rank);
    }
    counts
}
