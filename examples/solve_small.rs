//! Solves the real game on a small board: `solve_small ROWS COLUMNS`.
//!
//! A state has the player to move, and an afterstate follows a legal slide. Both are counted up to
//! symmetry.
//!
//! A slide keeps the sum of the tiles, and a spawn raises it by 2 or 4. So the boards fall into
//! layers by their sum, which are listed from the smallest up and then valued from the largest
//! down. Only the afterstates are kept, and values for three layers: 3x3 takes about 300 MB.

use std::error::Error;

use slideroll::tiles::{OverflowError, SmallBoard, SpawnOdds, TileBoard};

/// The canonical afterstates with one sum, in order.
struct Layer<B> {
    boards: Vec<B>,
    /// The score still to come from each, under the best play.
    values: Vec<f64>,
}

fn layer_of(board: &impl TileBoard) -> usize {
    board.tile_sum() as usize / 2
}

fn sorted_set<B: Ord>(mut boards: Vec<B>) -> Vec<B> {
    boards.sort_unstable();
    boards.dedup();
    boards.shrink_to_fit();
    boards
}

/// Adds the states that spawns make of `board` to the lists for their layers.
fn add_spawns<B: TileBoard>(board: &B, states: &mut Vec<Vec<B>>) {
    let layer = layer_of(board);
    states.resize_with(states.len().max(layer + 3), Vec::new);
    for spawn in board.spawns(SpawnOdds::default()) {
        states[layer + spawn.tile as usize / 2].push(spawn.board.canonical().0);
    }
}

/// Every layer, without values, and the number of states.
fn list_layers<B: TileBoard>(empty: &B) -> Result<(Vec<Layer<B>>, usize), OverflowError> {
    let (mut states, mut layers, mut state_count) = (Vec::new(), Vec::new(), 0);
    empty.spawns(SpawnOdds::default()).for_each(|first| add_spawns(&first.board, &mut states));
    while let Some(next) = states.get_mut(layers.len()) {
        let mut afterstates = Vec::new();
        for state in sorted_set(std::mem::take(next)) {
            state_count += 1;
            let legal = state.slides()?.into_iter().filter(|slide| slide.moved);
            afterstates.extend(legal.map(|slide| slide.board.canonical().0));
        }
        let boards = sorted_set(afterstates);
        boards.iter().for_each(|board| add_spawns(board, &mut states));
        layers.push(Layer { boards, values: Vec::new() });
    }
    Ok((layers, state_count))
}

/// The score still to come from a state, whose layer has its values.
fn state_value<B: TileBoard>(state: &B, layers: &[Layer<B>]) -> Result<f64, OverflowError> {
    let (Layer { boards, values }, mut best) = (&layers[layer_of(state)], 0.0f64);
    for slide in state.slides()?.iter().filter(|slide| slide.moved) {
        let place = boards.binary_search(&slide.board.canonical().0);
        best = best.max(slide.reward as f64 + values[place.expect("every afterstate is listed")]);
    }
    Ok(best)
}

fn over_spawns<B: TileBoard>(
    board: &B,
    value: impl Fn(&B) -> Result<f64, OverflowError>,
) -> Result<f64, OverflowError> {
    board
        .spawns(SpawnOdds::default())
        .map(|spawn| Ok(spawn.probability * value(&spawn.board)?))
        .sum()
}

fn solve<const ROWS: usize, const COLUMNS: usize>() -> Result<(), OverflowError> {
    /// The two starting tiles sum to at most 8.
    const LAST_STARTING_LAYER: usize = 4;

    let empty = SmallBoard::<ROWS, COLUMNS>::new();
    let (mut layers, states) = list_layers(&empty)?;
    let afterstates: usize = layers.iter().map(|layer| layer.boards.len()).sum();
    for layer in (0..layers.len()).rev() {
        let value = |board| over_spawns(board, |state| state_value(state, &layers));
        layers[layer].values = layers[layer].boards.iter().map(value).collect::<Result<_, _>>()?;
        // The next layer down reaches only this one and the one above it.
        layers.truncate((layer + 2).max(LAST_STARTING_LAYER + 1));
    }
    let score =
        over_spawns(&empty, |first| over_spawns(first, |start| state_value(start, &layers)))?;
    println!("{states} states, {afterstates} afterstates, expected score {score:.6}");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let sides: Result<Vec<usize>, _> = std::env::args().skip(1).map(|side| side.parse()).collect();
    let mut sides = sides.unwrap_or_default();
    // A board and its transpose are the same game.
    sides.sort_unstable();
    let solve = match sides[..] {
        [1, 2] => solve::<1, 2>,
        [1, 3] => solve::<1, 3>,
        [1, 4] => solve::<1, 4>,
        [2, 2] => solve::<2, 2>,
        [2, 3] => solve::<2, 3>,
        [2, 4] => solve::<2, 4>,
        [3, 3] => solve::<3, 3>,
        _ => {
            return Err(
                "usage: solve_small ROWS COLUMNS, with sides up to 4 and 2 to 9 cells".into()
            );
        }
    };
    Ok(solve()?)
}
