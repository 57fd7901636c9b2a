//! Writing files, each whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use slideroll::support::replace::Replacement;

use crate::shared::exit::Failure;
use crate::shared::signals;

pub fn prepare_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))
}

/// Writes `NAME.in` and `NAME.out`, as online-judge-tools expects them, adding a number to a name
/// that is taken. Returns the first.
pub fn save_case(folder: &Path, name: &str, input: &str, answer: &str) -> Result<PathBuf, Failure> {
    let mut attempt = 1u64;
    loop {
        let name = if attempt == 1 { name.to_owned() } else { format!("{name}_{attempt}") };
        let [input_path, answer_path] =
            ["in", "out"].map(|extension| folder.join(format!("{name}.{extension}")));
        let written = signals::writing_file(|| {
            write_new(&input_path, input)?;
            write_new(&answer_path, &format!("{answer}\n"))
                .inspect_err(|_| drop(fs::remove_file(&input_path)))
        });
        match written {
            Ok(()) => return Ok(input_path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            Err(error) => return Err(Failure::in_file(&input_path, error)),
        }
    }
}

/// Leaves the whole file or none.
fn write_new(path: &Path, contents: &str) -> io::Result<()> {
    File::create_new(path)?
        .write_all(contents.as_bytes())
        .inspect_err(|_| drop(fs::remove_file(path)))
}

/// A file that is written in parts, such as games. An old file stays until the first part is whole, and
/// a later part that fails is taken back.
pub struct OutputFile<'a> {
    path: &'a Path,
    state: State,
}

enum State {
    /// A pipe, a device or one of our own descriptors, which can only be added to.
    Stream(File),
    Unwritten,
    Written(File),
}

impl<'a> OutputFile<'a> {
    /// Changes nothing yet, but fails if the file cannot be written.
    pub fn open(path: &'a Path) -> Result<Self, Failure> {
        let state = if is_stream(path) {
            File::options().append(true).open(path).map(State::Stream)
        } else {
            let tried = signals::writing_file(|| match Replacement::new(path) {
                Err(error) if needs_writing_in_place(path, &error) => {
                    File::options().write(true).open(path).map(drop)
                }
                new => new.map(drop),
            });
            tried.map(|()| State::Unwritten)
        };
        Ok(Self { path, state: state.map_err(|error| Failure::in_file(path, error))? })
    }

    pub fn add(&mut self, part: impl Fn(&File) -> io::Result<()>) -> Result<(), Failure> {
        let written = match &self.state {
            State::Stream(stream) => part(stream),
            State::Written(file) => signals::writing_file(|| append(file, part)),
            State::Unwritten => signals::writing_file(|| replace(self.path, part))
                .map(|file| self.state = State::Written(file)),
        };
        written.map_err(|error| Failure::in_file(self.path, error))
    }
}

fn is_stream(path: &Path) -> bool {
    // Renaming over the file behind /dev/stdout would cut it off from our output.
    let is_descriptor = path.starts_with("/dev/fd")
        || path.is_symlink()
            && (path.parent() == Some("/dev".as_ref()) || path.starts_with("/proc"));
    is_descriptor
        || fs::metadata(path)
            .map_or_else(|error| error.kind() != ErrorKind::NotFound, |old| !old.is_file())
}

fn replace(path: &Path, part: impl Fn(&File) -> io::Result<()>) -> io::Result<File> {
    match Replacement::new(path).and_then(|new| part(new.file()).and_then(|()| new.commit())) {
        Err(error) if needs_writing_in_place(path, &error) => {
            let file = File::create(path)?;
            append(&file, part).map(|()| file)
        }
        replaced => replaced,
    }
}

/// A file that may be written cannot be renamed over if its folder is read-only, or if it is mounted by
/// itself, as into a container.
fn needs_writing_in_place(path: &Path, error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
        && fs::metadata(path).is_ok_and(|old| !old.permissions().readonly())
}

fn append(mut file: &File, part: impl Fn(&File) -> io::Result<()>) -> io::Result<()> {
    let end = file.stream_position()?;
    part(file).inspect_err(|_| drop(file.set_len(end)))
}
