//! Stops both searches at every node count in turn. The fuzzers use this file too.

use slideroll::Direction;
use slideroll::tiles::{Board, Expectimax, Solver, Stop, TileBoard};

/// Tries each `step`th limit until one is not reached. Returns how many were.
pub fn assert_every_stop_is_true(
    solver: &mut Solver,
    (board, moves): (&Board, u8),
    (tile, play): &(u64, Vec<Direction>),
    step: usize,
) -> usize {
    let is_stopped = |&limit: &u64| {
        solver.node_limit(Some(limit));
        let shortest = solver.best_play(board, moves);
        for outcome in [&shortest, &solver.any_play(board, moves), &solver.best_tile(board, moves)]
        {
            assert!((outcome.best_tile..=outcome.upper_bound).contains(tile), "{limit}: {board:?}");
            assert!(outcome.stopped.map_or(outcome.is_exact(), |stop| stop == Stop::NodeLimit));
            if let Some(found) = &outcome.moves {
                assert_eq!(board.play(found.clone()).largest_tile(), outcome.best_tile);
                assert!(found.len() <= moves.into());
            }
        }
        assert!(shortest.stopped.is_some() || shortest.moves.as_ref() == Some(play), "{limit}");
        shortest.stopped.is_some()
    };
    let stops = (0..).step_by(step).take_while(is_stopped).count();
    solver.node_limit(None);
    stops
}

/// The same for a search to `depth`, which must give the values of that depth or, if stopped, of a
/// lesser one.
pub fn assert_every_stop_has_values<B: TileBoard>(
    search: &mut Expectimax<'_, B>,
    (board, depth): (&B, u8),
    step: usize,
) -> usize {
    let by_depth: Vec<_> =
        (0..=depth).map(|depth| search.depth(depth).best_move(board).unwrap()).collect();
    let is_stopped = |&limit: &u64| {
        let advice = search.node_limit(Some(limit)).best_move(board).unwrap();
        let (whole, lesser) = by_depth.split_last().unwrap();
        let allowed = if advice.stopped.is_some() { lesser } else { std::slice::from_ref(whole) };
        assert!(
            allowed.iter().any(|other| (other.best, other.values) == (advice.best, advice.values)),
            "{limit}: {advice:?} on {board:?}"
        );
        assert!(advice.stopped.is_none() || advice.nodes >= limit);
        advice.stopped.is_some()
    };
    let stops = (0..).step_by(step).take_while(is_stopped).count();
    search.node_limit(None);
    stops
}
