//! Catching faults, and naming the known ones.

use std::process::Command;

use super::{SOLUTION, check, checker, clues};
use crate::run::run;

fn assert_named(puzzle: &str, faults: &[(&str, &str)]) {
    for (fault, name) in faults {
        let ran = check(puzzle, fault, "");
        let found = &ran.json()["counterexample"];
        assert!(
            ran.code == 1
                && found["mistake"].as_str().is_some_and(|mistake| mistake.contains(name)),
            "{fault}: {found}"
        );
        let input = found["input"].as_str().unwrap();
        assert!(
            input
                .lines()
                .skip(1)
                .flat_map(str::split_whitespace)
                .filter(|&cell| cell != "0")
                .count()
                <= 12,
            "{input}"
        );
        assert_eq!(
            run(Command::new(&*SOLUTION).args([puzzle, "none"]), input).output().trim(),
            found["expected"]
        );
        assert_eq!(
            run(Command::new(&*SOLUTION).args([puzzle, fault]), input).output().trim(),
            found["got"]
        );
    }
}

#[test]
fn known_tile_mistakes_are_caught_shrunk_and_named() {
    assert_named(
        "tiles",
        &[
            ("merges-again", "merges again"),
            ("far-end", "far end"),
            ("far-end-down", "far end (only when moving down)"),
            ("gap-blocks", "gap"),
            ("reversed", "written back reversed"),
            ("reversed-right", "reversed (only when moving right)"),
            ("four-moves", "too few"),
            ("six-moves", "too many"),
            ("stuck", "stuck"),
            ("never-repeats", "never repeated"),
            ("never-reverses", "never reversed"),
            ("greedy", "greedy"),
            ("not-restored", "not restored"),
        ],
    );
}

#[test]
fn known_dice_mistakes_are_caught_shrunk_and_named() {
    assert_named(
        "dice",
        &[
            ("mirrored", "mirrored"),
            ("rolls-first", "before reversing"),
            ("forgets-reversal", "forgotten"),
            ("west-rolls-east", "west roll rolls east"),
            ("turns-wrong-way", "wrong way"),
            ("misses-branch", "misses a branch"),
            ("diagonals", "diagonally"),
        ],
    );
}

#[test]
fn other_faults_are_caught_and_not_named() {
    for (puzzle, fault) in [
        ("tiles", "boxed-integers"),
        ("tiles", "last-line-down"),
        ("tiles", "loses-one-opening"),
        ("tiles", "lines-past-16"),
        ("tiles", "must-grow-late"),
        ("dice", "equal-turns"),
        ("dice", "forgets-reversal-south"),
        ("dice", "999-rolls"),
        ("dice", "wall-at-19"),
    ] {
        let report = check(puzzle, fault, "").json();
        assert!(
            report["verdict"] == "WA" && report["counterexample"]["mistake"].is_null(),
            "{fault}: {report}"
        );
    }
}

/// The faults of `faulty_solution` that `check` has no name for.
const OTHER_TILE_FAULTS: &str = "array-of-19 one-cell-is-special last-cell-unread 1024-unread \
    visited-ignores-depth flags-never-cleared short-answer maximum-on-border \
    maximum-in-first-row never-thrice never-returns starts-up-or-left \
    must-merge must-grow-late loses-one-opening bound-too-tight \
    rotated-back-only last-line-down first-line-right lines-past-16 \
    line-12-up middle-line flag-kept-between-lines last-cell-uncleared \
    long-gap-blocks one-merge-a-line four-merges-a-line boxed-integers \
    stops-at-2048";
const OTHER_DICE_FAULTS: &str = "never-grows-north shallow-stack rows-wrap region-misses-corner \
    region-is-square 999-rolls 399-labels wall-at-19 \
    tips-twice-on-bounce forgets-reversal-south seen-never-cleared byte-sizes \
    byte-labels far-corner-unscored start-unscored equal-turns \
    negative-heading 21-bit-score";

#[test]
#[ignore = "takes minutes, so only .ci/release runs it"]
fn every_other_fault_is_caught() {
    let (mut faults, mut caught, mut named, mut with_clue) = (0, 0, 0, 0);
    for (puzzle, names) in [("tiles", OTHER_TILE_FAULTS), ("dice", OTHER_DICE_FAULTS)] {
        for fault in names.split(' ') {
            let mut checker =
                checker(&format!("{puzzle} --seed 11 --json"), &format!("{puzzle} {fault}"));
            let report = run(&mut checker, "").json();
            println!("{fault}: {} {}", report["verdict"], report["counterexample"]["clues"]);
            faults += 1;
            if report["verdict"] != "AC" {
                caught += 1;
                named += usize::from(!report["counterexample"]["mistake"].is_null());
                with_clue += usize::from(!clues(&report)[0].starts_with("No pattern"));
            }
        }
    }
    assert_eq!((faults, caught, with_clue, named), (47, 47, 47, 0));
}
