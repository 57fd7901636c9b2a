use insta::assert_snapshot;

use crate::run::{command, hard_board, run, slideroll};

pub const BOARD: &str = "2\n2 2\n0 4\n";
pub const GRID: &str = "2 3 2\n1 2 2\n5 2 6\n";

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
        ("dice --rolls 1 --start 2,2 --heading W", GRID, "5\n"),
        ("dice --rolls 1 --start 2,1 --heading N", GRID, "1\n"),
        ("dice --rolls 1 --heading S", GRID, "5\n"),
        ("dice --rolls 3", GRID, "17\n"),
        ("dice --rolls 3 --die 1,1,1,1,1,1", GRID, "18\n"),
        ("dice --format codetree", "2 3\n1 2\n4 4\n", "18\n"),
        ("dice --format codetree --count", "1\n3 3\n1 2 9\n5 4 7\n9 9 9\n", "#1 13\n"),
        ("dice --format codetree --die 1,2,3,5,4,6", "3 3\n1 2 9\n5 4 7\n9 9 9\n", "11\n"),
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
    assert_snapshot!(slideroll("dice --explain --die 1,1,1,1,1,1", "2 2 100\n1 1\n1 1\n").output());
}

/// The die runs to the far end of two long rows and back, so its cycle is found late.
#[test]
fn a_walk_with_a_long_cycle_is_folded_too() {
    let grid = format!("2 5000 25000\n{}", "1 ".repeat(10_000));
    let text = slideroll("dice --explain --die 1,1,1,1,1,1", &grid).output();
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines.len(), 2 + 9999 + 1 + (25_000 - 1 - 2 * 9998) + 4);
    assert_snapshot!(
        [&lines[..3], &lines[9999..10_003], &lines[lines.len() - 5..]].concat().join("\n")
    );
}

#[test]
fn a_play_marks_the_tiles_that_each_move_made() {
    assert_snapshot!(
        slideroll("tiles --explain --play LURDD", "3\n4 2 2\n4 0 4\n8 8 8\n").output()
    );
}

/// The walk has a tail of 28 rolls and a cycle of 72, so it folds from 172 rolls on.
#[test]
fn each_line_of_a_folded_walk_is_that_of_the_whole_walk() {
    let table = |rolls: u64| {
        slideroll(&format!("dice examples/inputs/dice.txt --explain --rolls {rolls}"), "").output()
    };
    let fields = |line: &str| line.split_whitespace().map(String::from).collect::<Vec<_>>();
    let whole = table(171);
    assert!(!whole.contains("repeat") && table(172).contains("repeat 1 more time,"));
    let folded = table(28 + 3 * 72 + 5);
    let after_fold: Vec<_> = folded.lines().skip_while(|line| !line.starts_with("...")).collect();
    assert!(after_fold[0].ends_with("after roll 244"));
    for (line, lap_line) in after_fold[1..=5].iter().zip(whole.lines().skip(2 + 28)) {
        let (line, mut expected) = (fields(line), fields(lap_line));
        expected[0] = (expected[0].parse::<u64>().unwrap() + 3 * 72).to_string();
        let total =
            slideroll(&format!("dice examples/inputs/dice.txt --rolls {}", expected[0]), "");
        expected[7] = total.output().trim().into();
        assert_eq!(line, expected);
    }

    let is_folded = |rolls| {
        slideroll("dice --explain --die 1,1,1,1,1,1", &format!("2 2 {rolls}\n1 1\n1 1\n"))
            .output()
            .contains("repeat")
    };
    assert_eq!([30, 31].map(is_folded), [false, true]);
}

#[test]
fn a_time_limit_gets_one_warning_for_all_cases() {
    let ran = slideroll("tiles --moves 40 --time-limit 0", &hard_board(9).repeat(20));
    assert_eq!((ran.code, ran.stdout.lines().count(), ran.stderr.lines().count()), (3, 20, 1));
    assert!(ran.stderr.contains("case 1: time limit") && ran.stderr.contains("19 later cases"));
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
        ("dice", "2 3\n1 2\n4 4\n", "add --format codetree"),
        ("dice --format codetree", GRID, "leave out --format codetree"),
        ("dice --format codetree", "1 3\n1\n", "at least 2"),
        ("generate dice --format codetree --size 2x3", "", "square"),
        ("generate dice --size 1x3", "", "2 to 20"),
        ("generate tiles --format codetree", "", "for dice"),
        ("generate 12100 --die 1,2,3,4,5,6", "", "for dice"),
        ("check tiles --timeout 0 -- x", "", "more than 0"),
        ("generate tiles --save Cargo.toml/folder", "", "Cargo.toml/folder: "),
        ("generate tiles --size 21", "", "1 to 20"),
        ("generate tiles --size 2x3", "", "square"),
        ("generate dice --moves 3", "", "for tiles"),
        ("", "", "Usage"),
    ] {
        slideroll(arguments, input).assert_refused(cause);
    }
    assert!(!slideroll("tiles", "2\n2 2\n2 6\n").stderr.contains("--count"));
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
fn exponents_and_words_need_their_flag() {
    for (flag, input) in [
        ("exponents", "1 3 2 0\n0 0 0 0\n0 0 0 0\n0 0 0 11\n"),
        ("hex", "132000000000000b\n"),
        ("raw", "0xb000000000000231\n"),
    ] {
        let board = serde_json::json!([[2, 8, 4, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 2048]]);
        assert_eq!(slideroll(&format!("hint --json --cells {flag}"), input).json()["board"], board);
        assert_eq!(slideroll(&format!("tiles --cells {flag}"), input).output(), "2048\n");
        slideroll("hint", input).assert_refused(&format!("--cells {flag}"));
    }
}

#[test]
fn a_board_with_no_header_is_square_unless_its_size_is_given() {
    let rows = "2 . 4\n. 8 .\n";
    slideroll("hint", rows).assert_refused("found 2 rows of 3 cells, but a board with no header is square; if that is meant, add --size 2x3");
    assert_eq!(
        slideroll("hint --size 2x3", rows).output(),
        slideroll("hint", "2 . 4 / . 8 .").output()
    );
    slideroll("tiles", "2 2 . 4").assert_refused("add --size 2x2");
    assert_eq!(slideroll("tiles --size 2", "2 2 . 4").output(), "8\n");
    slideroll("selfplay --from -", rows).assert_refused("add --size 2x3");
    assert_eq!(slideroll("selfplay --from - --size 2x3 --seed 1 --games 1", rows).code, 0);

    let streamed = slideroll("hint --stream", &"2 0 4 8\n".repeat(4)).output();
    let lines: Vec<_> = streamed.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(lines, ["error: line 1", "error: line 2", "error: line 3", "error: line 4"]);
}

#[test]
fn no_flag_is_advised_that_the_command_lacks() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("1.in"), "2\n1 3\n0 2\n").unwrap();
    let mut check = crate::run::command("check tiles --tests 1.in -- true");
    let ran = crate::run::run(check.current_dir(&folder), "");
    assert!(ran.stderr.ends_with("3 is not a power of two\n"), "{ran:?}");
}

#[test]
fn our_own_json_reads_back() {
    let hint = slideroll("hint --json", "2 4 / . 8").output();
    assert_eq!(slideroll("hint --json", &hint).output(), hint);
    let recorded = slideroll("tiles --play L --json tests/command/recorded-1.jsonl", "").output();
    assert_eq!(recorded.lines().nth(1), Some(r#"{"board":[[2,0],[8,0]]}"#));
}

#[test]
fn a_name_reaches_the_terminal_without_its_control_characters() {
    let ran = run(command("hint").arg("a\x1b[2J\nb"), "");
    assert!(ran.stderr.starts_with(r"slideroll: error: a\u{1b}[2J\nb: "), "{ran:?}");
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
    let ran = slideroll("tiles --moves 40 --time-limit 0.05 --json", &hard_board(40));
    assert_eq!(
        (ran.code, &ran.json()["exact"], &ran.json()["shortest"]),
        (3, &false.into(), &false.into())
    );
    let (tile, bound) = (&ran.json()["best_tile"], &ran.json()["upper_bound"]);
    assert_eq!(
        ran.stderr,
        format!("slideroll: time limit reached: {tile} is unproven; the upper bound is {bound}\n")
    );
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
    let solve = || crate::run::command("tiles examples/inputs/tiles.txt");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = solve().stdout(writer).output().unwrap();
    assert_eq!((closed.status.code(), &closed.stderr[..]), (Some(0), &b""[..]));
    let full = solve()
        .stdout(std::fs::File::options().write(true).open("/dev/full").unwrap())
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
