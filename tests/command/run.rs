use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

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
    command.args(arguments.split_whitespace()).env_remove("CLICOLOR_FORCE");
    command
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
