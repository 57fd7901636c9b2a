//! Naive twins of both engines, plain enough that reading them is the proof.
//!
//! They share no rule with the engines: only the names of the four directions. They check
//! nothing and are slow, so they belong in tests, fuzzers and benchmarks.

pub mod dice;
pub mod endings;
pub mod formation;
pub mod network;
pub mod tiles;
