//! The player, which chooses among exact tables, the endgame tables and the search.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::tiles::boards::{Board, MoveSet, SpawnOdds, TileBoard};
#[cfg(feature = "tablebase")]
use crate::tiles::endgames::Endgames;
use crate::tiles::expectimax::{DEFAULT_EFFORT, Expectimax, Reach};
#[cfg(feature = "tablebase")]
use crate::tiles::hint::Meaning;
use crate::tiles::hint::{Hint, HintError};
use crate::tiles::limits::{Limits, Stop};
#[cfg(feature = "network")]
use crate::tiles::network::Network;
#[cfg(feature = "tablebase")]
use crate::tiles::tablebase::{ProbeError, Table};

/// Gives the best move of the real game on any board. It takes the first of these that has one:
///
/// 1. each exact table that it was given, if the board fits and some move has a chance;
/// 2. the endgame tables, if it was given those;
/// 3. [`Expectimax`], with its network if it was given one, and otherwise the built-in evaluation.
///
/// For the real game on 4x4, the built-in evaluation is a learned one, whose values are
/// [chances of surviving](super::Meaning::Survival). It needs the default feature `survival`. Any other game
/// gets the hand-made one of [`Expectimax::new`].
///
/// It stays on the calling thread. Keep one from move to move, and give each thread its own. Unless it
/// is stopped or thinks for a set time, a hint depends only on the board and the settings.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{Board, Meaning, Player};
///
/// let board: Board = "512 256 128
///                      16  32  64
///                       8   4   4".parse()?;
/// let hint = Player::new().effort(10_000).best_move(&board)?;
/// assert_eq!((hint.best, hint.meaning), (Some(Direction::Left), Meaning::Order));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Player {
    search: Expectimax<'static, Board>,
    odds: Option<SpawnOdds>,
    reach: Option<Reach>,
    /// With this, the reach has no end.
    think: Option<Duration>,
    limits: Limits,
    #[cfg(feature = "network")]
    network: Option<Arc<Network>>,
    #[cfg(feature = "tablebase")]
    tables: Vec<Arc<Table>>,
    #[cfg(feature = "tablebase")]
    endgames: Option<Arc<Endgames>>,
}

impl Player {
    /// A player with no tables, the real game's spawns and the default effort.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the tiles that spawn. A table that was built for others is then left out. By default they
    /// are those of its first table, or else of its network, or else the real game's.
    pub fn odds(&mut self, odds: SpawnOdds) -> &mut Self {
        self.odds = Some(odds);
        self
    }

    /// Sets the search's budget of nodes, as [`Expectimax::effort`] does. The learned evaluation takes
    /// a share that grows with the danger, and seldom passes a tenth. With a network, whose nodes are
    /// slower, the default is 2,000.
    pub fn effort(&mut self, nodes: u64) -> &mut Self {
        (self.reach, self.think) = (Some(Reach::Effort(nodes)), None);
        self
    }

    /// Looks past this many spawns, in place of an effort. With 0 and a network, a move is worth its reward plus the
    /// value of its afterstate.
    pub fn depth(&mut self, spawns: u8) -> &mut Self {
        (self.reach, self.think) = (Some(Reach::Depth(spawns)), None);
        self
    }

    /// Searches each board for this long, in place of an effort. That does not count as being stopped.
    pub fn think(&mut self, time: Duration) -> &mut Self {
        (self.reach, self.think) = (Some(Reach::Effort(u64::MAX)), Some(time));
        self
    }

    /// Caps the search's cache, and the work on a board that a table's build never reached. Both take
    /// memory only as needed. The default is 64 MiB.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Stops the work on each board after this long.
    pub fn time_limit(&mut self, limit: Option<Duration>) -> &mut Self {
        self.limits.time = limit;
        self
    }

    /// Stops the work on each board soon after this many nodes, at the same point every time.
    pub fn node_limit(&mut self, limit: Option<u64>) -> &mut Self {
        self.limits.nodes = limit;
        self
    }

    /// Stops any work once this flag is set. The player never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Sets all the limits at once.
    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.limits = limits;
        self
    }

    /// Values each legal move of `board`, and picks the best.
    ///
    /// # Errors
    ///
    /// If the board has a tile of 1 or another shape than the network, or a table cannot be read.
    pub fn best_move(&mut self, board: &impl TileBoard) -> Result<Hint, HintError> {
        let (mut limits, mut is_thinking) = (self.limits.clone(), false);
        if let Some(time) = self.think.filter(|&time| limits.time.is_none_or(|most| time <= most)) {
            (limits.time, is_thinking) = (Some(time), true);
        }
        let hint = self.choose(&board.clone().into(), limits)?;
        let stopped = hint.stopped.filter(|&stop| !(is_thinking && stop == Stop::TimeLimit));
        Ok(Hint { stopped, ..hint })
    }

    /// The odds, and the effort, that hold where none was set.
    fn defaults(&self) -> (SpawnOdds, u64) {
        #[cfg(feature = "network")]
        if let Some(network) = &self.network {
            return (network.odds(), NETWORK_EFFORT);
        }
        (SpawnOdds::default(), DEFAULT_EFFORT)
    }

    fn search(
        &mut self,
        board: &Board,
        (odds, reach): (SpawnOdds, Option<Reach>),
        limits: Limits,
        among: MoveSet,
    ) -> Result<Hint, HintError> {
        let reach = reach.unwrap_or(Reach::Effort(self.defaults().1));
        let is_learned = (board.rows(), board.columns(), odds) == (4, 4, SpawnOdds::default());
        self.search.odds(odds).limits(limits).for_player(reach, is_learned, among);
        #[cfg(feature = "network")]
        if let Some(network) = &self.network
            && board.cells().all(|(_, tile)| tile != 1)
        {
            network.value(board)?;
        }
        self.search.best_move(board)
    }

    #[cfg(not(feature = "tablebase"))]
    fn choose(&mut self, board: &Board, limits: Limits) -> Result<Hint, HintError> {
        self.search(
            board,
            (self.odds.unwrap_or(self.defaults().0), self.reach),
            limits,
            MoveSet::ALL,
        )
    }
}

/// A node with a network misses the cache, so the usual effort would make a game take many minutes.
#[cfg(feature = "network")]
const NETWORK_EFFORT: u64 = 2000;

#[cfg(feature = "network")]
impl Player {
    /// Makes the search evaluate by a network, alone or between the tables. Its values are then the score to come.
    pub fn network(&mut self, network: Arc<Network>) -> &mut Self {
        self.network = Some(network.clone());
        // The board is checked before each search.
        let value = move |board: &Board| network.value(board).map_or(f64::NAN, f64::from);
        self.search = Expectimax::with_value_function(value);
        self
    }
}

#[cfg(feature = "tablebase")]
impl Player {
    /// Adds an exact table. If a limit ends the work on a board that its build never reached, a short
    /// search gives the move, and the hint is [`stopped`](Hint::stopped).
    pub fn table(&mut self, table: Arc<Table>) -> &mut Self {
        self.tables.push(table);
        self
    }

    /// Gives it the endgame tables. They serve 4x4 with the real game's spawns, and the search
    /// plays between them. Any other game is played as without them.
    pub fn endgames(&mut self, endgames: Arc<Endgames>) -> &mut Self {
        self.endgames = Some(endgames);
        self
    }

    fn choose(&mut self, board: &Board, limits: Limits) -> Result<Hint, HintError> {
        let odds_of = |table: &Arc<Table>| table.formation().odds();
        let odds = self.odds.or(self.tables.first().map(odds_of)).unwrap_or(self.defaults().0);
        let is_served = Endgames::serve(board.rows(), board.columns(), odds);
        let endgames = self.endgames.as_ref().filter(|_| is_served);

        for (index, table) in self.tables.iter().enumerate() {
            if odds_of(table) != odds {
                continue;
            }
            let stop = match table.probe_within(board, &limits) {
                Ok(probe) if probe.has_hope() => return Ok(probe.into()),
                Ok(_) | Err(ProbeError::Misfit(_)) => continue,
                Err(ProbeError::File(cause)) => return Err(HintError::Table { index, cause }),
                Err(ProbeError::OutOfMemory) => Stop::OutOfMemory,
                Err(ProbeError::Stopped(stop)) => stop,
            };
            // The time may be used up, but on a table's small board the default effort takes milliseconds.
            let is_less =
                |reach: &Reach| matches!(*reach, Reach::Effort(nodes) if nodes < self.defaults().1);
            let (reach, limits) = (self.reach.filter(is_less), Limits { time: None, ..limits });
            let hint = self.search(board, (odds, reach), limits, MoveSet::ALL)?;
            return Ok(Hint { stopped: Some(stop), ..hint });
        }

        let Some(found) = endgames.map(|tables| tables.probe(board)).transpose()?.flatten() else {
            return self.search(board, (odds, self.reach), limits, MoveSet::ALL);
        };
        let mut hint = Hint::from(found.probe);
        if let Some(goal) = found.probe.goal.filter(|_| found.is_safe) {
            hint.meaning = Meaning::SafeChance { goal };
        }
        if found.choices.len() < 2 {
            return Ok(hint);
        }
        let search @ Hint { nodes, stopped, .. } =
            self.search(board, (odds, self.reach), limits, found.choices)?;
        let better = |best, next| if search.value(next) > search.value(best) { next } else { best };
        Ok(Hint { best: found.choices.iter().reduce(better), nodes, stopped, ..hint })
    }
}

#[cfg(test)]
#[cfg(feature = "tablebase")]
mod tests {
    use super::*;
    use crate::Direction;
    use crate::tiles::endgames::{TOP, built};
    use crate::tiles::{Source, Symmetry};

    fn board(bottom: &str) -> Board {
        format!("{TOP} / {bottom}").parse().unwrap()
    }

    fn player() -> (Player, tempfile::TempDir) {
        let (mut player, folder) = (Player::new(), tempfile::tempdir().unwrap());
        player.effort(500).endgames(Arc::new(built(folder.path())));
        (player, folder)
    }

    #[test]
    fn a_table_says_what_its_values_are_however_the_board_lies() {
        let (mut player, _folder) = player();
        for (bottom, meaning) in [
            ("16 4 8 2 / 2 4 . 2", Meaning::SafeChance { goal: 16 }),
            ("64 4 8 2 / 2 4 . 2", Meaning::SafeChance { goal: 16 }),
            ("64 16 8 2 / 2 4 . 2", Meaning::Chance { goal: 16 }),
        ] {
            let first = player.best_move(&board(bottom)).unwrap();
            assert_eq!((first.source, first.meaning, first.nodes), (Source::Table, meaning, 0));
            assert_eq!(first.chance(), first.values.into_iter().flatten().reduce(f64::max));
            for (form, symmetry) in board(bottom).symmetric_forms().zip(Symmetry::ALL) {
                let hint = player.best_move(&form).unwrap();
                let values = Direction::ALL.map(|to| hint.value(symmetry.map_direction(to)));
                assert_eq!(values, first.values);
            }
        }
    }

    #[test]
    fn the_search_plays_where_no_table_serves() {
        let (mut player, _folder) = player();
        for bottom in ["8 4 2 . / . . . 2", "16 2 4 2 / 4 8 32 ."] {
            let hint = player.best_move(&board(bottom)).unwrap();
            assert_eq!(
                (hint.source, hint.chance(), hint.best.is_some()),
                (Source::Search, None, true)
            );
        }
        let fours = SpawnOdds::from_weights(&[(2, 1.0), (4, 1.0)]).unwrap();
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
        // Left and up both make the 16 in the goal cell.
        let both = board("64 16 8 8 / 2 4 8 .");
        let (hint, search) =
            (player.best_move(&both).unwrap(), Player::new().effort(500).best_move(&both).unwrap());
        assert_eq!((hint.values[..2].to_vec(), hint.chance()), (vec![Some(1.0); 2], Some(1.0)));
        let better =
            if search.values[1] > search.values[0] { Direction::Up } else { Direction::Left };
        assert_eq!((hint.best, hint.nodes), (Some(better), search.nodes));
    }
}
