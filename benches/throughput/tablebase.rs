//! Afterstates a second of building a table, and probes a second of one in memory and in a file.

use criterion::{Criterion, Throughput};
use slideroll::tiles::tablebase::{Formation, Table, TableBuilder};
use slideroll::tiles::{FixedBoard, Game, SpawnOdds};

use crate::inputs::seeded;

const POSITIONS: usize = 1000;

pub fn benchmark(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tablebase");
    let build = |formation: &Formation| TableBuilder::new().threads(1).build(formation).unwrap();
    let corner = "XXX./XXX./..../....".parse::<Formation>().unwrap().with_goal(32).unwrap();
    for (name, formation) in [("corner-32", &corner), ("2x4-score", &Formation::new(2, 4).unwrap())]
    {
        let afterstates = build(formation).afterstates();
        group.throughput(Throughput::Elements(afterstates));
        group.bench_function(format!("build/{name}"), |bencher| {
            bencher.iter(|| assert_eq!(build(formation).afterstates(), afterstates));
        });
    }

    // The boards of games that the table plays, each until it is won or lost.
    let (table, rng, mut positions) = (build(&corner), &mut seeded(1), Vec::new());
    let start: FixedBoard =
        "8192 4096 2048 4 / 256 512 1024 2 / . . . . / 2 . . .".parse().unwrap();
    let mut game = Game::resume(start, 0, SpawnOdds::default());
    while positions.len() < POSITIONS {
        match table.probe(game.board()).ok().and_then(|probe| probe.best) {
            Some(best) => {
                positions.push((*game.board(), best));
                game.step(best, rng).unwrap();
            }
            None => game = Game::resume(start, 0, SpawnOdds::default()),
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    table.save(&file).unwrap();
    group.throughput(Throughput::Elements(POSITIONS as u64));
    for (name, table) in [("memory", table), ("file", Table::open(&file).unwrap())] {
        group.bench_function(format!("probe/{name}"), |bencher| {
            let is_same =
                |(board, best): &(FixedBoard, _)| table.probe(board).unwrap().best == Some(*best);
            bencher.iter(|| assert!(positions.iter().all(is_same)));
        });
    }
}
