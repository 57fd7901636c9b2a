//! Running programs that crash, hang, flood and leave children behind.

use std::fs;
use std::io::Read;
use std::net::TcpListener;

use super::{check, checker, clues, report};
use crate::run::{command, run, slideroll};

#[cfg(unix)]
fn check_script(options: &str, script: &str) -> crate::run::Ran {
    run(command(&format!("check tiles --seed 1 {options} -- sh -c")).arg(script), "")
}

#[test]
fn the_report_is_the_same_on_any_threads_and_can_be_saved() {
    assert_eq!(
        check("tiles", "last-line-down", "--threads 1"),
        check("tiles", "last-line-down", "--threads 5")
    );

    let folder = tempfile::tempdir().unwrap();
    let ran =
        run(checker("dice --seed 1 --json --save .", "dice diagonals").current_dir(&folder), "");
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
        "clues",
        "first_wrong_roll",
        "file",
    ];
    // A parsed object sorts its keys, so only the text shows their order.
    let in_order = fields.map(|field| format!(r#""{field}":{}"#, found[field])).join(",");
    let head = r#""verdict":"WA","seed":"1","cases":300,"counterexample""#;
    assert_eq!(ran.stdout, format!("{{{head}:{{{in_order}}}}}\n"));
    let [input, answer] = ["dice-1.in", "dice-1.out"]
        .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!((&found["input"], &found["expected"]), (&input.into(), &answer.trim().into()));
}

#[cfg(unix)]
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
    let slideroll = crate::run::SLIDEROLL;
    let chatty =
        format!("head -c 3000000 /dev/zero >&2; echo; '{slideroll}' tiles; sleep 600 & echo");
    assert_eq!(check_script("--cases 4", &chatty).output(), "AC on 4 cases (seed 1)\n");
    check_script("", "no-such-program").assert_refused("no-such-program");
}

/// `check` on a solution that copies its input to a fixed file, and reads it back after `pause`.
#[cfg(unix)]
fn check_with_a_fixed_file(options: &str, pause: &str, fault: &str) -> crate::run::Ran {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(r#"cat > new.$$; mv new.$$ copy; {pause} exec "$0" dice {fault} < copy"#);
    let mut check = command(&format!("check dice --seed 1 --threads 4 {options} -- sh -c"));
    run(check.arg(script).arg(&*super::SOLUTION).current_dir(&folder), "")
}

#[cfg(unix)]
#[test]
fn a_right_program_that_uses_a_fixed_file_is_accepted() {
    let ran = check_with_a_fixed_file("--cases 8", "sleep 0.2;", "none");
    assert_eq!((ran.code, &*ran.stdout), (0, "AC on 8 cases (seed 1)\n"));
    assert_eq!(ran.stderr.matches("one run at a time").count(), 1, "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_wrong_program_that_uses_a_fixed_file_is_told_its_own_mistake() {
    let shared = check_with_a_fixed_file("--json", "", "diagonals").json();
    let plain = check("dice", "diagonals", "").json();
    assert!(plain["counterexample"]["mistake"].is_string(), "{plain}");
    assert_eq!(shared["counterexample"]["mistake"], plain["counterexample"]["mistake"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_is_told_if_it_never_read_its_input() {
    let is_told =
        |script| check_script("--size 3", script).stdout.contains("never read its standard input");
    assert!(is_told("echo 16"));
    // It is opened anew, so our own position in the file does not move.
    assert!(!is_told("cat /dev/stdin >/dev/null; echo 16"));

    let ran = check_script("--size 1", "cat /dev/stdin >/dev/null; echo SyntaxError >&2; exit 1");
    assert!(ran.code == 1 && ran.stdout.starts_with("RE on case 1"), "{ran:?}");
}

#[test]
fn a_program_that_cannot_be_run_is_a_usage_error() {
    slideroll("check dice -- ./no-such-program", "").assert_refused("cannot run ./no-such-program");
    run(command("check dice --").arg("python3 a b"), "").assert_refused("give each word apart");
}

#[test]
fn a_flood_is_a_wrong_answer() {
    let report = check("tiles", "none floods", "--size 1").json();
    assert_eq!(report["verdict"], "WA");
    assert_eq!(report["counterexample"]["ended"], "stopped after 1 MiB of output");
}

#[test]
fn a_time_out_does_not_hide_a_wrong_answer() {
    let report = check("tiles", "merges-again hangs-at=1", "--timeout 1 --size 5").json();
    assert_eq!(report["verdict"], "WA");
    assert!(clues(&report).iter().any(|clue| clue.starts_with("It also timed out")), "{report}");
}

#[test]
fn the_report_of_a_time_out_is_short() {
    let ran = report("tiles --timeout 1 --cases 60", "tiles none hangs-from=9");
    let lines: Vec<_> =
        ran.stdout.lines().map(|line| line.split([':', ' ']).next().unwrap()).collect();
    assert_eq!(lines[..6], ["TLE", "", "input", "ended", "hint", "clue"], "{ran:?}");
    assert!(lines.len() <= 7 && ran.stdout.contains(" s of CPU time"), "{ran:?}");
}

#[test]
fn a_busy_program_gets_its_whole_processor_time() {
    let report = check("tiles", "none spins", "--timeout 0.3 --size 1 --cases 1").json();
    let ended = report["counterexample"]["ended"].as_str().unwrap();
    let seconds: f64 =
        ended.split("after ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(seconds >= 0.3, "{ended}");
}

/// Each child holds a connection, which ends only when the child does.
#[test]
fn the_children_of_a_run_end_with_it() {
    for habit in ["", "stays"] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let program = format!("tiles none {habit} listener={}", listener.local_addr().unwrap());
        let mut checker = checker("tiles --cases 1 --size 1 --timeout 1", &program);
        let mut checker = checker.stdout(std::process::Stdio::null()).spawn().unwrap();
        let mut connection = listener.accept().unwrap().0;
        connection.set_read_timeout(Some(std::time::Duration::from_secs(100))).unwrap();
        let end = connection.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
        drop(listener);
        assert_eq!(checker.wait().unwrap().code(), Some(1));
    }
}
