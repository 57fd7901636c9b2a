//! Ctrl-C and its kin, for every command.
//!
//! The first signal sets [`cancel_flag`], which searches and loops poll. Reading, labelling and
//! walking cannot poll, so a watcher thread ends the process if the main thread does not. A second
//! signal ends it from the handler, which works even while a write is blocked.

#[cfg(unix)]
mod deferred;
#[cfg(unix)]
pub mod groups;
mod inherited;

use std::ffi::c_int;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use signal_hook::consts::*;
use signal_hook::flag::{register, register_conditional_shutdown};
use slideroll::support::lock::lock;
use slideroll::support::memory;

use crate::shared::exit::{Failure, Status};
use crate::shared::output;

/// How often the watcher looks at the flags.
const TICK: Duration = Duration::from_millis(10);
/// The ticks that the main thread has to stop by itself, outside [`stopping_by_itself`] and inside it.
const SHORT_GRACE: u32 = 3;
const LONG_GRACE: u32 = 200;
const WATCHER_STACK: usize = 128 << 10;

#[derive(Default)]
struct State {
    signals: Mutex<Vec<c_int>>,
    interrupted: Arc<AtomicBool>,
    cancelled: Arc<AtomicBool>,
    next_signal_exits: Arc<AtomicBool>,
    #[cfg(unix)]
    suspended: Arc<AtomicBool>,
    stops_by_itself: AtomicBool,
    /// Held while a file is written.
    writing: Mutex<()>,
    watcher: Mutex<Option<JoinHandle<()>>>,
    is_unwatched: Arc<AtomicBool>,
}

static STATE: LazyLock<State> = LazyLock::new(State::default);

/// Catches Ctrl-C. A command that `runs_programs` also catches whatever else would end or suspend
/// it, since no signal to our process group reaches theirs. An inherited "ignore" stays.
pub fn catch(runs_programs: bool) -> io::Result<()> {
    let is_ignored = inherited::ignored_signals();
    let mut signals = vec![SIGINT];
    if runs_programs {
        signals.push(SIGTERM);
        #[cfg(unix)]
        signals.extend([SIGHUP, SIGQUIT]);
    }
    signals.retain(|&signal| !is_ignored(signal));
    for &signal in &signals {
        let status = Status::Stopped as c_int;
        register_conditional_shutdown(signal, status, STATE.next_signal_exits.clone())?;
        register(signal, STATE.interrupted.clone())?;
        register(signal, STATE.cancelled.clone())?;
    }
    *lock(&STATE.signals) = signals;

    #[cfg(unix)]
    {
        // A write past `ulimit -f` then fails, instead of ending the process.
        register(SIGXFSZ, Arc::<AtomicBool>::default())?;
        if runs_programs {
            // If this were ignored, the system would discard our children's exit statuses.
            register(SIGCHLD, Arc::<AtomicBool>::default())?;
        }
        if runs_programs && !is_ignored(SIGTSTP) {
            signal_hook::flag::register_conditional_default(SIGTSTP, STATE.is_unwatched.clone())?;
            register(SIGTSTP, STATE.suspended.clone())?;
        }
    }

    let builder = thread::Builder::new().stack_size(WATCHER_STACK);
    match memory::has_room(0).then(|| builder.spawn(watch)) {
        Some(Ok(watcher)) => *lock(&STATE.watcher) = Some(watcher),
        _ => go_unwatched(),
    }
    Ok(())
}

/// Set by the first signal, or by a command that has failed and wants its threads to stop.
pub fn cancel_flag() -> &'static Arc<AtomicBool> {
    &STATE.cancelled
}

pub fn is_cancelled() -> bool {
    STATE.cancelled.load(Relaxed)
}

pub fn fail_if_cancelled() -> Result<(), Failure> {
    if is_cancelled() { Err(Failure::Interrupted) } else { Ok(()) }
}

/// Runs work that polls the flag or is brief, and whose result an interruption must not lose. If
/// the flag is set by its end, the caller is trusted to wind up too.
pub fn stopping_by_itself<T>(work: impl FnOnce() -> T) -> T {
    let before = STATE.stops_by_itself.swap(true, Relaxed);
    let result = work();
    STATE.stops_by_itself.store(before || is_cancelled(), Relaxed);
    result
}

/// Runs work that would leave part of a file if it were cut off. Only a second Ctrl-C or SIGKILL does
/// that, so the work must not wait for a pipe.
pub fn writing_file<T>(work: impl FnOnce() -> T) -> T {
    let _writing = lock(&STATE.writing);
    #[cfg(unix)]
    let work = || deferred::deferring_termination(&STATE.signals, &STATE.cancelled, work);
    stopping_by_itself(work)
}

/// Ends the watcher, to make room under a limit on threads. Says whether there was one.
pub fn release_watcher() -> bool {
    let watcher = lock(&STATE.watcher).take();
    watcher.is_some_and(|watcher| {
        go_unwatched();
        watcher.join().is_ok()
    })
}

/// With no watcher, work that cannot poll goes on until a second signal.
fn go_unwatched() {
    STATE.is_unwatched.store(true, Relaxed);
    for &signal in lock(&STATE.signals).iter() {
        let _ = register(signal, STATE.next_signal_exits.clone());
    }
}

fn watch() {
    while !STATE.interrupted.load(Relaxed) {
        if STATE.is_unwatched.load(Relaxed) {
            return;
        }
        #[cfg(unix)]
        if STATE.suspended.swap(false, Relaxed) {
            groups::suspend_with_us();
        }
        thread::sleep(TICK);
    }
    #[cfg(unix)]
    groups::kill_all();

    for tick in 1..=LONG_GRACE {
        thread::sleep(TICK);
        // Not sooner: `timeout` sends one signal twice, to us and to our group.
        STATE.next_signal_exits.store(true, Relaxed);
        if tick >= SHORT_GRACE && !STATE.stops_by_itself.load(Relaxed) {
            break;
        }
    }
    let _not_writing = lock(&STATE.writing);
    output::exit_interrupted(Status::Stopped as i32);
}
