use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose contents no panic can leave half-made, or that is reset before its next use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
