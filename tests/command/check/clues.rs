//! What `check` says of mistakes that it has no name for.

use std::process::Command;

use insta::assert_snapshot;

use super::{SOLUTION, check, clues, report};
use crate::run::{run, slideroll};

fn answer(program: &str, input: &str) -> i64 {
    run(Command::new(&*SOLUTION).args(program.split(' ')), input).output().trim().parse().unwrap()
}

#[test]
fn reports_read_as_they_did() {
    for (puzzle, fault) in [
        ("tiles", "visited-ignores-depth"),
        ("tiles", "rotated-back-only"),
        ("tiles", "flags-never-cleared"),
        ("tiles", "boxed-integers"),
        ("dice", "negative-heading"),
        ("dice", "tips-twice-on-bounce"),
        ("dice", "seen-never-cleared"),
    ] {
        assert_snapshot!(fault, report(puzzle, &format!("{puzzle} {fault}")).stdout);
    }
}

#[test]
fn the_pair_in_a_clue_gets_the_answers_that_it_states() {
    let report = check("tiles", "last-line-down", "").json();
    let clue = clues(&report).into_iter().find(|clue| clue.starts_with("It gives")).unwrap();
    let parts: Vec<_> = clue.split(['[', ']']).collect();
    let [first, second] = [0, 2].map(|at| {
        let stated = parts[at].split(' ').find_map(|word| word.parse::<i64>().ok()).unwrap();
        let rows: Vec<_> = parts[at + 1].split(" / ").collect();
        let input = format!("{}\n{}\n", rows.len(), rows.join("\n"));
        assert_eq!(answer("tiles last-line-down", &input), stated, "{clue}");
        (stated, answer("tiles none", &input))
    });
    assert!(first.0 != second.0 && first.1 == second.1, "{clue}");
}

#[test]
fn the_first_wrong_roll_is_the_first() {
    for fault in ["negative-heading", "tips-twice-on-bounce", "start-unscored", "mirrored"] {
        let found = &check("dice", fault, "").json()["counterexample"];
        let (header, rows) = found["input"].as_str().unwrap().split_once('\n').unwrap();
        let (shape, rolls) = header.rsplit_once(' ').unwrap();
        let first = (1..=rolls.parse().unwrap()).find(|rolls: &u64| {
            let input = format!("{shape} {rolls}\n{rows}");
            slideroll("dice", &input).output().trim()
                != answer(&format!("dice {fault}"), &input).to_string()
        });
        assert_eq!(found["first_wrong_roll"], first.unwrap(), "{fault}");
    }
}

#[test]
fn a_fault_of_size_is_told_by_its_size() {
    let report = check("tiles", "array-of-19", "").json();
    assert_eq!(report["verdict"], "RE");
    assert!(clues(&report)[0].contains("with a side of at least 20, and on none"), "{report}");
}

#[test]
fn debugging_output_is_shown_as_lines_and_called_that() {
    assert_snapshot!(report("tiles", "tiles none debugs").stdout);
}

#[test]
fn with_no_pattern_it_says_what_was_tried() {
    let report = check("tiles", "none crashes-at-random", "").json();
    assert!(
        matches!(clues(&report)[..], [clue] if clue.starts_with("No pattern was found. It failed")),
        "{report}"
    );
}
