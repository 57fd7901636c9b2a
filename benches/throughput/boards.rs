//! Each board beside a plain array, below 32768 ("early") and with 65536 on it ("late").

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, Throughput};
use rand::seq::SliceRandom;
use slideroll::tiles::{
    Board, FixedBoard, FixedLineTable, LineTable, MoveSet, SmallBoard, SpawnOdds, TileBoard, Tuple,
};
use slideroll::{Cell, Direction};

use crate::array::Array;
use crate::inputs::seeded;

/// Too many for a branch predictor to learn.
const POSITIONS: usize = 10_000;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

pub fn benchmark(criterion: &mut Criterion) {
    shape::<4, 4>(criterion);
    shape::<3, 5>(criterion);
    shape::<5, 5>(criterion);
    shape::<6, 6>(criterion);
    shape::<8, 8>(criterion);
    small(criterion);
}

/// Shuffled positions of games that keep the most cells empty, and start again before 32768.
fn positions<const R: usize, const C: usize>() -> Vec<Array<R, C>> {
    let (rng, empty) = (&mut seeded(1), Array([[0; C]; R]));
    let mut positions = vec![empty.spawn(rng)];
    while positions.len() < POSITIONS {
        let slides =
            Direction::ALL.map(|direction| positions[positions.len() - 1].slide(direction));
        let legal = slides.into_iter().filter(|(after, _, moved)| *moved && after.largest() < 15);
        let best = legal.min_by_key(|(after, ..)| R * C - after.empty_cells().count());
        positions.push(best.map_or(empty, |(after, ..)| after).spawn(rng));
    }
    positions.shuffle(rng);
    positions
}

/// Raises the three highest values, so that the highest is 65536.
fn late<const R: usize, const C: usize>(array: &Array<R, C>) -> Array<R, C> {
    let top = array.largest();
    let raised = |exponent: u8| {
        if exponent > top.saturating_sub(3) { exponent + 16 - top } else { exponent }
    };
    Array(array.0.map(|row| row.map(raised)))
}

fn convert<B: TileBoard, const R: usize, const C: usize>(array: &Array<R, C>) -> B {
    B::from_exponents(R, C, array.0.as_flattened()).unwrap()
}

fn time<T, U>(group: &mut Group<'_>, name: [&str; 2], boards: &[T], mut work: impl FnMut(&T) -> U) {
    group.throughput(Throughput::Elements(boards.len() as u64));
    group.bench_function(BenchmarkId::new(name[0], name[1]), |bencher| {
        bencher.iter(|| boards.iter().for_each(|board| _ = black_box(&work(board))));
    });
}

/// A typical heuristic: how far a line is from sloping one way.
fn roughness(line: &[u8]) -> f32 {
    let cubes = |pair: &[u8]| i32::from(pair[1]).pow(3) - i32::from(pair[0]).pow(3);
    let climb = |sign: i32| line.windows(2).map(|pair| (sign * cubes(pair)).max(0)).sum::<i32>();
    climb(1).min(climb(-1)) as f32
}

fn roughness_of<const R: usize, const C: usize>(array: &Array<R, C>) -> f32 {
    let columns = (0..C).map(|column| roughness(&array.column(column)));
    array.0.iter().map(|row| roughness(row)).chain(columns).sum()
}

fn shape<const R: usize, const C: usize>(criterion: &mut Criterion) {
    let early = positions::<R, C>();
    for (phase, arrays) in [("early", &early), ("late", &early.iter().map(late).collect())] {
        let group = &mut criterion.benchmark_group(format!("boards/{R}x{C}-{phase}"));
        on_array(group, arrays);
        on_board::<Board, R, C>(group, "general", arrays);
        let boards = on_board::<FixedBoard<R, C>, R, C>(group, "fixed", arrays);
        let table = FixedLineTable::new(roughness);
        assert!(arrays.iter().map(roughness_of).eq(boards.iter().map(|&board| table.sum(board))));
        time(group, ["heuristic", "fixed"], &boards, |&board| table.sum(board));
    }
}

fn on_array<const R: usize, const C: usize>(group: &mut Group<'_>, arrays: &[Array<R, C>]) {
    let rng = &mut seeded(2);
    time(group, ["slides", "array"], arrays, |array| {
        use Direction::{Down, Left, Right, Up};
        [array.slide(Left), array.slide(Up), array.slide(Right), array.slide(Down)]
    });
    time(group, ["legal_moves", "array"], arrays, Array::legal_moves);
    time(group, ["spawns", "array"], arrays, |array| {
        let share = 1.0 / array.empty_cells().count() as f64;
        for cell in array.empty_cells() {
            black_box(&(array.with(cell, 1), 0.9 * share));
            black_box(&(array.with(cell, 2), 0.1 * share));
        }
    });
    time(group, ["canonical", "array"], arrays, Array::canonical);
    time(group, ["largest_tile", "array"], arrays, Array::largest);
    time(group, ["random-step", "array"], arrays, |array| {
        Some(array.slide(MoveSet::from_bits(array.legal_moves())?.choose(rng)?).0.spawn(rng))
    });
    time(group, ["heuristic", "array"], arrays, roughness_of);
}

fn on_board<B: TileBoard, const R: usize, const C: usize>(
    group: &mut Group<'_>,
    kind: &str,
    arrays: &[Array<R, C>],
) -> Vec<B> {
    let boards: Vec<B> = arrays.iter().map(convert).collect();
    let (odds, rng) = (SpawnOdds::default(), &mut seeded(2));
    for (array, board) in arrays.iter().zip(&boards) {
        for (direction, slide) in Direction::ALL.into_iter().zip(board.slides().unwrap()) {
            let (after, reward, moved) = array.slide(direction);
            assert_eq!((slide.board, slide.reward, slide.moved), (convert(&after), reward, moved));
        }
        assert_eq!(board.legal_moves().to_bits(), array.legal_moves());
        assert_eq!(board.spawns(odds).count(), 2 * array.empty_cells().count());
        assert_eq!(board.canonical().0, convert::<B, R, C>(&array.canonical()).canonical().0);
        assert_eq!(board.largest_tile(), 1 << array.largest());
    }
    time(group, ["slides", kind], &boards, B::slides);
    time(group, ["legal_moves", kind], &boards, B::legal_moves);
    time(group, ["spawns", kind], &boards, |board| {
        board.spawns(odds).for_each(|spawn| _ = black_box(&(spawn.board, spawn.probability)));
    });
    time(group, ["canonical", kind], &boards, B::canonical);
    time(group, ["largest_tile", kind], &boards, B::largest_tile);
    time(group, ["random-step", kind], &boards, |board| {
        board.slide(board.legal_moves().choose(rng)?).ok()?.board.spawn(odds, rng)
    });
    boards
}

const fn tuple(cells: [usize; 6]) -> Tuple {
    let (mut places, mut index) = ([Cell::new(0, 0); 6], 0);
    while index < 6 {
        places[index] = Cell::new(cells[index] / 4, cells[index] % 4);
        index += 1;
    }
    match Tuple::new(&places, 4) {
        Ok(tuple) => tuple,
        Err(_) => panic!("not a tuple"),
    }
}

fn small(criterion: &mut Criterion) {
    const TUPLES: [Tuple; 2] = [tuple([4, 5, 6, 7, 8, 9]), tuple([0, 1, 2, 4, 5, 6])];
    let (group, arrays) = (&mut criterion.benchmark_group("boards/4x4-early"), positions());
    let boards = on_board::<SmallBoard, 4, 4>(group, "small", &arrays);
    let table = LineTable::new(roughness);
    assert!(arrays.iter().map(roughness_of).eq(boards.iter().map(|&board| table.sum(board))));
    time(group, ["heuristic", "small"], &boards, |&board| table.sum(board));

    let by_masks = |board: &SmallBoard| {
        let raw = board.to_raw() as usize;
        [raw >> 16 & 0xff_ffff, raw & 0xfff | raw >> 4 & 0xff_f000]
    };
    #[inline(always)]
    fn by_tuples(board: &SmallBoard, [first, second]: &[Tuple; 2]) -> [usize; 2] {
        [board.tuple_index(first).unwrap(), board.tuple_index(second).unwrap()]
    }
    assert!(boards.iter().all(|board| by_masks(board) == by_tuples(board, &TUPLES)));
    time(group, ["tuples", "masks"], &boards, by_masks);
    time(group, ["tuples", "constant"], &boards, |board| by_tuples(board, &TUPLES));
    let at_run_time = black_box(TUPLES);
    time(group, ["tuples", "run-time"], &boards, |board| by_tuples(board, &at_run_time));
}
