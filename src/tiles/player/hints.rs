//! The public player and its answer.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::endgames::Endgames;
use super::folder::EndgameError;
use crate::Direction;
use crate::tiles::boards::{Board, FixedBoard, SpawnOdds, TileBoard};
use crate::tiles::expectimax::{Advice, Expectimax};
use crate::tiles::limits::Stop;

/// Gives the best move of the real game on any board: from [`Endgames`] where one of their tables
/// fits, and from the built-in [`Expectimax`] elsewhere.
///
/// It stays on the calling thread. Keep one from move to move, and give each thread its own. Unless a
/// search is stopped, a hint depends only on the board and the settings.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{Board, Player, Source};
///
/// let board: Board = "512 256 128
///                      16  32  64
///                       8   4   4".parse()?;
/// let hint = Player::new().effort(10_000).best_move(&board)?;
/// assert_eq!((hint.best, hint.source), (Some(Direction::Left), Source::Search));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Player {
    search: Expectimax<'static, Board>,
    odds: SpawnOdds,
    endgames: Option<Arc<Endgames>>,
}

/// What [`Player::best_move`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// The move to make, or `None` if the game is over.
    pub best: Option<Direction>,
    /// The value of each of [`Direction::ALL`], or `None` if that move is not legal. Those of a table
    /// are chances of its goal. Those of the search are as in [`Advice::values`].
    pub values: [Option<f64>; 4],
    /// What gave the values.
    pub source: Source,
    /// The nodes searched. Near a table's goal, the search picks among the moves whose chances
    /// are within 0.001 of the highest.
    pub nodes: u64,
    /// Whether a limit or the cancel flag ended the search.
    pub stopped: Option<Stop>,
}

/// What gave a [`Hint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The search.
    Search,
    /// An endgame table.
    Table,
}

impl Hint {
    /// The value of one move, or `None` if it is not legal.
    #[inline]
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.values[direction.index()]
    }

    /// If a table answered, the chance of its goal after the best move. The goal is the next tile of
    /// up to 512 beside the large ones, and not the end of the game.
    pub fn chance(&self) -> Option<f64> {
        self.value(self.best?).filter(|_| self.source == Source::Table)
    }
}

impl Player {
    /// A player with no tables, the real game's spawns and the default effort.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it tables. They serve 4x4 with the real game's spawns, where the search then steers
    /// toward their formations. Any other game is played as without them.
    pub fn endgames(&mut self, endgames: Arc<Endgames>) -> &mut Self {
        self.endgames = Some(endgames);
        self
    }

    /// Sets the tiles that spawn.
    pub fn odds(&mut self, odds: SpawnOdds) -> &mut Self {
        self.search.odds(odds);
        self.odds = odds;
        self
    }

    /// Sets the search's budget of nodes, as [`Expectimax::effort`] does.
    pub fn effort(&mut self, nodes: u64) -> &mut Self {
        self.search.effort(nodes);
        self
    }

    /// Caps the search's cache, which takes memory only as needed. The default is 64 MiB.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.search.memory_limit(bytes);
        self
    }

    /// Stops each search after this long.
    pub fn time_limit(&mut self, limit: Option<Duration>) -> &mut Self {
        self.search.time_limit(limit);
        self
    }

    /// Stops each search soon after this many nodes, at the same point every time.
    pub fn node_limit(&mut self, limit: Option<u64>) -> &mut Self {
        self.search.node_limit(limit);
        self
    }

    /// Stops any search once this flag is set. The player never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.search.cancel_flag(flag);
        self
    }

    /// Values each legal move of `board`, and picks the best.
    ///
    /// # Errors
    ///
    /// Only with tables: if one cannot be read, and cannot be built again.
    pub fn best_move(&mut self, board: &impl TileBoard) -> Result<Hint, EndgameError> {
        self.hint(&board.clone().into())
    }

    fn hint(&mut self, board: &Board) -> Result<Hint, EndgameError> {
        let is_served = Endgames::serve(board.rows(), board.columns(), self.odds);
        let endgames = self.endgames.as_ref().filter(|_| is_served);
        let served = endgames.zip(FixedBoard::<4, 4>::try_from(board).ok());
        let probe = served.map(|(tables, fixed)| tables.probe(&fixed)).transpose()?.flatten();
        let mut search = || {
            let advice = self.search.for_endgames(served.is_some()).best_move(board);
            advice.expect("only a small board overflows")
        };
        let Some((probe, choices)) = probe else {
            let Advice { best, values, nodes, stopped } = search();
            return Ok(Hint { best, values, source: Source::Search, nodes, stopped });
        };
        let (best, values) = (probe.best, probe.values);
        let hint = Hint { best, values, source: Source::Table, nodes: 0, stopped: None };
        if choices.len() < 2 {
            return Ok(hint);
        }
        let advice = search();
        let better = |best, next| if advice.value(next) > advice.value(best) { next } else { best };
        let best = choices.iter().reduce(better);
        Ok(Hint { best, nodes: advice.nodes, stopped: advice.stopped, ..hint })
    }
}

#[cfg(test)]
mod tests {
    use super::super::endgames::tests::{TOP, built};
    use super::*;
    use crate::reference::formation::{Memo, Rules, move_values};
    use crate::tiles::Symmetry;

    fn board(bottom: &str) -> Board {
        format!("{TOP} / {bottom}").parse().unwrap()
    }

    fn player() -> (Player, tempfile::TempDir) {
        let (mut player, folder) = (Player::new(), tempfile::tempdir().unwrap());
        player.effort(500).endgames(Arc::new(built(folder.path())));
        (player, folder)
    }

    #[test]
    fn a_table_gives_the_chances_of_the_naive_twin_however_the_board_lies() {
        let (mut player, _folder) = player();
        let locked: Vec<_> = (0..9).map(|cell| (cell / 4, cell % 4)).collect();
        let caps: Vec<_> =
            (9..16).map(|cell| ((cell / 4, cell % 4), if cell < 12 { 16 } else { 8 })).collect();
        let (spawns, goal_cells) = (&[(2, 0.9), (4, 0.1)], &[(2, 1)]);
        let rules =
            Rules { locked: &locked, goal: Some(32), goal_cells, caps: &caps, max_sum: 96, spawns };
        // The twin has the anchor too large to merge, which changes no chance.
        let expected =
            move_values(&board("128 16 8 2 / 2 4 . 2").to_rows(), rules, &mut Memo::new());
        for (form, symmetry) in board("32 16 8 2 / 2 4 . 2").symmetric_forms().zip(Symmetry::ALL) {
            let hint = player.best_move(&form).unwrap();
            assert_eq!((hint.source, hint.nodes), (Source::Table, 0));
            assert_eq!(hint.chance(), hint.values.into_iter().flatten().reduce(f64::max));
            for (direction, expected) in Direction::ALL.into_iter().zip(expected) {
                let value = hint.value(symmetry.map_direction(direction));
                assert!(
                    (value.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-4,
                    "{hint:?}"
                );
            }
        }
    }

    #[test]
    fn the_search_plays_where_no_table_serves() {
        let (mut player, _folder) = player();
        for bottom in ["8 4 2 . / . . . 2", "32 2 4 2 / 4 8 16 ."] {
            let hint = player.best_move(&board(bottom)).unwrap();
            assert_eq!(
                (hint.source, hint.chance(), hint.best.is_some()),
                (Source::Search, None, true)
            );
        }
        let fours = SpawnOdds::with_fours(0.5).unwrap();
        for (board, odds) in [
            ("8 4 2 / 2 . .".parse().unwrap(), SpawnOdds::default()),
            (board("32 16 8 2 / 2 4 . 2"), fours),
        ] {
            let alone = Player::new().effort(500).odds(odds).best_move(&board).unwrap();
            assert_eq!(player.odds(odds).best_move(&board).unwrap(), alone);
            assert_eq!(
                alone.values,
                Expectimax::new().effort(500).odds(odds).best_move(&board).unwrap().values
            );
        }
    }

    #[test]
    fn the_search_picks_among_moves_that_win() {
        let (mut player, _folder) = player();
        // Left and up both make the 32 in the goal cell.
        let both = board("64 16 16 2 / 2 16 4 .");
        let hint = player.best_move(&both).unwrap();
        let advice = Expectimax::new().effort(500).for_endgames(true).best_move(&both).unwrap();
        assert_eq!((hint.values[..2].to_vec(), hint.chance()), (vec![Some(1.0); 2], Some(1.0)));
        assert_eq!((hint.best, hint.nodes), (advice.best, advice.nodes));
    }
}
