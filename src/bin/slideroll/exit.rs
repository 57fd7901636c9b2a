//! How the command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::console;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Counterexample = 1,
    Error = 2,
    Stopped = 3,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

#[derive(Debug)]
pub enum Failure {
    Message(String),
    /// Standard output failed.
    Output(io::Error),
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Output(error) if is_closed_pipe(&error) => return Status::Done.into(),
            Self::Output(error) => {
                console::say(format_args!("error: cannot write the output: {error}"))
            }
            Self::Message(message) => console::say(format_args!("error: {message}")),
        }
        Status::Error.into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Whether the reader of our output has merely seen enough.
fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Forgives a closed pipe, where the exit status still has something to say.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
