//! The command and the examples, run as processes. What these tests pin is promised to users.
#![cfg(feature = "cli")]

mod bots;
mod check;
mod examples;
#[cfg(target_os = "linux")]
mod files;
mod generate;
mod manual;
mod pictures;
mod play;
mod review;
mod run;
#[cfg(target_os = "linux")]
mod short;
mod solve;
#[cfg(target_os = "linux")]
mod stopping;
mod table;
mod train;
