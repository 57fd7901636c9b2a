//! Each step against real moves, on lines long enough to overflow every counter and to need every shift.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::batch::{Grid, MOST_SIDE, Need};
use super::bound::Bound;
use super::moves::{Children, Mover};
use super::plane::{ALL, LANES, Plane};
use super::search::Sliced;
use crate::Direction::{self, Left, Right};
use crate::reference::tiles::{best_play, slide};
use crate::tiles::best_tile::moves::push_roots;
use crate::tiles::best_tile::node::NodeList;
use crate::tiles::best_tile::question::Question;
use crate::tiles::best_tile::ranks::Ranks;
use crate::tiles::best_tile::rules::quota::{Quotas, ceiling};
use crate::tiles::best_tile::rules::testing::{Rows, merges_between};
use crate::tiles::boards::{Board, TileBoard};
use crate::tiles::rows::packed::NARROW;

/// Boards without gaps, for all lanes. Their tiles are 2 to 8, and some lanes have long runs of equal ones.
fn boards(rng: &mut Random, lines: usize, width: usize) -> Vec<Rows> {
    let board = |_| {
        let (repeats, shortest) = (rng.random_range(0.0..1.0), rng.random_range(1..=width));
        let line = |_| {
            let (length, mut tile) = (rng.random_range(shortest..=width), 0);
            let cell = |cell| {
                if tile == 0 || !rng.random_bool(repeats) {
                    tile = 2 << rng.random_range(0..3);
                }
                if cell < length { tile } else { 0 }
            };
            (0..width).map(cell).collect()
        };
        (0..lines).map(line).collect()
    };
    (0..LANES).map(board).collect()
}

/// Batches of a few lines of every width, and of every number of short lines.
fn batches() -> impl Iterator<Item = (Vec<Rows>, Grid)> {
    let mut rng = Random::seed_from_u64(1);
    let shapes = (1..=MOST_SIDE).flat_map(|side| [(1, side), (2, side), (3, side), (side, 2)]);
    shapes.chain([(9, 9), (MOST_SIDE, MOST_SIDE)]).map(move |(lines, width)| {
        let (boards, mut grid) = (boards(&mut rng, lines, width), Grid::new(MOST_SIDE));
        grid.lines = lines;
        grid.lengths[..lines].fill(width);
        for (lane, rows) in (0..).zip(&boards) {
            for (row, line) in rows.iter().zip(&mut grid.cells) {
                for (tile, cell) in row.iter().zip(line) {
                    cell.set(lane, tile.max(&1).ilog2().into());
                }
            }
        }
        (boards, grid)
    })
}

fn needs(merges: impl Iterator<Item = u16>) -> Need {
    let mut needs = Need::ZERO;
    (0..).zip(merges).for_each(|(lane, merges)| needs.set(lane, merges.min(255).into()));
    needs
}

fn without_gaps(lines: impl Iterator<Item = Vec<u64>>) -> Rows {
    let lines = lines.map(|line| line.into_iter().filter(|&tile| tile > 1).collect::<Vec<_>>());
    lines.filter(|line| !line.is_empty()).collect()
}

fn lines_of(grid: &Grid, lane: u32) -> Rows {
    let line = |index: usize| {
        let ranks = grid.cells[index][..grid.lengths[index] + 2].iter().map(|tile| tile.get(lane));
        ranks.take_while(|&rank| rank != 0).map(|rank| 1 << rank).collect()
    };
    without_gaps((0..grid.lines).map(line))
}

#[test]
fn children_and_merges_are_those_of_real_moves() {
    let (mut mover, mut children) = (Mover::NEW, Children::new(MOST_SIDE));
    for (boards, grid) in batches() {
        mover.slide(&grid, ALL, &mut children);
        let left = [1, 2, 3].map(|rank| mover.count(&grid, rank, needs([255; 64].into_iter())));
        let along = |lane| children.along.each_ref().map(|grid| lines_of(grid, lane));
        let along: Vec<_> = (0..LANES).map(along).collect();
        mover.turn(&mut children, ALL);
        for (lane, rows) in (0..).zip(&boards) {
            for (side, direction) in [Left, Right].into_iter().enumerate() {
                let after = slide(rows, direction).0;
                assert_eq!(along[lane as usize][side], without_gaps(after.iter().cloned()));
                let column = |column| after.iter().map(|row: &Vec<_>| row[column]).collect();
                let mut columns = without_gaps((0..rows[0].len()).map(column));
                if direction == Right {
                    columns.reverse();
                }
                assert_eq!(lines_of(&children.across[side], lane), columns, "{rows:?}");
                for (rank, left) in (1..).zip(left) {
                    let merges = merges_between(rows, &after, rank);
                    assert_eq!(left.get(lane), 255u64.saturating_sub(merges.into()));
                }
            }
        }
    }
}

#[test]
fn the_bound_keeps_every_lane_that_can_meet_its_quota() {
    let (mut bound, mut dropped, mut tried) = (Bound::NEW, 0, 0);
    for (boards, grid) in batches() {
        let plays = |rows: &Rows| {
            let once = [Left, Right].map(|direction| slide(rows, direction).0);
            let twice = once.iter().flat_map(|rows| Direction::ALL.map(|next| slide(rows, next).0));
            twice.collect::<Vec<_>>()
        };
        let plays: Vec<_> = boards.iter().map(plays).collect();
        for rank in 1..=4 {
            let pairs = || boards.iter().zip(&plays);
            let most = |(rows, twice): (_, &Vec<Rows>)| {
                twice.iter().map(|after| merges_between(rows, after, rank)).max().unwrap()
            };
            let [enough, too_many] =
                [0, 1].map(|more| needs(pairs().map(|pair| most(pair) + more)));
            let mut kept = |needed, live| bound.may_meet(&grid, rank.into(), needed, live);
            // The bound skips the shifts that no live lane needs.
            for live in (0..LANES).map(|lane| Plane(1 << lane)).chain([ALL]) {
                let lost = (kept(enough, live) ^ live).0.trailing_zeros();
                assert_eq!(boards.get(lost as usize), None, "rank {rank}");
            }
            (dropped, tried) = (dropped + (!kept(too_many, ALL)).count(), tried + LANES);
        }
    }
    assert!(3 * dropped > tried, "only {dropped} of {tried} lanes that fall short were dropped");
}

/// Wins have no move to spare, and the targets rise and fall. The boards have a chain of small tiles, which takes some
/// targets up to the last narrow rank.
#[test]
fn a_search_that_is_used_again_keeps_nothing_of_its_last_question() {
    let (rng, mut sliced, mut targets) =
        (&mut Random::seed_from_u64(2), Sliced::default(), Vec::new());
    for (index, mut rows) in (0..4).flat_map(|_| boards(rng, 4, 5)).enumerate() {
        let chain = [0, 1, 10, 11][index % 4];
        rows.iter_mut().flatten().for_each(|tile| *tile <<= chain);
        let small = |row: usize| {
            (5 * row..5 * row + 5).map(|cell| if cell < chain { 2 << cell } else { 0 }).collect()
        };
        rows.extend((0..chain.div_ceil(5)).map(small));
        let ((tile, play), board) = (best_play(&rows, 4), Board::from_rows(&rows).unwrap());
        let (ranks, moves) = (Ranks::of(&board), play.len() as u8);
        let best = ranks.top + (tile / board.largest_tile()).ilog2() as u8;
        for target in [best + 1, best] {
            if target > ranks.top && target <= ceiling(&ranks, moves).min(16) {
                let (question, mut roots) = (
                    Question { ranks: ranks.clone(), moves, target, enough: target },
                    NodeList::default(),
                );
                push_roots::<NARROW>(&board, &question, &mut roots);
                assert!(sliced.prepare(7, moves.into(), usize::MAX));
                let path = sliced.search(
                    (&roots.nodes, &roots.words),
                    &Quotas::new(&ranks, target),
                    &mut |_| false,
                );
                let made = path.map(|path| board.play(path.iter()).largest_tile());
                assert_eq!(made, (target == best).then_some(tile), "{rows:?}");
                targets.push(target);
            }
        }
    }
    assert!(targets.len() > 200 && targets.contains(&16), "{targets:?}");
}
