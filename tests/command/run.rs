use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub const SLIDEROLL: &str = env!("CARGO_BIN_EXE_slideroll");

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The output of a run that must have been clean.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!((self.code, &*self.stderr), (0, ""), "{}", self.stdout);
        self.stdout
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    pub fn assert_refused(self, cause: &str) {
        assert!(
            self.code == 2 && self.stdout.is_empty() && self.stderr.contains(cause),
            "{self:?}"
        );
    }
}

pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Bad usage ends the command before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), stdout, stderr }
}

pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(SLIDEROLL);
    let mut words = arguments.split_whitespace();
    command.args(words.next()).env_remove("CLICOLOR_FORCE").env_remove("RUST_BACKTRACE");
    // This also gives each stage an hour, so no report depends on the machine's load.
    if arguments.starts_with("check ") && !arguments.contains("--timeout") {
        command.args(["--timeout", "900"]);
    }
    command.args(words);
    command
}

/// Says that a test, or a part of one, cannot run here. The harness hides `eprintln!`, but not this.
/// With `NO_SKIPPED_TESTS` set, it fails instead.
pub fn skip(missing: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    assert!(std::env::var_os("NO_SKIPPED_TESTS").is_none(), "{test} needs {missing}");
    let _ = writeln!(std::io::stderr(), "SKIPPED, for want of {missing}: {test}");
}

/// Whether a tool is there. If not, this says so.
pub fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--version").output().inspect_err(|_| skip(tool)).is_ok()
}

/// `PATH` with Python's own folder first: a version manager's wrapper takes far longer to start.
pub fn direct_path() -> &'static OsString {
    static PATH: LazyLock<OsString> = LazyLock::new(|| {
        let script = "import os, sys; print(os.path.dirname(sys.executable), end='')";
        let python = Command::new("python3").args(["-c", script]).output();
        let folder = python.map(|output| String::from_utf8(output.stdout).unwrap().into());
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::join_paths(folder.into_iter().chain(std::env::split_paths(&path))).unwrap()
    });
    &PATH
}

pub fn slideroll(arguments: &str, input: &str) -> Ran {
    run(&mut command(arguments), input)
}

/// Far too deep to finish at 40 moves.
pub fn hard_board(side: u64) -> String {
    let tile = |index: u64| (2 << (index * index * index % 1009 % 10)).to_string();
    format!("{side}\n{}\n", (0..side * side).map(tile).collect::<Vec<_>>().join(" "))
}

/// Builds an example if need be, and returns its path. Where Cargo cannot run, as under Wine,
/// `BUILT_EXAMPLES` names the folder that has them.
pub fn example(name: &str) -> PathBuf {
    if let Some(folder) = std::env::var_os("BUILT_EXAMPLES") {
        return PathBuf::from(folder).join(name).with_extension(std::env::consts::EXE_EXTENSION);
    }
    let built = run(
        Command::new(env!("CARGO")).args(["build", "--message-format=json", "--example", name]),
        "",
    );
    assert_eq!(built.code, 0, "{}", built.stderr);
    let mut messages =
        built.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    messages.find(|message| message["target"]["name"] == name).unwrap()["executable"]
        .as_str()
        .unwrap()
        .into()
}
