use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use slideroll::tiles::{Board, Lookahead, LookaheadError, SpawnOdds, TileBoard};

fn board() -> Board {
    "32 16 8 2 / 4 2 . . / 2 . . . / . . . .".parse().unwrap()
}

fn estimates(afterstates: &[Board]) -> Vec<f64> {
    afterstates.iter().map(|board| (board.empty_count() as u64 * board.tile_sum()) as f64).collect()
}

#[test]
fn the_lines_of_one_board_are_estimated_in_bounded_parts_until_cancelled() {
    let cancel = Arc::new(AtomicBool::new(false));
    let mut lookahead = Lookahead::new(4, 0.0, SpawnOdds::default());
    lookahead.cancel_flag(cancel.clone()).add(&board()).unwrap();
    let mut sizes = Vec::new();
    let in_parts = lookahead.advice_with(|part| {
        sizes.push(part.len());
        Ok(estimates(part))
    });
    assert_eq!(in_parts, lookahead.advice(&estimates(lookahead.afterstates())));
    assert_eq!(sizes.iter().max(), Some(&32_768));
    assert_eq!(sizes.iter().sum::<usize>(), lookahead.afterstates().len());

    let short = lookahead.advice_with(|_| Ok(vec![0.0]));
    assert_eq!(short, Err(LookaheadError::Length { expected: 32_768, found: 1 }));
    let cancelled = lookahead.advice_with(|part| {
        assert!(!cancel.swap(true, Relaxed));
        Ok(estimates(part))
    });
    assert_eq!(cancelled, Err(LookaheadError::Cancelled));
}

#[test]
fn a_board_that_was_stopped_gets_the_same_values_at_the_second_try() {
    let new = || Lookahead::new(2, 0.0, SpawnOdds::default());
    let (mut whole, mut stopped, cancel) = (new(), new(), Arc::new(AtomicBool::new(false)));
    whole.add(&board()).unwrap();
    stopped.cancel_flag(cancel.clone()).memory_limit(whole.memory() / 2);
    assert_eq!(stopped.add(&board()), Err(LookaheadError::OutOfMemory));
    cancel.store(true, Relaxed);
    assert_eq!(stopped.memory_limit(usize::MAX).add(&board()), Err(LookaheadError::Cancelled));
    cancel.store(false, Relaxed);
    stopped.add(&board()).unwrap();
    let values = |lookahead: &Lookahead<Board>| {
        let advice = lookahead.advice(&estimates(lookahead.afterstates())).unwrap();
        advice.iter().map(|advice| advice.values).collect::<Vec<_>>()
    };
    assert_eq!(values(&stopped), values(&whole));
}
