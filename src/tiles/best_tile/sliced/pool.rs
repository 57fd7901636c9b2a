//! Moving the lanes that the bound has left into the free lanes of another batch.
//!
//! No portable instruction gathers bits. But rotating a plane moves every lane, and some rotation puts
//! many of them on free ones. A few rotations, each with its mask, place nearly all in one pass:
//!
//! ```text
//! live 0110, free 1010     not rotated    0110 & 1010 = 0010     lane 1 stays lane 1
//!                          rotated by 1   1000 & 1000 = 1000     lane 2 becomes lane 3
//! ```

use std::ops::Range;

use super::batch::{Batch, Facts, Grid};
use super::plane::{LANES, NONE, Numbers, Plane};

/// More of these place a few more lanes, and slow every plane down.
const MOST_ROTATIONS: usize = 5;
/// Each is the best of this many.
const TRIES: u32 = 16;

/// Where some lanes go.
pub(super) struct Placement {
    /// Rotations, each with the lanes that it fills. The first is by 0.
    groups: [(u32, Plane); MOST_ROTATIONS],
    used: usize,
    /// The lanes that found no place.
    pub(super) left: Plane,
}

impl Placement {
    pub(super) fn new(mut left: Plane, mut free: Plane) -> Self {
        let (mut groups, mut used) = ([(0, NONE); MOST_ROTATIONS], 0);
        while used < MOST_ROTATIONS && left.any() && free.any() {
            let filled = |by: u32| (by, Plane(left.0.rotate_left(by)) & free);
            // Each try puts the first lane that is left on a free one, so none is in vain.
            let aimed = crate::support::bits::ones(free.0)
                .map(|lane| (lane as u32 + LANES - left.0.trailing_zeros()) % LANES);
            let best =
                || aimed.take(TRIES as usize).map(filled).max_by_key(|(_, lanes)| lanes.count());
            let (by, lanes) = if used == 0 { filled(0) } else { best().expect("a lane is free") };
            (groups[used], used) = ((by, lanes), used + 1);
            (left, free) = (left ^ Plane(lanes.0.rotate_right(by)), free ^ lanes);
        }
        Self { groups, used, left }
    }

    /// Adds the lanes to a batch, with their needs of some ranks and some of their steps.
    pub(super) fn copy(
        &self,
        (grid, facts): (&Grid, &Facts),
        [ranks, steps]: [Range<usize>; 2],
        to: &mut Batch,
    ) {
        to.grid.lines = to.grid.lines.max(grid.lines);
        for (index, &length) in grid.lengths[..grid.lines].iter().enumerate() {
            to.grid.lengths[index] = to.grid.lengths[index].max(length);
            self.copy_each(&grid.cells[index][..length], &mut to.grid.cells[index]);
        }
        self.copy_each(&facts.needs[ranks.clone()], &mut to.facts.needs[ranks]);
        self.copy_each(&facts.steps[steps.clone()], &mut to.facts.steps[steps]);
        self.copy_each(&[facts.root], std::slice::from_mut(&mut to.facts.root));
        self.copy_each(&[facts.rests], std::slice::from_mut(&mut to.facts.rests));
        to.live = self.groups.iter().fold(to.live, |live, group| live | group.1);
    }

    #[inline(always)]
    fn copy_each<const BITS: usize>(&self, from: &[Numbers<BITS>], to: &mut [Numbers<BITS>]) {
        match self.used {
            1 => self.copy_by::<BITS, 1>(from, to),
            2 => self.copy_by::<BITS, 2>(from, to),
            3 => self.copy_by::<BITS, 3>(from, to),
            _ => self.copy_by::<BITS, MOST_ROTATIONS>(from, to),
        }
    }

    #[inline(never)]
    fn copy_by<const BITS: usize, const USED: usize>(
        &self,
        from: &[Numbers<BITS>],
        to: &mut [Numbers<BITS>],
    ) {
        for (&from, to) in from.iter().zip(to) {
            let mut sum = to.zip(from, |old, new| old | new & self.groups[0].1);
            for &(by, lanes) in &self.groups[1..USED] {
                sum = sum.zip(from, |old, new| old | Plane(new.0.rotate_left(by)) & lanes);
            }
            *to = sum;
        }
    }
}
