use criterion::{BenchmarkId, Criterion, Throughput};
use slideroll::text::{Layout, read_dice, read_tiles};
use slideroll::tiles::TileBoard;

use crate::inputs::{DENSE, grid};

fn text<T: ToString>(header: &str, rows: &[Vec<T>], separator: &str) -> String {
    let line =
        |row: &Vec<T>| row.iter().map(T::to_string).collect::<Vec<_>>().join(separator) + "\n";
    format!("{header}\n{}", rows.iter().map(line).collect::<String>())
}

/// What a contest solution does, with no checks of shape or value.
fn split_and_parse(text: &str) -> Vec<u64> {
    text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub fn benchmark(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("reading");
    let (grid, board) = (grid("noise-9", 1000), DENSE.board(20, 0));
    for (form, separator) in [("clean", " "), ("commas", ",")] {
        let dice = text("1000 1000 1000", &grid.to_rows(), separator);
        let tiles = text("20", &board, separator).repeat(100);
        let from_dice = || read_dice(dice.as_bytes(), Layout::Plain).unwrap();
        let from_tiles = || read_tiles(tiles.as_bytes(), Layout::Plain).unwrap();
        assert_eq!(from_dice().cases[0].grid, grid);
        assert_eq!(from_tiles().cases[99].to_rows(), board);

        group.throughput(Throughput::Bytes(dice.len() as u64));
        group.bench_function(BenchmarkId::new("dice", form), |bencher| bencher.iter(from_dice));
        if form == "clean" {
            group.bench_function("dice/reference", |bencher| {
                bencher.iter(|| split_and_parse(&dice))
            });
        }
        group.throughput(Throughput::Bytes(tiles.len() as u64));
        group.bench_function(BenchmarkId::new("tiles", form), |bencher| bencher.iter(from_tiles));
        if form == "clean" {
            group.bench_function("tiles/reference", |bencher| {
                bencher.iter(|| split_and_parse(&tiles))
            });
        }
    }
}
