use crate::Cell;
use crate::tiles::boards::TileBoard;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::rows::packed::WIDE;

/// What one step of a game did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Turn {
    /// The sum of the tiles that the merges made.
    pub reward: u64,
    /// Whether the move changed the board. If not, nothing spawned.
    pub moved: bool,
    /// The row, the column and the exponent of the new tile. Bytes keep a turn at two words.
    spawn: [u8; 3],
}

impl Turn {
    /// Where a tile spawned, and its face value. [`Game::replay`](super::Game::replay) takes the same.
    #[inline]
    pub fn spawned(&self) -> Option<(Cell, u64)> {
        let [row, column, exponent] = self.spawn;
        self.moved.then(|| (Cell::new(row.into(), column.into()), 1 << exponent))
    }

    #[inline(always)]
    pub(super) fn moved(reward: u64, cell: Cell, exponent: u8) -> Self {
        Self { reward, moved: true, spawn: [cell.row as u8, cell.column as u8, exponent] }
    }

    /// The turn of a move that led to `afterstate`, and then by one spawn to `position`.
    #[inline(always)]
    pub(super) fn between<B: TileBoard>(reward: u64, afterstate: &B, position: &B) -> Self {
        let (Some(before), Some(after)) =
            (afterstate.exponent_rows(Private), position.exponent_rows(Private))
        else {
            let tile = |cell| Some((cell, position.exponent(cell).ok().filter(|&new| new > 0)?));
            let (cell, exponent) = afterstate.empty_cells().find_map(tile).unwrap_or_default();
            return Self::moved(reward, cell, exponent);
        };
        // The rows differ in one byte, which is the new exponent.
        let (mut row, mut change) = (0, 0);
        for (index, (before, after)) in before.into_iter().zip(after).enumerate() {
            row += index * usize::from(before != after);
            change |= before ^ after;
        }
        let column = change.trailing_zeros() as usize / WIDE % size_of::<u64>();
        Self::moved(reward, Cell::new(row, column), (change >> (column * WIDE)) as u8)
    }
}
