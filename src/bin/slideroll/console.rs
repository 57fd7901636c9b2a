//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("slideroll: {message}\n").as_bytes());
}
