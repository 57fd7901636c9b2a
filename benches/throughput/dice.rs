use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use once_cell::unsync::Lazy;
use slideroll::dice::{Pose, Regions, Walk};
use slideroll::reference::dice::{self as naive, State};

use crate::inputs::{PATTERNS, grid};

/// The larger has ten times the cells.
const SIDES: [usize; 2] = [1295, 4096];

pub fn benchmark(criterion: &mut Criterion) {
    labelling(criterion);
    walking(criterion);
}

fn labelling(criterion: &mut Criterion) {
    for side in SIDES {
        let mut group = criterion.benchmark_group(format!("labelling/{side}"));
        group
            .throughput(Throughput::Elements((side * side) as u64))
            .sampling_mode(SamplingMode::Flat);
        for pattern in PATTERNS {
            let grid = Lazy::new(|| grid(pattern, side));
            group.bench_function(BenchmarkId::new("packed", pattern), |bencher| {
                assert_eq!(Regions::new(&grid).sizes().sum::<usize>(), side * side);
                bencher.iter(|| Regions::new(&grid));
            });
            if side == SIDES[0] {
                group.bench_function(BenchmarkId::new("reference", pattern), |bencher| {
                    let rows = grid.to_rows();
                    assert!(
                        Regions::new(&grid)
                            .labels()
                            .eq(naive::regions(&rows).iter().flatten().map(|region| region.0))
                    );
                    bencher.iter(|| naive::regions(&rows));
                });
            }
        }
    }
}

fn walking(criterion: &mut Criterion) {
    const ROLLS: u64 = 100_000;
    let mut group = criterion.benchmark_group("walk");
    let small = grid("noise-9", 20);
    let (rows, walk) = (small.to_rows(), Walk::new(&small, Pose::default()).unwrap());
    let by_steps = || {
        black_box(&walk)
            .steps()
            .take(ROLLS as usize)
            .map(|step| u128::from(step.points))
            .sum::<u128>()
    };
    let by_cycle = || black_box(&walk).after(ROLLS).score;
    let by_reference = || naive::score(black_box(&rows), State::default(), ROLLS);
    assert_eq!([by_steps(), by_cycle()], [by_reference(); 2]);
    group.throughput(Throughput::Elements(ROLLS));
    group.bench_function("steps", |bencher| bencher.iter(by_steps));
    group.bench_function("cycle", |bencher| bencher.iter(by_cycle));
    group.bench_function("reference", |bencher| bencher.iter(by_reference));

    for side in [410, SIDES[0]] {
        group
            .throughput(Throughput::Elements((side * side) as u64))
            .sampling_mode(SamplingMode::Flat);
        group.bench_function(BenchmarkId::new("long-cycle", side), |bencher| {
            let grid = grid("long-cycle", side);
            let walk = Walk::new(&grid, Pose::default()).unwrap();
            assert!(walk.cycle().length as usize >= 2 * (side - 1) * (side - 1));
            bencher.iter(|| walk.after(u64::MAX));
        });
    }
}
