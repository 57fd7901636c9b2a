//! The ways in which a board fits a table's formation.

use super::formation::{ByPlace, SIDE, Verdict};
use super::table::Table;
use crate::Direction;
use crate::tiles::boards::tile::tile_with_exponent;
use crate::tiles::boards::tile_board::{Private, Sealed};
use crate::tiles::boards::{Board, Symmetry, TileBoard};

/// Why a board does not fit a formation, in the turn or flip that comes closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// The board has another shape, also when transposed.
    #[error("it has another shape")]
    Shape,
    /// The board has a tile of 1.
    #[error("it has a tile of 1")]
    TileOfOne,
    /// Some locked cell is empty, or a free tile could grow to merge with its tile.
    #[error(
        "each locked cell needs a tile of {least} or more, and above all that the free tiles can make"
    )]
    LockedTooSmall {
        /// The smallest tile that a locked cell may ever hold.
        least: u64,
    },
    /// Two locked tiles side by side are equal, so they would merge.
    #[error("two locked tiles side by side are equal, so they would merge")]
    LockedPair,
    /// The goal has been reached. Where it counts in every cell, so has any larger tile.
    #[error("it has reached the goal already")]
    AlreadyWon,
    /// A free tile is above the cap of its cell.
    #[error("a tile of {tile} is above the cap of its cell")]
    PastCap {
        /// That tile.
        tile: u64,
    },
    /// The free tiles sum to more than the largest sum and one spawn.
    #[error("its free tiles sum to {sum}, which is past the largest sum")]
    PastSum {
        /// Their sum.
        sum: u64,
    },
}

/// The board must have the formation's shape, and no tile of 1.
pub(super) fn exponents(board: &Board) -> ByPlace<u8> {
    let rows = board.exponent_rows(Private).unwrap_or_default();
    std::array::from_fn(|place| rows[place / SIDE].to_le_bytes()[place % SIDE])
}

/// A board that lies as the formation is drawn.
pub(crate) struct Fitted {
    pub(crate) board: Board,
    /// What each move of the board that was asked about is called here.
    pub(crate) directions: [Direction; 4],
}

impl Table {
    /// Why a board does not fit the formation however it is turned, or `None` if it fits.
    pub fn misfit(&self, board: &impl TileBoard) -> Option<Misfit> {
        self.fits(board.clone().into()).err()
    }

    /// Each different way in which a board fits. One that has won in any of them has won.
    pub(super) fn fits(&self, mut board: Board) -> Result<Vec<Fitted>, Misfit> {
        let (shape, mut directions) =
            ((self.formation().rows, self.formation().columns), Direction::ALL);
        if (board.rows(), board.columns()) != shape {
            ((board.columns(), board.rows()) == shape).then_some(()).ok_or(Misfit::Shape)?;
            board = board.transposed();
            directions = directions.map(|to| Symmetry::Transpose.map_direction(to));
        }
        board.exponent_rows(Private).ok_or(Misfit::TileOfOne)?;
        let (mut fits, mut closest) = (Vec::new(), Misfit::Shape);
        for &symmetry in &self.header.keys.readings {
            let board = board.transformed(symmetry).expect("a reading keeps the shape");
            let directions = directions.map(|to| symmetry.map_direction(to));
            match self.check_fit(&exponents(&board)) {
                Ok(()) => fits.push(Fitted { board, directions }),
                Err(Misfit::AlreadyWon) => return Err(Misfit::AlreadyWon),
                Err(misfit) => closest = closest.max(misfit),
            }
        }
        if fits.is_empty() { Err(closest) } else { Ok(fits) }
    }

    fn check_fit(&self, cells: &ByPlace<u8>) -> Result<(), Misfit> {
        let formation = self.formation();
        self.check_locked(cells)?;
        let is_locked =
            |place: usize| formation.rules.get(place).is_some_and(|rule| rule.is_locked);
        for place in formation.places().filter(|&place| is_locked(place)) {
            let later = [Some(place + SIDE), Some(place + 1).filter(|right| right % SIDE != 0)];
            if later
                .into_iter()
                .flatten()
                .any(|next| is_locked(next) && cells[next] == cells[place])
            {
                return Err(Misfit::LockedPair);
            }
        }
        let verdict = |place: usize| {
            let exponent =
                formation.goal_anywhere().map_or(cells[place], |goal| cells[place].min(goal));
            (formation.verdict(place, exponent, exponent), exponent)
        };
        match formation.free_places().map(verdict).max() {
            Some((Verdict::Won, _)) => return Err(Misfit::AlreadyWon),
            Some((Verdict::PastLimit, exponent)) => {
                return Err(Misfit::PastCap { tile: 1 << exponent });
            }
            _ => {}
        }
        let sum = self.free_sum(cells);
        let fits = sum.saturating_sub(1 << formation.largest_spawn()) <= formation.max_sum;
        fits.then_some(()).ok_or(Misfit::PastSum { sum })
    }

    /// Checks that no free tile here, nor in any stored board, equals a locked one. The real moves
    /// are then the formation's.
    pub(super) fn check_locked(&self, cells: &ByPlace<u8>) -> Result<(), Misfit> {
        let digits = || self.header.keys.digits.iter();
        let stored = digits().fold(0, |largest, digit| digit.largest.max(largest));
        let free = digits().fold(stored, |largest, digit| cells[digit.place].max(largest));
        let mut rules = self.formation().rules.iter().zip(cells);
        let is_above = rules.all(|(rule, &exponent)| !rule.is_locked || exponent > free);
        is_above.then_some(()).ok_or(Misfit::LockedTooSmall { least: 2 << stored })
    }

    pub(super) fn free_sum(&self, cells: &ByPlace<u8>) -> u64 {
        self.header.keys.digits.iter().map(|digit| tile_with_exponent(cells[digit.place])).sum()
    }
}
