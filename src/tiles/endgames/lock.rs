//! One builder at a time in a folder.
//!
//! A forked child must not inherit the lock, or it would wait for itself. Unix has such locks, but they
//! belong to a whole process. So its threads first take turns by a mark with its id, which a child can
//! tell from its own.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Release};

const LOCK_FILE: &str = "builder.lock";

/// The id of the process, while one of its threads has the turn.
static TURN: AtomicU32 = AtomicU32::new(0);

struct Turn;

impl Drop for Turn {
    fn drop(&mut self) {
        TURN.store(0, Release);
    }
}

/// Ends when it is dropped, or with its process. The file closes before the next thread has its turn.
pub(super) struct Lock {
    _file: File,
    _turn: Turn,
}

impl Lock {
    /// `None` while another thread or process has it.
    pub(super) fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        if TURN.swap(std::process::id(), AcqRel) == std::process::id() {
            return Ok(None);
        }
        let turn = Turn;
        Ok(try_lock(&folder.join(LOCK_FILE))?.map(|file| Self { _file: file, _turn: turn }))
    }
}

#[cfg(unix)]
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    use std::os::unix::fs::PermissionsExt;

    use rustix::fs::{FlockOperation, fcntl_lock};
    use rustix::io::Errno;

    // Locking needs leave to write, which every user of the folder must have. The file stays empty.
    match File::create_new(path) {
        Ok(new) => _ = new.set_permissions(PermissionsExt::from_mode(0o666)),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }
    let file = File::options().write(true).open(path)?;
    match fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive) {
        Err(Errno::AGAIN | Errno::ACCESS) => Ok(None),
        locked => Ok(locked.map(|()| Some(file))?),
    }
}

/// On Windows, an open file that is shared with nobody is a lock.
#[cfg(not(unix))]
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    const SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
    match options.append(true).create(true).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}
