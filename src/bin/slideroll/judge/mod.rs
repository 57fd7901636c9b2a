//! `check` and `generate`, with their inputs and wrong solvers. Only main.rs uses this folder.

pub mod check;
mod flags;
pub mod generate;
mod practice;
