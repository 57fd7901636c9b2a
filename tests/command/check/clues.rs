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
fn a_direction_is_named_only_if_its_move_is_wrong() {
    for (fault, direction) in [
        ("last-line-down", Some("down")),
        ("first-line-right", Some("right")),
        ("not-restored", None),
        ("visited-ignores-depth", None),
        ("maximum-of-maximum", None),
    ] {
        let said = clues(&check("tiles", fault, "").json()).join(" ");
        let words: Vec<_> = said.split([' ', '.', ',']).collect();
        let named = ["left", "up", "down"].into_iter().find(|way| words.contains(way));
        assert_eq!(named.or(said.contains("move right").then_some("right")), direction, "{said}");
    }
}

#[test]
fn a_hang_bears_out_no_name() {
    for habits in ["none debugs hangs-unless-stuck", "stuck hangs-unless-stuck"] {
        let report = check("tiles", habits, "--timeout 0.2").json();
        assert!(report["counterexample"]["mistake"].is_null(), "{report}");
        assert!(clues(&report).last().unwrap().starts_with("It also timed out"), "{report}");
    }
}

#[test]
fn debugging_output_hides_no_wrong_answer() {
    let report = check("tiles", "greedy debugs", "").json();
    let found = &report["counterexample"];
    assert_ne!(found["got"].as_str().unwrap().lines().last(), found["expected"].as_str());
    assert!(found["mistake"].as_str().unwrap().contains("greedy"), "{report}");
    assert!(clues(&report)[0].contains("judged by its last line"), "{report}");
}

#[test]
fn answers_that_vary_are_called_that_and_nothing_else() {
    for puzzle in ["tiles", "dice"] {
        let report = check(puzzle, "none varies", "").json();
        assert!(
            matches!(clues(&report)[..], [clue] if clue.starts_with("The same input gave different answers")),
            "{report}"
        );
    }
}

#[test]
fn a_wrong_table_of_faces_points_at_the_die() {
    let said = clues(&check("dice", "north-spins-too", "").json()).join(" ");
    assert!(said.contains("its die's faces"), "{said}");
    let said = clues(&check("dice", "never-grows-north", "").json()).join(" ");
    assert!(said.contains("too small a region") && !said.contains("faces"), "{said}");
}

#[test]
fn a_program_that_makes_no_move_is_not_offered_a_flag() {
    let report = check("tiles", "no-moves", "").json();
    assert_eq!(report["counterexample"]["mistake"], "no move is made");
    assert!(!report.to_string().contains("--moves"), "{report}");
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
