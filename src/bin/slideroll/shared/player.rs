//! The built-in player, as the flags set it up.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use indicatif::HumanBytes;
use slideroll::support::memory;
use slideroll::text::Options;
use slideroll::tiles::tablebase::{BuildError, Table};
use slideroll::tiles::{Board, EndgameError, Endgames, HintError, Player, SpawnOdds, TileBoard};

use crate::shared::exit::Failure;
use crate::shared::{building, console, notation, signals};

/// The move tables and the evaluation's, which abort if they are refused.
const TABLE_BYTES: usize = 12 << 20;

#[derive(Args)]
pub struct PlayerFlags {
    /// The budget of nodes for a move; roomy boards take less [default: 150000]
    #[arg(long, value_name = "NODES")]
    pub effort: Option<u64>,
    /// The tiles that spawn, each with a weight
    #[arg(long, value_name = "TILE:WEIGHT,...", value_parser = notation::parse_odds, default_value = "2:9,4:1")]
    pub odds: SpawnOdds,
    /// The most memory for the work on a board, in MiB or with K, M or G [default: 64]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_memory)]
    pub memory: Option<usize>,
    /// Play 4x4 with the tables in DIR, building them if need be (1.2 GB)
    #[arg(long, value_name = "DIR")]
    pub endgames: Option<PathBuf>,
}

/// Makes players that share their tables.
pub struct Players<'a> {
    arguments: &'a PlayerFlags,
    /// Those of the first table, if there is one.
    odds: SpawnOdds,
    tables: Vec<Arc<Table>>,
    endgames: Option<Arc<Endgames>>,
    has_warned: bool,
}

impl<'a> Players<'a> {
    pub fn new(arguments: &'a PlayerFlags, tables: &[PathBuf]) -> Result<Self, Failure> {
        let refused = || Failure::new("there is not enough memory for the player's tables");
        memory::has_room(TABLE_BYTES).then_some(()).ok_or_else(refused)?;
        let open = |path: &PathBuf| {
            Table::open(path).map(Arc::new).map_err(|error| Failure::in_file(path, error))
        };
        let tables: Vec<_> = tables.iter().map(open).collect::<Result<_, _>>()?;
        let odds = tables.first().map_or(arguments.odds, |table| table.formation().odds());
        Ok(Self { arguments, odds, tables, endgames: None, has_warned: false })
    }

    /// Lets boards be written as for the exact tables.
    pub fn add_tables(&self, options: &mut Options) {
        self.tables.iter().for_each(|table| _ = options.add_table(table));
    }

    /// Whoever gives exact tables and no endgames expects each board to fit one. This says why a
    /// board does not, as words that follow "the board".
    pub fn misfit(&self, board: &Board) -> Option<String> {
        let why = |table: &Arc<Table>| {
            Some(format!("the table of {}: {}", table.formation(), table.misfit(board)?))
        };
        let reasons: Vec<_> = self.tables.iter().map(why).collect::<Option<_>>()?;
        let is_expected = !reasons.is_empty() && self.arguments.endgames.is_none();
        is_expected.then(|| format!("does not fit {}", reasons.join("; nor ")))
    }

    /// Opens or builds the endgame tables for the first board that they serve, and then gives true.
    /// Warns of the first that they do not.
    pub fn prepare_for(
        &mut self,
        board: &Board,
        threads: Option<NonZeroUsize>,
    ) -> Result<bool, Failure> {
        let Some(folder) = self.arguments.endgames.as_deref() else { return Ok(false) };
        if !Endgames::serve(board.rows(), board.columns(), self.odds) {
            if !std::mem::replace(&mut self.has_warned, true) {
                console::say(
                    "warning: the endgame tables serve only 4x4 with the odds 2:9,4:1, so the search plays",
                );
            }
            return Ok(false);
        }
        if self.endgames.is_some() {
            return Ok(false);
        }
        let name = console::name(folder);
        let announce = move |bytes| {
            console::say(format_args!(
                "building {} of endgame tables in {name}",
                HumanBytes(bytes)
            ));
        };
        let builder = building::builder(threads);
        let opened =
            signals::stopping_by_itself(|| Endgames::open_or_build(folder, builder, announce));
        self.endgames = Some(Arc::new(opened?));
        Ok(true)
    }

    pub fn player(&self) -> Player {
        let mut player = Player::new();
        player.odds(self.odds).cancel_flag(signals::cancel_flag().clone());
        if let Some(nodes) = self.arguments.effort {
            player.effort(nodes);
        }
        if let Some(bytes) = self.arguments.memory {
            player.memory_limit(bytes);
        }
        for table in &self.tables {
            player.table(table.clone());
        }
        if let Some(endgames) = &self.endgames {
            player.endgames(endgames.clone());
        }
        player
    }
}

impl From<EndgameError> for Failure {
    fn from(error: EndgameError) -> Self {
        match error {
            EndgameError::Build(BuildError::Cancelled) => Self::Interrupted,
            _ => Self::new(error),
        }
    }
}

impl From<HintError> for Failure {
    fn from(error: HintError) -> Self {
        match error {
            HintError::Endgames(cause) => cause.into(),
            _ => Self::new(error),
        }
    }
}
