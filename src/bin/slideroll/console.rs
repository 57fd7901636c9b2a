//! Standard output, standard error and Ctrl-C.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::exit::Failure;

/// Standard output, which drops colours unless it is a terminal that wants them.
pub fn stdout() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("slideroll: {message}\n").as_bytes());
}

/// From now on, these signals set the flag instead of ending the process.
pub fn catch_signals(signals: &[std::ffi::c_int]) -> Result<Arc<AtomicBool>, Failure> {
    let flag = Arc::new(AtomicBool::new(false));
    for &signal in signals {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|error| Failure::new(format_args!("cannot catch Ctrl-C: {error}")))?;
    }
    Ok(flag)
}
