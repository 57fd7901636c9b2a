//! The command and the examples, run as processes. What these tests pin is promised to users.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod check;
mod examples;
mod generate;
mod manual;
mod play;
mod run;
mod solve;
