use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use once_cell::unsync::Lazy;
use slideroll::reference;
use slideroll::tiles::{Board, Solver, TileBoard};

use crate::baseline;
use crate::inputs::FAMILIES;

const BOARDS: u64 = 2;

type Search = fn(&[Vec<u64>], u8) -> u64;

fn packed<const THREADS: usize>(rows: &[Vec<u64>], moves: u8) -> u64 {
    Solver::new().threads(THREADS).best_tile(&Board::from_rows(rows).unwrap(), moves).best_tile
}

pub fn benchmark(criterion: &mut Criterion) {
    let against_reference: &[(&str, Search)] =
        &[("packed", packed::<1>), ("reference", reference::tiles::best_tile)];
    let against_baseline: &[(&str, Search)] = &[
        ("packed", packed::<1>),
        ("packed-all-cores", packed::<0>),
        ("baseline", baseline::best_tile),
    ];
    compare(criterion, 20, 5, against_reference);
    for side in [4, 8, 12, 16, 20] {
        compare(criterion, side, 10, against_baseline);
    }
}

/// The last search is the one that the others must agree with.
fn compare(criterion: &mut Criterion, side: usize, moves: u8, searches: &[(&str, Search)]) {
    let mut group = criterion.benchmark_group(format!("search/{side}x{side}-{moves}"));
    group.throughput(Throughput::Elements(BOARDS)).sampling_mode(SamplingMode::Flat);
    for family in FAMILIES {
        let boards: Vec<_> = (0..BOARDS).map(|seed| family.board(side, seed)).collect();
        let answers =
            |search: Search| boards.iter().map(|board| search(board, moves)).collect::<Vec<_>>();
        let expected = Lazy::new(|| answers(searches[searches.len() - 1].1));
        for &(name, search) in searches {
            group.bench_function(BenchmarkId::new(name, family.name), |bencher| {
                let expected = &*expected;
                bencher.iter(|| assert_eq!(answers(search), *expected));
            });
        }
    }
}
