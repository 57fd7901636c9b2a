//! Stopping one thread's calls from another.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::status::{Status, call, call_new, not_null};

/// A flag that any thread may set, to stop the work of the threads that watch it. A search or a hint
/// then gives its best so far as `stopped`. A build, or a probe that has to work its board out, fails
/// with SLIDEROLL_STATUS_CANCELLED.
pub struct Cancel(Arc<AtomicBool>);

thread_local! {
    static WATCHED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// The flag that this thread watches. It is gone while the thread ends.
pub fn watched() -> Option<Arc<AtomicBool>> {
    WATCHED.try_with(|flag| flag.borrow().clone()).ok().flatten()
}

/// Makes a flag that is not set.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_cancel_new(cancel: Option<&mut MaybeUninit<*mut Cancel>>) -> Status {
    call_new(cancel, || Ok(Cancel(Arc::default())))
}

/// Makes this thread's later calls watch the flag, in place of any other, or with NULL watch none. That
/// covers the threads that such a call starts. The thread keeps the flag alive.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_cancel_watch(cancel: Option<&Cancel>) {
    _ = WATCHED.try_with(|flag| flag.replace(cancel.map(|cancel| cancel.0.clone())));
}

/// Sets or clears the flag. The library never clears it.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_cancel_set(cancel: Option<&Cancel>, is_set: bool) -> Status {
    call(|| {
        not_null(cancel, "cancel")?.0.store(is_set, Relaxed);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_cancel_free(cancel: Option<Box<Cancel>>) {
    drop(cancel);
}
