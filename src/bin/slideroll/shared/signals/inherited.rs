//! The signals that our parent set to be ignored, as `nohup` does.

use std::ffi::c_int;

/// Asking the system takes unsafe code, but Linux also shows the set in a file. Elsewhere, a
/// hang-up counts as ignored if neither output goes to a terminal, which is how `nohup` leaves them.
pub fn ignored_signals() -> impl Fn(c_int) -> bool {
    let status = cfg!(target_os = "linux").then(|| std::fs::read_to_string("/proc/self/status"));
    let mask = status.and_then(|status| ignored_mask(&status.ok()?));
    move |signal| {
        mask.map_or_else(|| is_likely_ignored(signal), |mask| mask >> (signal - 1) & 1 == 1)
    }
}

/// Bit 0 stands for signal 1.
fn ignored_mask(status: &str) -> Option<u128> {
    let digits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(digits.trim(), 16).ok()
}

#[cfg(unix)]
fn is_likely_ignored(signal: c_int) -> bool {
    use std::io::{IsTerminal, stderr, stdout};
    signal == signal_hook::consts::SIGHUP && !stdout().is_terminal() && !stderr().is_terminal()
}

#[cfg(not(unix))]
fn is_likely_ignored(_: c_int) -> bool {
    false
}
