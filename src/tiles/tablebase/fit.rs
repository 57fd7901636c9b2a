//! The ways in which a board fits a table's formation.

use super::formation::{ByPlace, SIDE, Verdict, locked_mask, mask_of};
use super::placements::Placement;
use super::table::Table;
use crate::Direction;
use crate::tiles::boards::tile::tile_with_exponent;
use crate::tiles::boards::tile_board::{Private, Sealed};
use crate::tiles::boards::{Board, Symmetry, TileBoard};

/// Where the large tiles move, they are replaced by different exponents from this one up, so that they are
/// told from the free ones and never merge.
pub(super) const STAND_IN: u8 = 24;
/// Sixteen tiles up to this exponent cannot make a stand-in.
const LARGEST_BESIDE_STAND_INS: u8 = 19;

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
        "each locked cell of some drawing needs a tile of {least} or more, and above all that the free tiles can make"
    )]
    LockedTooSmall {
        /// The smallest tile that a locked cell may ever hold.
        least: u64,
    },
    /// Two locked tiles are equal, and stand side by side or may move.
    #[error("two locked tiles are equal, so they could merge")]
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
pub(super) struct Fitted {
    pub(super) board: Board,
    /// What each move of the board that was asked about is called here.
    pub(super) directions: [Direction; 4],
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
        if self.formation().has_moving_tiles() {
            board = self.with_stand_ins(&board)?;
        }
        let (mut fits, mut closest) = (Vec::new(), Misfit::Shape);
        for &symmetry in &self.header.keys.placements.readings {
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

    fn with_stand_ins(&self, board: &Board) -> Result<Board, Misfit> {
        let (rows, columns, mut cells) = (board.rows(), board.columns(), exponents(board));
        let mut places: Vec<_> = self.formation().places().collect();
        places.sort_by_key(|&place| cells[place]);
        let (free, large) = places.split_at(self.header.keys.digits.len());
        let largest_free = cells[free[free.len() - 1]];
        if cells[large[0]] <= self.largest_stored().max(largest_free)
            || largest_free > LARGEST_BESIDE_STAND_INS
        {
            return Err(self.too_small());
        }
        if large.windows(2).any(|pair| cells[pair[0]] == cells[pair[1]]) {
            return Err(Misfit::LockedPair);
        }
        large.iter().zip(STAND_IN..).for_each(|(&place, exponent)| cells[place] = exponent);
        let cells: Vec<_> = self.formation().places().map(|place| cells[place]).collect();
        Ok(Board::from_exponents(rows, columns, &cells).expect("a board holds the stand-ins"))
    }

    /// A 4x4 board with these free tiles, and stand-ins in the locked cells of the only drawing. Only twins are equal.
    pub(super) fn board_with(&self, mut cells: ByPlace<u8>) -> Board {
        for (place, rule) in self.formation().drawings[0].iter().enumerate() {
            cells[place] = if rule.is_locked { STAND_IN + place as u8 } else { cells[place] };
        }
        if let Some([first, second]) = self.endings.as_ref().and_then(|endings| endings.twins) {
            cells[second] = cells[first];
        }
        Board::from_exponents(SIDE, SIDE, &cells).expect("a board holds the stand-ins")
    }

    /// The only drawing, or else the one that has the stand-ins where the board has.
    pub(super) fn placement(&self, cells: &ByPlace<u8>) -> Option<&Placement> {
        let placements = &self.header.keys.placements;
        match &placements.all[..] {
            [only] => Some(only),
            _ => placements.with_mask(mask_of(|place| cells[place] >= STAND_IN)),
        }
    }

    fn check_fit(&self, cells: &ByPlace<u8>) -> Result<(), Misfit> {
        let (formation, placement) = (self.formation(), self.check_locked(cells)?);
        let drawing = &formation.drawings[placement.drawing];
        let is_locked = |place: usize| drawing.get(place).is_some_and(|rule| rule.is_locked);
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
                self.header.goal_anywhere.map_or(cells[place], |goal| cells[place].min(goal));
            (formation.verdict(drawing, place, exponent, exponent), exponent)
        };
        match formation.free_places_of(drawing).map(verdict).max() {
            Some((Verdict::Won, _)) => return Err(Misfit::AlreadyWon),
            Some((Verdict::PastLimit, exponent)) => {
                return Err(Misfit::PastCap { tile: 1 << exponent });
            }
            _ => {}
        }
        let sum = self.free_sum(placement, cells);
        let fits = sum.saturating_sub(1 << formation.largest_spawn()) <= formation.max_sum;
        fits.then_some(()).ok_or(Misfit::PastSum { sum })
    }

    /// Checks that no free tile here, nor in any stored board, equals a locked one. The real moves
    /// are then the formation's. Gives the board's drawing.
    pub(super) fn check_locked(&self, cells: &ByPlace<u8>) -> Result<&Placement, Misfit> {
        let placement = self.placement(cells).ok_or_else(|| self.too_small())?;
        let free = self.free_cells(placement, cells).fold(self.largest_stored(), u8::max);
        let locked = locked_mask(&self.formation().drawings[placement.drawing]);
        let is_above = mask_of(|place| cells[place] > free) == locked;
        is_above.then_some(placement).ok_or_else(|| self.too_small())
    }

    fn largest_stored(&self) -> u8 {
        self.header.keys.digits.iter().fold(0, |largest, digit| digit.largest.max(largest))
    }

    fn too_small(&self) -> Misfit {
        Misfit::LockedTooSmall { least: 2 << self.largest_stored() }
    }

    fn free_cells(&self, placement: &Placement, cells: &ByPlace<u8>) -> impl Iterator<Item = u8> {
        self.header
            .keys
            .digits
            .iter()
            .map(|digit| cells[usize::from(placement.places[digit.place])])
    }

    pub(super) fn free_sum(&self, placement: &Placement, cells: &ByPlace<u8>) -> u64 {
        self.free_cells(placement, cells).map(tile_with_exponent).sum()
    }
}
