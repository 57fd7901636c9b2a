//! The mistakes that `check` can name.

use itertools::{Itertools, iproduct};
use slideroll::Direction::{self, Down, Left, Right, Up};

use super::wrong_moves::{Mover, Slip, Tiles};
use super::wrong_searches::{Greed, exhaustive, greedy, is_stuck, largest, unrestored};
use crate::judge::practice::{Mistake, direction_orders};

fn mistake(
    rule: &'static str,
    detail: impl Into<String>,
    solve: impl Fn(Tiles) -> Option<u32> + Send + Sync + 'static,
) -> Mistake {
    Mistake::new(rule, detail, move |case| {
        solve(case.numbers.iter().map(|&tile| tile.into()).collect()).map(u128::from)
    })
}

pub fn all(moves: u8) -> Vec<Mistake> {
    let moves = u16::from(moves);
    [wrong_moves(moves), wrong_plays(moves), wrong_searches(moves)].into_iter().flatten().collect()
}

fn wrong_moves(moves: u16) -> Vec<Mistake> {
    const MERGES_AGAIN: &str = "a merged tile merges again";
    const FAR_END: &str = "pairs form from the far end";
    let with = |rule, detail: &str, mover| {
        mistake(rule, detail, move |tiles| exhaustive(tiles, moves, mover, |_, _| true))
    };
    let mut mistakes = vec![
        with(MERGES_AGAIN, "2 2 4 moved left gives 8", Mover::always(Slip::MergesOnward)),
        with(MERGES_AGAIN, "4 2 2 moved left gives 8", Mover::always(Slip::MergesBothWays)),
        with(MERGES_AGAIN, "4 2 2 moved left gives 8", Mover::always(Slip::Repeats)),
        // A line written back reversed is the mirror image of the opposite move paired from the far
        // end. With all four directions wrong, no input can tell the two apart.
        with(
            FAR_END,
            "or each line is written back reversed, which always gives the same answers",
            Mover::always(Slip::PairsFromFarEnd),
        ),
        with("a gap between two tiles blocks their merge", "", Mover::always(Slip::GapBlocks)),
        with("the gaps that merges leave are not closed", "", Mover::always(Slip::LeavesGaps)),
    ];
    let some_directions: [&[Direction]; 6] =
        [&[Right, Down], &[Left, Up], &[Left], &[Up], &[Right], &[Down]];
    for (directions, (rule, slip)) in iproduct!(
        some_directions,
        [
            (FAR_END, Slip::PairsFromFarEnd),
            ("a line is written back reversed", Slip::WrittenReversed)
        ]
    ) {
        let detail = format!("only when moving {}", directions.iter().join(" or "));
        mistakes.push(with(rule, &detail, Mover(slip, directions.iter().copied().collect())));
    }
    mistakes
}

fn wrong_plays(moves: u16) -> Vec<Mistake> {
    let right = Mover::always(Slip::None);
    let of_length =
        |rule, moves| mistake(rule, "", move |tiles| exhaustive(tiles, moves, right, |_, _| true));
    let without = |rule, banned: fn(Direction, Direction) -> bool| {
        mistake(rule, "", move |tiles| {
            exhaustive(tiles, moves, right, |last, next| {
                last.is_none_or(|last| !banned(last, next))
            })
        })
    };
    let mut mistakes = vec![
        of_length("one move too many is made", moves + 1),
        without("a move is never repeated", |last, next| next == last),
        without("a move is never reversed by the next", |last, next| next == last.opposite()),
        without("two moves in a row are never on the same axis", |last, next| {
            next.is_horizontal() == last.is_horizontal()
        }),
    ];
    mistakes.extend(moves.checked_sub(1).map(|moves| of_length("one move too few is made", moves)));
    mistakes.extend(Direction::ALL.map(|missing| {
        mistake("one direction is never tried", missing.to_string(), move |tiles| {
            exhaustive(tiles, moves, right, |_, next| next != missing)
        })
    }));
    mistakes
}

fn wrong_searches(moves: u16) -> Vec<Mistake> {
    const STUCK: &str = "a stuck board gets no answer";
    let best = move |tiles| exhaustive(tiles, moves, Mover::always(Slip::None), |_, _| true);
    let mut mistakes =
        vec![
            mistake(STUCK, "", move |tiles| if is_stuck(&tiles) { Some(0) } else { best(tiles) }),
            mistake(STUCK, "", move |tiles| {
                if tiles.len() > 1 && is_stuck(&tiles) { Some(0) } else { best(tiles) }
            }),
            mistake("no move is made", "", |tiles| Some(largest(&tiles))),
        ];
    let greeds =
        [Greed::LargestTile, Greed::MostMerges, Greed::MostPoints, Greed::LargestTileThenMerges];
    for (order, variant) in direction_orders().cartesian_product([false, true]) {
        mistakes.extend(greeds.map(|greed| {
            mistake("each move is a greedy choice", "", move |tiles| {
                Some(greedy(tiles, moves, greed, &order, variant))
            })
        }));
        let detail = if variant { "one saved copy serves every depth" } else { "" };
        mistakes.push(mistake(
            "the board is not restored between branches",
            detail,
            move |tiles| unrestored(tiles, moves, &order, variant),
        ));
    }
    mistakes
}
