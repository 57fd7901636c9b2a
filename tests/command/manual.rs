//! Runs every `$ slideroll` line in the manual's console blocks, and compares what follows it.

use std::fs;
use std::process::Command;

use crate::run::slideroll;

#[test]
fn the_manual_shows_real_output() {
    let has_python = Command::new("python3").arg("--version").output().is_ok();
    for page in ["README.md", "docs/commands.md", "docs/quick-start.ko.md"] {
        let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
        let blocks =
            text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let runs: Vec<_> = blocks.flat_map(|block| block.split("$ slideroll ").skip(1)).collect();
        assert!(!runs.is_empty(), "{page}");
        for (arguments, shown) in runs.into_iter().map(|run| run.split_once('\n').unwrap()) {
            if !arguments.contains("python3") || (has_python && cfg!(unix)) {
                assert_eq!(
                    slideroll(arguments, "").stdout.trim_end(),
                    shown.trim_end(),
                    "{page}: {arguments}"
                );
            }
        }
    }
}
