//! Whether turning a failing board mends its answer exactly when that spares it one direction.
//!
//! A fault in the search or in the maximum can also make a board and its mirror image differ, but
//! then the images that fail have no direction in common.

use itertools::Itertools;
use slideroll::Direction;
use slideroll::tiles::Symmetry;

use crate::judge::check::judge::Judge;
use crate::judge::check::search::is_small;
use crate::judge::check::trial::{Observation, Verdict};
use crate::judge::practice::tiles::best_tile_allowing;
use crate::shared::exit::Failure;

/// The failing boards whose images are tried.
const MOST_BOARDS: usize = 14;
/// The best play of an image needs any one direction about half the time, so fewer may by chance.
const FEWEST_BOARDS: usize = 6;

pub fn compare(
    judge: &mut Judge<'_>,
    moves: u8,
    sampled: usize,
) -> Result<Option<String>, Failure> {
    let is_low = |seen: &&Observation| seen.answer.is_some_and(|answer| answer < seen.expected);
    let boards = judge.observations[..sampled].iter().filter(is_low).map(|seen| seen.case.clone());
    let boards =
        boards.filter(|case| is_small(case.shape)).unique().take(MOST_BOARDS).collect_vec();
    let (mut mixed, mut wrong, mut right) = (0, Vec::new(), 0);
    for board in boards {
        let side = board.shape.rows;
        let image = |index: usize| {
            board.map(|cell, _| {
                board[Symmetry::ALL[index].map_cell(cell, side, side).expect("it is square")]
            })
        };
        let images = judge.observe(Symmetry::ALL.len(), image)?;
        let passed = images.iter().filter(|seen| seen.verdict == Verdict::Accepted).count();
        // A board that fails however it lies shows another fault.
        if passed > 0 {
            (mixed, right) = (mixed + 1, right + passed);
            wrong.extend(images.iter().filter(|seen| seen.verdict != Verdict::Accepted).cloned());
        }
    }
    let is_needed = |way: &Direction| {
        wrong.iter().all(|seen| {
            best_tile_allowing(&seen.case, moves, |_, next| next != *way)
                .is_some_and(|tile| i128::from(tile) < seen.expected)
        })
    };
    let way = Direction::ALL.into_iter().filter(is_needed).exactly_one().ok();
    Ok(way.filter(|_| mixed >= FEWEST_BOARDS).map(|way| {
        format!(
            "Of the turned and mirrored images of {mixed} failing boards, it got {right} right and {} wrong. \
             Each wrong one needs a move {way} for its best tile, so look at that direction.",
            wrong.len()
        )
    }))
}
