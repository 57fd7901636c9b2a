//! The builder's moves, for several drawings.
//!
//! Which digit a cell is depends on all the large tiles, so no line can know its share of the code. A board is
//! therefore laid out as one word, with 15 for a large tile, and moved by line tables. Where the 15s end names
//! the drawing, which says where each digit now is.

use super::formation::{ByPlace, Formation, PLACES, SIDE, Verdict};
use super::index::{CODE_BITS, Position};
use super::keys::Keys;
use super::lines::{LOCKED_EXPONENT, slides};
use crate::tiles::rows::nibbles::tables::LINES;
use crate::tiles::rows::nibbles::word::{rows, transposed};
use crate::tiles::rows::packed::{Lanes, NARROW, boxed};

const LARGE: u64 = Lanes::<NARROW>::MAX;
/// The lowest bit of each cell.
const ONES: u64 = u64::MAX / LARGE;

/// How the boards of one drawing lie in a word.
#[derive(Clone, Copy, Default)]
struct Layout {
    /// For each digit: the lowest bit of its cell.
    shifts: [u8; PLACES],
    /// The class, as its part of a code.
    code: u64,
    large: u64,
    /// The largest exponent that each cell may hold.
    limits: u64,
    /// All ones in each cell where the goal counts.
    goal_cells: u64,
}

pub(super) struct Moving {
    /// For the rows and then the columns, by a line: that line after both moves.
    lines: [Box<[[u16; 2]; LINES]>; 2],
    rewards: Box<[u32; LINES]>,
    /// By [`flags`]: the index of the drawing, or `u16::MAX`.
    drawings: Box<[u16; LINES]>,
    by_drawing: Vec<Layout>,
    by_class: Vec<Layout>,
    /// For each digit: where a [`Position`] has it, and what each step of it adds to a code.
    digits: Vec<(u32, u64)>,
    /// The goal in every cell.
    goals: u64,
}

/// A bit for each large tile, in an order of its own: the four lines are laid over each other, each a bit higher.
#[inline(always)]
fn flags(word: u64) -> usize {
    let pairs = word & word >> 2;
    let large = pairs & pairs >> 1 & ONES;
    let halves = large | large >> 30;
    usize::from((halves | halves >> 15) as u16)
}

/// Whether some cell holds more than its limit. With a byte for a cell, only such a one borrows the bit above it.
#[inline(always)]
fn is_past(word: u64, limits: u64) -> bool {
    const EVEN: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    const ABOVE: u64 = 0x1010_1010_1010_1010;
    let kept = |shift: u32| (limits >> shift & EVEN | ABOVE) - (word >> shift & EVEN);
    kept(0) & kept(4) & ABOVE != ABOVE
}

impl Moving {
    pub(super) fn bytes(formation: &Formation) -> usize {
        LINES * (2 * size_of::<[u16; 2]>() + size_of::<u32>() + size_of::<u16>())
            + 2 * formation.drawings.len() * size_of::<Layout>()
    }

    pub(super) fn new(formation: &Formation, keys: &Keys, units: &ByPlace<Position>) -> Self {
        let (mut by_drawing, mut drawings) = (Vec::new(), boxed(vec![u16::MAX; LINES]));
        for placement in &keys.placements.all {
            let drawing = &formation.drawings[placement.drawing];
            let locked = (0..PLACES).filter(|&place| drawing[place].is_locked);
            let large = locked.map(|place| LARGE << (NARROW * place)).sum();
            let code = u64::from(placement.class) << CODE_BITS;
            let mut layout = Layout { code, large, limits: large, ..Layout::default() };
            for (shift, digit) in layout.shifts.iter_mut().zip(&keys.digits) {
                let place = usize::from(placement.places[digit.place]);
                let wins = |goal| formation.verdict(drawing, place, goal, goal) == Verdict::Won;
                let limit = drawing[place].cap.map_or(digit.largest, |cap| cap.min(digit.largest));
                *shift = (NARROW * place) as u8;
                layout.limits |= u64::from(limit) << *shift;
                layout.goal_cells |=
                    (LARGE * u64::from(formation.goal.is_some_and(wins))) << *shift;
            }
            drawings[flags(large)] = placement.drawing as u16;
            by_drawing.push(layout);
        }

        let largest = keys.digits.iter().map(|digit| digit.largest).max().unwrap_or(0);
        let mut rewards = boxed(vec![0; LINES]);
        let lines = [formation.columns, formation.rows].map(|length| {
            let mut table = boxed(vec![[0; 2]; LINES]);
            for line in 0..1 << (NARROW * length) {
                let cells: [u8; SIDE] = std::array::from_fn(|cell| {
                    let exponent = (line as u64 >> (NARROW * cell) & LARGE) as u8;
                    if u64::from(exponent) == LARGE {
                        LOCKED_EXPONENT + cell as u8
                    } else {
                        exponent
                    }
                });
                if cells.iter().all(|&cell| cell <= largest || cell >= LOCKED_EXPONENT) {
                    let (afters, reward) = slides(&cells[..length]);
                    let pack =
                        |line, &cell: &u8| line << NARROW | u16::from(cell).min(LARGE as u16);
                    (table[line], rewards[line]) =
                        (afters.map(|after| after.iter().rfold(0, pack)), reward);
                }
            }
            table
        });
        let digit = |place: usize| ((NARROW * place) as u32, units[place].code);
        Self {
            lines,
            rewards,
            drawings,
            by_class: keys.placements.classes.iter().map(|&first| by_drawing[first]).collect(),
            by_drawing,
            digits: keys.digits.iter().map(|each| digit(each.place)).collect(),
            goals: ONES * u64::from(formation.goal.unwrap_or(0)),
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, board: Position) -> u64 {
        let layout = &self.by_class[(board.code >> CODE_BITS) as usize];
        let cells = self.digits.iter().zip(&layout.shifts);
        cells.fold(layout.large, |word, (&(from, _), &to)| {
            word | (board.cells >> from & LARGE) << to
        })
    }

    /// The words after both moves along the rows, and both along the columns.
    #[inline(always)]
    pub(super) fn moves(&self, word: u64) -> [[u64; 2]; 2] {
        let along = |axis: usize, word: u64| {
            let lines = rows(word).map(|line| &self.lines[axis][line]);
            [0, 1].map(|to| {
                lines.iter().rfold(0, |word, line| word << u16::BITS | u64::from(line[to]))
            })
        };
        [along(0, word), along(1, transposed(word)).map(transposed)]
    }

    /// The drawing that a word lies in, or an index past them all.
    #[inline(always)]
    pub(super) fn drawing(&self, word: u64) -> u16 {
        self.drawings[flags(word)]
    }

    /// Whether a move to this word of a drawing wins, and whether the game goes on.
    #[inline(always)]
    pub(super) fn verdict(&self, word: u64, drawing: u16) -> (bool, bool) {
        let layout = &self.by_drawing[usize::from(drawing)];
        let is_won = Lanes::<NARROW>::empty(word ^ self.goals) & layout.goal_cells != 0;
        (is_won, !is_won & !is_past(word, layout.limits))
    }

    #[inline(always)]
    pub(super) fn code(&self, word: u64, drawing: u16) -> u64 {
        let layout = &self.by_drawing[usize::from(drawing)];
        let cells = self.digits.iter().zip(&layout.shifts);
        cells.fold(layout.code, |code, (&(_, unit), &from)| code + (word >> from & LARGE) * unit)
    }

    /// The reward of the moves along each axis.
    pub(super) fn rewards(&self, board: Position) -> [u32; 2] {
        let word = self.word(board);
        [word, transposed(word)].map(|word| rows(word).map(|line| self.rewards[line]).iter().sum())
    }
}
