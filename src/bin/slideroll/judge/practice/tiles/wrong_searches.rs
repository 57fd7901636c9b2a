//! Searches as mistaken programs make them. Each gives up on a board that takes too long.

use rustc_hash::FxHashSet;
use slideroll::Direction;

use super::wrong_moves::{Mover, Slip, Tiles};
use crate::shared::signals;

/// Cells that one search may move.
const MOST_WORK: usize = 3_000_000;

pub fn largest(tiles: &Tiles) -> u32 {
    tiles.iter().copied().max().unwrap_or(0)
}

fn right_move(tiles: &Tiles, direction: Direction) -> Tiles {
    Mover::always(Slip::None).apply(tiles, direction)
}

pub fn is_stuck(tiles: &Tiles) -> bool {
    Direction::ALL.into_iter().all(|direction| right_move(tiles, direction) == *tiles)
}

/// Tries every play in which `allows` accepts each move after the one before.
pub fn exhaustive(
    tiles: Tiles,
    moves: u16,
    mover: Mover,
    allows: impl Fn(Option<Direction>, Direction) -> bool,
) -> Option<u32> {
    let (mut best, mut work) = (largest(&tiles), 0);
    let open_moves = |last| Direction::ALL.map(|next| allows(last, next));
    let mut level = vec![(tiles, open_moves(None))];
    let mut seen = FxHashSet::default();
    for _ in 0..moves {
        for (tiles, open) in std::mem::take(&mut level) {
            work += 4 * tiles.len();
            if work > MOST_WORK || signals::is_cancelled() {
                return None;
            }
            for direction in Direction::ALL.into_iter().filter(|direction| open[direction.index()])
            {
                let state = (mover.apply(&tiles, direction), open_moves(Some(direction)));
                if seen.insert(state.clone()) {
                    best = best.max(largest(&state.0));
                    level.push(state);
                }
            }
        }
    }
    Some(best)
}

#[derive(Clone, Copy)]
pub enum Greed {
    LargestTile,
    MostMerges,
    MostPoints,
    LargestTileThenMerges,
}

/// Takes the move that looks best each time; of equals, the last in `order`.
pub fn greedy(
    mut tiles: Tiles,
    moves: u16,
    greed: Greed,
    order: &[Direction],
    skips_idle: bool,
) -> u32 {
    let appeal = |tiles: &Tiles| {
        let empty = tiles.iter().filter(|&&tile| tile == 0).count() as u32;
        match greed {
            Greed::LargestTile => (largest(tiles), 0),
            Greed::MostMerges => (empty, 0),
            // Each merge adds the tile that it makes to this sum.
            Greed::MostPoints => (tiles.iter().map(|&tile| tile * tile.max(1).ilog2()).sum(), 0),
            Greed::LargestTileThenMerges => (largest(tiles), empty),
        }
    };
    for _ in 0..moves {
        let options = order.iter().map(|&direction| right_move(&tiles, direction));
        let Some(chosen) =
            options.filter(|after| !skips_idle || *after != tiles).max_by_key(appeal)
        else {
            break;
        };
        tiles = chosen;
    }
    largest(&tiles)
}

/// Searches depth first on one board, which is never put back, or is put back from one copy that
/// every depth overwrites.
pub fn unrestored(
    mut tiles: Tiles,
    moves: u16,
    order: &[Direction],
    shares_copy: bool,
) -> Option<u32> {
    fn visit(tiles: &mut Tiles, copy: &mut Option<Tiles>, moves: u16, order: &[Direction]) -> u32 {
        if moves == 0 {
            return largest(tiles);
        }
        copy.iter_mut().for_each(|copy| copy.clone_from(tiles));
        order.iter().fold(0, |best, &direction| {
            *tiles = right_move(tiles, direction);
            let found = visit(tiles, copy, moves - 1, order);
            copy.iter().for_each(|copy| tiles.clone_from(copy));
            best.max(found)
        })
    }
    let work = 4usize.checked_pow(moves.into())?.checked_mul(tiles.len())?;
    (work <= MOST_WORK).then(|| visit(&mut tiles, &mut shares_copy.then(Tiles::new), moves, order))
}
