//! Running short of memory, threads and processors.

use std::process::Command;

use crate::check::SOLUTION;
use crate::run::{Ran, SLIDEROLL, command, hard_board, run, skip, slideroll};

fn within_mebibytes(mebibytes: u64, arguments: &str, input: &str) -> Ran {
    let script = format!("ulimit -v {}; exec \"$0\" {arguments}", mebibytes << 10);
    // Otherwise glibc reserves 64 MiB for each thread, when it can.
    run(Command::new("sh").args(["-c", &script, SLIDEROLL]).env("MALLOC_ARENA_MAX", "1"), input)
}

#[test]
fn a_grid_too_large_to_label_keeps_the_answers_before_it() {
    let rows = format!("{}\n{}\n", "1 2 ".repeat(2048), "2 1 ".repeat(2048));
    let ran = within_mebibytes(
        80,
        "dice",
        &format!("2 2 1\n1 1\n1 1\n4096 4096 1\n{}", rows.repeat(2048)),
    );
    assert_eq!((ran.code, &*ran.stdout), (2, "4\n"));
    assert_eq!(ran.stderr, "slideroll: error: there is not enough memory to label the grid\n");
}

#[test]
fn too_many_boards_to_hold_are_an_error() {
    let rows = format!("{}65536\n", "0 ".repeat(63)).repeat(64);
    for board in [format!("64\n{rows}"), format!("{rows}\n")] {
        within_mebibytes(32, "tiles", &board.repeat(8000))
            .assert_refused("not enough memory for the input");
    }
}

#[test]
fn a_search_that_is_refused_memory_gives_its_best_so_far() {
    for threads in [1, 8] {
        let ran =
            within_mebibytes(50, &format!("tiles --moves 40 --threads {threads}"), &hard_board(60));
        assert!(ran.code == 3 && ran.stderr.contains("not enough memory"), "{ran:?}");
        assert!(ran.stdout.trim().parse::<u64>().unwrap() > 1024);
    }
}

#[test]
fn no_room_for_tables_is_an_error() {
    within_mebibytes(24, "hint", "2 2 . . .\n. . . . 4\n").assert_refused("not enough memory");
    within_mebibytes(60, "table 3x3", "").assert_refused("which the system refused");
}

#[test]
fn work_goes_on_without_threads() {
    let solution = SOLUTION.display();
    for (arguments, input) in [
        ("generate tiles --seed 1 --cases 20", String::new()),
        ("selfplay --size 3 --games 3 --effort 100 --seed 1 --json", String::new()),
        ("table 3x4 --goal 16 --threads 4", String::new()),
        ("tiles --moves 10 --threads 4", hard_board(20)),
        (&format!("check dice --seed 1 --cases 20 -- {solution} dice none"), String::new()),
    ] {
        // No system gives a thread so large a stack.
        let refused =
            run(command(arguments).env("RUST_MIN_STACK", (1u64 << 60).to_string()), &input);
        assert_eq!(refused.output(), slideroll(arguments, &input).output());
    }
}

/// The limit counts all of a user's threads and does not bind root, so this takes root, to become
/// a user who has none.
#[test]
fn check_makes_room_for_its_program() {
    use std::os::unix::process::CommandExt;

    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().display();
    let copy = format!(
        "[ $(id -u) = 0 ] && chmod 755 '{folder}' && cp '{SLIDEROLL}' '{}' '{folder}'",
        SOLUTION.display()
    );
    if !Command::new("sh").args(["-c", &copy]).status().unwrap().success() {
        return skip("root");
    }
    for limit in [2, 3, 6] {
        let script = format!(
            "cd '{folder}'; ulimit -u {limit}; exec ./slideroll check dice --timeout 900 --seed 1 --cases 20 --threads 8 -- ./faulty_solution dice none"
        );
        let ran =
            run(Command::new("bash").args(["-c", &script]).uid(2_000_000 + std::process::id()), "");
        assert_eq!(ran.output(), "AC on 20 cases (seed 1)\n");
    }
}

/// The run needs 0.2 s of a core, and shares that core with six busy rivals.
#[test]
fn a_starved_run_is_no_time_out() {
    let script = r#"core=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
        for rival in 1 2 3 4 5 6; do taskset -c $core timeout 100 sh -c 'while :; do :; done' & rivals="$rivals $!"; done
        taskset -c $core "$0" check tiles --size 1 --cases 1 --seed 1 --timeout 0.5 -- sh -c '
            while read -r stat < /proc/$$/stat; set -- $stat; [ $((${14} + ${15})) -lt 20 ]; do :; done; tail -n 1'
        kill $rivals"#;
    assert_eq!(
        run(Command::new("sh").args(["-c", script, SLIDEROLL]), "").output(),
        "AC on 1 case (seed 1)\n"
    );
}
