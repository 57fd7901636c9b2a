//! `check`, on the programs of `faulty_solution`.

mod clues;
mod mistakes;
mod programs;
mod sources;
mod variants;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::run::{Ran, command, example, run};

pub static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| example("faulty_solution"));

/// `slideroll check OPTIONS -- faulty_solution PROGRAM`.
pub fn checker(options: &str, program: &str) -> Command {
    let mut checker = command(&format!("check {options} --"));
    checker.arg(&*SOLUTION).args(program.split_whitespace());
    checker
}

fn check(puzzle: &str, fault: &str, options: &str) -> Ran {
    run(
        &mut checker(&format!("{puzzle} --seed 1 --json {options}"), &format!("{puzzle} {fault}")),
        "",
    )
}

fn report(options: &str, program: &str) -> Ran {
    run(&mut checker(&format!("{options} --seed 1"), program), "")
}

fn clues(report: &Value) -> Vec<&str> {
    let clues = report["counterexample"]["clues"].as_array().unwrap_or_else(|| panic!("{report}"));
    clues.iter().map(|clue| clue.as_str().unwrap()).collect()
}
