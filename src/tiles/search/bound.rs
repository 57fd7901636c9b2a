//! What the numbers of tiles alone say about a board.
//!
//! Give a tile of code `c` the *mass* 2^c. A merge keeps mass, and a tile doubles at most once a
//! move. So a tile of code `t` made within `r` moves is made wholly of tiles of code `t - r` or
//! more, and those must weigh 2^t already. The weight of the tiles above a code grows only when
//! two tiles of exactly that code merge. So the rule is a quota of merges for each code, due on
//! the move when that code is last of use: the move made with `t - c` moves left.

use crate::tiles::Board;

/// More than any code: tiles sum to less than 2^61.
pub(super) const CODES: usize = 64;

/// A board's tiles, renumbered without the values that can never appear.
///
/// A value can appear only if it is on the board, or two of the value below can. So wherever
/// values are skipped, the one below can never merge, and the renumbered game is the same game
/// move for move. It keeps more boards in narrow lanes, and a stray 2 costs one code, not ten.
pub(super) struct Ladder {
    /// The search's code for each code of the board.
    renumbered: [u8; CODES],
    /// The mass of the tiles of each code or more.
    mass_from: [u64; CODES],
    /// The code of the largest tile.
    pub(super) top: u8,
}

impl Ladder {
    pub(super) fn of(board: &Board) -> Self {
        let mut counts = [0u64; CODES];
        board.bit_lengths().for_each(|code| counts[usize::from(code)] += 1);

        let mut ladder = Self { renumbered: [0; CODES], mass_from: [0; CODES], top: 0 };
        let (mut possible, mut rung) = (0, 0);
        for (code, &count) in counts.iter().enumerate().skip(1) {
            possible = count + possible / 2;
            rung += u8::from(possible > 0);
            if count > 0 {
                ladder.renumbered[code] = rung;
                ladder.mass_from[usize::from(rung)] = count << rung;
                ladder.top = rung;
            }
        }
        for code in (1..CODES).rev() {
            ladder.mass_from[code - 1] += ladder.mass_from[code];
        }
        ladder
    }

    pub(super) fn renumber(&self, code: u8) -> u8 {
        self.renumbered[usize::from(code)]
    }

    /// The highest code that the rule allows within `moves`.
    pub(super) fn ceiling(&self, moves: u8) -> u8 {
        let allowed =
            |&code: &u8| self.mass_from[usize::from(code.saturating_sub(moves))] >> code != 0;
        (self.top + 1..CODES as u8).take_while(allowed).last().unwrap_or(self.top)
    }

    /// The goal of making `target`, which is above `top` and at most the ceiling.
    pub(super) fn goal(&self, target: u8) -> Goal {
        let mut quotas = [0; CODES];
        for (code, quota) in quotas.iter_mut().enumerate().take(target.into()).skip(1) {
            let missing = (1u64 << target).saturating_sub(self.mass_from[code + 1]);
            *quota = u16::try_from(missing >> (code + 1)).unwrap_or(u16::MAX);
        }
        Goal { target, quotas }
    }
}

/// A code to make, and the merges that it takes.
pub(super) struct Goal {
    pub(super) target: u8,
    /// The merges of each code that must happen, counted from the root.
    quotas: [u16; CODES],
}

impl Goal {
    /// The highest code up to which every quota is met, so that their merges need no counting.
    #[inline]
    pub(super) fn paid_up_to(&self, merges: &[u16; CODES], moves_left: u8) -> u8 {
        // Lower codes fell due on earlier moves.
        let mut code = usize::from(self.target.saturating_sub(moves_left).max(1));
        while merges[code % CODES] >= self.quotas[code % CODES] {
            code += 1;
        }
        code as u8 - 1
    }

    /// The code that falls due with `moves_left`, and how many of its merges are still owed.
    #[inline]
    pub(super) fn owed(&self, merges: &[u16; CODES], moves_left: u8) -> (u8, u16) {
        let code = self.target.saturating_sub(moves_left);
        let index = usize::from(code) % CODES;
        (code, self.quotas[index].saturating_sub(merges[index]))
    }
}
