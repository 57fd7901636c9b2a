//! Cases on disk, as online-judge-tools expects them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::exit::Failure;

pub fn prepare_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))
}

/// Writes `NAME.in` and `NAME.out`, adding a number to a name that is taken. Returns the first.
pub fn save(folder: &Path, name: &str, input: &str, answer: u128) -> Result<PathBuf, Failure> {
    let mut attempt = 1u64;
    loop {
        let name = if attempt == 1 { name.to_owned() } else { format!("{name}_{attempt}") };
        let [input_path, answer_path] =
            ["in", "out"].map(|extension| folder.join(format!("{name}.{extension}")));
        let written = write_new(&input_path, input).and_then(|()| {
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
