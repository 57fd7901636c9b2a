//! Small helpers. Those that are public serve the command and the bindings, and may change in any release.

pub(crate) mod bits;
#[cfg(feature = "network")]
pub mod buffer;
pub(crate) mod lanes;
pub mod lock;
pub mod memory;
pub(crate) mod once;
pub mod plural;
#[cfg(any(feature = "network", feature = "tablebase"))]
pub mod replace;
pub mod workers;
