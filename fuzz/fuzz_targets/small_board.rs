//! The small board of every shape against the general board and the reference.
#![no_main]

use slideroll::tiles::{Board, SmallBoard, SpawnOdds, Symmetry, TileBoard};
use slideroll::{Direction, reference};
use slideroll_fuzz::{Move, Tiles};

fn compare<const R: usize, const C: usize>(mut rows: Vec<Vec<u64>>, moves: [Move; 6]) {
    for next in moves {
        let general = Board::from_rows(&rows).unwrap();
        let fits =
            |rows: &[Vec<u64>]| rows.iter().flatten().all(|&tile| tile != 1 && tile <= 32_768);
        let Ok(small) = SmallBoard::<R, C>::try_from(&general) else {
            return assert!(!fits(&rows));
        };
        assert_eq!((small.to_rows(), Board::from(small)), (rows.clone(), general.clone()));
        assert_eq!(SmallBoard::from_raw(small.to_raw()), Ok(small));

        for direction in Direction::ALL {
            let (after, reward) = reference::tiles::slide(&rows, direction);
            assert_eq!(small.legal_moves().contains(direction), after != rows);
            let slide = small.slide(direction).ok();
            assert!(small.slides().ok().is_none_or(|all| Some(all[direction.index()]) == slide));
            let expected = fits(&after).then(|| (reward, after != rows, after));
            assert_eq!(
                slide.map(|slide| (slide.reward, slide.moved, slide.board.to_rows())),
                expected
            );
        }
        for symmetry in Symmetry::ALL {
            let image = small.transformed(symmetry);
            assert_eq!(image.map(Board::from), general.transformed(symmetry));
            if let Some(image) = image {
                assert_eq!(image.canonical().0, small.canonical().0);
                let (after, _) =
                    reference::tiles::slide(&image.to_rows(), symmetry.map_direction(next.into()));
                assert_eq!(
                    general.play([next.into()]).transformed(symmetry).unwrap().to_rows(),
                    after
                );
            }
        }
        let (canonical, symmetry) = small.canonical();
        assert_eq!((canonical.into(), symmetry), general.canonical());
        let odds = SpawnOdds::default();
        let spawns = small.spawns(odds).map(|spawn| (Board::from(spawn.board), spawn.probability));
        assert!(spawns.eq(general.spawns(odds).map(|spawn| (spawn.board, spawn.probability))));
        rows = reference::tiles::slide(&rows, next.into()).0;
    }
}

type Comparison = fn(Vec<Vec<u64>>, [Move; 6]);

const fn with_rows<const R: usize>() -> [Comparison; 4] {
    [compare::<R, 1>, compare::<R, 2>, compare::<R, 3>, compare::<R, 4>]
}

libfuzzer_sys::fuzz_target!(|input: ([Move; 6], Tiles<4>)| {
    let (moves, Tiles(rows)) = input;
    let by_shape = [with_rows::<1>(), with_rows::<2>(), with_rows::<3>(), with_rows::<4>()];
    by_shape[rows.len() - 1][rows[0].len() - 1](rows, moves);
});
