//! Writing files, each whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::exit::Failure;
use crate::signals;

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
        let written = signals::stopping_by_itself(|| {
            write_new(&input_path, input)?;
            write_new(&answer_path, &format!("{answer}\n"))
                .inspect_err(|_| drop(fs::remove_file(&input_path)))
        });
        match written {
            Ok(()) => return Ok(input_path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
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

/// Writes a file. One that exists is replaced only when the new one is whole, and keeps its
/// permissions and the symbolic links to it.
pub fn replace(path: &Path, contents: &str) -> Result<(), Failure> {
    // Renaming over the file behind /dev/stdout would cut it off from our output.
    let is_stream = path.starts_with("/dev") && path.is_symlink() || path.starts_with("/proc");
    let written = match fs::metadata(path) {
        Ok(old) if old.is_file() && !is_stream => {
            signals::stopping_by_itself(|| swap_in(path, contents))
        }
        Err(_) if !path.is_symlink() => signals::stopping_by_itself(|| write_new(path, contents)),
        // A pipe, a device or a link to nothing has no contents to lose.
        _ => fs::write(path, contents),
    };
    written.map_err(|error| Failure::in_file(path, error))
}

fn swap_in(path: &Path, contents: &str) -> io::Result<()> {
    // Opening it fails if it is read-only, which a rename would not notice.
    let permissions = File::options().write(true).open(path)?.metadata()?.permissions();
    let target = fs::canonicalize(path)?;
    let mut new = match tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target)) {
        // In a read-only folder, writing in place is the only way.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return fs::write(path, contents);
        }
        new => new?,
    };
    new.as_file_mut().write_all(contents.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.persist(target)?;
    Ok(())
}
