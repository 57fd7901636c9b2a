//! Telling a program that never starts from one that fails. The first is a usage error.

use std::ffi::OsStr;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use super::program::{Ending, Run};
use super::shown::as_text;
use crate::exit::Failure;

/// What shells exit with when they cannot find a command or run it.
const SHELL_STATUSES: [i32; 3] = [126, 127, 9009];
/// What launchers and interpreters say of a program that they cannot load, in lower case.
const LAUNCH_ERRORS: [&str; 17] = [
    "no such file",
    "can't open",
    "cannot open",
    "cannot find",
    "could not find",
    "is not recognized as",
    "no module named",
    "syntaxerror",
    "indentationerror",
    "taberror",
    "compilation failed",
    "main method not found",
    "no main manifest",
    "unable to access jarfile",
    "classnotfoundexception",
    "unsupportedclassversionerror",
    "error while loading shared libraries",
];

pub fn cannot_run(name: &OsStr, error: &io::Error) -> Failure {
    let (path, name) = (Path::new(name), name.display().to_string());
    let hint = match error.kind() {
        io::ErrorKind::NotFound if path.is_file() && path.parent() == Some(Path::new("")) => {
            format!("\nhint: a program in this folder is .{MAIN_SEPARATOR}{name}")
        }
        io::ErrorKind::NotFound if name.contains(' ') => {
            "\nhint: no shell is used: give each word apart".into()
        }
        io::ErrorKind::PermissionDenied if path.is_file() => {
            "\nhint: give the command that runs it; only .c, .cpp, .java, .js, .py and .rs files need none".into()
        }
        _ => String::new(),
    };
    Failure::new(format_args!("cannot run {name}: {error}{hint}"))
}

/// Fails if the very first run shows that the program was never loaded.
pub fn ensure_started(first: &Run) -> Result<(), Failure> {
    let Ending::Exited(status) = first.ending else { return Ok(()) };
    if status.success() || first.has_read_input || !first.stdout.is_empty() {
        return Ok(());
    }
    let errors = as_text(&first.stderr);
    let lower_case = errors.to_lowercase();
    if status.code().is_some_and(|code| SHELL_STATUSES.contains(&code))
        || LAUNCH_ERRORS.iter().any(|phrase| lower_case.contains(phrase))
    {
        let message =
            format!("the program did not get as far as reading its input ({status})\n{errors}");
        return Err(Failure::new(message.trim_end()));
    }
    Ok(())
}
