//! Telling a program that never starts from one that fails. The first is a usage error.

use std::ffi::OsStr;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use super::program::{Ending, Program};
use super::shown::as_text;
use super::trial::Trial;
use crate::shared::exit::Failure;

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
    let is_bare = path.parent() == Some(Path::new(""));
    let hint = match error.kind() {
        io::ErrorKind::NotFound if is_bare && which::which(Path::new(".").join(path)).is_ok() => {
            format!("\nhint: a program in this folder is .{MAIN_SEPARATOR}{name}")
        }
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied
            if path.is_file() && which::which(path).is_err() =>
        {
            let known = ".c, .cpp, .java, .js, .py and .rs";
            return Failure::in_file(
                path,
                format_args!("give the command that runs it; only {known} files need none"),
            );
        }
        io::ErrorKind::NotFound if name.contains(' ') => {
            "\nhint: no shell is used: give each word apart".into()
        }
        _ => String::new(),
    };
    Failure::new(format_args!("cannot run {name}: {error}{hint}"))
}

/// Fails if the very first run shows that the program was never loaded.
pub fn ensure_started(
    program: &Program<'_>,
    Trial { test, run, .. }: &Trial,
) -> Result<(), Failure> {
    let Ending::Exited(status) = run.ending else { return Ok(()) };
    let errors = as_text(&run.stderr);
    let has_sign = status.code().is_some_and(|code| SHELL_STATUSES.contains(&code))
        || LAUNCH_ERRORS.iter().any(|phrase| errors.to_lowercase().contains(phrase));
    if has_sign
        && !status.success()
        && run.stdout.is_empty()
        && program.ignores_input(&test.input, run)
    {
        let message = format!(
            "the program did not get as far as reading its standard input ({status})\n{errors}"
        );
        return Err(Failure::new(message.trim_end()));
    }
    Ok(())
}
