//! Other formats and numbers of moves, and the user's own inputs.

use std::fs;

use super::{check, checker, clues, report};
use crate::run::{run, slideroll};

#[test]
fn right_programs_pass() {
    let accepted = "{\"verdict\":\"AC\",\"seed\":\"1\",\"cases\":300,\"counterexample\":null}\n";
    assert_eq!(check("tiles", "none", "").output(), accepted);
    assert_eq!(check("dice", "mirrored", "--die 1,5,3,2,4,6").output(), accepted);
    for (options, program) in [
        ("tiles --moves 4", "tiles four-moves"),
        ("12100", "tiles none"),
        ("12094 --moves 6 --size 5", "tiles six-moves"),
        ("23288 --size 3x7", "dice none"),
        ("tiles --count", "tiles none count"),
        ("dice --format codetree --count", "dice mirrored codetree count"),
        ("tiles --size 19", "tiles array-of-19"),
    ] {
        let ran = report(&format!("{options} --cases 40"), program);
        assert_eq!(ran.output(), "AC on 40 cases (seed 1)\n", "{options}");
    }
}

#[test]
fn a_right_program_of_another_variant_is_told_the_flag() {
    for (puzzle, program, options, advice) in [
        ("tiles", "seven-moves", "--size 6", "add --moves 7."),
        ("tiles", "none", "--size 5 --moves 7", "add --moves 5."),
        ("tiles", "none count", "", "add --count."),
        ("tiles", "none", "--count", "leave out --count."),
        ("dice", "mirrored", "", "add --die 1,5,3,2,4,6."),
        ("dice", "mirrored codetree", "", "add --format codetree."),
        ("dice", "mirrored codetree count", "", "add --format codetree --count."),
        ("dice", "none", "--format codetree", "leave out --format codetree."),
    ] {
        let report = check(puzzle, program, options).json();
        assert!(
            matches!(clues(&report)[..], [clue] if clue.ends_with(advice)),
            "{program}: {report}"
        );
        assert!(puzzle == "dice" || report["counterexample"]["mistake"].is_null(), "{report}");
    }
}

#[test]
fn the_number_of_a_problem_stands_for_its_flags() {
    let generate = |puzzle: &str| {
        slideroll(&format!("generate {puzzle} --seed 1 --size 4 --cases 3"), "").output()
    };
    assert_eq!(generate("12094"), generate("tiles --moves 10"));
    assert_ne!(generate("12094"), generate("12100"));
}

#[test]
fn state_left_between_counted_cases_is_caught() {
    let report = check("tiles", "best-not-reset count", "--count --cases 60").json();
    let found = &report["counterexample"];
    let input = found["input"].as_str().unwrap();
    assert!(input == "2\n1\n4\n1\n2\n" && clues(&report)[0].contains("between cases"), "{report}");
    assert_eq!(slideroll("tiles --count", input).output().trim_end(), found["expected"]);
}

#[test]
fn the_users_inputs_come_first() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("a.in", "[[2, 2], [0, 4]]"),
        ("a.out", "not an input"),
        ("b.in", "2\n2 0\n0 0\n2\n128 128\n0 0\n"),
        ("notes.md", "not an input"),
        ("large.txt", "2\n4096 4096\n0 0\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let with_tests = |paths: &str, fault: &str| {
        let mut checker = checker(
            &format!("tiles --seed 1 --cases 1 --json --tests {paths}"),
            &format!("tiles {fault}"),
        );
        run(checker.current_dir(&folder), "")
    };
    assert_eq!(with_tests(". large.txt", "none").json()["cases"], 5);

    let found = &with_tests("a.in b.in", "boxed-integers").json()["counterexample"];
    assert_eq!((&found["case"], &found["file"]), (&3.into(), &"b.in".into()));
    let report = with_tests("large.txt", "boxed-integers").json();
    assert_eq!(report["counterexample"]["expected"], "8192");
    assert!(clues(&report)[0].contains("outside the problem's limits"));

    with_tests("notes.md", "none").assert_refused("notes.md: line");
    with_tests("missing.in", "none").assert_refused("missing.in");
}

#[test]
fn a_folder_of_numbered_inputs_and_outputs_gives_its_inputs() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("input1.txt", "2\n2 2\n0 0\n"), ("output1.txt", "4\n"), ("Output2.txt", "8\n")]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut checker = checker("tiles --seed 1 --cases 1 --tests .", "tiles none");
    assert_eq!(run(checker.current_dir(&folder), "").output(), "AC on 2 cases (seed 1)\n");
}
