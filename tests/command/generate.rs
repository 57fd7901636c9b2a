use std::collections::BTreeSet;
use std::fs;

use slideroll::reference;
use slideroll::text::{Layout, read_dice, read_tiles};
use slideroll::tiles::TileBoard;

use crate::run::{command, run, slideroll};

#[test]
fn boards_stay_within_the_limits_and_reach_them() {
    let text = slideroll("generate tiles --seed 1 --cases 120", "").output();
    let boards = read_tiles(text.as_bytes(), Layout::Plain).unwrap().cases;
    assert!(boards.len() == 120 && boards.is_sorted_by_key(TileBoard::rows));
    assert!(boards.iter().all(|board| board.largest_tile() > 0));
    assert_eq!(boards.iter().map(TileBoard::rows).collect::<BTreeSet<_>>(), (1..=20).collect());
    let tiles: BTreeSet<_> = boards.iter().flat_map(|board| board.to_rows().concat()).collect();
    assert_eq!(tiles, (1..=10).map(|exponent| 1 << exponent).chain([0]).collect());
}

#[test]
fn grids_stay_within_the_limits_and_reach_them() {
    let text = slideroll("generate dice --seed 1 --cases 120", "").output();
    assert_eq!(text, slideroll("generate dice --seed 1 --cases 120", "").output());
    let cases = read_dice(text.as_bytes(), Layout::Plain).unwrap().cases;
    let span = |values: BTreeSet<u64>| (*values.first().unwrap(), *values.last().unwrap());
    assert_eq!(
        span(
            cases
                .iter()
                .flat_map(|case| [case.grid.rows() as u64, case.grid.columns() as u64])
                .collect()
        ),
        (2, 20)
    );
    assert_eq!(
        span(cases.iter().flat_map(|case| case.grid.as_slice()).map(|&cell| cell.into()).collect()),
        (1, 9)
    );
    assert_eq!(span(cases.iter().map(|case| case.rolls).collect()), (1, 1000));
}

#[test]
fn saved_cases_have_right_answers_and_overwrite_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("tiles-7-1.out"), "mine").unwrap();
    run(
        command("generate tiles --seed 7 --cases 2 --size 3 --moves 4 --save").arg(folder.path()),
        "",
    )
    .output();
    assert_eq!(
        (read("tiles-7-1.out"), fs::read_dir(folder.path()).unwrap().count()),
        ("mine".into(), 5)
    );
    for name in ["tiles-7-1_2", "tiles-7-2"] {
        let rows = read_tiles(read(&format!("{name}.in")).as_bytes(), Layout::Plain).unwrap().cases
            [0]
        .to_rows();
        assert_eq!(
            (rows.len(), read(&format!("{name}.out"))),
            (3, format!("{}\n", reference::tiles::best_tile(&rows, 4)))
        );
    }
}

#[test]
fn codetree_grids_are_square_and_have_the_mirrored_dies_answers() {
    let folder = tempfile::tempdir().unwrap();
    run(
        command("generate dice --format codetree --seed 1 --cases 20 --save").arg(folder.path()),
        "",
    )
    .output();
    for number in 1..=20 {
        let [input, answer] = ["in", "out"].map(|extension| {
            fs::read_to_string(folder.path().join(format!("dice-1-{number:02}.{extension}")))
                .unwrap()
        });
        let side = input.split(' ').next().unwrap();
        assert_eq!(
            slideroll("dice --die 1,5,3,2,4,6", &format!("{side} {input}")).output(),
            answer
        );
        assert!(input.lines().skip(1).all(|row| !row.contains(['7', '8', '9'])));
    }
}

#[test]
fn saving_makes_the_folder_and_takes_the_largest_size() {
    let folder = tempfile::tempdir().unwrap();
    run(command("generate dice --seed 1 --size 20x2 --save new/cases").current_dir(&folder), "")
        .output();
    let input = fs::read_to_string(folder.path().join("new/cases/dice-1-1.in")).unwrap();
    assert!(input.starts_with("20 2 ") && input.lines().count() == 21, "{input}");
}

#[cfg(unix)]
#[test]
fn a_case_that_cannot_be_saved_whole_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"ulimit -f 0; exec "$0" generate dice --seed 1 --save ."#;
    let mut limited = std::process::Command::new("sh");
    run(limited.args(["-c", script, crate::run::SLIDEROLL]).current_dir(&folder), "")
        .assert_refused("dice-1-1.in");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
