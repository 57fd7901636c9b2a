//! Closing the holes in a line, where each lane has its own.
//!
//! A cell must move by the number of holes before it. It does so in shifts of 1, 2, 4 and so on, one
//! for each bit of that running count. Cells never collide, and the count where a cell has arrived
//! agrees with its own in all the bits that are still to come: having moved by h mod 2^k of its h, it has
//! passed at most that many holes. One lane, with `.` for a hole:
//!
//! ```text
//! cells          a . b . . c d
//! holes so far   0 1 1 2 3 3 3
//! bit 0          0 1 1 0 1 1 1     shift by 1:   a b . . c d .
//! bit 1          0 0 0 1 1 1 1     shift by 2:   a b c d . . .
//! ```

use super::batch::MOST_SIDE;
use super::plane::{NONE, Numbers, Plane};

/// Closes the same holes in some lines, whose cells there are 0. There must be a hole.
#[inline(always)]
pub(super) fn close<const BITS: usize, const LINES: usize>(
    holes: &mut [Plane],
    mut lines: [&mut [Numbers<BITS>]; LINES],
) {
    let (mut moving, mut distance, mut start) = ([NONE; MOST_SIDE], 1, 0);
    loop {
        // No cell moves before the first hole that is still counted.
        start += holes[start..].iter().take_while(|hole| !hole.any()).count();
        let from = start.saturating_sub(distance);
        let moving = &mut moving[from..holes.len()];
        let has_more = next_bit(&mut holes[from..], moving);
        lines.iter_mut().for_each(|line| shift(&mut line[from..], moving, distance));
        if !has_more {
            return;
        }
        distance *= 2;
    }
}

/// Writes the lowest bit of the running count. That leaves every second hole, to be counted by the
/// next bit. Says whether there is one.
#[inline(never)]
fn next_bit(holes: &mut [Plane], bits: &mut [Plane]) -> bool {
    let (mut odd, mut carries) = (NONE, NONE);
    for (hole, bit) in holes.iter_mut().zip(bits) {
        *hole = odd.add(*hole);
        (*bit, carries) = (odd, carries | *hole);
    }
    carries.any()
}

#[inline(never)]
fn shift<const BITS: usize>(cells: &mut [Numbers<BITS>], moving: &[Plane], distance: usize) {
    let (count, moving) = (cells.len(), &moving[..cells.len()]);
    let reached = count.saturating_sub(distance);
    for to in 0..reached {
        let (stays, comes) = (!moving[to], moving[to + distance]);
        cells[to] = cells[to].zip(cells[to + distance], |own, other| own & stays | other & comes);
    }
    for to in reached..count {
        cells[to] = cells[to].map(|own| own & !moving[to]);
    }
}
