//! Tables that are built on first use.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use once_cell::race::OnceBox;

const WAIT: Duration = Duration::from_micros(200);
/// Seconds in all, where a table takes milliseconds. Only a builder that has panicked, or that
/// waits for this very thread, takes so long.
const MOST_WAITS: u32 = 20_000;

/// A value that one thread builds while the others wait. A lock would stay taken for ever in a
/// process that forked during the build, so the builder leaves its process id instead.
pub(crate) struct BuiltOnce<T> {
    value: OnceBox<T>,
    building_process: AtomicU32,
}

impl<T> BuiltOnce<T> {
    pub(crate) const fn new() -> Self {
        Self { value: OnceBox::new(), building_process: AtomicU32::new(0) }
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<&T> {
        self.value.get()
    }

    #[inline(always)]
    pub(crate) fn get_or_init(&self, build: impl FnOnce() -> Box<T>) -> &T {
        self.get().unwrap_or_else(|| self.build_or_wait(build))
    }

    #[cold]
    #[inline(never)]
    fn build_or_wait(&self, build: impl FnOnce() -> Box<T>) -> &T {
        // WebAssembly has no process ids.
        if !cfg!(target_family = "wasm")
            && self.building_process.swap(std::process::id(), Relaxed) == std::process::id()
        {
            let waits = (0..MOST_WAITS).take_while(|_| self.get().is_none());
            waits.for_each(|_| std::thread::sleep(WAIT));
        }
        self.value.get_or_init(build)
    }
}
