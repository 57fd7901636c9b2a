use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::sample::Index;
use slideroll::dice::Face::{Bottom, East, North, South, Top, West};
use slideroll::dice::{
    Connectivity, Die, Face, Grid, GridError, Orientation, PlaceError, Pose, Regions, Walk,
    WalkError,
};
use slideroll::reference::dice::{self as naive, State};
use slideroll::{Cell, Direction};

use crate::property::{Cases, grids};
use crate::random::{directions, numbers};

#[test]
fn the_orientations_form_a_group() {
    let identity = Orientation::IDENTITY;
    let looks: HashSet<_> = Orientation::all().map(|turn| Die::STANDARD.rotate(turn)).collect();
    assert_eq!(looks.len(), 24);
    assert_eq!(Orientation::from_index(24), None);
    for (index, a) in Orientation::all().enumerate() {
        assert_eq!((a.index(), Orientation::from_index(index)), (index, Some(a)));
        assert_eq!([a.compose(identity), identity.compose(a)], [a; 2]);
        assert_eq!([a.compose(a.inverse()), a.inverse().compose(a)], [identity; 2]);
        for b in Orientation::all() {
            for side in Face::ALL {
                assert_eq!(a.compose(b).face_at(side), a.face_at(b.face_at(side)));
            }
            for c in Orientation::all() {
                assert_eq!(a.compose(b).compose(c), a.compose(b.compose(c)));
            }
        }
    }
}

#[test]
fn every_roll_and_spin_moves_the_named_faces() {
    let grid = vec![vec![0; 3]; 3];
    for turn in Orientation::all() {
        let die = Die::STANDARD.rotate(turn);
        for heading in Direction::ALL {
            let start = State { row: 1, column: 1, heading, faces: die.faces() };
            assert_eq!(
                die.roll(heading).faces(),
                naive::walk(&grid, start).next().unwrap().0.faces
            );
        }
        let [top, north, east, south, west, bottom] = die.faces();
        assert_eq!(
            Die::STANDARD.rotate(turn.spin_clockwise()).faces(),
            [top, west, north, east, south, bottom]
        );
        assert_eq!(turn.spin_clockwise().spin_anticlockwise(), turn);
    }
}

#[test]
fn dice_are_equal_when_they_look_alike() {
    let rolled = Die::new(["a", "b", "c", "d", "e", "f"]).roll(Direction::Up);
    assert_eq!(HashSet::from([rolled, Die::new(rolled.faces())]).len(), 1);
    assert_ne!(rolled, rolled.roll(Direction::Up));
}

#[test]
fn a_mirror_swaps_what_is_now_north_and_south() {
    const RIGHT_HANDED: Die = Die::STANDARD.mirrored();
    assert_eq!(RIGHT_HANDED.faces(), [1, 5, 3, 2, 4, 6]);
    for turn in Orientation::all() {
        let die = Die::STANDARD.rotate(turn);
        let [top, north, east, south, west, bottom] = die.faces();
        assert_eq!(die.mirrored().faces(), [top, south, east, north, west, bottom]);
        assert_eq!(die.mirrored().orientation(), turn);
    }
}

#[test]
fn the_top_and_front_give_the_right_side_by_handedness() {
    for (top, front, right) in [(1, 2, 3), (2, 3, 1), (6, 5, 3), (1, 3, 5), (3, 2, 6), (5, 1, 3)] {
        let east = |die: Die| die.placed((Top, top), (South, front)).unwrap()[East];
        assert_eq!([east(Die::STANDARD.mirrored()), east(Die::STANDARD)], [right, 7 - right]);
    }
}

#[test]
fn any_two_adjacent_faces_place_a_die() {
    let start = Die::STANDARD.roll(Direction::Left);
    for turn in Orientation::all() {
        let die = Die::STANDARD.rotate(turn);
        for (first, second) in Face::ALL.into_iter().flat_map(|a| Face::ALL.map(|b| (a, b))) {
            let share_an_axis = first == second || die[first] + die[second] == 7;
            let placed = start.placed((first, die[first]), (second, die[second]));
            assert_eq!(
                placed.map(|placed| (placed, placed.orientation())),
                if share_an_axis { Err(PlaceError::Ambiguous) } else { Ok((die, turn)) }
            );
        }
    }
}

#[test]
fn faces_that_place_no_die_get_typed_errors() {
    let die = Die::STANDARD;
    assert_eq!(die.placed((Top, 0), (South, 2)), Err(PlaceError::Absent(Top)));
    assert_eq!(die.placed((Top, 1), (West, 7)), Err(PlaceError::Absent(West)));
    for second in [(South, 6), (South, 1), (Bottom, 2), (Top, 2)] {
        assert_eq!(die.placed((Top, 1), second), Err(PlaceError::Impossible), "{second:?}");
    }
}

#[test]
fn repeated_values_are_ambiguous_only_if_the_choice_shows() {
    let die = Die::new(['a', 'b', 'b', 'c', 'd', 'e']);
    assert_eq!(die.placed((Top, 'a'), (North, 'b')), Err(PlaceError::Ambiguous));
    let marked = Die::new([1, 0, 0, 0, 0, 0]).placed((East, 1), (Top, 0)).unwrap();
    assert_eq!(marked.faces(), [0, 0, 1, 0, 0, 0]);
    let blank = Die::new([0; 6]).roll(Direction::Up);
    assert_eq!(blank.placed((Top, 0), (East, 0)).unwrap().orientation(), blank.orientation());
}

/// Burnside's lemma counts 57 ways to paint a cube with three colours. With mirrors there are 56.
#[test]
fn dice_fall_into_the_known_classes_under_rotation() {
    let mut classes: Vec<Die<u32>> = Vec::new();
    for (painting, turn) in (0..3u32.pow(6)).zip(Orientation::all().cycle()) {
        let die = Die::new([1, 3, 9, 27, 81, 243].map(|place| painting / place % 3));
        assert!(die.is_rotation_of(&die.rotate(turn)) && die.rotate(turn).is_rotation_of(&die));
        if !classes.iter().any(|class| class.is_rotation_of(&die)) {
            classes.push(die);
        }
    }
    assert_eq!(classes.len(), 57);
    assert_eq!(classes.iter().filter(|die| !die.mirrored().is_rotation_of(die)).count(), 2);
}

fn assert_regions_agree(rows: &[Vec<u8>]) {
    let regions = Regions::new(&Grid::from_rows(rows).unwrap());
    let expected = naive::regions(rows).concat();
    assert!(regions.labels().eq(expected.iter().map(|&(label, _)| label)), "{rows:?}");
    assert_eq!(regions.count(), expected.iter().max().unwrap().0 + 1);
    assert_eq!(regions.sizes().sum::<usize>(), expected.len());
    for (index, &(label, size)) in expected.iter().enumerate() {
        let cell = Cell::new(index / rows[0].len(), index % rows[0].len());
        assert_eq!((regions.label_at(cell), regions.size_at(cell)), (Some(label), Some(size)));
    }
    assert_eq!(regions.label_at(Cell::new(0, rows[0].len())), None);
    assert_eq!(regions.size(regions.count()), None);

    // One of the values differs from itself.
    let value = |&number: &u8| if number == 3 { f32::NAN } else { number.into() };
    let values: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(value).collect()).collect();
    for (connectivity, corners) in [(Connectivity::Four, false), (Connectivity::Eight, true)] {
        let regions = Regions::of_values(rows.len(), rows[0].len(), &values.concat(), connectivity);
        let regions = regions.unwrap();
        let found = regions.labels().map(|label| (label, regions.size(label).unwrap()));
        assert!(found.eq(naive::regions_of(&values, corners).concat()), "{rows:?}");
    }
}

#[test]
fn regions_agree_with_flood_fill_at_every_width() {
    let mut cases = Cases::seeded(1);
    for columns in 1..=200 {
        cases.check(12, grids((1..=40usize, Just(columns)), numbers), |rows| {
            assert_regions_agree(&rows)
        });
    }
}

#[test]
fn large_and_winding_regions_agree() {
    let patterns: [fn(usize, usize) -> bool; 5] = [
        |_, _| true,
        |row, column| (row + column) % 2 == 0,
        |row, column| column % 2 == 0 || row == [399, 0][column / 2 % 2],
        |row, column| row.min(column).min(399 - row).min(399 - column) % 2 == 0 || row == 200,
        |row, _| row / 82 % 2 == 0,
    ];
    for pattern in patterns {
        let row = |row| (0..400).map(|column| u8::from(pattern(row, column))).collect();
        assert_regions_agree(&(0..400).map(row).collect::<Vec<_>>());
    }
    for length in [32_767, 32_768, 65_536] {
        assert_regions_agree(&[vec![1; length], vec![2; length]]);
    }
}

fn state(Pose { cell, heading, die }: Pose) -> State {
    State { row: cell.row, column: cell.column, heading, faces: die.faces() }
}

/// Half of the dice carry numbers from the grid, so that they often tie with it.
fn walks() -> impl Strategy<Value = (Vec<Vec<u8>>, Pose)> {
    let grids = grids((2..=24usize, 2..=24usize), numbers)
        .prop_filter("room to roll", |rows| rows.len().min(rows[0].len()) >= 2);
    let poses = (any::<[Index; 2]>(), directions(), any::<Option<[Index; 6]>>());
    (poses, grids).prop_map(|(([row, column], heading, faces), grid)| {
        let cell = Cell::new(row.index(grid.len()), column.index(grid[0].len()));
        let die = faces.map_or(Die::STANDARD, |rows| Die::new(rows.map(|row| row.get(&grid)[0])));
        (grid, Pose { cell, heading, die })
    })
}

#[test]
fn walks_and_their_cycles_agree_roll_by_roll() {
    assert_eq!(state(Pose::default()), State::default());
    let inputs = (0..3000u64, any::<u64>(), walks());
    Cases::seeded(2).check(1500, inputs, |(few, many, (rows, start))| {
        let grid = Grid::from_rows(&rows).unwrap();
        let walk = Walk::new(&grid, start).unwrap();

        // Each state so far with its total, up to the first that repeats.
        let mut history = vec![(state(start), 0)];
        let mut seen = HashMap::from([(state(start), 0)]);
        let mut rolls = walk.steps().zip(naive::walk(&rows, state(start)));
        let tail = rolls.find_map(|(step, (next, points))| {
            assert_eq!((state(step.pose), step.points), (next, points));
            history.push((next, history.last().unwrap().1 + u128::from(points)));
            seen.insert(next, history.len() as u64 - 1)
        });
        let (tail, cycle) = (tail.unwrap(), walk.cycle());
        let length = history.len() as u64 - 1 - tail;
        let lap = history.last().unwrap().1 - history[tail as usize].1;
        assert_eq!((cycle.tail, cycle.length, cycle.score), (tail, length, lap));
        for rolls in [0, tail + length - 1, tail + length, few, many] {
            assert_eq!(walk.cycle_within(rolls), (rolls >= tail + length).then_some(cycle));
        }

        for rolls in [0, 1, tail, tail + length, few, many, u64::MAX] {
            let laps = rolls.saturating_sub(tail) / length;
            let (last, score) = history[(rolls - laps * length) as usize];
            let finish = walk.after(rolls);
            assert_eq!((state(finish.pose), finish.score), (last, score + u128::from(laps) * lap));
        }
    });
}

#[test]
fn the_largest_scores_are_exact() {
    let grid = Grid::from_vec(1000, 1000, vec![255; 1_000_000]).unwrap();
    let score = Walk::new(&grid, Pose::default()).unwrap().after(u64::MAX).score;
    assert_eq!(score, 255_000_000 * u128::from(u64::MAX));
}

#[test]
fn bad_grids_and_walks_get_typed_errors() {
    assert_eq!(Grid::from_vec(0, 2, vec![]), Err(GridError::Shape { rows: 0, columns: 2 }));
    assert!(matches!(Grid::from_vec(usize::MAX, 2, vec![]), Err(GridError::Shape { .. })));
    assert_eq!(Grid::from_vec(2, 2, vec![1]), Err(GridError::Length { expected: 4, found: 1 }));
    assert_eq!(Grid::from_rows(&[vec![1, 2], vec![1]]), Err(GridError::Ragged { row: 1 }));

    let line = Grid::from_rows(&[[1, 2, 3]]).unwrap();
    assert_eq!(Walk::new(&line, Pose::default()).unwrap_err(), WalkError::TooNarrow);
    let square = Grid::from_rows(&[[1, 2], [3, 4]]).unwrap();
    let outside = Pose { cell: Cell::new(0, 2), ..Pose::default() };
    assert_eq!(Walk::new(&square, outside).unwrap_err(), WalkError::OffGrid(outside.cell));
    let mut walk = Walk::new(&square, Pose::default()).unwrap();
    assert_eq!(walk.set_start(outside), Err(WalkError::OffGrid(outside.cell)));
    assert_eq!(walk.start(), Pose::default());
}

#[test]
fn written_labels_are_the_labels() {
    let mut cases = Cases::seeded(9);
    for columns in (1..200).step_by(7) {
        cases.check(1, grids(Just((5, columns)), numbers), |rows| {
            let regions = Regions::new(&Grid::from_rows(&rows).unwrap());
            let mut written = vec![u32::MAX; rows.concat().len()];
            regions.write_labels(&mut written).unwrap();
            assert!(regions.labels().eq(written.iter().map(|&label| label as usize)));
            assert!(regions.write_labels(&mut written[1..]).is_err());
        });
    }
}
