//! The open endgame tables, and their best move.

use std::fmt;
use std::path::Path;

use once_cell::race::OnceBox;

use super::folder::{EndgameError, Entry, Folder, Maker, needs_building};
use super::set::{BLOCKS, Block};
use crate::Direction;
use crate::tiles::boards::{Board, FixedBoard, MoveSet, SpawnOdds, Symmetry, TileBoard};
use crate::tiles::limits::Limits;
use crate::tiles::tablebase::{
    BYTES_PER_UNREACHED, Fitted, Probe, ProbeError, Table, TableBuilder,
};

/// A board that needs more boards worked out than this takes longer than a search.
const MOST_UNREACHED: usize = 32;
/// The chance that the search may give up for a safer board, once the goal is late.
const LATE_TOLERANCE: f64 = 0.001;

/// The [tables](crate::tiles::tablebase) that make a [`Player`](crate::tiles::Player) strong on 4x4 with the
/// real game's spawns. They are eight files in a folder, and take 1.2 GB. Threads may share them.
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
    /// By block, and then by goal.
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
    /// tables together. The whole set takes a few minutes of processor time, and 0.6 GB of memory.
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
        let entries = blocks.iter().flat_map(|block| block.goals.iter().map(move |to| (block, to)));
        let tables = folder.open_all(&entries.collect::<Vec<_>>())?;
        Ok(Self { folder, blocks, tables: tables.into_iter().map(Opened::new).collect() })
    }

    /// The probe of the first block that gives a fair chance, in the form of the board that has the
    /// best.
    pub(crate) fn probe(&self, board: &Board) -> Result<Option<Found>, EndgameError> {
        let Ok(board) = FixedBoard::<4, 4>::try_from(board) else { return Ok(None) };
        let mut tables = &self.tables[..];
        for block in self.blocks {
            let mut best = None;
            for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL) {
                let mut cells = [0; 16];
                form.write_exponents(&mut cells).expect("there is one for each cell");
                let Some(goal) = block.goal_for(&cells) else { continue };
                let entry = (block, &block.goals[goal]);
                let Some(probe) = self.probe_one(entry, &tables[goal], form, symmetry)? else {
                    continue;
                };
                let chance = probe.best.and_then(|best| probe.value(best)).unwrap_or(0.0);
                // The form settles a tie, so that it does not matter how the board lies.
                if chance > block.least_chance
                    && best.as_ref().is_none_or(|(merit, _)| (chance, form) > *merit)
                {
                    let is_late = block.is_late(entry.1, &cells);
                    let is_as_good = |&to: &Direction| {
                        let is_close = probe.value(to) >= Some(chance - LATE_TOLERANCE);
                        probe.winning.contains(to)
                            || is_late && is_close && probe.allowed.contains(to)
                    };
                    let choices = Direction::ALL.into_iter().filter(is_as_good).collect();
                    best = Some(((chance, form), Found { probe, choices }));
                }
            }
            if let Some((_, found)) = best {
                return Ok(Some(found));
            }
            tables = &tables[block.goals.len()..];
        }
        Ok(None)
    }

    fn probe_one(
        &self,
        entry: Entry,
        opened: &Opened,
        form: FixedBoard<4, 4>,
        symmetry: Symmetry,
    ) -> Result<Option<Probe>, EndgameError> {
        let directions = Direction::ALL.map(|direction| symmetry.map_direction(direction));
        let (fitted, opened) = ([Fitted { board: form.into(), directions }], opened.latest());
        let limits =
            Limits { memory: Some(MOST_UNREACHED * BYTES_PER_UNREACHED), ..Limits::default() };
        let probe = |opened: &Opened| match opened.table.probe_fitted(&fitted, &limits) {
            Err(ProbeError::File(cause)) => Err(cause),
            probed => Ok(probed.ok()),
        };
        let mut probed = probe(opened);
        if self.folder.maker.is_some() && probed.as_ref().is_err_and(needs_building) {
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

#[cfg(test)]
pub(super) mod tests {
    use std::fs;
    use std::sync::atomic::AtomicBool;
    use std::sync::{Arc, Mutex};

    use super::super::lock::Lock;
    use super::super::set::TINY;
    use super::*;
    use crate::tiles::tablebase::{BuildError, FileError};

    pub const TOP: &str = "32768 16384 8192 4096 / 256 512 1024 2048";
    type Announced = Arc<Mutex<Vec<u64>>>;

    fn with(
        path: &Path,
        builder: TableBuilder,
        said: &Announced,
    ) -> Result<Endgames, EndgameError> {
        let said = said.clone();
        let announce = Box::new(move |bytes| said.lock().unwrap().push(bytes >> 20));
        Endgames::of(&TINY, Folder { path: path.into(), maker: Some(Maker { builder, announce }) })
    }

    pub fn built(path: &Path) -> Endgames {
        with(path, TableBuilder::new(), &Arc::default()).unwrap()
    }

    fn opened(path: &Path) -> Result<Endgames, EndgameError> {
        Endgames::of(&TINY, Folder { path: path.into(), maker: None })
    }

    #[test]
    fn only_what_is_missing_or_damaged_is_built() {
        let (folder, said) = (tempfile::tempdir().unwrap(), Announced::default());
        let path = &folder.path().join("new/tables");
        assert!(opened(path).is_err() && !path.exists());
        let build = || with(path, TableBuilder::new(), &said);
        build().and(build()).unwrap();
        let [small, large] = ["tiny-16.table", "tiny-32.table"].map(|name| path.join(name));
        let whole = fs::read(&large).unwrap();
        for damaged in [&whole[..whole.len() - 1], &[], &fs::read(small).unwrap()] {
            fs::write(&large, damaged).unwrap();
            assert!(opened(path).unwrap_err().to_string().contains("tiny-32.table: "));
            build().unwrap();
            assert!(fs::read(&large).unwrap() == whole);
        }
        assert_eq!(*said.lock().unwrap(), [3, 2, 2, 2]);
    }

    #[test]
    fn damage_that_a_probe_meets_is_mended_or_reported() {
        let folder = tempfile::tempdir().unwrap();
        let board: Board = format!("{TOP} / 32 8 4 2 / . . 2 .").parse().unwrap();
        let right = built(folder.path()).probe(&board).unwrap().unwrap();
        let path = folder.path().join("tiny-32.table");
        let mut bytes = fs::read(&path).unwrap();
        let pages = 200 + 16 * usize::from(bytes[184]);
        bytes[pages..].fill(0);
        fs::write(&path, bytes).unwrap();

        let refused = opened(folder.path()).unwrap().probe(&board);
        assert!(matches!(refused, Err(EndgameError::File { cause: FileError::Damaged, .. })));
        assert_eq!(built(folder.path()).probe(&board).unwrap(), Some(right));
        assert_eq!(folder.path().read_dir().unwrap().count(), 3, "two tables and the lock");
        Table::open(path).unwrap().verify().unwrap();
    }

    /// Waits for the other tests' builds.
    fn taken(folder: &Path) -> Lock {
        std::iter::repeat_with(|| Lock::try_take(folder).unwrap()).flatten().next().unwrap()
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_forked_child_waits_for_its_parent_but_never_for_itself() {
        use std::io::{Read, Write};
        use std::os::unix::fs::PermissionsExt;

        let (folder, (mut parent, mut child)) =
            (tempfile::tempdir().unwrap(), std::os::unix::net::UnixStream::pair().unwrap());
        let (lock, mut answer) = (taken(folder.path()), [0]);
        let fork::Fork::Parent(id) = fork::fork().unwrap() else {
            for _ in 0..2 {
                let is_free = matches!(Lock::try_take(folder.path()), Ok(Some(_)));
                _ = child.write(&[is_free.into()]).and_then(|_| child.read(&mut answer));
            }
            std::process::exit(0)
        };
        assert_eq!((parent.read(&mut answer).unwrap(), answer), (1, [0]));
        drop(lock);
        parent.write_all(&[0]).unwrap();
        assert_eq!((parent.read(&mut answer).unwrap(), answer), (1, [1]));
        parent.write_all(&[0]).unwrap();
        fork::waitpid(id).unwrap();

        // Any other user can take it too.
        let file = folder.path().join("builder.lock").metadata().unwrap();
        assert_eq!(file.permissions().mode() & 0o777, 0o666);
    }

    #[test]
    fn a_second_builder_waits_for_the_first_and_can_be_cancelled() {
        let (folder, said) = (tempfile::tempdir().unwrap(), Announced::default());
        let elsewhere = tempfile::tempdir().unwrap();
        built(elsewhere.path());
        let lock = taken(folder.path());

        let mut cancelled = TableBuilder::new();
        cancelled.cancel_flag(Arc::new(AtomicBool::new(true)));
        let refused = with(folder.path(), cancelled, &Arc::default());
        assert!(matches!(refused, Err(EndgameError::Build(BuildError::Cancelled))));

        // With no memory, it succeeds only by taking the tables that appear while it waits.
        let mut unable = TableBuilder::new();
        unable.memory_limit(0);
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| with(folder.path(), unable, &said));
            while said.lock().unwrap().is_empty() {
                std::thread::yield_now();
            }
            for name in ["tiny-16.table", "tiny-32.table"] {
                fs::rename(elsewhere.path().join(name), folder.path().join(name)).unwrap();
            }
            drop(lock);
            waiting.join().unwrap().unwrap();
        });
    }
}
