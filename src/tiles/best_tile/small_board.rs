//! A plain depth-first search on byte rows, for boards of up to 8x8.
//!
//! The engine takes some microseconds to set up, and most small boards are settled in less. So this
//! search goes first. It allocates nothing and has no table, and gives up after a few nodes.
//!
//! It leaves out only these moves: an idle one; a second along the same axis after one that merged
//! nothing, which does no more than making it first, or after a back move that left the same lines
//! as the forward one (`rules::twins`); and those that `rules::quota` forbids.

use super::question::Path;
use crate::Direction;
use crate::tiles::boards::byte_rows::ByteRows;
use crate::tiles::rows::bytes::{MAX_SIDE, all_at_most, patterns, transposed};
use crate::tiles::rows::packed::WIDE;

/// Nodes times cells before giving up: about as long as the engine takes for a small search.
const CELLS_OF_WORK: usize = 4096;

/// What the search found. Tiles are bit lengths.
pub(super) struct Found {
    pub(super) best: u8,
    /// A play whose last move makes `best`, if one is wanted.
    pub(super) path: Option<Path>,
    pub(super) is_proven: bool,
    pub(super) nodes: u64,
}

/// Looks for higher tiles than `found` has, which starts as the board's largest, up to `ceiling`.
pub(super) fn search(board: ByteRows<MAX_SIDE>, moves: u8, ceiling: u8, found: &mut Found) {
    match board.rows.max(board.columns) {
        ..=4 => search_in::<4>(board, moves, ceiling, found),
        _ => search_in::<MAX_SIDE>(board, moves, ceiling, found),
    }
}

fn search_in<const SIDE: usize>(
    board: ByteRows<MAX_SIDE>,
    moves: u8,
    ceiling: u8,
    found: &mut Found,
) {
    found.is_proven = true;
    let mut search = Search { found, ceiling, moves, play: [Direction::Left; 256] };
    let ByteRows { rows, columns, .. } = board;
    let words: [u64; SIDE] = std::array::from_fn(|row| board.words[row]);
    search.visit(ByteRows { words, rows, columns }, Direction::Left, moves);
    search.visit(
        ByteRows { words: transposed::<SIDE, SIDE>(words), rows: columns, columns: rows },
        Direction::Up,
        moves,
    );
}

struct Search<'a> {
    found: &'a mut Found,
    ceiling: u8,
    moves: u8,
    /// The moves that lead to the present board.
    play: [Direction; 256],
}

impl Search<'_> {
    /// Makes both moves along the rows of `lines`, which is transposed if `forward` is up.
    fn visit<const SIDE: usize>(
        &mut self,
        lines: ByteRows<SIDE>,
        forward: Direction,
        moves_left: u8,
    ) {
        if moves_left == 0
            || self.found.best == self.ceiling
            || !self.may_improve(&lines, moves_left)
        {
            return;
        }
        if self.found.nodes == (CELLS_OF_WORK / (SIDE * SIDE)) as u64 {
            self.found.is_proven = false;
            return;
        }
        self.found.nodes += 1;
        let (ByteRows { rows, columns, .. }, depth) = (lines, usize::from(self.moves - moves_left));
        let after = patterns::along_rows::<SIDE, SIDE>(lines.words, rows, columns);
        if !all_at_most(&after.lines[0], self.found.best) {
            self.found.best += 1;
            if let Some(path) = &mut self.found.path {
                (*path, self.play[depth]) = (Path::EMPTY, forward);
                self.play[..=depth].iter().for_each(|&direction| path.push(direction));
            }
        }

        let from_cell_0 =
            |line: u64| line >> (line.trailing_zeros() % u64::BITS / u8::BITS * WIDE as u32);
        let are_twins =
            after.lines[0].iter().zip(after.lines[1]).all(|(&a, b)| a == from_cell_0(b));
        let sideways = if forward == Direction::Left { Direction::Up } else { Direction::Left };
        for (end, direction) in [forward, forward.opposite()].into_iter().enumerate() {
            self.play[depth] = direction;
            let words = after.lines[end];
            if after.moved[end] {
                let across = ByteRows {
                    words: transposed::<SIDE, SIDE>(words),
                    rows: columns,
                    columns: rows,
                };
                self.visit(across, sideways, moves_left - 1);
            }
            if after.merged != 0 && (end == 0 || !are_twins) {
                self.visit(ByteRows { words, rows, columns }, forward, moves_left - 1);
            }
        }
    }

    /// Whether the tiles that can still double into the next tile sum to it: see `rules::quota`.
    #[inline(always)]
    fn may_improve<const SIDE: usize>(&self, lines: &ByteRows<SIDE>, moves_left: u8) -> bool {
        let target = self.found.best + 1;
        let least = target.saturating_sub(moves_left);
        // The ceiling has checked the sum of all tiles, and leaving out only the 1s seldom matters.
        if least <= 2 {
            return true;
        }
        let lengths = lines.words.iter().flat_map(|line| line.to_le_bytes().into_iter().take(SIDE));
        let mass: u64 = lengths.map(|length| 1 << (length % 64) >> least).sum();
        mass >> (target - least) != 0
    }
}
