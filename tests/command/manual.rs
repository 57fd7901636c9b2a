//! Runs every `$ slideroll` line in the manual's console blocks, and compares what follows it.

use std::fs;
use std::process::Command;

use crate::run::{command, run};

#[test]
fn the_manual_shows_real_output() {
    // A version manager's wrapper starts so slowly that `check` could run out of time for clues.
    let python = Command::new("python3")
        .args(["-c", "import sys; print(sys.exec_prefix + '/bin')"])
        .output();
    let path =
        python.ok().filter(|_| cfg!(unix)).map(|folder| String::from_utf8(folder.stdout).unwrap());
    for page in ["README.md", "docs/commands.md", "docs/quick-start.ko.md"] {
        let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
        let blocks =
            text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let runs: Vec<_> = blocks.flat_map(|block| block.split("$ slideroll ").skip(1)).collect();
        assert!(!runs.is_empty(), "{page}");
        for (arguments, shown) in runs.into_iter().map(|text| text.split_once('\n').unwrap()) {
            if !arguments.ends_with(".py") || path.is_some() {
                let mut command = command(arguments);
                command.envs(path.iter().map(|path| ("PATH", path.trim())));
                assert_eq!(
                    run(&mut command, "").stdout.trim_end(),
                    shown.trim_end(),
                    "{page}: {arguments}"
                );
            }
        }
    }
}
