//! The files of the endgame tables: opening, building and mending them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::lock::Lock;
use super::set::{Block, Goal};
use crate::tiles::tablebase::{BuildError, FileError, Table, TableBuilder};

/// How often a process that waits for the lock looks at it, and at its cancel flag.
const POLL: Duration = Duration::from_millis(20);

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

/// One table of the set.
pub(super) type Entry = (&'static Block, &'static Goal);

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

impl Folder {
    /// Opens tables, after building those that do not open.
    pub(super) fn open_all(&self, entries: &[Entry]) -> Result<Vec<Table>, EndgameError> {
        let open_all = || entries.iter().map(|&entry| self.open(entry)).collect();
        match open_all() {
            Err(EndgameError::File { cause, .. })
                if self.maker.is_some() && needs_building(&cause) =>
            {
                self.build_unless(entries, |_| Ok(())).and_then(|()| open_all())
            }
            opened => opened,
        }
    }

    /// Opens a table again, after a probe found it damaged.
    pub(super) fn mend(&self, entry: Entry) -> Result<Table, EndgameError> {
        self.build_unless(&[entry], Table::verify).and_then(|()| self.open(entry))
    }

    fn open(&self, entry @ (block, goal): Entry) -> Result<Table, EndgameError> {
        let checked = Table::open(self.path_of(entry)).and_then(|table| {
            (*table.formation() == block.formation(goal)).then_some(table).ok_or(FileError::Damaged)
        });
        checked.map_err(|cause| self.error(entry, cause))
    }

    /// Builds each table that does not open and pass `check`.
    fn build_unless(
        &self,
        entries: &[Entry],
        check: impl Fn(&Table) -> Result<(), FileError>,
    ) -> Result<(), EndgameError> {
        let Some(Maker { builder, announce }) = &self.maker else { return Ok(()) };
        let find_missing = || {
            let mut missing = Vec::new();
            for &entry in entries {
                let opened = self.open(entry);
                match opened.and_then(|table| check(&table).map_err(|why| self.error(entry, why))) {
                    Err(EndgameError::File { cause, .. }) if needs_building(&cause) => {
                        missing.push(entry);
                    }
                    other => other?,
                }
            }
            let bytes: u64 = missing.iter().map(|(_, goal)| goal.bytes).sum();
            Ok::<_, EndgameError>((missing, bytes))
        };
        // Before the lock, so that a process that waits for another says why.
        Some(find_missing()?.1).filter(|&bytes| bytes > 0).map(announce);
        let _lock = self.lock(builder)?;

        // Another process may have built some meanwhile.
        let ((missing, total), mut report) = (find_missing()?, builder.reporter());
        let mut finished = 0;
        for entry @ (block, goal) in missing {
            let overall = |done| (finished as f64 + done * goal.bytes as f64) / total as f64;
            // Finer chances would make the set two thirds larger.
            let table =
                builder.build_reporting(&block.formation(goal), size_of::<u16>(), &mut |done| {
                    report(overall(done))
                })?;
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
            finished += goal.bytes;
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

    fn path_of(&self, (block, goal): Entry) -> PathBuf {
        self.path.join(block.file_name(goal))
    }

    pub(super) fn error(&self, entry: Entry, cause: FileError) -> EndgameError {
        EndgameError::File { path: self.path_of(entry), cause }
    }
}
