//! A table: its pages in memory, or in a file.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::endings::Endings;
use super::file::{self, FileError, Header, Listing};
use super::formation::Formation;
use super::keys::Word;
use super::pages::{self, Page};
use crate::support::replace::Replacement;

/// Large enough that the system's cost for each write does not count.
const WRITE_BYTES: usize = 1 << 18;

/// The exact value of every move in a [`Formation`]. It comes from a
/// [`TableBuilder`](super::TableBuilder), or from a file. Threads may share one.
///
/// A chance is stored to within a billionth, or 0.00001 in the endgame tables and those of version 0.2,
/// and a score to within a billionth of the sum of the
/// largest board times its largest exponent.
pub struct Table {
    pub(super) header: Header,
    directory: Vec<Listing>,
    pages: Pages,
    /// By key, for as many as were [loaded](Self::load): a code plus 1, or 0 if there is none.
    loaded: Vec<u32>,
    pub(super) endings: Option<Endings<Vec<Table>>>,
}

enum Pages {
    InMemory(Vec<Box<[u8]>>),
    InFile(SharedFile),
}

impl Table {
    /// A table that has no values yet.
    pub(super) fn new(header: Header, endings: Option<Endings<Vec<Self>>>) -> Self {
        let (directory, pages, loaded) = (Vec::new(), Pages::InMemory(Vec::new()), Vec::new());
        Self { header, directory, pages, loaded, endings }
    }

    pub(super) fn set_pages(&mut self, mut pages: Vec<Page>) {
        pages.sort_unstable_by_key(|page| page.first_key);
        let listings =
            pages.iter().map(|page| (page.first_key, page.bytes.len() as u32, page.checksum));
        self.directory = file::directory(&self.header, listings);
        self.pages = Pages::InMemory(pages.into_iter().map(|page| page.bytes).collect());
    }

    /// Opens a saved table. This reads half a percent of a large file; each probe then reads and
    /// checks a few KiB.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not a table, or is cut short. Damage to a value shows only when
    /// a probe or [`verify`](Self::verify) meets it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_with(path.as_ref(), None)
    }

    /// Opens a table that was built with these endings, and under this id.
    pub(crate) fn open_with(
        path: &Path,
        endings: Option<(u64, Endings<Vec<Self>>)>,
    ) -> Result<Self, FileError> {
        let (file, (id, endings)) = (File::open(path)?, endings.unzip());
        let (header, directory) = file::read_front(&file)?;
        if header.endings_id != id {
            return Err(if id.is_none() { FileError::NeedsEndgames } else { FileError::Damaged });
        }
        let pages = Pages::InFile(SharedFile::from(file));
        Ok(Self { directory, pages, ..Self::new(header, endings) })
    }

    /// Takes the whole file into memory, and unpacks the boards whose free tiles sum to at most
    /// `sum`, so that each takes one look-up. Its codes must have two bytes.
    pub(crate) fn load(&mut self, sum: u64) -> Result<(), FileError> {
        debug_assert_eq!(self.header.precision.bytes(), size_of::<u16>());
        let pages =
            (0..self.directory.len()).map(|page| self.with_page(page, |bytes| bytes.into()));
        let pages: Vec<Box<[u8]>> = pages.collect::<Result<_, _>>()?;
        self.loaded = vec![0; self.header.keys.count_up_to(sum as usize / 2) as usize];
        for (listing, page) in self.directory.iter().zip(&pages) {
            let (mut key, mut page) = (listing.first_key, &page[..]);
            while let Some((step, code)) = pages::take_entry(&mut page, size_of::<u16>()) {
                key = key.saturating_add(step);
                let Some(slot) = self.loaded.get_mut(key as usize) else { break };
                *slot = pages::code(code) + 1;
            }
        }
        self.pages = Pages::InMemory(pages);
        Ok(())
    }

    /// The memory of a table that was loaded, and of those that follow it.
    pub(super) fn loaded_bytes(&self) -> usize {
        let next = self.endings.iter().flat_map(|endings| &endings.next).map(Self::loaded_bytes);
        self.file_size() as usize + size_of_val(&self.loaded[..]) + next.sum::<usize>()
    }

    /// Reads the whole table, and checks every byte.
    ///
    /// # Errors
    ///
    /// If any page cannot be read, or is damaged.
    pub fn verify(&self) -> Result<(), FileError> {
        (0..self.directory.len()).try_for_each(|page| self.with_page(page, |_| ()))
    }

    /// Writes the table to a new file, which takes the place of `path` only once it is whole. Every
    /// later version reads it. An old file's permissions are kept, and a symbolic link is followed.
    ///
    /// # Errors
    ///
    /// If writing fails, or `path` is read-only or no ordinary file. Whatever was at `path` then stays.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.save_unless_cancelled(path, &AtomicBool::new(false))
    }

    /// [`save`](Self::save), which gives up once `cancel` is set.
    ///
    /// # Errors
    ///
    /// As `save`. After a cancellation, the error is of the kind [`io::ErrorKind::Interrupted`].
    pub fn save_unless_cancelled(
        &self,
        path: impl AsRef<Path>,
        cancel: &AtomicBool,
    ) -> Result<(), FileError> {
        let new = Replacement::new(path.as_ref())?;
        let mut out = BufWriter::with_capacity(WRITE_BYTES, new.file());
        out.write_all(&file::front(&self.header, &self.directory))?;
        for page in 0..self.directory.len() {
            if cancel.load(Relaxed) {
                return Err(io::Error::from(io::ErrorKind::Interrupted).into());
            }
            self.with_page(page, |bytes| out.write_all(bytes))??;
        }
        out.into_inner().map_err(io::Error::from)?;
        new.commit()?;
        Ok(())
    }

    /// What the table solves.
    pub fn formation(&self) -> &Formation {
        &self.header.formation
    }

    /// For a whole board, the value of a game before its two first tiles spawn: the best chance of the
    /// goal, or the best expected score. It is not rounded as the values of moves are.
    pub fn start_value(&self) -> Option<f64> {
        self.header.start_value
    }

    /// The boards with the player to move that the build reached, up to symmetry.
    pub fn states(&self) -> u64 {
        self.header.states
    }

    /// The boards after a move and before its spawn whose values it holds, up to symmetry.
    pub fn afterstates(&self) -> u64 {
        self.header.afterstates
    }

    /// The bytes in its file.
    pub fn file_size(&self) -> u64 {
        file::file_size(&self.header, &self.directory)
    }

    /// The value of an afterstate, if the build reached it.
    pub(super) fn look_up(&self, word: &Word) -> Result<Option<f64>, FileError> {
        let Some(key) = self.header.keys.key(word) else { return Ok(None) };
        let precision = self.header.precision;
        if let Some(slot) = usize::try_from(key).ok().and_then(|key| self.loaded.get(key)) {
            return Ok(slot.checked_sub(1).map(|code| precision.value(code)));
        }
        let pages_up_to_key = self.directory.partition_point(|page| page.first_key <= key);
        let Some(page) = pages_up_to_key.checked_sub(1) else { return Ok(None) };
        let distance = key - self.directory[page].first_key;
        let code = self.with_page(page, |bytes| pages::find(bytes, distance, precision.bytes()))?;
        Ok(code.map(|code| precision.value(code)))
    }

    fn with_page<T>(&self, page: usize, read: impl FnOnce(&[u8]) -> T) -> Result<T, FileError> {
        let file = match &self.pages {
            Pages::InMemory(pages) => return Ok(read(&pages[page])),
            Pages::InFile(file) => file,
        };
        let Listing { offset, length, checksum, .. } = self.directory[page];
        let mut bytes = vec![0; length as usize];
        match read_at(file, &mut bytes, offset) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(FileError::CutShort),
            Err(error) => Err(error.into()),
            Ok(()) if crc32fast::hash(&bytes) == checksum => Ok(read(&bytes)),
            Ok(()) => Err(FileError::Damaged),
        }
    }
}

/// Forked processes share a file's position, so reads must not use it.
#[cfg(unix)]
type SharedFile = File;

#[cfg(unix)]
fn read_at(file: &SharedFile, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
type SharedFile = std::sync::Mutex<File>;

#[cfg(not(unix))]
fn read_at(file: &SharedFile, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let file = &mut *crate::support::lock::lock(file);
    io::Seek::seek(file, io::SeekFrom::Start(offset))?;
    io::Read::read_exact(file, bytes)
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Table")
            .field("formation", self.formation())
            .field("afterstates", &self.afterstates())
            .finish_non_exhaustive()
    }
}
