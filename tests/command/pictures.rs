//! `--svg`. After changing a snapshot, look at the picture in two renderers.

use std::fs;

use insta::assert_snapshot;

use crate::run::{command, run};
use crate::solve::{BOARD, GRID};

fn picture(arguments: &str, input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    run(command(arguments).args(["--svg", "out.svg"]).current_dir(&folder), input).output();
    fs::read_to_string(folder.path().join("out.svg")).unwrap()
}

#[test]
fn pictures_look_as_they_did() {
    assert_snapshot!("tiles", picture("tiles", BOARD));
    assert_snapshot!("short-walk", picture("dice --rolls 4", GRID));
    assert_snapshot!("long-walk", picture("dice --rolls 1000", GRID));
}

/// This die ends its first lap with roll 3.
#[test]
fn only_a_finished_cycle_is_captioned() {
    let has_cycle = |rolls| {
        picture("dice --die 1,1,1,1,1,1", &format!("2 2 {rolls}\n1 1\n1 1\n")).contains("cycle")
    };
    assert_eq!([0, 2, 3].map(has_cycle), [false, false, true]);
}

#[test]
fn the_readme_shows_a_real_picture() {
    let input = fs::read_to_string("examples/inputs/dice.txt").unwrap();
    let shown = fs::read_to_string("docs/walk.svg").unwrap().replace("\r\n", "\n");
    assert_eq!(picture("dice --rolls 12", &input), shown);
}

#[test]
fn pictures_are_written_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (picture, input) = (folder.path().join("out.svg"), folder.path().join("in.txt"));
    let draw = |puzzle: &str, text: &str| run(command(puzzle).arg("--svg").arg(&picture), text);
    assert_eq!(draw("tiles", BOARD).output(), "8\n");
    assert_eq!(fs::read_to_string(&picture).unwrap().matches("stroke=\"black\"").count(), 2);
    assert_eq!(draw("dice", GRID).output(), "12\n");
    draw("dice", &format!("2 200 1\n{}", "1 ".repeat(400))).assert_refused("too large to draw");
    draw("tiles", &BOARD.repeat(2)).assert_refused("one case");
    assert!(fs::read_to_string(&picture).unwrap().contains("2 rolls: 12 points"));

    fs::write(&input, BOARD).unwrap();
    run(command("tiles").arg(&input).arg("--svg").arg(&input), "").assert_refused("overwrite");
    assert_eq!(fs::read_to_string(&input).unwrap(), BOARD);
}

#[cfg(unix)]
#[test]
fn a_picture_replaces_the_old_one_whole_or_not_at_all() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (old, link) = (folder.path().join("old.svg"), folder.path().join("link.svg"));
    fs::write(&old, "old").unwrap();
    fs::set_permissions(&old, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&old, &link).unwrap();
    for name in ["link.svg", "new.svg"] {
        let script = format!("ulimit -f 1; exec \"$0\" dice --svg {name}");
        let mut limited = std::process::Command::new("sh");
        run(limited.args(["-c", &script, crate::run::SLIDEROLL]).current_dir(&folder), GRID)
            .assert_refused(name);
        assert_eq!(
            (&*fs::read_to_string(&old).unwrap(), fs::read_dir(&folder).unwrap().count()),
            ("old", 2)
        );
    }

    run(command("dice --svg").arg(&link), GRID).output();
    assert_eq!(fs::read_to_string(&old).unwrap(), picture("dice", GRID));
    assert!(link.is_symlink() && fs::metadata(&old).unwrap().permissions().mode() & 0o777 == 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_can_go_to_standard_output_or_through_a_new_link() {
    let (folder, expected) = (tempfile::tempdir().unwrap(), picture("dice", GRID));
    let script = r#"cat > in; ln -s target link; "$0" dice in --svg link
        "$0" dice in --svg /dev/stdout >> appended; "$0" dice in --svg /dev/stdout; cat appended target"#;
    let mut shell = std::process::Command::new("sh");
    let ran = run(shell.args(["-c", script, crate::run::SLIDEROLL]).current_dir(&folder), GRID);
    assert_eq!(ran.output(), format!("12\n{expected}12\n{expected}12\n{expected}"));
}
