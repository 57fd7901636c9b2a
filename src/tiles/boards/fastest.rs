//! From a shape known at run time to the fastest kind of board for it.

use super::{Board, TileBoard};

/// Work that is written once for every kind of board: see [`Board::with_fastest_kind`].
pub trait BoardJob {
    /// What the work gives.
    type Output;

    /// Does the work. More boards of the same kind come from [`TileBoard::from_exponents`].
    fn run<B: TileBoard>(self, board: B) -> Self::Output;
}

impl Board {
    /// Runs `job` on this board as the fastest kind that holds it and any larger tile. Call it once
    /// for a whole search or batch, not for each move.
    ///
    /// With the feature `fast-shapes`, that is a [`FixedBoard`](super::FixedBoard) for sides of 2 to
    /// 4, for 5x5 and for 6x6, and the job is compiled for each. Any other board, and one with a tile
    /// of 1, stays a `Board`.
    ///
    /// ```
    /// use slideroll::Direction;
    /// use slideroll::tiles::{Board, BoardJob, TileBoard};
    ///
    /// struct RewardOf(Direction);
    /// impl BoardJob for RewardOf {
    ///     type Output = u64;
    ///     fn run<B: TileBoard>(self, board: B) -> u64 {
    ///         board.slide(self.0).expect("only a small board overflows").reward
    ///     }
    /// }
    /// let board: Board = "2 2 8 8 / . 4 . 4".parse()?;
    /// assert_eq!(board.with_fastest_kind(RewardOf(Direction::Left)), 28);
    /// # Ok::<(), slideroll::tiles::BoardError>(())
    /// ```
    pub fn with_fastest_kind<J: BoardJob>(&self, job: J) -> J::Output {
        macro_rules! try_shapes {
            ($($rows:literal x $columns:literal),*) => {$(
                #[cfg(feature = "fast-shapes")]
                if let Ok(fixed) = super::FixedBoard::<$rows, $columns>::try_from(self) {
                    return job.run(fixed);
                }
            )*};
        }
        try_shapes!(4 x 4, 2 x 2, 2 x 3, 2 x 4, 3 x 2, 3 x 3, 3 x 4, 4 x 2, 4 x 3, 5 x 5, 6 x 6);
        job.run(self.clone())
    }
}
