use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use rand::Rng;
use slideroll::tiles::{Board, MoveSet, SmallBoard, SpawnOdds, Symmetry, TileBoard};
use slideroll::{Direction, reference};

use crate::inputs::{HALF, seeded};

const SIDES: [usize; 6] = [4, 8, 16, 20, 32, 64];

pub fn benchmark(criterion: &mut Criterion) {
    general(criterion);
    transposition(criterion);
    small(criterion);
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

/// Plays uniformly random legal moves, game after game, and shows `visit` each position.
fn random_play<B: TileBoard>(
    empty: &B,
    moves: usize,
    rng: &mut impl Rng,
    mut visit: impl FnMut(&B),
) -> u64 {
    let odds = SpawnOdds::default();
    let (mut board, mut score, mut played) = (empty.clone(), 0, 0);
    while played < moves {
        let slides = board.slides().unwrap();
        let afterstate = match MoveSet::legal_in(&slides).choose(rng) {
            Some(direction) => {
                visit(&board);
                (score, played) = (score + slides[direction.index()].reward, played + 1);
                slides[direction.index()].board.clone()
            }
            None => empty.spawn(odds, rng).unwrap(),
        };
        board = afterstate.spawn(odds, rng).unwrap();
    }
    score
}

fn small(criterion: &mut Criterion) {
    const POSITIONS: usize = 20_000;
    let (small, general) = (SmallBoard::<4, 4>::new(), Board::new(4, 4).unwrap());
    let mut boards = Vec::new();
    let score = random_play(&small, POSITIONS, &mut seeded(1), |board| boards.push(*board));
    assert_eq!(score, random_play(&general, POSITIONS, &mut seeded(1), |_| {}));
    let plain: Vec<_> = boards.iter().map(TileBoard::to_rows).collect();

    let by_packed = || {
        let slides = black_box(&boards).iter().map(|board| board.slides().unwrap());
        slides.fold((0, 0), |sums, slides| {
            slides.iter().fold(sums, |(words, rewards), slide| {
                (slide.board.to_raw().wrapping_add(words), rewards + slide.reward)
            })
        })
    };
    let by_reference = || {
        plain
            .iter()
            .flat_map(|rows| {
                Direction::ALL
                    .map(|direction| black_box(reference::tiles::slide(rows, direction)).1)
            })
            .sum::<u64>()
    };
    assert_eq!(by_packed().1, by_reference());

    let mut group = criterion.benchmark_group("small");
    group.throughput(Throughput::Elements(POSITIONS as u64));
    group.bench_function("four-moves/packed", |bencher| bencher.iter(by_packed));
    group.bench_function("four-moves/reference", |bencher| bencher.iter(by_reference));
    let rng = &mut seeded(2);
    group.bench_function("random-play/small", |bencher| {
        bencher.iter(|| random_play(&small, POSITIONS, rng, |_| {}))
    });
    group.bench_function("random-play/general", |bencher| {
        bencher.iter(|| random_play(&general, POSITIONS, rng, |_| {}))
    });
}
