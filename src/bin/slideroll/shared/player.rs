//! The built-in player, as the flags set it up.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use slideroll::support::memory;
use slideroll::text::Options;
use slideroll::tiles::network::Network;
use slideroll::tiles::tablebase::{BuildError, Table};
use slideroll::tiles::{Board, EndgameError, Endgames, HintError, Player, SpawnOdds, TileBoard};

use crate::shared::exit::Failure;
use crate::shared::{building, console, input, notation, signals};

/// The move tables and the evaluation's, which abort if they are refused.
const TABLE_BYTES: usize = 12 << 20;

#[derive(Args)]
pub struct PlayerFlags {
    /// The budget of nodes for a move; safe boards take less [default: 150000, or 2000 with --network]
    #[arg(long, value_name = "NODES")]
    pub effort: Option<u64>,
    /// Look past this many spawns, instead of by an effort
    #[arg(long, value_name = "N", conflicts_with = "effort")]
    pub depth: Option<u8>,
    /// Evaluate by this file of `slideroll train`, or of TDL2048 if it ends in .w
    #[arg(long, value_name = "FILE")]
    pub network: Option<PathBuf>,
    /// The tiles that spawn, each with a weight [default: 2:9,4:1, or those of the network]
    #[arg(long, value_name = "TILE:WEIGHT,...", value_parser = notation::parse_odds)]
    pub odds: Option<SpawnOdds>,
    /// The most memory for the work on a board, in MiB or with K, M or G [default: 64]
    #[arg(long, value_name = "SIZE", value_parser = notation::parse_memory)]
    pub memory: Option<usize>,
    /// Play 4x4 with the tables in DIR, building them if need be (2.2 GB)
    #[arg(long, value_name = "DIR")]
    pub endgames: Option<PathBuf>,
}

/// Makes players that share their tables.
pub struct Players<'a> {
    arguments: &'a PlayerFlags,
    /// Those of the first table, if there is one.
    pub odds: SpawnOdds,
    pub network: Option<Arc<Network>>,
    paths: &'a [PathBuf],
    tables: Vec<Arc<Table>>,
    endgames: Option<Arc<Endgames>>,
    has_warned: bool,
}

impl<'a> Players<'a> {
    pub fn new(arguments: &'a PlayerFlags, paths: &'a [PathBuf]) -> Result<Self, Failure> {
        let refused = || Failure::new("there is not enough memory for the player's tables");
        memory::has_room(TABLE_BYTES).then_some(()).ok_or_else(refused)?;
        let open = |path: &PathBuf| {
            Table::open(path).map(Arc::new).map_err(|error| Failure::in_file(path, error))
        };
        let tables: Vec<_> = paths.iter().map(open).collect::<Result<_, _>>()?;
        let network = arguments.network.as_deref().map(open_network).transpose()?.map(Arc::new);
        let odds = tables.first().map(|table| table.formation().odds()).or(arguments.odds);
        let odds = odds.or(network.as_ref().map(|network| network.odds())).unwrap_or_default();
        Ok(Self { arguments, odds, network, paths, tables, endgames: None, has_warned: false })
    }

    /// Lets boards be written as for the exact tables and the network.
    pub fn add_tables(&self, options: &mut Options) {
        self.tables.iter().for_each(|table| _ = options.add_table(table));
        options.other_sizes.extend(self.network_size());
    }

    pub fn network_size(&self) -> Option<(usize, usize)> {
        self.network.as_ref().map(|network| (network.rows(), network.columns()))
    }

    /// Why the network cannot value a board, as words that follow "the board".
    pub fn other_shape(&self, board: &Board) -> Option<String> {
        let (rows, columns) =
            self.network_size().filter(|&size| size != (board.rows(), board.columns()))?;
        Some(format!(
            "is {}x{}, but the network is for {rows}x{columns}",
            board.rows(),
            board.columns()
        ))
    }

    /// Names the table that an error is about.
    pub fn failure(&self, error: HintError) -> Failure {
        match error {
            HintError::Table { index, cause, .. } => Failure::in_file(&self.paths[index], cause),
            HintError::Endgames(cause) => cause.into(),
            _ => Failure::new(error),
        }
    }

    /// Whether writing to a file would overwrite one that the players read.
    pub fn reads(&self, path: &Path) -> bool {
        let listed = self.arguments.endgames.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let endgames = listed
            .map(|entry| entry.path())
            .filter(|file| file.extension() == Some("table".as_ref()));
        let mut all = endgames.chain(self.paths.iter().chain(&self.arguments.network).cloned());
        all.any(|file| input::is_the_input(path, Some(&file)))
    }

    /// Whoever gives exact tables and neither endgames nor a network expects each board to fit one. This says why a
    /// board does not, as words that follow "the board".
    pub fn misfit(&self, board: &Board) -> Option<String> {
        let why = |table: &Arc<Table>| {
            Some(format!("the table of {}: {}", table.formation(), table.misfit(board)?))
        };
        let reasons: Vec<_> = self.tables.iter().map(why).collect::<Option<_>>()?;
        let is_expected =
            !reasons.is_empty() && self.arguments.endgames.is_none() && self.network.is_none();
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
                "building {} of endgame tables in {name}, with up to 1 GB of memory",
                memory::Size(bytes)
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
        self.arguments.depth.map(|spawns| player.depth(spawns));
        self.network.clone().map(|network| player.network(network));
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

pub fn open_network(path: &Path) -> Result<Network, Failure> {
    Network::open(path).map_err(|error| Failure::in_file(path, error))
}
