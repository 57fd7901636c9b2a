//! Tables that users have saved must open in every later release, so the files in `tables` never
//! change. A new format adds its own beside them.

use std::fs;
use std::sync::atomic::AtomicBool;

use slideroll::reference::formation::{Memo, Rules, move_values, move_values_among};
use slideroll::tiles::tablebase::{FileError, ProbeError, Table};
use slideroll::tiles::{SpawnOdds, TileBoard};

use crate::probes::{assert_forms_agree, assert_forms_agree_within};
use crate::tablebase::{board, formation, table};

const CHANCE: &str = "tests/library/tables/chance-1.table";
const SCORE: &str = "tests/library/tables/score-1.table";
const MOVING: &str = "tests/library/tables/moving-2.table";

#[test]
fn the_tables_of_format_1_open_whole() {
    let chance = Table::open(CHANCE).unwrap();
    let spawns = &[(2, 0.75), (4, 0.25)];
    let odds = SpawnOdds::from_weights(spawns).unwrap();
    assert_eq!(
        *chance.formation(),
        formation("X * . / . . 8", 32).with_max_sum(44).with_odds(odds)
    );
    let caps = &[((1, 2), 8)];
    let rules = Rules {
        locked: &[(0, 0)],
        goal: Some(32),
        goal_cells: &[(0, 1)],
        caps,
        max_sum: 44,
        spawns,
    };
    for board in ["256 16 8 / 2 4 2", "256 . . / . 2 2", "256 4 16 / 8 2 ."].map(board) {
        let expected = move_values(&board.to_rows(), rules, &mut Memo::new());
        assert_forms_agree_within(2e-5, &chance, &board, expected);
    }

    let score = Table::open(SCORE).unwrap();
    assert_eq!(
        (score.states(), score.afterstates(), score.formation()),
        (110, 67, &formation("2x2", 0))
    );
    assert!((score.start_value().unwrap() - 66.964_149).abs() < 1e-6);
    let spawns = &[(2, 0.9), (4, 0.1)];
    let rules =
        Rules { locked: &[], goal: None, goal_cells: &[], caps: &[], max_sum: u64::MAX, spawns };
    for board in ["2 . / . 4", "16 8 / 4 4", "8 2 / . 2"].map(board) {
        assert_forms_agree(&score, &board, move_values(&board.to_rows(), rules, &mut Memo::new()));
    }

    // Had the stored values not been found, a probe would have worked them out without reading them.
    let folder = tempfile::tempdir().unwrap();
    for (table, path, board) in
        [(chance, CHANCE, board("256 . . / . 2 2")), (score, SCORE, board("2 . / . 4"))]
    {
        table.save(folder.path().join("copy")).unwrap();
        assert_eq!(fs::read(folder.path().join("copy")).unwrap(), fs::read(path).unwrap());
        let allocations = allocation_counter::measure(|| _ = table.probe(&board).unwrap());
        // One for the list of fits, and one for each move's page.
        assert!(allocations.count_total <= 5, "{allocations:?}");
    }
}

#[test]
fn the_table_of_format_2_opens_whole_and_any_damage_to_it_is_an_error() {
    let (moving, whole) = (Table::open(MOVING).unwrap(), fs::read(MOVING).unwrap());
    assert_eq!(*moving.formation(), formation("X./.. + .X/.. + ../X. + ../.X", 16));
    let (corners, spawns) = ([[(0, 0)], [(0, 1)], [(1, 0)], [(1, 1)]], &[(2, 0.9), (4, 0.1)]);
    let rules = Rules {
        locked: &[],
        goal: Some(16),
        goal_cells: &[],
        caps: &[],
        max_sum: u64::MAX,
        spawns,
    };
    let drawings = corners.each_ref().map(|locked| Rules { locked, ..rules });
    for board in ["64 4 / 2 2", "8 64 / 4 .", "2 . / 64 ."].map(board) {
        assert_forms_agree(
            &moving,
            &board,
            move_values_among(&board.to_rows(), &drawings, &mut Memo::new()),
        );
    }
    let mut stored_only = slideroll::tiles::Limits::default();
    stored_only.nodes = Some(0);
    moving.probe_within(&board("64 . / 2 2"), &stored_only).unwrap();

    let file = tempfile::NamedTempFile::new().unwrap();
    moving.save(&file).unwrap();
    assert_eq!(fs::read(&file).unwrap(), whole);
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        for bytes in [&changed[..], &whole[..place]] {
            fs::write(&file, bytes).unwrap();
            assert!(Table::open(&file).and_then(|table| table.verify()).is_err(), "{place}");
        }
    }
}

#[test]
fn any_cut_or_changed_byte_is_an_error_and_never_a_wrong_value() {
    let (whole, file) = (fs::read(SCORE).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let boards = ["2 . / . 4", "16 8 / 4 4", "8 2 / . 2"].map(board);
    let expected = boards.clone().map(|board| Table::open(SCORE).unwrap().probe(&board).unwrap());
    let open = |bytes: &[u8]| fs::write(&file, bytes).map(|()| Table::open(&file)).unwrap();
    for place in 0..whole.len() {
        let cut = open(&whole[..place]).unwrap_err();
        assert!(
            matches!((place, &cut), (0, FileError::NotATable) | (1.., FileError::CutShort)),
            "{place}: {cut}"
        );

        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        let error = open(&changed).and_then(|table| {
            for (board, expected) in boards.iter().zip(expected) {
                match table.probe(board) {
                    Ok(probe) => assert_eq!(probe, expected),
                    Err(error) => assert!(matches!(error, ProbeError::File(FileError::Damaged))),
                }
            }
            table.verify()
        });
        let is_told = matches!(
            (place, &error),
            (0..8, Err(FileError::NotATable))
                | (8..12, Err(FileError::Version(_)))
                | (12.., Err(FileError::Damaged))
        );
        assert!(is_told, "{place}: {error:?}");
    }
    assert!(matches!(open(&[&whole[..], &[0]].concat()), Err(FileError::Damaged)));
    assert!(matches!(Table::open("Cargo.toml"), Err(FileError::NotATable)));
    assert!(matches!(Table::open("no such file"), Err(FileError::Io(_))));
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_nothing_else() {
    let (folder, table) = (tempfile::tempdir().unwrap(), table("2x2", 16));
    let path = folder.path().join("table");
    fs::write(&path, "old").unwrap();
    assert!(table.save_unless_cancelled(&path, &AtomicBool::new(true)).is_err());
    assert!(table.save(folder.path()).is_err() && table.save(path.join("below")).is_err());
    assert_eq!(
        (fs::read_dir(&folder).unwrap().count(), fs::read(&path).unwrap()),
        (1, b"old".into())
    );
    table.save(&path).unwrap();
    assert_eq!(fs::metadata(&path).unwrap().len(), table.file_size());
}

#[test]
fn a_table_replaces_the_file_that_it_is_read_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    table("2x2", 16).save(&path).unwrap();
    let old = Table::open(&path).unwrap();
    old.save(&path).unwrap();
    table("2x3", 8).save(&path).unwrap();
    old.verify().unwrap();
    assert_ne!(Table::open(&path).unwrap().states(), old.states());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let saved = table("2x2", 16).save(&path);
    let denied = std::io::ErrorKind::PermissionDenied;
    assert!(matches!(saved, Err(FileError::Io(error)) if error.kind() == denied));
    assert_eq!(fs::read(&path).unwrap(), b"old");
}
