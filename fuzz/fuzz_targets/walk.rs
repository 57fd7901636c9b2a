//! The walk against the reference step by step, and its cycle against stepping.
#![no_main]

use std::collections::HashMap;

use arbitrary::Arbitrary;
use slideroll::Cell;
use slideroll::dice::{Die, Grid, Pose, Walk};
use slideroll::reference::dice::{self as naive, State};
use slideroll_fuzz::{Move, Numbers};

#[derive(Arbitrary, Debug)]
struct Input {
    rolls: (u16, u64),
    start: (u8, u8),
    heading: Move,
    faces: Option<[u8; 6]>,
    grid: Numbers<24>,
}

fn state(Pose { cell, heading, die }: Pose) -> State {
    State { row: cell.row, column: cell.column, heading, faces: die.faces() }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (rows, grid) = (&input.grid.0, Grid::from_rows(&input.grid.0).unwrap());
    let cell = Cell::new(
        usize::from(input.start.0) % grid.rows(),
        usize::from(input.start.1) % grid.columns(),
    );
    let start = Pose {
        cell,
        heading: input.heading.into(),
        die: input.faces.map_or(Die::STANDARD, Die::new),
    };
    let Ok(walk) = Walk::new(&grid, start) else {
        return assert_eq!(grid.rows().min(grid.columns()), 1);
    };

    let mut totals = vec![0];
    let mut seen = HashMap::from([(state(start), 0)]);
    let tail =
        walk.steps().zip(naive::walk(rows, state(start))).find_map(|(step, (next, points))| {
            assert_eq!((state(step.pose), step.points), (next, points));
            totals.push(totals[totals.len() - 1] + u128::from(points));
            seen.insert(next, totals.len() - 1)
        });
    let (tail, end) = (tail.unwrap(), totals.len() - 1);
    let (length, lap) = ((end - tail) as u64, totals[end] - totals[tail]);
    let cycle = walk.cycle();
    assert_eq!((cycle.tail, cycle.length, cycle.score), (tail as u64, length, lap));
    assert_eq!([end - 1, end].map(|rolls| walk.cycle_within(rolls as u64)), [None, Some(cycle)]);

    let (few, many) = (u64::from(input.rolls.0 % 4096), input.rolls.1);
    let last = naive::walk(rows, state(start))
        .take(few as usize)
        .last()
        .map_or(state(start), |(last, _)| last);
    assert_eq!(
        (walk.after(few).score, state(walk.after(few).pose)),
        (naive::score(rows, state(start), few), last)
    );
    let laps = many.saturating_sub(tail as u64) / length;
    assert_eq!(
        walk.after(many).score,
        totals[(many - laps * length) as usize] + u128::from(laps) * lap
    );
});
