//! The files of the endgame tables: opening, building and mending them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::lock::Lock;
use super::set::Entry;
use crate::tiles::tablebase::{BuildError, Chances, Endings, FileError, Table, TableBuilder};

/// How often a process that waits for the lock looks at it, and at its cancel flag.
const POLL: Duration = Duration::from_millis(20);

/// A win may follow a last spawn, and a board that a build never reached is worked out from later ones.
const SUM_PAST_WINS: u64 = 32;

/// Why the endgame tables could not be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EndgameError {
    /// A file or the folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// Which one.
        path: PathBuf,
        /// Why not. A table of another formation counts as damaged.
        cause: FileError,
    },
    /// A table could not be built, or the builder's cancel flag was set.
    #[error(transparent)]
    Build(#[from] BuildError),
}

pub(super) struct Folder {
    pub(super) path: PathBuf,
    /// Without one, nothing is written.
    pub(super) maker: Option<Maker>,
}

pub(super) struct Maker {
    pub(super) builder: TableBuilder,
    pub(super) announce: Box<dyn Fn(u64) + Send + Sync>,
}

/// Whether building the table again is the cure. One of a later format is left to its own release.
pub(super) fn needs_building(cause: &FileError) -> bool {
    match cause {
        FileError::Io(cause) => cause.kind() == io::ErrorKind::NotFound,
        FileError::Version(_) => false,
        _ => true,
    }
}

/// Frees the name of a damaged table, which may be open or another user's. On Windows an open file
/// can always be renamed, but keeps its name until it is closed if it is deleted or replaced.
fn discard(path: &Path) -> io::Result<()> {
    let Ok(path) = path.canonicalize() else { return Ok(()) };
    let aside = path.with_extension(format!("damaged-{}", std::process::id()));
    fs::rename(path, &aside).and_then(|()| fs::remove_file(aside))
}

/// Tells the files of two tables apart, though they have one formation.
fn id(entry: &Entry) -> u64 {
    crc32fast::hash(entry.name.as_bytes()).into()
}

/// The tables, each once, after all that it rests on.
fn in_order(entries: &[&'static Entry]) -> Vec<&'static Entry> {
    let mut listed = Vec::new();
    entries.iter().for_each(|entry| entry.list(&mut listed));
    listed
}

impl Folder {
    /// Opens tables, after building those that do not open.
    pub(super) fn open_all(&self, entries: &[&'static Entry]) -> Result<Vec<Table>, EndgameError> {
        let open_all = || entries.iter().map(|entry| self.open(entry)).collect();
        match open_all() {
            Err(EndgameError::File { cause, .. })
                if self.maker.is_some() && needs_building(&cause) =>
            {
                self.build_missing(entries, false).and_then(|()| open_all())
            }
            opened => opened,
        }
    }

    /// Opens a table again, after a probe found damage in it or in one that it rests on. Without a
    /// maker, it says which one that is.
    pub(super) fn mend(&self, entry: &'static Entry) -> Result<Table, EndgameError> {
        if self.maker.is_none() {
            in_order(&[entry]).iter().try_for_each(|entry| self.check(entry, true))?;
        }
        self.build_missing(&[entry], true).and_then(|()| self.open(entry))
    }

    fn open(&self, entry: &Entry) -> Result<Table, EndgameError> {
        let next = entry.next().iter().map(|next| self.open(next));
        self.open_before(entry, next.collect::<Result<_, _>>()?)
    }

    fn open_before(&self, entry: &Entry, next: Vec<Table>) -> Result<Table, EndgameError> {
        let endings = entry.endings.map(|endings| (id(entry), endings.with_next(next)));
        let checked = Table::open_with(&self.path_of(entry), endings).and_then(|table| {
            (*table.formation() == entry.formation()).then_some(table).ok_or(FileError::Damaged)
        });
        checked.map_err(|cause| self.error(entry, cause))
    }

    /// Whether a table's own file opens, and if asked, whether every byte is right.
    fn check(&self, entry: &Entry, is_thorough: bool) -> Result<(), EndgameError> {
        let table = self.open_before(entry, Vec::new())?;
        if is_thorough { table.verify().map_err(|cause| self.error(entry, cause)) } else { Ok(()) }
    }

    /// The tables that follow one, in memory. If asked, the boards that its wins leave are unpacked.
    fn load_next(&self, entry: &Entry, is_unpacked: bool) -> Result<Vec<Table>, EndgameError> {
        let takes_goal = !matches!(entry.endings, Some(Endings { twins: Some(_), .. }));
        let sum = entry.max_sum + SUM_PAST_WINS - if takes_goal { entry.goal } else { 0 };
        let load = |next: &&Entry| {
            let mut table = self.open_before(next, self.load_next(next, false)?)?;
            let loaded = table.load(if is_unpacked { sum } else { 0 });
            loaded.map(|()| table).map_err(|cause| self.error(next, cause))
        };
        entry.next().iter().map(load).collect()
    }

    /// The tables that fail their check, in the order of building. That of a table which a missing one
    /// rests on is always thorough.
    fn missing(
        &self,
        entries: &[&'static Entry],
        is_thorough: bool,
    ) -> Result<Vec<&'static Entry>, EndgameError> {
        let mut missing = Vec::new();
        for entry in in_order(entries).into_iter().rev() {
            let is_read = in_order(&missing).iter().any(|read| read.name == entry.name);
            match self.check(entry, is_thorough || is_read) {
                Err(EndgameError::File { cause, .. }) if needs_building(&cause) => {
                    missing.insert(0, entry);
                }
                other => other?,
            }
        }
        Ok(missing)
    }

    fn build_missing(
        &self,
        entries: &[&'static Entry],
        is_thorough: bool,
    ) -> Result<(), EndgameError> {
        let Some(Maker { builder, announce }) = &self.maker else { return Ok(()) };
        let bytes = |missing: &[&Entry]| missing.iter().map(|entry| entry.bytes).sum::<u64>();
        // Before the lock, so that a process that waits for another says why.
        Some(bytes(&self.missing(entries, is_thorough)?)).filter(|&bytes| bytes > 0).map(announce);
        let _lock = self.lock(builder)?;

        // Another process may have built some meanwhile.
        let (missing, mut report) = (self.missing(entries, is_thorough)?, builder.reporter());
        let (mut finished, total) = (0, bytes(&missing));
        for entry in missing {
            let overall = |done| (finished as f64 + done * entry.bytes as f64) / total as f64;
            let chances = match entry.endings {
                Some(to) => Chances::Endings(id(entry), to.with_next(self.load_next(entry, true)?)),
                // Finer chances would make the table two thirds larger.
                None => Chances::Coarse,
            };
            let table = builder
                .build_reporting(&entry.formation(), chances, &mut |done| report(overall(done)))?;
            let cancel = builder.limits.cancel.clone().unwrap_or_default();
            let saved = discard(&self.path_of(entry)).map_err(FileError::from);
            let saved =
                saved.and_then(|()| table.save_unless_cancelled(self.path_of(entry), &cancel));
            if let Err(cause) = saved {
                let is_cancelled = cancel.load(Relaxed);
                return Err(if is_cancelled {
                    BuildError::Cancelled.into()
                } else {
                    self.error(entry, cause)
                });
            }
            finished += entry.bytes;
        }
        report(1.0);
        Ok(())
    }

    fn lock(&self, builder: &TableBuilder) -> Result<Lock, EndgameError> {
        let failed =
            |cause: io::Error| EndgameError::File { path: self.path.clone(), cause: cause.into() };
        fs::create_dir_all(&self.path).map_err(failed)?;
        let clock = builder.limits.clock();
        loop {
            builder.limits.check(clock, 0).map_err(BuildError::from)?;
            match Lock::try_take(&self.path).map_err(failed)? {
                Some(lock) => return Ok(lock),
                None => std::thread::sleep(POLL),
            }
        }
    }

    fn path_of(&self, entry: &Entry) -> PathBuf {
        self.path.join(entry.name).with_extension("table")
    }

    pub(super) fn error(&self, entry: &Entry, cause: FileError) -> EndgameError {
        EndgameError::File { path: self.path_of(entry), cause }
    }
}
