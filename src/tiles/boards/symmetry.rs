use crate::{Cell, Direction};

/// One of the eight ways to turn or flip a board onto itself.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{SmallBoard, TileBoard};
///
/// let board: SmallBoard<2, 3> = "2 2 .
///                                . . 8".parse()?;
/// let (canonical, symmetry) = board.canonical();
/// // A move chosen on the canonical board is played on the real one through the inverse.
/// let real_move = symmetry.inverse().map_direction(Direction::Left);
/// assert_eq!(
///     board.slide(real_move)?.board.transformed(symmetry),
///     Some(canonical.slide(Direction::Left)?.board),
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Symmetry {
    // Bit 2 of the discriminant transposes; then bit 0 flips left-right and bit 1 up-down.
    /// No change.
    #[default]
    Identity,
    /// Left and right change places.
    FlipLeftRight,
    /// Up and down change places.
    FlipUpDown,
    /// A half turn.
    HalfTurn,
    /// A flip in the diagonal through the top-left cell.
    Transpose,
    /// A quarter turn clockwise.
    Clockwise,
    /// A quarter turn anticlockwise.
    Anticlockwise,
    /// A flip in the diagonal through the top-right cell.
    AntiTranspose,
}

impl Symmetry {
    /// All eight. The first four keep the shape of any rectangle.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::FlipLeftRight,
        Self::FlipUpDown,
        Self::HalfTurn,
        Self::Transpose,
        Self::Clockwise,
        Self::Anticlockwise,
        Self::AntiTranspose,
    ];

    /// The symmetry that undoes this one.
    #[inline]
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self {
            Self::Clockwise => Self::Anticlockwise,
            Self::Anticlockwise => Self::Clockwise,
            own_inverse => own_inverse,
        }
    }

    /// The move on the transformed board that matches `direction` on the original.
    #[inline]
    pub const fn map_direction(self, direction: Direction) -> Direction {
        let turned = Direction::from_low_bits(direction.index() ^ self.transposes() as usize);
        let flips =
            if turned.is_horizontal() { self.flips_left_right() } else { self.flips_up_down() };
        if flips { turned.opposite() } else { turned }
    }

    /// Where the tile in `cell` goes on a board of this shape. It is `None` if the cell is off the
    /// board, or if the symmetry would change the shape.
    ///
    /// ```
    /// use slideroll::Cell;
    /// use slideroll::tiles::Symmetry;
    ///
    /// assert_eq!(Symmetry::Clockwise.map_cell(Cell::new(0, 1), 4, 4), Some(Cell::new(1, 3)));
    /// ```
    #[inline]
    pub const fn map_cell(self, cell: Cell, rows: usize, columns: usize) -> Option<Cell> {
        if !cell.is_within(rows, columns) || (self.transposes() && rows != columns) {
            return None;
        }
        let Cell { row, column } =
            if self.transposes() { Cell::new(cell.column, cell.row) } else { cell };
        Some(Cell::new(
            if self.flips_up_down() { rows - 1 - row } else { row },
            if self.flips_left_right() { columns - 1 - column } else { column },
        ))
    }

    #[inline]
    pub(super) const fn transposes(self) -> bool {
        self as u8 & 4 != 0
    }

    #[inline]
    pub(super) const fn flips_left_right(self) -> bool {
        self as u8 & 1 != 0
    }

    #[inline]
    pub(super) const fn flips_up_down(self) -> bool {
        self as u8 & 2 != 0
    }
}
