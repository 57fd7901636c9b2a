//! Whether the program is right, but for another number of moves.
//!
//! More moves never give a smaller tile, so the numbers that fit an answer form a range. Boards on
//! which one more move gains a tile then narrow it down.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::RngExt;
use slideroll::support::plural::counted;

use crate::judge::check::judge::Judge;
use crate::judge::check::search::is_small;
use crate::judge::check::stream::Stream;
use crate::judge::check::trial::{Observation, Verdict};
use crate::judge::practice::tiles::{best_tile, board_of};
use crate::judge::practice::{Case, Problem, Rules};
use crate::shared::exit::Failure;
use crate::shared::random::Random;

/// The most moves that are considered, beyond those of the problem.
const MOST_EXTRA_MOVES: u8 = 10;
/// Boards looked at for one on which a further move gains.
const TRIES: usize = 3000;
const SIDES: RangeInclusive<usize> = 3..=5;
/// Boards made for the number that is left, on which a second mistake would show.
const CONFIRMATIONS: usize = 16;

pub fn other_moves(judge: &mut Judge<'_>, seed: u64) -> Result<Option<String>, Failure> {
    let Rules::Tiles { moves } = judge.variant.rules else { return Ok(None) };
    judge.begin("trying other numbers of moves", usize::from(MOST_EXTRA_MOVES) + CONFIRMATIONS);
    let (sizes, rng) = (judge.problem.sizes, &mut Stream::Moves.random(seed, 0));
    let problem_of = |moves| Problem::new(Rules::Tiles { moves }, None);
    let mut fitting: Vec<u8> = (1..=moves.saturating_add(MOST_EXTRA_MOVES)).collect();
    // Large boards are costly at many moves, so they wait until few numbers are left.
    let small = judge.observations.iter().filter(|seen| is_small(seen.case.shape));
    keep_fitting(&mut fitting, small.sorted_by_key(|seen| seen.verdict == Verdict::Accepted));

    while let [fewest, next, ..] = fitting[..] {
        let (problem, before) = (problem_of(next), fitting.len());
        let gains = |case: &Case| {
            answer(case, fewest).zip(answer(case, next)).is_some_and(|(few, more)| few < more)
        };
        let Some(case) = random_boards(judge, &problem, rng).find(gains) else { break };
        keep_fitting(&mut fitting, judge.observe(1, |_| case.clone())?);
        if fitting.len() == before {
            break;
        }
    }
    let Some(&fewest) = fitting.first() else { return Ok(None) };
    let problem = problem_of(fewest);
    judge.observe(CONFIRMATIONS, |style| {
        let rng = &mut Stream::Moves.random(seed, 1 + style);
        problem.adversarial(sizes.square(rng.random_range(SIDES)), style, rng)
    })?;
    // A program that skips its last moves unless they gain at once looks like one with fewer moves.
    // The two differ on boards where both the last move that fits and the next one gain a tile.
    let gains_twice = |case: &Case| {
        let tiles = [fewest.saturating_sub(1), fewest, fewest.saturating_add(1)]
            .map(|moves| answer(case, moves));
        tiles[0] < tiles[1] && tiles[1] < tiles[2]
    };
    let boards = random_boards(judge, &problem, rng);
    let boards = boards.filter(gains_twice).take(CONFIRMATIONS).collect_vec();
    judge.observe(boards.len(), |index| boards[index].clone())?;
    let answers = keep_fitting(&mut fitting, &judge.observations);
    let Some((&fewest, &most)) = fitting.first().zip(fitting.last()) else { return Ok(None) };
    if judge.must_stop() || fitting.contains(&moves) {
        return Ok(None);
    }
    let range =
        if fewest == most { counted(fewest, "move") } else { format!("{fewest} to {most} moves") };
    let flag = if fewest == most { format!("--moves {fewest}") } else { "--moves".into() };
    Ok(Some(format!(
        "All {answers} answers that were compared are right for {range} instead of {moves}. If your problem has that many, add {flag}."
    )))
}

/// Small random boards, until the tries or the judge's time run out.
fn random_boards(
    judge: &Judge<'_>,
    problem: &Problem,
    rng: &mut Random,
) -> impl Iterator<Item = Case> {
    let sizes = judge.problem.sizes;
    let tries = (0..TRIES).take_while(|_| !judge.must_stop());
    tries.map(move |_| problem.random(sizes.square(rng.random_range(SIDES)), rng))
}

fn answer(case: &Case, moves: u8) -> Option<i128> {
    best_tile(&board_of(case), moves).map(i128::from)
}

/// Drops the numbers of moves that an answer rules out. Returns how many answers all others fit.
fn keep_fitting<'a>(
    fitting: &mut Vec<u8>,
    seen: impl IntoIterator<Item = &'a Observation>,
) -> usize {
    let mut compared = 0;
    for seen in seen.into_iter().filter(|seen| seen.verdict != Verdict::TimeLimitExceeded) {
        let mut is_proven = true;
        fitting.retain(|&moves| {
            let right = answer(&seen.case, moves);
            is_proven &= right.is_some();
            seen.answer.is_some() && right.is_none_or(|right| Some(right) == seen.answer)
        });
        compared += usize::from(is_proven);
    }
    compared
}
