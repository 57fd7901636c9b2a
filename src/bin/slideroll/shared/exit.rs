//! How the command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::shared::console;
use crate::shared::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Counterexample = 1,
    Error = 2,
    Stopped = 3,
}

#[derive(Debug)]
pub enum Failure {
    Message(String),
    /// Standard output failed.
    Output(io::Error),
    Interrupted,
    /// The work was cut short, as this says.
    Stopped(String),
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", console::name(path)))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Writes the last answers, and then says what went wrong, if anything did.
pub fn finish(result: Result<Status, Failure>, out: Output) -> Status {
    let left_undone = out.left_undone();
    let (status, message) = match unless_closed(out.close()).map_err(Failure::Output).and(result) {
        Ok(status) => return status,
        Err(Failure::Output(error)) if is_closed_pipe(&error) => return Status::Done,
        Err(Failure::Output(error)) => {
            (Status::Error, format!("error: cannot write the output: {error}"))
        }
        Err(Failure::Message(message)) => (Status::Error, format!("error: {message}")),
        Err(Failure::Interrupted) => (Status::Stopped, format!("interrupted: {left_undone}")),
        Err(Failure::Stopped(message)) => (Status::Stopped, message),
    };
    console::say(message);
    status
}

/// Whether the reader of our output has merely seen enough.
fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Forgives a closed pipe, where the exit status still has something to say.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
