//! Ctrl-C and its kin. Each command here would run for minutes at least, so a test that ends shows
//! that it stopped. They wait on what the process shows, never on the clock.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use crate::check::SOLUTION;
use crate::run::{Ran, SLIDEROLL, hard_board};

struct Running {
    child: Child,
    stdout: BufReader<ChildStdout>,
    read: String,
}

/// Starts the command with these signals ignored, and no others, whatever this process ignores.
fn start(ignored: &str, arguments: &[&str], input: Option<&str>) -> Running {
    let mut command = Command::new("env");
    command.arg("--default-signal");
    command.args(ignored.split_whitespace().map(|signal| format!("--ignore-signal={signal}")));
    command.arg(SLIDEROLL).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    if let Some(input) = input {
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    }
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let running = Running { child, stdout, read: String::new() };
    // The watcher thread starts once the signals are caught.
    wait_until(|| status(running.child.id(), "Threads") != "1");
    running
}

fn words(arguments: &str) -> Vec<&str> {
    arguments.split(' ').collect()
}

fn wait_until(is_ready: impl Fn() -> bool) {
    let mut polls = (0..20_000).inspect(|_| std::thread::sleep(Duration::from_millis(5)));
    assert!(polls.any(|_| is_ready()), "the process never got there");
}

/// A field of `/proc/ID/status`, or nothing if the process is gone.
fn status(id: u32, field: &str) -> String {
    let text = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    value.unwrap_or_default().trim().to_owned()
}

impl Running {
    fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    fn read_line(&mut self) {
        assert_ne!(self.stdout.read_line(&mut self.read).unwrap(), 0);
    }

    /// Waits for a fifth of a second of processor time, by which it is past reading and easy cases.
    fn wait_until_busy(&self) {
        wait_until(|| {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
            stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap() >= 20
        });
    }

    /// The first program that `check` is running.
    fn program(&self) -> u32 {
        let first = || {
            let children = fs::read_dir("/proc")
                .unwrap()
                .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
            children.into_iter().find(|&id| {
                status(id, "PPid") == self.child.id().to_string() && status(id, "Name") == "sleep"
            })
        };
        wait_until(|| first().is_some());
        first().unwrap()
    }

    fn end(mut self) -> Ran {
        self.stdout.read_to_string(&mut self.read).unwrap();
        let ended = self.child.wait_with_output().unwrap();
        Ran {
            code: ended.status.code().unwrap(),
            stdout: self.read,
            stderr: String::from_utf8(ended.stderr).unwrap(),
        }
    }

    /// Returns the output, and the one thing that it says.
    fn interrupt(self, signal: &str) -> (String, String) {
        self.signal(signal);
        let Ran { code, stdout, stderr } = self.end();
        assert!(
            code == 3 && stderr.lines().count() == 1 && stderr.contains("interrupted"),
            "{code} {stderr}"
        );
        (stdout, stderr)
    }
}

#[test]
fn reading_is_interrupted() {
    for name in ["tiles", "dice", "hint"] {
        let (stdout, said) = start("", &[name], None).interrupt("INT");
        assert_eq!((&*stdout, &*said), ("", "slideroll: interrupted: nothing was answered\n"));
    }
}

/// A caught abort would pass a crash off as an orderly end.
#[test]
fn only_check_catches_quit_and_nothing_catches_an_abort() {
    const INT_QUIT_ABRT: [u32; 3] = [2, 3, 6];
    for (arguments, expected) in [("tiles", [true, false, false]), (SLEEPER, [true, true, false])] {
        let running = start("", &words(arguments), None);
        let mask = u64::from_str_radix(&status(running.child.id(), "SigCgt"), 16).unwrap();
        running.interrupt("INT");
        assert_eq!(INT_QUIT_ABRT.map(|signal| mask >> (signal - 1) & 1 == 1), expected);
    }
}

#[test]
fn a_search_keeps_the_answers_so_far_and_leaves_the_rest() {
    let input = format!("1 8\n{}", hard_board(40).replacen('\n', " ", 1).repeat(3));
    let running = start("", &words("tiles --moves 40"), Some(&input));
    running.wait_until_busy();
    let (stdout, said) = running.interrupt("INT");
    assert!(stdout.starts_with("8\n") && stdout.lines().count() == 2, "{stdout}");
    assert!(
        said.contains("case 2: interrupted") && said.ends_with("; 2 of 4 cases left undone\n"),
        "{said}"
    );
}

#[test]
fn a_hint_is_interrupted() {
    let input =
        "[[2, 4, 8, 16], [32, 64, 128, 256], [512, 1024, 0, 0], [2048, 4096, 0, 0]]\n".repeat(3);
    let running = start("", &words("hint --effort 1000000000000000000"), Some(&input));
    running.wait_until_busy();
    let (stdout, said) = running.interrupt("INT");
    assert!(stdout.len() == 2 && said.ends_with("2 of 3 boards left undone\n"), "{stdout} {said}");
}

#[test]
fn an_interrupted_training_saves_what_it_has_learnt() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let arguments = words("train --size 2x2 --games 999999999999 --seed 1 --json --save");
    let mut running = start("", &[&arguments[..], &[file.path().to_str().unwrap()]].concat(), None);
    running.read_line();
    assert_eq!(
        running.interrupt("INT").1,
        "slideroll: interrupted: what has been learnt is saved\n"
    );
    let network = slideroll::tiles::network::Network::open(&file).unwrap();
    assert!(network.weights(0).unwrap().iter().any(|&weight| weight > 1.0));
}

#[test]
fn an_interrupted_build_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let running =
        start("", &["table", "3x4", "--goal", "64", "--save", path.to_str().unwrap()], None);
    running.wait_until_busy();
    let (stdout, said) = running.interrupt("INT");
    assert_eq!((&*stdout, &*said), ("", "slideroll: interrupted: 1 of 1 table left undone\n"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// The die runs to the far end of two long rows and back, and each case's table is far larger
/// than a pipe.
fn long_walks() -> String {
    format!(
        "2 2 1\n1 1\n1 1\n{}",
        format!("2 200000 1000000\n{}\n", "1 ".repeat(400_000)).repeat(9)
    )
}

#[test]
fn an_explanation_is_interrupted_at_the_end_of_a_line() {
    let mut running = start("", &words("dice --explain --die 1,1,1,1,1,1"), Some(&long_walks()));
    (0..20).for_each(|_| running.read_line());
    let (stdout, said) = running.interrupt("INT");
    assert!(stdout.contains("\n\n4\n") && stdout.ends_with('\n'));
    assert!(said.ends_with("of 10 cases left undone\n"), "{said}");

    let mut running = start("", &words("tiles --explain"), Some(&"2 2 2 4 0\n".repeat(100_000)));
    running.read_line();
    let (stdout, said) = running.interrupt("INT");
    let left = 100_000 - stdout.lines().filter(|&line| line == "8").count();
    assert!(said.ends_with(&format!(": {left} of 100000 cases left undone\n")), "{said}");
}

#[test]
fn a_second_interrupt_ends_a_blocked_write() {
    let mut running = start("", &words("dice --explain --die 1,1,1,1,1,1"), Some(&long_walks()));
    running.read_line();
    wait_until(|| status(running.child.id(), "State").starts_with('S'));
    wait_until(|| {
        running.signal("INT");
        status(running.child.id(), "State").starts_with('Z')
    });
    assert_eq!(running.child.wait().unwrap().code(), Some(3));
}

#[test]
fn generating_prints_as_it_goes_and_keeps_whole_cases() {
    let mut running = start("", &words("generate tiles --moves 30 --cases 300 --seed 1"), None);
    running.read_line();
    let (stdout, said) = running.interrupt("INT");
    let cases =
        slideroll::text::read_tiles(stdout.as_bytes(), Default::default()).unwrap().cases.len();
    assert!(said.ends_with(&format!(": {} of 300 cases left undone\n", 300 - cases)), "{said}");
}

#[test]
fn selfplay_keeps_its_finished_games() {
    let mut running =
        start("", &words("selfplay --size 3 --games 4000000000 --seed 1 --json"), None);
    running.read_line();
    let (stdout, said) = running.interrupt("INT");
    let games = stdout.lines().count();
    assert!(said.starts_with(&format!("slideroll: interrupted after {games} game")), "{said}");
}

#[test]
fn the_old_record_stays_until_a_game_has_ended() {
    for signal in ["INT", "TERM", "KILL"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("record");
        fs::write(&path, "old").unwrap();
        let arguments =
            ["selfplay", "--size", "8", "--games", "1", "--record", path.to_str().unwrap()];
        let mut running = start("", &arguments, None);
        running.wait_until_busy();
        running.signal(signal);
        assert!(!running.child.wait().unwrap().success());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn check_is_interrupted_while_it_makes_inputs() {
    let mut arguments = words("check tiles --moves 30 --cases 3000 --");
    arguments.extend([SLIDEROLL, "tiles", "--moves", "30"]);
    let running = start("", &arguments, None);
    running.wait_until_busy();
    assert_eq!(running.interrupt("TERM").0, "");
}

const SLEEPER: &str = "check tiles --timeout 600 --threads 1 -- sleep 600";

#[test]
fn check_takes_its_program_with_it() {
    for signal in ["INT", "TERM", "HUP", "QUIT"] {
        let running = start("", &words(SLEEPER), None);
        let program = running.program();
        assert_eq!(running.interrupt(signal).0, "");
        assert_eq!(status(program, "State"), "");
    }
}

#[test]
fn check_suspends_its_program_with_it() {
    let running = start("", &words(SLEEPER), None);
    let states = |wanted| {
        [running.child.id(), running.program()].map(|id| status(id, "State").starts_with('T'))
            == [wanted; 2]
    };
    for _ in 0..2 {
        running.program();
        running.signal("TSTP");
        wait_until(|| states(true));
        running.signal("CONT");
        wait_until(|| states(false));
    }
    running.interrupt("INT");
}

#[test]
fn an_inherited_ignore_stays() {
    let running = start("HUP INT", &words(SLEEPER), None);
    assert!(status(running.child.id(), "SigIgn").ends_with('3'));
    running.interrupt("TERM");
}

#[test]
fn check_works_with_its_childrens_signal_ignored() {
    let mut arguments = words("check dice --seed 1 --timeout 900 --");
    arguments.extend([SOLUTION.to_str().unwrap(), "dice", "none"]);
    assert_eq!(start("CHLD", &arguments, None).end().output(), "AC on 300 cases (seed 1)\n");
}
