//! The general board's type, apart from its methods, since the trait that they implement names it.

use super::heap::HeapBoard;
use super::inline::InlineBoard;

/// A board of 1 to 64 rows and 1 to 64 columns. Most of its methods come from [`TileBoard`](crate::tiles::TileBoard). Up to
/// 8x8 it allocates nothing.
///
/// Tiles are powers of two from 1 up, and may sum to [`Board::MAX_TILE_SUM`], so no merge can
/// overflow. Boards sort by rows, then columns, then tiles from the last cell back to the first,
/// which is also how the other boards sort.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::Board;
///
/// let board: Board = "2 2 4 2 2 2
///                     . 8 . . 8 1".parse()?;
/// assert_eq!(board.play([Direction::Left]), " 4 4 4 2 . .
///                                            16 1 . . . .".parse()?);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board(pub(super) Storage);

/// The shape alone decides, so equal boards are stored alike. Both hold bit lengths of tiles.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Storage {
    Inline(InlineBoard),
    Heap(HeapBoard),
}
