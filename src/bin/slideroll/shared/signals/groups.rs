//! The process groups of the running programs, which end and pause when we do.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustix::process::{Pid, Signal, kill_process_group};
use slideroll::support::lock::lock;

/// Their leaders are not yet reaped, so none of these numbers can have passed to a stranger.
static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
static ARE_ALL_KILLED: AtomicBool = AtomicBool::new(false);

/// Starts a program as the leader of a new group. [`kill`] it before reaping it.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    // Held throughout, so that no program starts between a signal to all and what follows it.
    let mut groups = lock(&GROUPS);
    if ARE_ALL_KILLED.load(Relaxed) {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let leader = command.process_group(0).spawn()?;
    groups.push(Pid::from_child(&leader));
    Ok(leader)
}

pub fn kill(leader: &Child) {
    let group = Pid::from_child(leader);
    signal_each(&[group], Signal::KILL);
    lock(&GROUPS).retain(|&other| other != group);
}

/// No program starts after this.
pub(super) fn kill_all() {
    ARE_ALL_KILLED.store(true, Relaxed);
    signal_each(&lock(&GROUPS), Signal::KILL);
}

/// Stops the programs and this process, and returns when the shell continues it.
pub(super) fn suspend_with_us() {
    let groups = lock(&GROUPS);
    signal_each(&groups, Signal::STOP);
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGSTOP);
    signal_each(&groups, Signal::CONT);
}

fn signal_each(groups: &[Pid], signal: Signal) {
    for &group in groups {
        // It fails only if the group has ended.
        let _ = kill_process_group(group, signal);
    }
}
