//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// Standard output, which drops colours unless it is a terminal that wants them.
pub fn stdout() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("slideroll: {message}\n").as_bytes());
}
