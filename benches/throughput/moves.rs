use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use slideroll::tiles::{Board, Symmetry, TileBoard};
use slideroll::{Direction, reference};

use crate::inputs::HALF;

const SIDES: [usize; 6] = [4, 8, 16, 20, 32, 64];

pub fn benchmark(criterion: &mut Criterion) {
    general(criterion);
    transposition(criterion);
}

/// Four moves each on enough boards that no branch predictor can learn them.
fn general(criterion: &mut Criterion) {
    for (lanes, scale) in [("narrow", 1), ("wide", 1 << 20)] {
        let mut group = criterion.benchmark_group(format!("moves/{lanes}"));
        for side in SIDES {
            let scaled = |row: Vec<u64>| row.into_iter().map(|tile| tile * scale).collect();
            let plain: Vec<Vec<Vec<u64>>> = (0..4096 / side as u64)
                .map(|seed| HALF.board(side, seed).into_iter().map(scaled).collect())
                .collect();
            let packed: Vec<Board> =
                plain.iter().map(|rows| Board::from_rows(rows).unwrap()).collect();
            let by_packed = || {
                packed
                    .iter()
                    .flat_map(|board| board.slides().unwrap())
                    .map(|slide| black_box(slide).reward)
                    .sum::<u64>()
            };
            let by_reference = || {
                let slides = plain.iter().flat_map(|rows| {
                    Direction::ALL.map(|direction| reference::tiles::slide(rows, direction))
                });
                slides.map(|slide| black_box(slide).1).sum::<u64>()
            };
            assert_eq!(by_packed(), by_reference());
            group.throughput(Throughput::Elements(4 * plain.len() as u64));
            group.bench_function(BenchmarkId::new("packed", side), |bencher| {
                bencher.iter(by_packed)
            });
            group.bench_function(BenchmarkId::new("reference", side), |bencher| {
                bencher.iter(by_reference)
            });
        }
    }
}

fn transposition(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("transposition");
    for side in SIDES {
        let rows = HALF.board(side, 0);
        let board = Board::from_rows(&rows).unwrap();
        let by_packed = || black_box(&board).transformed(Symmetry::Transpose).unwrap();
        let by_reference = || -> Vec<Vec<u64>> {
            (0..side)
                .map(|column| black_box(&rows).iter().map(|row| row[column]).collect())
                .collect()
        };
        assert_eq!(by_packed().to_rows(), by_reference());
        group.throughput(Throughput::Elements((side * side) as u64));
        group.bench_function(BenchmarkId::new("packed", side), |bencher| bencher.iter(by_packed));
        group.bench_function(BenchmarkId::new("reference", side), |bencher| {
            bencher.iter(by_reference)
        });
    }
}
