//! Ctrl-C and its kin.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::exit::Failure;

/// From now on, these signals set the flag instead of ending the process.
pub fn catch(signals: &[std::ffi::c_int]) -> Result<Arc<AtomicBool>, Failure> {
    let flag = Arc::new(AtomicBool::new(false));
    for &signal in signals {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|error| Failure::new(format_args!("cannot catch Ctrl-C: {error}")))?;
    }
    Ok(flag)
}
