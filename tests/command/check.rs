use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::run::{Ran, SLIDEROLL, command, example, run, slideroll};

static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| example("faulty_solution"));

fn check(puzzle: &str, fault: &str, options: &str) -> Ran {
    run(
        command(&format!("check {puzzle} --seed 1 --json {options} --"))
            .arg(&*SOLUTION)
            .args([puzzle, fault]),
        "",
    )
}

fn check_script(options: &str, script: &str) -> Ran {
    run(command(&format!("check tiles --seed 1 {options} -- sh -c")).arg(script), "")
}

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

#[test]
fn right_programs_pass() {
    let accepted = "{\"verdict\":\"AC\",\"seed\":\"1\",\"cases\":300,\"counterexample\":null}\n";
    assert_eq!(check("tiles", "none", "").output(), accepted);
    assert_eq!(check("dice", "mirrored", "--die 1,5,3,2,4,6").output(), accepted);
    assert_eq!(check("tiles", "four-moves", "--moves 4 --cases 40").code, 0);
    let chatty =
        format!("head -c 3000000 /dev/zero >&2; echo; '{SLIDEROLL}' tiles; sleep 600 & echo");
    assert_eq!(check_script("--cases 4", &chatty).output(), "AC on 4 cases (seed 1)\n");
}

#[test]
fn the_report_is_the_same_on_any_threads_and_can_be_saved() {
    assert_eq!(
        check("tiles", "last-line-down", "--threads 1"),
        check("tiles", "last-line-down", "--threads 5")
    );

    let folder = tempfile::tempdir().unwrap();
    let ran = check("dice", "diagonals", &format!("--save {}", folder.path().display()));
    let found = &ran.json()["counterexample"];
    let fields = [
        "case",
        "input",
        "fully_shrunk",
        "expected",
        "got",
        "ended",
        "stderr",
        "mistake",
        "explanation",
        "saved",
    ];
    // A parsed object sorts its keys, so only the text shows their order.
    let in_order = fields.map(|field| format!(r#""{field}":{}"#, found[field])).join(",");
    let head = r#""verdict":"WA","seed":"1","cases":300,"counterexample""#;
    assert_eq!(ran.stdout, format!("{{{head}:{{{in_order}}}}}\n"));
    let [input, answer] = ["dice-1.in", "dice-1.out"]
        .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!((&found["input"], &found["expected"]), (&input.into(), &answer.trim().into()));
}

#[test]
fn unruly_programs_get_their_verdicts() {
    for (options, script, verdict, shown) in [
        ("", "echo broke >&2; exit 3", "RE", "stderr:\nbroke"),
        ("", "kill -KILL $$", "RE", "signal: 9"),
        ("", "yes", "WA", "1 MiB of output"),
        ("", r"printf '\033[2J\377'", "WA", r"\u{1b}[2J\xff"),
        ("--timeout 0.1 --cases 6", "exec <&- >&- 2>&-; sleep 600", "TLE", "time limit"),
        ("--timeout 0.1 --cases 6", "yes >&2", "TLE", "time limit"),
    ] {
        let ran = check_script(options, script);
        assert!(
            ran.code == 1 && ran.stdout.starts_with(verdict) && ran.stdout.contains(shown),
            "{script}: {ran:?}"
        );
        assert!(!ran.stdout.contains("mistake:") && !ran.stdout.contains('\x1b'), "{ran:?}");
    }
    slideroll("check dice -- ./no-such-program", "").assert_refused("cannot run ./no-such-program");
}

/// The checker's children inherit a pipe, which reaches its end only when all of them are gone.
#[test]
fn an_interrupt_ends_the_whole_group() {
    let script = r#"exec 9>&1; "$0" check tiles --timeout 600 -- sh -c '(sleep 30; echo survived >&9) & kill -INT $PPID; wait'"#;
    let ran = run(Command::new("sh").args(["-c", script, SLIDEROLL]), "");
    assert!(
        ran.code == 3 && ran.stdout.is_empty() && ran.stderr.contains("interrupted"),
        "{ran:?}"
    );
}
