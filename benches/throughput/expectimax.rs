//! Nodes a second of the search with spawns, below 32768 and with 65536 on the board.

use criterion::{BenchmarkId, Criterion, Throughput};
use slideroll::tiles::{Expectimax, FixedBoard, Game, SpawnOdds, TileBoard};

use crate::inputs::seeded;

const MOVES_APART: usize = 40;
const POSITIONS: usize = 30;

pub fn benchmark(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("expectimax");
    for (phase, top) in [("early", 8192), ("late", 65_536)] {
        let rows = [[top, 4096, 2048, 0], [0; 4], [0; 4], [0; 4]];
        let (rng, mut player) = (&mut seeded(1), Expectimax::new());
        let start = FixedBoard::<4, 4>::from_rows(&rows).unwrap();
        let mut game = Game::start(start, SpawnOdds::default(), rng);
        let mut positions = Vec::new();
        while positions.len() < POSITIONS * MOVES_APART {
            positions.push(*game.board());
            match player.depth(2).best_move(game.board()).unwrap().best {
                Some(direction) => _ = game.step(direction, rng).unwrap(),
                None => game = Game::start(start, SpawnOdds::default(), rng),
            }
        }
        player.depth(3).cut_off(1e-4);
        let mut search = || -> u64 {
            let sample = positions.iter().step_by(MOVES_APART);
            sample.map(|board| player.best_move(board).unwrap().nodes).sum()
        };
        let nodes = search();
        group.throughput(Throughput::Elements(nodes));
        group.bench_function(BenchmarkId::new("depth-3", phase), |bencher| {
            bencher.iter(|| assert_eq!(search(), nodes));
        });
    }
}
