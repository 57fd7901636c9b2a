//! Source files in place of a command. A language whose tools are not installed is skipped aloud.

use std::fs;
use std::process::Command;

use crate::run::{Ran, command, direct_path, is_installed, run};

/// On a 1x1 board the answer is the tile, so each of these is right.
const SOURCES: [(&str, &str, &str); 7] = [
    (
        "gcc",
        "a b.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d %d\", &n, &n); printf(\"%d\", n); }",
    ),
    (
        "g++",
        "a.cpp",
        "#include <iostream>\nint main() { int n; std::cin >> n >> n; std::cout << n; }",
    ),
    ("python3", "a.py", "input()\nprint(input())"),
    ("node", "a.js", "console.log(require('fs').readFileSync(0, 'utf8').split('\\n')[1])"),
    (
        "rustc",
        "12100.rs",
        "fn main() { print!(\"{}\", std::io::stdin().lines().nth(1).unwrap().unwrap()) }",
    ),
    ("javac", "Main.java", JAVA),
    ("javac", "Boj12100.java", JAVA),
];
const JAVA: &str = "package samsung.boj;
public class Main {
    public static void main(String[] words) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextInt();
        System.out.println(in.nextInt());
    }
}";

/// Checks a command in a folder that has one file, and sees that nothing is left there or in the
/// temporary folder.
fn check_in_folder(name: &str, text: &str, words: &[&str]) -> Ran {
    let [folder, temporary] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(folder.path().join(name), text).unwrap();
    let mut checker = command("check tiles --size 1 --cases 3 --seed 1 --");
    checker.env("PATH", direct_path());
    let ran = run(checker.args(words).current_dir(&folder).env("TMPDIR", temporary.path()), "");
    assert_eq!([&folder, &temporary].map(|folder| fs::read_dir(folder).unwrap().count()), [1, 0]);
    ran
}

#[test]
fn a_source_file_is_built_and_run_or_its_errors_are_shown() {
    for (_, name, text) in SOURCES.into_iter().filter(|(tool, ..)| is_installed(tool)) {
        assert_eq!(check_in_folder(name, text, &[name]).output(), "AC on 3 cases (seed 1)\n");
        check_in_folder(name, &format!("{text}\n) misspelt"), &[name]).assert_refused("misspelt");
    }
    check_in_folder("a.py", "", &["b.py"]).assert_refused("b.py: ");
}

#[test]
fn what_the_judge_built_is_built() {
    const GUARDED: &str = r#"
    public class Main {
        static int deep(int levels) { return levels == 0 ? 0 : deep(levels - 1) * levels; }
        public static void main(String[] words) throws Exception {
            if (System.getProperty("ONLINE_JUDGE") == null || System.getProperty("BOJ") == null)
                System.setIn(new java.io.FileInputStream("input.txt"));
            java.util.Scanner in = new java.util.Scanner(System.in);
            in.nextInt();
            System.out.println(in.nextInt() + deep(1000000));
        }
    }"#;
    let unnamed = GUARDED.replace(
        "public class",
        "class Draft { public static void main(String[] words) {} } class",
    );
    for (tool, name, text) in [
        (
            "g++",
            "a.cpp",
            "#include <iostream>\nusing namespace std;\nint size;\nint main() { cin >> size >> size; cout << size; }",
        ),
        // C23 has these words, and no implicit `int` or declaration.
        (
            "gcc",
            "a.c",
            "int bool, true;\nmain() { scanf(\"%d %d\", &bool, &true); printf(\"%d\", true); }",
        ),
        ("javac", "Boj.java", GUARDED),
        ("javac", "Draft.java", &unnamed),
    ] {
        if is_installed(tool) {
            assert_eq!(check_in_folder(name, text, &[name]).output(), "AC on 3 cases (seed 1)\n");
        }
    }
}

#[test]
fn a_program_that_never_starts_is_a_usage_error() {
    for words in [["python3", "missing.py"], ["node", "missing.js"], ["java", "Missing"]] {
        if is_installed(words[0]) {
            check_in_folder("a", "", &words).assert_refused("did not get as far as reading");
        }
    }
}

#[test]
fn a_crash_after_reading_is_a_counterexample() {
    if is_installed("python3") {
        // It runs hundreds of times, and starts far sooner without its site packages.
        let ran = check_in_folder("a.py", "input()\nopen('missing')", &["python3", "-S", "a.py"]);
        assert!(ran.code == 1 && ran.stdout.starts_with("RE on case 1"), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_of_another_language_needs_its_command() {
    for path in ["Main.kt", "./Main.kt"] {
        check_in_folder("Main.kt", "", &[path]).assert_refused("give the command that runs it");
    }
}

#[cfg(unix)]
#[test]
fn an_executable_script_keeps_its_own_interpreter() {
    let check_script = |text: &str, path: &str| {
        let folder = tempfile::tempdir().unwrap();
        // Written by a shell, since a file that this process has open cannot be run.
        let script = r#"printf "$1" > "$2"; chmod +x "$2"
            exec "$0" check tiles --size 1 --cases 3 --seed 1 -- "$2""#;
        let words = ["-c", script, crate::run::SLIDEROLL, text, path];
        run(Command::new("sh").args(words).current_dir(&folder), "")
    };
    for text in ["#!/bin/sh\ntail -n 1\n", "#!/usr/bin/env sh\r\ntail -n 1\r\n"] {
        for path in ["./a.py", "./a"] {
            assert_eq!(check_script(text, path).output(), "AC on 3 cases (seed 1)\n");
        }
    }
    check_script("#!/bin/sh\n", "a.out").assert_refused("is ./a.out");
}
