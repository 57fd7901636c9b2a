//! `--save`, `--record` and `--svg` replace a file in the same way.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::run::{Ran, SLIDEROLL, is_installed, run, skip};
use crate::solve::BOARD;

const SAVE: &str = "table 2x2 --save";
const RECORD: &str = "selfplay --size 2 --games 40 --effort 10 --seed 1 --json --record";
const SVG: &str = "tiles --svg";
const WRITERS: [&str; 3] = [SAVE, RECORD, SVG];
const NOBODY: u32 = 65534;

/// A folder with the one file `out`, which holds "old".
struct Folder(TempDir);

impl Folder {
    fn new(mode: u32) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("out"), "old").unwrap();
        fs::set_permissions(folder.path("out"), Permissions::from_mode(mode)).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// In the script, `$0` is the command.
    fn shell(&self, script: &str) -> Ran {
        run(Command::new("sh").args(["-c", script, SLIDEROLL]).current_dir(&self.0), BOARD)
    }

    fn write(&self, writer: &str, name: &str) -> Ran {
        self.shell(&format!("\"$0\" {writer} {name}"))
    }

    /// Writes `out` under strace. Returns the calls that it traced, and then the exit status.
    fn trace(&self, options: &str, writer: &str) -> String {
        self.shell(&format!("strace -y {options} \"$0\" {writer} out 2>&1 >/dev/null; echo $?"))
            .stdout
    }
}

fn contents(writer: &str) -> Vec<u8> {
    let folder = Folder::new(0o644);
    folder.write(writer, "new").output();
    folder.read("new")
}

#[test]
fn a_read_only_file_is_refused() {
    for writer in WRITERS {
        let folder = Folder::new(0o444);
        folder.write(writer, "out").assert_refused("out: the file is read-only");
        assert_eq!((folder.read("out"), folder.count()), (b"old".into(), 1));
    }
}

#[test]
fn an_old_file_keeps_its_mode_and_a_new_one_follows_the_umask() {
    for writer in WRITERS {
        let folder = Folder::new(0o600);
        folder
            .shell(&format!("umask 027; tee in | \"$0\" {writer} out; \"$0\" {writer} new < in"))
            .output();
        let mode = |name| folder.path(name).metadata().unwrap().mode() & 0o777;
        assert_eq!((mode("out"), mode("new")), (0o600, 0o640), "{writer}");
        assert_eq!(folder.read("out"), folder.read("new"));
    }
}

#[test]
fn an_old_file_keeps_its_owner() {
    for writer in WRITERS {
        let folder = Folder::new(0o600);
        if chown(folder.path("out"), Some(NOBODY), Some(NOBODY)).is_err() {
            return skip("root");
        }
        folder.write(writer, "out").output();
        let new = folder.path("out").metadata().unwrap();
        assert_eq!((new.uid(), new.gid()), (NOBODY, NOBODY), "{writer}");
    }
}

#[test]
fn links_are_written_through_even_to_nothing() {
    for writer in WRITERS {
        let folder = Folder::new(0o644);
        fs::create_dir(folder.path("below")).unwrap();
        for (link, target) in [
            ("first", "below/second"),
            ("below/second", "new"),
            ("loop", "loop"),
            ("lost", "no/such"),
        ] {
            symlink(target, folder.path(link)).unwrap();
        }
        folder.write(writer, "first").output();
        assert!(folder.path("first").is_symlink() && folder.path("below/second").is_symlink());
        assert_eq!(folder.read("below/new"), contents(writer));
        for name in ["loop", "lost", "below", "absent/"] {
            folder.write(writer, name).assert_refused(&format!("{name}: "));
        }
    }
}

#[test]
fn the_file_is_synced_before_the_rename_and_the_folder_after() {
    for writer in WRITERS.into_iter().filter(|_| is_installed("strace")) {
        let folder = Folder::new(0o644);
        let trace = folder.trace("-e trace=fsync,/^rename", writer);
        let calls: Vec<_> = trace.lines().collect();
        let of_folder = format!("<{}>", folder.0.path().canonicalize().unwrap().display());
        assert!(calls[0].starts_with("fsync") && calls[1].starts_with("rename"), "{trace}");
        assert!(calls[2].starts_with("fsync") && calls[2].contains(&of_folder), "{trace}");
    }
}

/// SIGKILL stands for any signal to a user of the library, which catches none.
#[test]
fn a_kill_while_writing_leaves_the_old_file_and_nothing_else() {
    for writer in WRITERS.into_iter().filter(|_| is_installed("strace")) {
        let folder = Folder::new(0o644);
        let trace = folder.trace("-e inject=fsync,fdatasync:signal=KILL", writer);
        assert!(trace.ends_with("\n137\n"), "{trace}");
        assert_eq!((folder.read("out"), folder.count()), (b"old".into(), 1));
    }
}

/// The second link gives the new file its temporary name.
#[test]
fn termination_waits_while_there_is_a_temporary_name() {
    for writer in WRITERS.into_iter().filter(|_| is_installed("strace")) {
        let folder = Folder::new(0o644);
        let trace = folder.trace("-e inject=linkat:signal=TERM:when=2", writer);
        assert!(trace.ends_with("\n143\n") && folder.count() == 1, "{trace}");
        let new = folder.read("out");
        assert!(!new.is_empty() && contents(writer).starts_with(&new));
    }
}

#[test]
fn a_file_that_cannot_be_renamed_over_is_written_in_place_unless_it_is_a_table() {
    for writer in WRITERS.into_iter().filter(|_| is_installed("strace")) {
        let folder = Folder::new(0o644);
        folder.trace("-e inject=/^rename:error=EBUSY", writer);
        let expected = if writer == SAVE { b"old".into() } else { contents(writer) };
        assert_eq!((folder.read("out"), folder.count()), (expected, 1));
    }
}

#[test]
fn a_record_that_runs_out_of_room_has_only_whole_games() {
    let whole = String::from_utf8(contents(RECORD)).unwrap();
    for blocks in [0, 16] {
        let folder = Folder::new(0o644);
        let ran = folder.shell(&format!("ulimit -f {blocks}; \"$0\" {RECORD} out"));
        assert!(ran.code == 2 && ran.stderr.contains("out: "), "{ran:?}");
        let games = ran.stdout.lines().count();
        assert_eq!(games == 0, blocks == 0);
        let end = whole.find(&format!("{{\"game\":{},", games + 1)).unwrap();
        let expected = if games == 0 { "old" } else { &whole[..end] };
        assert_eq!((folder.read("out"), folder.count()), (expected.into(), 1));
    }
}

#[test]
fn a_record_never_overwrites_an_input() {
    let folder = Folder::new(0o644);
    fs::write(folder.path("a.table"), "2 2 / . .").unwrap();
    symlink("a.table", folder.path("link")).unwrap();
    for input in ["--from -", "--from /dev/stdin", "--from link", "--size 2 --endgames ."] {
        folder
            .write(&format!("selfplay {input} --record"), "a.table < a.table")
            .assert_refused("--record would overwrite");
        assert_eq!(folder.read("a.table"), b"2 2 / . .");
    }
}

#[test]
fn a_record_to_a_descriptor_adds_to_what_is_there() {
    let folder = Folder::new(0o644);
    folder.write(RECORD, "/dev/fd/3 3>> out").output();
    assert_eq!(folder.read("out"), [b"old".into(), contents(RECORD)].concat());
}
