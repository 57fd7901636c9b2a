use std::fs;

use crate::run::{command, run, slideroll};

const BOARD: &str = "2\n2 2\n0 4\n";
const GRID: &str = "2 3 2\n1 2 2\n5 2 6\n";

/// Far too deep to finish.
fn hard_board() -> String {
    let tile = |index: u64| (2 << (index * index * index % 1009 % 10)).to_string();
    format!("40\n{}\n", (0..1600).map(tile).collect::<Vec<_>>().join(" "))
}

#[test]
fn outputs_are_as_promised() {
    let counted = format!("2\n{BOARD}1\n1\n");
    for (arguments, input, expected) in [
        ("tiles", BOARD, "8\n"),
        ("tiles - --moves 1 --threads 2 --memory 1M --time-limit 600", BOARD, "4\n"),
        ("tiles --moves 0", "1\n0\n", "0\n"),
        ("tiles", "2\n1 1\n0 0\n2\n8 8\n8 8\n", "2\n32\n"),
        ("tiles", "2 2 2 4 4\n2 8 . 8 .\n2 4 4 4 4 # full\n", "8\n16\n16\n"),
        ("tiles", "[[2, 2], [0, 4]]", "8\n"),
        ("tiles --count", &counted, "#1 8\n#2 1\n"),
        ("tiles --play Rd", BOARD, "2\n0 0\n0 8\n"),
        ("tiles --play L --count", &counted, "#1\n2\n4 0\n4 0\n#2\n1\n1\n"),
        ("tiles --play L --json", BOARD, "{\"board\":[[4,0],[4,0]]}\n"),
        (
            "tiles --json",
            BOARD,
            "{\"best_tile\":8,\"moves\":\"LU\",\"exact\":true,\"upper_bound\":8,\"shortest\":true}\n",
        ),
        (
            "tiles --explain",
            BOARD,
            "start\n  2  2\n  .  4\n\nmove 1: left, 1 merge\n *4  .\n  4  .\n\nmove 2: up, 1 merge\n *8  .\n  .  .\n\n8\n",
        ),
        ("dice", GRID, "12\n"),
        ("dice --rolls 0", GRID, "0\n"),
        ("dice --rolls 1 --start 1,3 --heading S", GRID, "6\n"),
        ("dice --rolls 2 --die 1,1,1,1,1,1", GRID, "12\n"),
        ("dice --count", "1\n2 2 18446744073709551615\n9 9\n9 9\n", "#1 664082786653543858140\n"),
        (
            "dice --json",
            GRID,
            concat!(
                r#"{"score":"12","cell":{"row":2,"column":2},"#,
                r#""die":{"top":2,"north":3,"east":1,"south":4,"west":6,"bottom":5},"heading":"W"}"#,
                "\n"
            ),
        ),
    ] {
        assert_eq!(slideroll(arguments, input).output(), expected, "{arguments}");
    }
}

#[test]
fn a_long_walk_is_folded_at_its_cycle() {
    let expected = "\
roll  way  cell  top,N,E,S,W,bottom  number  region  points  total  heading
   0        1,1         1,1,1,1,1,1                              0        E
   1    E   1,2         1,1,1,1,1,1       1       4       4      4        E
   2    W   1,1         1,1,1,1,1,1       1       4       4      8        W
   3    E   1,2         1,1,1,1,1,1       1       4       4     12        E
... rolls 2 to 3 repeat 48 more times, for 8 points each: the total is 396 after roll 99
 100    W   1,1         1,1,1,1,1,1       1       4       4    400        W

400
";
    assert_eq!(
        slideroll("dice --explain --die 1,1,1,1,1,1", "2 2 100\n1 1\n1 1\n").output(),
        expected
    );
}

#[test]
fn bad_input_and_usage_print_no_answer() {
    for (arguments, input, cause) in [
        (
            "tiles",
            &*format!("{BOARD}2\n2 2\n2 6\n"),
            "<stdin>: line 6, column 3: 6 is not a power of two",
        ),
        ("tiles", &format!("1\n{BOARD}"), "add --count"),
        ("tiles no-such-file", "", "no-such-file"),
        ("tiles --moves 256", BOARD, "--moves"),
        ("tiles --threads 0", BOARD, "--threads"),
        ("tiles --play LX", BOARD, "'X' is not"),
        ("tiles --memory 99999999999999999G", BOARD, "--memory"),
        ("tiles --time-limit inf", BOARD, "--time-limit"),
        ("tiles --json --explain", BOARD, "--explain"),
        ("dice", "1 2 1\n1 1\n", "at least 2"),
        ("dice --start 0,0", GRID, "1,1"),
        ("dice --start 1,3", &format!("{GRID}2 2 1\n1 1\n1 1\n"), "case 2"),
        ("dice --die 1,2,3", GRID, "six numbers"),
        ("dice --heading Q", GRID, "N, E, S or W"),
        ("generate tiles --size 21", "", "1 to 20"),
        ("generate tiles --size 2x3", "", "square"),
        ("generate dice --moves 3", "", "for tiles"),
        ("", "", "Usage"),
    ] {
        slideroll(arguments, input).assert_refused(cause);
    }
}

#[test]
fn notes_get_one_warning() {
    let ran = slideroll("tiles", &format!("예제 입력 1\n{BOARD}=> 8\n"));
    assert_eq!((ran.code, &*ran.stdout), (0, "8\n"));
    assert_eq!(
        ran.stderr,
        "slideroll: warning: <stdin>: skipped 2 lines as notes, the first on line 1\n"
    );
}

#[test]
fn a_stated_answer_is_compared_on_the_plain_puzzle() {
    let skipped = "slideroll: warning: <stdin>: skipped line 4 as a note\n";
    for (arguments, case, stated, answer, differs) in [
        ("tiles", BOARD, "8", "8", false),
        ("tiles", BOARD, "16", "8", true),
        ("tiles --moves 5", BOARD, "answer: 16", "8", true),
        ("tiles --moves 1", BOARD, "16", "4", false),
        ("tiles --play RD", BOARD, "16", "2\n0 0\n0 8", false),
        ("dice", GRID, "12", "12", false),
        ("dice", GRID, "=> 16", "12", true),
        ("dice --rolls 0", GRID, "16", "0", false),
        ("dice --die 1,1,1,1,1,1", GRID, "16", "12", false),
    ] {
        let ran = slideroll(arguments, &format!("{case}{stated}\n"));
        let remark = format!(
            "slideroll: warning: <stdin>: line 4 gives 16 for case 1, but the answer is {answer}\n"
        );
        assert_eq!((ran.code, ran.stdout.trim_end()), (0, answer), "{arguments}");
        assert_eq!(ran.stderr, [skipped, if differs { &remark } else { "" }].concat());
    }
}

#[test]
fn a_stopped_search_says_that_it_is_unproven() {
    let ran = slideroll("tiles --moves 40 --time-limit 0.05 --json", &hard_board());
    assert_eq!(
        (ran.code, &ran.json()["exact"], &ran.json()["shortest"]),
        (3, &false.into(), &false.into())
    );
    assert!(
        ran.stderr.contains(&format!("unproven; the upper bound is {}", ran.json()["upper_bound"]))
    );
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

#[test]
fn help_has_examples_and_completions_have_flags() {
    for name in ["", "tiles", "dice", "check", "generate", "completions"] {
        assert!(slideroll(&format!("{name} --help"), "").output().contains("Example"));
    }
    assert!(slideroll("completions bash", "").output().contains("--time-limit"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let solve = || command("tiles examples/inputs/tiles.txt");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = solve().stdout(writer).output().unwrap();
    assert_eq!((closed.status.code(), &closed.stderr[..]), (Some(0), &b""[..]));
    let full = solve()
        .stdout(fs::File::options().write(true).open("/dev/full").unwrap())
        .output()
        .unwrap();
    assert!(
        full.status.code() == Some(2) && full.stderr.starts_with(b"slideroll: error: cannot write")
    );
}

/// Cargo shares a dependency's features, so this test sees serde_json as a dependent crate does.
#[test]
fn dependent_crates_keep_sorted_json_maps() {
    assert_eq!(serde_json::json!({ "b": 1, "a": 2 }).to_string(), r#"{"a":2,"b":1}"#);
}

#[test]
fn any_play_gives_moves_where_the_fewest_are_out_of_reach() {
    let row =
        |row: u32| (0..20).map(move |column| (2u64 << ((row * column + row / 3) % 7)).to_string());
    let rows: Vec<String> =
        (0..20).map(|number| row(number).collect::<Vec<_>>().join(" ")).collect();
    let board = format!("20\n{}\n", rows.join("\n"));
    let found = slideroll("tiles --moves 255 --json --any-play", &board).json();
    assert!(found["exact"] == true && found["shortest"] == false);
    let after =
        slideroll(&format!("tiles --play {}", found["moves"].as_str().unwrap()), &board).output();
    assert!(after.split_whitespace().any(|tile| tile.parse().ok() == found["best_tile"].as_u64()));

    let ran = slideroll("tiles --moves 255 --json --time-limit 2.5", &board);
    assert_eq!((ran.code, ran.stderr.matches("--any-play skips that").count()), (3, 1), "{ran:?}");
}
