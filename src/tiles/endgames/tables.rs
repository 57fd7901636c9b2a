//! The open endgame tables, and their best move.

use std::fmt;
use std::path::Path;

use once_cell::race::OnceBox;

use super::folder::{EndgameError, Folder, Maker, needs_building};
use super::set::{BLOCKS, Block, Cells, Entry};
use crate::Direction;
use crate::tiles::boards::{Board, FixedBoard, MoveSet, SpawnOdds, Symmetry, TileBoard};
use crate::tiles::limits::Limits;
use crate::tiles::tablebase::{BYTES_PER_UNREACHED, Probe, ProbeError, Table, TableBuilder};

/// A board that needs more boards worked out than this takes longer than a search.
const MOST_UNREACHED: usize = 32;
/// The chance that the search may give up for a safer board, once the goal is late.
const LATE_TOLERANCE: f64 = 0.001;
/// The same for a safe table, where a move wins. It does not see the real large tiles.
const SAFE_TOLERANCE: f64 = 0.0001;

/// The [tables](crate::tiles::tablebase) that make a [`Player`](crate::tiles::Player) strong on 4x4 with the
/// real game's spawns. They are ten files in a folder, and take 2.2 GB. Threads may share them.
///
/// ```no_run
/// use std::sync::Arc;
/// use slideroll::tiles::tablebase::TableBuilder;
/// use slideroll::tiles::{Endgames, Player};
///
/// let announce = |bytes| eprintln!("building {} MB of tables", bytes / 1_000_000);
/// let endgames = Arc::new(Endgames::open_or_build("endgames", TableBuilder::new(), announce)?);
/// let mut player = Player::new();
/// player.endgames(endgames);
/// # Ok::<(), slideroll::tiles::EndgameError>(())
/// ```
pub struct Endgames {
    folder: Folder,
    blocks: &'static [Block],
    /// By block, and then by anchor.
    tables: Vec<Opened>,
}

/// A table, and the one that took its place if it was found damaged. There is no lock for a forked
/// process to inherit.
struct Opened {
    table: Table,
    mended: OnceBox<Opened>,
}

impl Opened {
    fn new(table: Table) -> Self {
        Self { table, mended: OnceBox::new() }
    }

    fn latest(&self) -> &Self {
        self.mended.get().map_or(self, Self::latest)
    }
}

/// What the tables say of a board.
#[derive(Debug, PartialEq)]
pub(crate) struct Found {
    pub(crate) probe: Probe,
    /// Whether the values count what follows the goal.
    pub(crate) is_safe: bool,
    /// The moves that the table cannot tell apart, though the game after its goal can.
    pub(crate) choices: MoveSet,
}

impl Endgames {
    /// Whether the tables are of use in a game. They serve 4x4 with the real game's spawns.
    pub fn serve(rows: usize, columns: usize, odds: SpawnOdds) -> bool {
        (rows, columns, odds) == (4, 4, SpawnOdds::default())
    }

    /// Opens the tables in a folder. Nothing is ever built or written.
    ///
    /// # Errors
    ///
    /// If one is missing or cannot be read.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, EndgameError> {
        Self::of(&BLOCKS, Folder { path: folder.as_ref().into(), maker: None })
    }

    /// Opens the tables in a folder, which it makes if need be, and builds those that are missing or
    /// damaged. Damage that shows only in play is mended then, within that move. Processes may share
    /// a folder: one builds while the others wait.
    ///
    /// Before any building or waiting, `announce` gets the bytes that the new files will take. The
    /// builder gives the threads, the memory limit and the cancel flag. Its progress covers all the
    /// tables together. The whole set takes a few minutes of processor time, and 1 GB of memory.
    ///
    /// # Errors
    ///
    /// If a build fails or is cancelled, or a file cannot be read or written. Finished tables stay.
    pub fn open_or_build(
        folder: impl AsRef<Path>,
        builder: TableBuilder,
        announce: impl Fn(u64) + Send + Sync + 'static,
    ) -> Result<Self, EndgameError> {
        let maker = Some(Maker { builder, announce: Box::new(announce) });
        Self::of(&BLOCKS, Folder { path: folder.as_ref().into(), maker })
    }

    pub(super) fn of(blocks: &'static [Block], folder: Folder) -> Result<Self, EndgameError> {
        let entries = blocks.iter().flat_map(|block| block.tables).copied();
        let tables = folder.open_all(&entries.collect::<Vec<_>>())?;
        Ok(Self { folder, blocks, tables: tables.into_iter().map(Opened::new).collect() })
    }

    /// The probe of the first block that gives a fair chance, in the form of the board that has the
    /// best.
    pub(crate) fn probe(&self, board: &Board) -> Result<Option<Found>, EndgameError> {
        let Ok(board) = FixedBoard::<4, 4>::try_from(board) else { return Ok(None) };
        let mut forms = [[0; 16]; 8];
        for (cells, form) in forms.iter_mut().zip(board.symmetric_forms()) {
            form.write_exponents(cells).expect("there is one for each cell");
        }
        let mut tables = &self.tables[..];
        for block in self.blocks {
            let mut best = None;
            for (cells, symmetry) in forms.into_iter().zip(Symmetry::ALL) {
                let Some(index) = block.table_for(&cells) else { continue };
                let entry = block.tables[index];
                let Some(probe) = self.probe_one(entry, &tables[index], cells, symmetry)? else {
                    continue;
                };
                let chance = probe.best.and_then(|best| probe.value(best)).unwrap_or(0.0);
                // The form settles a tie, so that it does not matter how the board lies.
                if chance > block.least_chance
                    && best.as_ref().is_none_or(|(merit, _)| (chance, cells) > *merit)
                {
                    let is_safe = entry.endings.is_some();
                    let tolerance = match is_safe {
                        true => (!probe.winning.is_empty()).then_some(SAFE_TOLERANCE),
                        false => block.is_late(entry, &cells).then_some(LATE_TOLERANCE),
                    };
                    let is_as_good = |&to: &Direction| match tolerance {
                        Some(tolerance) => probe.value(to) >= Some(chance - tolerance),
                        None => probe.winning.contains(to),
                    };
                    let choices = probe.allowed.iter().filter(is_as_good).collect();
                    best = Some(((chance, cells), Found { probe, is_safe, choices }));
                }
            }
            if let Some((_, found)) = best {
                return Ok(Some(found));
            }
            tables = &tables[block.tables.len()..];
        }
        Ok(None)
    }

    fn probe_one(
        &self,
        entry: &'static Entry,
        opened: &Opened,
        cells: Cells,
        symmetry: Symmetry,
    ) -> Result<Option<Probe>, EndgameError> {
        let limits =
            Limits { memory: Some(MOST_UNREACHED * BYTES_PER_UNREACHED), ..Limits::default() };
        let probe = |opened: &Opened| match opened.table.probe_form(cells, symmetry, &limits) {
            Err(ProbeError::File(cause)) => Err(cause),
            probed => Ok(probed.ok()),
        };
        let opened = opened.latest();
        let mut probed = probe(opened);
        if probed.as_ref().is_err_and(needs_building) {
            let mend = || self.folder.mend(entry).map(|table| Box::new(Opened::new(table)));
            probed = probe(opened.mended.get_or_try_init(mend)?);
        }
        probed.map_err(|cause| self.folder.error(entry, cause))
    }
}

impl fmt::Debug for Endgames {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Endgames")
            .field("folder", &self.folder.path)
            .finish_non_exhaustive()
    }
}
