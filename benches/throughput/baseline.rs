//! The search as the fastest contest solutions do it: a byte a cell, one thread, and four prunings.

const SIDE: usize = 20;
type Cells = [u8; SIDE * SIDE];

struct Search {
    side: usize,
    best: u8,
    /// The exponent that the sum of the tiles allows.
    ceiling: u8,
}

/// For a board of up to 20x20 with tiles of 2 or more.
pub fn best_tile(rows: &[Vec<u64>], moves: u8) -> u64 {
    let mut cells = [0; SIDE * SIDE];
    for (row, tiles) in cells.chunks_mut(SIDE).zip(rows) {
        row.iter_mut().zip(tiles).for_each(|(cell, tile)| *cell = tile.max(&1).ilog2() as u8);
    }
    let Some(ceiling) = rows.iter().flatten().sum::<u64>().checked_ilog2() else { return 0 };
    let top = *cells.iter().max().unwrap();
    let mut search = Search { side: rows.len(), best: top, ceiling: ceiling as u8 };
    search.both_ways::<true>(&cells, top, moves);
    search.both_ways::<false>(&cells, top, moves);
    1 << search.best
}

impl Search {
    fn both_ways<const ROWS: bool>(&mut self, cells: &Cells, top: u8, moves: u8) {
        self.one_way::<ROWS, false>(cells, top, moves);
        self.one_way::<ROWS, true>(cells, top, moves);
    }

    fn one_way<const ROWS: bool, const BACK: bool>(&mut self, cells: &Cells, top: u8, moves: u8) {
        // Prunings one and two: the top tile cannot double often enough, or the sum is used up.
        if top + moves <= self.best || self.best == self.ceiling {
            return;
        }
        let mut after = [0; SIDE * SIDE];
        let made = self.slide::<ROWS, BACK>(cells, &mut after);
        let top = top.max(made);
        self.best = self.best.max(top);
        // Three: an idle move leads nowhere new.
        if moves == 1 || (made == 0 && after == *cells) {
            return;
        }
        // Four: after a move with no merge, only the other axis is new.
        if made != 0 || !ROWS {
            self.both_ways::<true>(&after, top, moves - 1);
        }
        if made != 0 || ROWS {
            self.both_ways::<false>(&after, top, moves - 1);
        }
    }

    /// Returns the highest exponent that a merge made, or 0.
    fn slide<const ROWS: bool, const BACK: bool>(&self, cells: &Cells, after: &mut Cells) -> u8 {
        let side = self.side.min(SIDE);
        let mut made = 0;
        for line in 0..side {
            let place = |distance: usize| {
                let along = if BACK { side - 1 - distance } else { distance };
                if ROWS { line * SIDE + along } else { along * SIDE + line }
            };
            let (mut length, mut unmerged) = (0, 0);
            for exponent in
                (0..side).map(|distance| cells[place(distance)]).filter(|&exponent| exponent != 0)
            {
                if exponent == unmerged {
                    after[place(length - 1)] = exponent + 1;
                    (made, unmerged) = (made.max(exponent + 1), 0);
                } else {
                    after[place(length)] = exponent;
                    (length, unmerged) = (length + 1, exponent);
                }
            }
        }
        made
    }
}
