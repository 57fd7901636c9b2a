//! Runs every `$ slideroll` line in the manual's console blocks, and compares what follows it.

use std::fs;

use crate::run::{command, direct_path, is_installed, run};

#[test]
fn the_manual_shows_real_output() {
    let folder = tempfile::tempdir().unwrap();
    for page in ["README.md", "docs/commands.md", "docs/quick-start.ko.md", "docs/tables.md"] {
        let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
        let blocks =
            text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let runs: Vec<_> = blocks.flat_map(|block| block.split("$ slideroll ").skip(1)).collect();
        assert!(!runs.is_empty(), "{page}");
        for (arguments, shown) in runs.into_iter().map(|text| text.split_once('\n').unwrap()) {
            if !arguments.ends_with(".py") || is_installed("python3") {
                // What a page saves goes elsewhere, and its later lines find it there.
                let saved = folder.path().join("corner.table");
                let mut command =
                    command(&arguments.replace("corner.table", saved.to_str().unwrap()));
                command.env("PATH", direct_path());
                assert_eq!(
                    run(&mut command, "").stdout.trim_end(),
                    shown.trim_end(),
                    "{page}: {arguments}"
                );
            }
        }
    }
}
