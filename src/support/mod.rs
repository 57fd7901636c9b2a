//! Helpers that the library shares with the command. They are no part of the public interface.

#[cfg(feature = "tablebase")]
pub mod replace;
pub mod workers;
