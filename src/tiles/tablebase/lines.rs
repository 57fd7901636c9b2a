//! The builder's move tables, for one drawing.
//!
//! For each row and each column, a table gives what both moves leave of that line, as its share of a
//! board's code. Above the code are three counters of the lines with each verdict but `Open`. So the
//! four entries of a move add up to its afterstate's code and its verdict.
//!
//! ```text
//! bits    0 to 49    50 to 52      53 to 55    56 to 58
//!         code       past a limit  won         shifts a locked tile
//! ```

use super::formation::{ByPlace, Formation, SIDE, Verdict};
use super::index::{CODE_BITS, Position, for_each_part};
use super::keys::Digit;
use crate::Direction;
use crate::tiles::boards::{Board, TileBoard};
use crate::tiles::rows::nibbles::tables::LINES;
use crate::tiles::rows::nibbles::word::rows;
use crate::tiles::rows::packed::boxed;

/// Enough to count four lines.
const COUNTER_BITS: u32 = 3;
/// A locked tile stands in as this exponent plus its place in the line: no free tile is so large.
pub(super) const LOCKED_EXPONENT: u8 = 32;

const fn counter(verdict: Verdict) -> u64 {
    match verdict {
        Verdict::Open => 0,
        _ => 1 << (CODE_BITS + COUNTER_BITS * (verdict as u32 - 1)),
    }
}

/// The sum of a move's four entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Moved(u64);

impl Moved {
    /// Whether the move is legal and the game goes on.
    #[inline(always)]
    pub(super) fn is_open(self, board: Position) -> bool {
        (self.0 < counter(Verdict::PastLimit)) & (self.0 != board.code)
    }

    /// The afterstate's, if the move is open.
    #[inline(always)]
    pub(super) fn code(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(super) fn is_won(self) -> bool {
        (counter(Verdict::Won)..counter(Verdict::ShiftsLocked)).contains(&self.0)
    }
}

pub(super) struct Lines {
    /// For the rows and then the columns, by a line's code: the entries of both moves.
    moves: [[Box<[[u64; 2]; LINES]>; SIDE]; 2],
    /// The same for the rewards, which both moves share.
    rewards: [[Box<[u32; LINES]>; SIDE]; 2],
}

impl Lines {
    pub(super) const BYTES: usize = 2 * SIDE * LINES * (size_of::<[u64; 2]>() + size_of::<u32>());

    pub(super) fn new(formation: &Formation, digits: &[Digit], units: &ByPlace<Position>) -> Self {
        let mut largest = ByPlace::<u8>::default();
        digits.iter().for_each(|digit| largest[digit.place] = digit.largest);
        let mut lines = Self {
            moves: [(); 2].map(|()| [(); SIDE].map(|()| boxed(vec![[0; 2]; LINES]))),
            rewards: [(); 2].map(|()| [(); SIDE].map(|()| boxed(vec![0; LINES]))),
        };
        let axes = [
            (formation.rows, formation.columns, [SIDE, 1]),
            (formation.columns, formation.rows, [1, SIDE]),
        ];
        for (axis, (count, length, steps)) in axes.into_iter().enumerate() {
            for line in 0..count {
                let places: Vec<_> =
                    (0..length).map(|cell| line * steps[0] + cell * steps[1]).collect();
                let free: Vec<_> =
                    digits.iter().filter(|digit| places.contains(&digit.place)).copied().collect();
                for_each_part(&free, units, usize::MAX, &mut |part, _| {
                    let slot = rows(part.lines[axis])[line];
                    (lines.moves[axis][line][slot], lines.rewards[axis][line][slot]) =
                        entries(formation, (&largest, units), &places, part);
                });
            }
        }
        lines
    }

    /// Both moves along the rows, and both along the columns.
    #[inline(always)]
    pub(super) fn moves(&self, board: Position) -> [[Moved; 2]; 2] {
        let along = |axis: usize, word: u64| {
            let mut sums = [0; 2];
            for (table, line) in self.moves[axis].iter().zip(rows(word)) {
                sums = [sums[0] + table[line][0], sums[1] + table[line][1]];
            }
            sums.map(Moved)
        };
        [along(0, board.lines[0]), along(1, board.lines[1])]
    }

    /// The reward of the moves along each axis.
    #[inline(always)]
    pub(super) fn rewards(&self, board: Position) -> [u32; 2] {
        let along = |axis: usize, word: u64| {
            self.rewards[axis].iter().zip(rows(word)).map(|(table, line)| table[line]).sum()
        };
        [along(0, board.lines[0]), along(1, board.lines[1])]
    }
}

/// The entries of both moves of one line, and their reward.
fn entries(
    formation: &Formation,
    (largest, units): (&ByPlace<u8>, &ByPlace<Position>),
    places: &[usize],
    part: Position,
) -> ([u64; 2], u32) {
    let (mut before, length, drawing) = ([0; SIDE], places.len(), &formation.drawings[0]);
    for (cell, &place) in places.iter().enumerate() {
        before[cell] = if drawing[place].is_locked {
            LOCKED_EXPONENT + cell as u8
        } else {
            part.exponent(place)
        };
    }
    let (afters, reward) = slides(&before[..length]);
    let entries = afters.map(|after| {
        let (mut verdict, mut code) = (Verdict::Open, 0);
        for (cell, &place) in places.iter().enumerate() {
            verdict = verdict.max(formation.verdict(drawing, place, before[cell], after[cell]));
            // Such a tile is past the largest sum, or the line is on no board that a game reaches.
            if !drawing[place].is_locked && after[cell] > largest[place] {
                verdict = verdict.max(Verdict::PastLimit);
            }
            code += units[place].code * u64::from(after[cell]);
        }
        if verdict == Verdict::Open { code } else { counter(verdict) }
    });
    (entries, reward)
}

/// A line of exponents after the move toward its start and after the other, and their reward.
pub(super) fn slides(before: &[u8]) -> ([[u8; SIDE]; 2], u32) {
    let line = Board::from_exponents(1, before.len(), before).expect("the tiles are small");
    let (mut afters, mut reward) = ([[0; SIDE]; 2], 0);
    for (after, direction) in afters.iter_mut().zip([Direction::Left, Direction::Right]) {
        let slide = line.slide(direction).expect("only a small board overflows");
        slide.board.write_exponents(&mut after[..before.len()]).expect("it has no tile of 1");
        reward = slide.reward as u32;
    }
    (afters, reward)
}
