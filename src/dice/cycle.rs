//! Any number of rolls at once.
//!
//! There are finitely many poses, so every walk ends in a cycle. Reversals let two poses lead to
//! one, so a tail may come first. Brent's method finds the cycle in constant memory, where a table
//! of poses would dwarf the grid.

use super::{Pose, Walk};

const MARKERS: usize = 64;
/// A cell's marker is this many places on from that of the cell above. It shares no factor with
/// `MARKERS`, so the cells of a column spread over all of them, as those of a row do.
const MARKERS_PER_ROW: usize = 7;

/// Where some number of rolls ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finish {
    /// The total points. It stays under 2<sup>100</sup>.
    pub score: u128,
    /// The die after the last roll and its turn.
    pub pose: Pose,
}

/// How a walk repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cycle {
    /// The rolls before the first pose that comes again.
    pub tail: u64,
    /// The rolls in one lap.
    pub length: u64,
    /// The points in one lap.
    pub score: u128,
}

/// A die on its way.
#[derive(Clone, Copy)]
struct Runner {
    pose: Pose,
    rolls: u64,
    score: u128,
}

impl Walk<'_> {
    /// The score and the pose after `rolls` rolls. It takes no longer than a few laps of the cycle.
    pub fn after(&self, rolls: u64) -> Finish {
        let (mut runner, lap_start) = self.run_one_lap(rolls);
        if let Some(lap_start) = lap_start {
            let (length, left) = (runner.rolls - lap_start.rolls, rolls - runner.rolls);
            runner.score += u128::from(left / length) * (runner.score - lap_start.score);
            (0..left % length).for_each(|_| self.advance(&mut runner));
        }
        Finish { score: runner.score, pose: runner.pose }
    }

    /// The cycle that the walk ends in.
    pub fn cycle(&self) -> Cycle {
        self.cycle_within(u64::MAX)
            .unwrap_or_else(|| unreachable!("there are fewer than 2^35 poses"))
    }

    /// The cycle, if the die ends its first lap within `rolls` rolls. Unlike [`cycle`](Self::cycle),
    /// it takes no longer than a few times that many rolls.
    pub fn cycle_within(&self, rolls: u64) -> Option<Cycle> {
        // A marker is set at the first power of two that is at least the tail and the length. That
        // is under twice their sum, and the die is back at the marker one lap later.
        let (lap_end, lap_start) = self.run_one_lap(rolls.saturating_mul(3));
        let lap_start = lap_start?;
        let length = lap_end.rolls - lap_start.rolls;

        // Two dice a lap apart first meet where the cycle begins.
        let (mut behind, mut ahead) = (self.runner(), self.runner());
        (0..length).for_each(|_| self.advance(&mut ahead));
        while behind.pose != ahead.pose {
            self.advance(&mut behind);
            self.advance(&mut ahead);
        }
        let cycle = Cycle { tail: behind.rolls, length, score: lap_end.score - lap_start.score };
        (cycle.tail + length <= rolls).then_some(cycle)
    }

    /// Rolls until a pose comes again, or up to `limit`. Returns the die, and if it has run a lap,
    /// the same die a lap earlier.
    fn run_one_lap(&self, limit: u64) -> (Runner, Option<Runner>) {
        let mut runner = self.runner();
        // Brent's method needs only the latest marker. Keeping earlier ones too, by cell, finds a
        // long cycle after a short tail in one lap instead of up to three.
        let mut markers = [runner; MARKERS];
        while runner.rolls < limit {
            self.advance(&mut runner);
            let marker = &mut markers
                [(runner.pose.cell.row * MARKERS_PER_ROW + runner.pose.cell.column) % MARKERS];
            if runner.pose == marker.pose {
                return (runner, Some(*marker));
            }
            if runner.rolls.is_power_of_two() {
                *marker = runner;
            }
        }
        (runner, None)
    }

    fn runner(&self) -> Runner {
        Runner { pose: self.start(), rolls: 0, score: 0 }
    }

    #[inline(always)]
    fn advance(&self, runner: &mut Runner) {
        let step = self.step_from(runner.pose);
        *runner = Runner {
            pose: step.pose,
            rolls: runner.rolls + 1,
            score: runner.score + u128::from(step.points),
        };
    }
}
