//! `table`, and `hint --table`.

use serde_json::json;

use crate::run::{command, run, slideroll};

#[test]
fn a_whole_board_has_a_value() {
    let solved = slideroll("table 2x2 --json", "").json();
    assert!((solved["value"].as_f64().unwrap() - 66.964_149).abs() < 1e-6);
    assert_eq!(
        solved,
        json!({"value": solved["value"], "states": 110, "afterstates": 67, "bytes": solved["bytes"]})
    );
    assert!(slideroll("table 2x2 --goal 32", "").output().starts_with("chance of 32: 0.082887\n"));
    // With no 4, the last tile of the chain never comes.
    assert_eq!(slideroll("table 2x2 --goal 32 --odds 2:1 --json", "").json()["value"], 0.0);
    assert_eq!(slideroll("table X./.. --goal 8 --json", "").json()["value"], json!(null));
}

#[test]
fn a_saved_table_gives_hints_and_refuses_other_boards() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str, input: &str| run(command(arguments).current_dir(&folder), input);
    let built = here("table X../... --goal 16 --max-sum 30 --threads 2 --save t --json", "").json();
    assert_eq!(built["bytes"], folder.path().join("t").metadata().unwrap().len());

    let hint = here("hint --table t --json", "8 8 64 / . . 2").json();
    assert_eq!(
        (&hint["move"], &hint["values"]["R"], &hint["values"]["L"]),
        (&json!("R"), &json!(1.0), &json!(0.0))
    );
    assert_eq!(
        (&hint["values"]["U"], &hint["board"]),
        (&json!(null), &json!([[8, 8, 64], [0, 0, 2]]))
    );
    assert_eq!(here("hint --table t", "8 8 64\n. . 2\n").output(), "R\n");
    let ran = here("hint --table t", "64 2 4 / 2 4 2\n8 8 2 / . . 2\n");
    assert_eq!((ran.code, &*ran.stdout), (2, "over\n"));
    assert!(
        ran.stderr.contains("board 2 does not fit the table of X . . / . . .: each locked cell"),
        "{ran:?}"
    );

    std::fs::write(folder.path().join("notes"), "2 2").unwrap();
    here("hint --table notes", "2 2 / . .").assert_refused("notes: this is not a slideroll table");
    here("hint --table t --odds 2:1", "2 2 / . .").assert_refused("cannot be used with");
}

#[test]
fn large_tiles_move_between_drawings_and_are_written_as_players_write_them() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str, input: &str| run(command(arguments).current_dir(&folder), input);
    here("table x__/___ _x_/___ __x/___ --goal 16 --save t", "").output();
    // Right is allowed only since the large tile may slide.
    for board in
        ["x . 2 / 8 8 .", "x _ 2\n8 8 _", "fffff01f330fffff", "x x x x\nx x . 2\nx 8 8 .\nx x x x"]
    {
        assert_eq!(here("hint --table t --json", board).json()["values"]["R"], 1.0, "{board}");
    }
    slideroll("hint", "x . 2 / 8 8 .").assert_refused("line 1");
    slideroll("table X./.. XX/.. --goal 8", "").assert_refused("the same number of Xs");
    assert!(
        slideroll("table --list", "").output().contains("L3t\n  X X X .     . X X .     . X X .\n")
    );
}

#[test]
fn the_search_takes_over_where_a_table_cannot_answer() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str, input: &str| run(command(arguments).current_dir(&folder), input);
    here("table XXX./XXX./..../.... --goal 64 --max-sum 96 --save corner", "").output();
    let stuck = "2 . . . / 32 16 . . / 256 512 1024 16 / 8192 4096 2048 32";
    let hint = here("hint --table corner --json", stuck).json();
    assert_eq!((&hint["source"], &hint), (&json!("search"), &here("hint --json", stuck).json()));

    here("table 3x3 --max-sum 4000 --goal 8 --save whole", "").output();
    let hint = here("hint --table corner --table whole --json", "4 4 . / . . . / . . .").json();
    assert_eq!(
        ["source", "chance", "meaning", "goal"].map(|key| &hint[key]),
        [&json!("table"), &json!(1.0), &json!("chance"), &json!(8)]
    );

    here("table 2x3 --save small", "").output();
    let ran = here("hint --table small --time-limit 0 --json", "2048 . . / . . 2");
    assert_eq!((ran.code, &ran.json()["stopped"]), (3, &json!(true)));
    assert!(ran.json()["move"].is_string());
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    for (arguments, cause) in [
        ("4x4 --goal 2048", "TiB of memory, but the limit is 4096 MiB"),
        ("3x3 --memory 20", "but the limit is 20 MiB"),
        ("5x5", "sides of 1 to 4"),
        ("XX./..", "differ in length"),
        ("2x2 --goal 12", "--goal: 12 is not a power of two"),
        ("2x2 --odds 2", "such as 2:9,4:1"),
        ("2x2 --odds 3:1", "3 cannot spawn"),
        ("3x4 --goal 128 --save no/such/folder", "no/such/folder: "),
        ("3x4 --goal 128 --save .", "an ordinary file"),
    ] {
        slideroll(&format!("table {arguments}"), "").assert_refused(cause);
    }
}
