use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use super::folder::{Folder, Maker};
use super::lock::Lock;
use super::set::tiny;
use super::testing::TinyTables;
use super::*;
use crate::tiles::tablebase::{BuildError, FileError, Table, TableBuilder};
use crate::tiles::{Board, Symmetry, TileBoard};

pub const TOP: &str = "32768 16384 8192 4096 / 256 512 1024 2048";
type Announced = Arc<Mutex<Vec<u64>>>;

fn with(path: &Path, builder: TableBuilder, said: &Announced) -> Result<Endgames, EndgameError> {
    let said = said.clone();
    let announce = Box::new(move |bytes| said.lock().unwrap().push(bytes >> 20));
    Endgames::of(
        &tiny::BLOCKS,
        Folder { path: path.into(), maker: Some(Maker { builder, announce }) },
    )
}

pub fn built(path: &Path) -> Endgames {
    with(path, TableBuilder::new(), &Arc::default()).unwrap()
}

fn opened(path: &Path) -> Result<Endgames, EndgameError> {
    Endgames::of(&tiny::BLOCKS, Folder { path: path.into(), maker: None })
}

#[test]
fn only_what_is_missing_or_damaged_is_built() {
    let (folder, said) = (tempfile::tempdir().unwrap(), Announced::default());
    let path = &folder.path().join("new/tables");
    assert!(opened(path).is_err() && !path.exists());
    let build = || with(path, TableBuilder::new(), &said);
    build().and(build()).unwrap();
    let [safe, hold] = ["safe-16.table", "hold-16.table"].map(|name| path.join(name));
    let whole = fs::read(&hold).unwrap();
    // The last has the same formation, but other endings.
    for damaged in [&whole[..whole.len() - 1], &[], &fs::read(safe).unwrap()] {
        fs::write(&hold, damaged).unwrap();
        assert!(opened(path).unwrap_err().to_string().contains("hold-16.table: "));
        build().unwrap();
        assert!(fs::read(&hold).unwrap() == whole);
    }
    // A missing table is built from whole ones, and other files are left alone.
    fs::write(path.join("eleven-32.table"), "older").unwrap();
    zero_the_pages(&path.join("six-16.table"));
    fs::remove_file(&hold).unwrap();
    build().unwrap();
    assert!(fs::read(&hold).unwrap() == whole && path.join("eleven-32.table").exists());
    assert_eq!(*said.lock().unwrap(), [6, 1, 1, 1, 2]);
}

fn zero_the_pages(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let pages = 200 + 16 * usize::from(bytes[184]);
    bytes[pages..].fill(0);
    fs::write(path, bytes).unwrap();
}

#[test]
fn damage_that_a_probe_meets_is_mended_or_reported() {
    let folder = tempfile::tempdir().unwrap();
    let board: Board = format!("{TOP} / 16 8 8 . / 2 4 2 4").parse().unwrap();
    let right = built(folder.path()).probe(&board).unwrap().unwrap();
    // Only the win reads the second.
    for name in ["safe-16.table", "twins-column.table"] {
        zero_the_pages(&folder.path().join(name));
        let refused = opened(folder.path()).unwrap().probe(&board).unwrap_err();
        assert!(refused.to_string().ends_with(&format!("{name}: the table is damaged")));
        assert_eq!(built(folder.path()).probe(&board).unwrap().as_ref(), Some(&right));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 7, "six tables and the lock");
}

#[test]
fn every_kind_of_table_has_the_values_of_the_naive_twin() {
    let folder = tempfile::tempdir().unwrap();
    let twins = TinyTables::new(folder.path());
    // Every fifth way to fill seven cells with up to 8, whether or not a game reaches it.
    let ways = (0..1 << 14).step_by(5);
    let compared: usize =
        ways.map(|way| twins.compare(std::array::from_fn(|at| (way >> (2 * at)) as u8 % 4))).sum();
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn a_pinned_table_with_endings_opens_only_in_its_set() {
    let folder = tempfile::tempdir().unwrap();
    built(folder.path());
    let path = folder.path().join("safe-16.table");
    fs::write(&path, include_bytes!("../../../tests/library/tables/endings-3.table")).unwrap();
    assert!(matches!(Table::open(path), Err(FileError::NeedsEndgames)));
    let cells = [2, 1, 1, 0, 1, 0, 3];
    assert_eq!(TinyTables::new(folder.path()).compare(cells), 6);
    let board: Board = format!("{TOP} / 16 4 2 2 / . 2 . 8").parse().unwrap();
    let probe = |form: Board| opened(folder.path()).unwrap().probe(&form).unwrap().unwrap().probe;
    for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL) {
        let best = probe(board.clone()).best.map(|best| symmetry.map_direction(best));
        assert_eq!(probe(form).best, best);
    }
}

/// Waits for the other tests' builds.
fn taken(folder: &Path) -> Lock {
    std::iter::repeat_with(|| Lock::try_take(folder).unwrap()).flatten().next().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_forked_child_waits_for_its_parent_but_never_for_itself() {
    use std::io::{Read, Write};
    use std::os::unix::fs::PermissionsExt;

    let (folder, (mut parent, mut child)) =
        (tempfile::tempdir().unwrap(), std::os::unix::net::UnixStream::pair().unwrap());
    let (lock, mut answer) = (taken(folder.path()), [0]);
    let fork::Fork::Parent(id) = fork::fork().unwrap() else {
        for _ in 0..2 {
            let is_free = matches!(Lock::try_take(folder.path()), Ok(Some(_)));
            _ = child.write(&[is_free.into()]).and_then(|_| child.read(&mut answer));
        }
        std::process::exit(0)
    };
    assert_eq!((parent.read(&mut answer).unwrap(), answer), (1, [0]));
    drop(lock);
    parent.write_all(&[0]).unwrap();
    assert_eq!((parent.read(&mut answer).unwrap(), answer), (1, [1]));
    parent.write_all(&[0]).unwrap();
    fork::waitpid(id).unwrap();

    // Any other user can take it too.
    let file = folder.path().join("builder.lock").metadata().unwrap();
    assert_eq!(file.permissions().mode() & 0o777, 0o666);
}

#[test]
fn a_second_builder_waits_for_the_first_and_can_be_cancelled() {
    let (folder, said) = (tempfile::tempdir().unwrap(), Announced::default());
    let elsewhere = tempfile::tempdir().unwrap();
    built(elsewhere.path());
    let lock = taken(folder.path());

    let mut cancelled = TableBuilder::new();
    cancelled.cancel_flag(Arc::new(AtomicBool::new(true)));
    let refused = with(folder.path(), cancelled, &Arc::default());
    assert!(matches!(refused, Err(EndgameError::Build(BuildError::Cancelled))));

    // With no memory, it succeeds only by taking the tables that appear while it waits.
    let mut unable = TableBuilder::new();
    unable.memory_limit(0);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| with(folder.path(), unable, &said));
        while said.lock().unwrap().is_empty() {
            std::thread::yield_now();
        }
        for name in ["refill", "twins-row", "twins-column", "safe-16", "six-16", "hold-16"] {
            let name = &format!("{name}.table");
            fs::rename(elsewhere.path().join(name), folder.path().join(name)).unwrap();
        }
        drop(lock);
        waiting.join().unwrap().unwrap();
    });
}
