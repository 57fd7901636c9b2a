//! From a board to its two nodes, one for each axis.

use crate::Direction;
use crate::tiles::best_tile::node::{Lines, NO_LINES, Node, NodeList};
use crate::tiles::best_tile::question::{Path, Question};
use crate::tiles::best_tile::ranks::RANKS;
use crate::tiles::boards::{Board, TileBoard};
use crate::tiles::rows::packed::{self, Lanes, close_gaps, words_for};

/// Adds the nodes of a board that has a tile.
pub(crate) fn push_roots<const BITS: usize>(
    board: &Board,
    question: &Question,
    list: &mut NodeList,
) {
    debug_assert!(u64::from(question.ranks.top) <= Lanes::<BITS>::MAX);
    let (rows, columns) = (board.rows(), board.columns());
    let [mut by_rows, mut by_columns]: [Lines; 2] = [NO_LINES; 2];
    let stride = words_for(BITS, columns);
    let (by_rows, by_columns) =
        (&mut by_rows[..rows * stride], &mut by_columns[..columns * words_for(BITS, rows)]);
    let mut words = by_rows.iter_mut();
    board.for_each_row(|row| {
        for (lengths, word) in row.chunks(Lanes::<BITS>::PER_WORD).zip(&mut words) {
            let ranks = lengths.iter().map(|&length| question.ranks.of_bit_length(length));
            *word = ranks.rfold(0, |word, rank| word << BITS | u64::from(rank));
        }
    });
    packed::transpose::<BITS>(by_rows, stride, (rows, columns), by_columns);

    for (forward, sideways, lines, (count, length)) in [
        (Direction::Up, Direction::Left, by_columns, (columns, rows)),
        (Direction::Left, Direction::Up, by_rows, (rows, columns)),
    ] {
        close_gaps::<BITS>(lines, length, u64::MAX >> (64 - count));
        let lines = lines.chunks_exact(words_for(BITS, length)).filter(|line| line[0] != 0);
        let is_reached =
            |&cell: &usize| lines.clone().any(|line| packed::lane_at(line, BITS, cell) != 0);
        let width = (0..length).take_while(is_reached).count();
        list.nodes.push(Node {
            merges: [0; RANKS],
            path: Path::EMPTY,
            moves_left: question.moves,
            forward,
            sideways,
            rests: [false; 2],
            lines: lines.clone().count() as u8,
            width: width as u8,
            start: list.words.len(),
            score: 0.0,
        });
        list.words.extend(lines.flat_map(|line| &line[..words_for(BITS, width)]));
    }
}
