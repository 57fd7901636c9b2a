//! Replacing a file, whole or not at all.
//!
//! The new file is written beside the old one, and renamed over it. On Linux it has no name until it
//! is whole, so a process that is killed while it writes leaves nothing behind.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use tempfile::{Builder, TempPath};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A new file for a path. If it is dropped before [`commit`](Self::commit), the path stays as it was.
#[derive(Debug)]
pub struct Replacement {
    file: File,
    /// Dropping the name removes the file.
    temporary_name: Option<TempPath>,
    target: PathBuf,
}

impl Replacement {
    /// Starts an empty file for `path`, or for where it leads if it is a symbolic link. It has the old
    /// file's permissions, and its owner as far as the system allows.
    ///
    /// # Errors
    ///
    /// If the old file is read-only or no ordinary file, or if its folder takes no new file.
    pub fn new(path: &Path) -> io::Result<Self> {
        let old = writable_file(path)?;
        let target = follow_links(path)?;
        let folder = folder_of(&target)?;
        let (file, temporary_name) = match unnamed::create(folder) {
            Some(file) => (file, None),
            None => {
                let named = Builder::new().make_in(folder, |name| File::create_new(name))?;
                let (file, name) = named.into_parts();
                (file, Some(name))
            }
        };
        if let Some(old) = old {
            copy_access(&old, &file)?;
        }
        Ok(Self { file, temporary_name, target })
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the file on the disk and in its place. Returns it, still open.
    ///
    /// # Errors
    ///
    /// If the system refuses. The old file then stays.
    pub fn commit(self) -> io::Result<File> {
        let Self { file, temporary_name, target } = self;
        let folder = folder_of(&target)?;
        file.sync_all()?;
        let temporary_name = match temporary_name {
            Some(name) => Some(name),
            None => match unnamed::link(&file, &target) {
                // A link cannot replace a file, so it takes a name of its own for a moment.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    let linked = Builder::new().make_in(folder, |name| unnamed::link(&file, name));
                    Some(linked?.into_temp_path())
                }
                linked => linked.map(|()| None)?,
            },
        };
        if let Some(name) = temporary_name {
            // Unlike `TempPath::persist`, this can replace a file that is open on Windows.
            fs::rename(&name, &target)?;
        }
        // The name now survives a power cut. Not every system can sync a folder, and it is too late to fail.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(file)
    }
}

/// What is at `path`, if anything. A rename asks only the folder for permission, so this asks the file.
fn writable_file(path: &Path) -> io::Result<Option<Metadata>> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    if !old.is_file() {
        return Err(not_a_file());
    }
    // Opening alone would let root through.
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    File::options().write(true).open(path)?;
    Ok(Some(old))
}

/// Unlike `fs::canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..=MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path)?.join(path.read_link()?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(file: &Path) -> io::Result<&Path> {
    let names_a_folder = file.to_string_lossy().ends_with(path::is_separator);
    file.parent().filter(|_| !names_a_folder).ok_or_else(not_a_file)
}

fn not_a_file() -> io::Error {
    io::Error::other("only an ordinary file can be written here")
}

fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Apart, since any member may set the group, but only root the owner.
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    // A file system with one mode for all files may refuse to set even that one.
    if new.metadata()?.permissions() != old.permissions() {
        new.set_permissions(old.permissions())?;
    }
    Ok(())
}

/// `O_TMPFILE`, as in open(2).
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// `None` if the file system has no such files, or `/proc` is not there to link one.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = open(folder, flags, Mode::from_raw_mode(0o666)).ok()?.into();
        in_proc(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, in_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
