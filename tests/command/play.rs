//! `hint` and `selfplay`.

use serde_json::{Value, json};

use crate::run::slideroll;

/// Up alone keeps the game going: after left or right, the spawn fills the board with no pair.
const ONE_WAY_OUT: &str = "64 . 128\n8 256 16\n32 8 512\n";

#[test]
fn hint_prints_a_letter_or_a_word_for_each_board() {
    let input = "2\n2 4\n4 2\n\n2\n2 4\n. .\n\n1\n2\n";
    assert_eq!(slideroll("hint", input).output(), "over\nD\nover\n");
}

#[test]
fn hint_reads_boards_as_players_paste_them() {
    let expected = slideroll("hint --effort 999 --json", "3\n2 2 0\n0 4 0\n8 0 16\n").output();
    for pasted in
        ["2 2 .\n. 4 .\n8 . 16", "[[2, 2, 0], [0, 4, 0], [8, 0, 16]]", "[2,2,0,0,4,0,8,0,16]"]
    {
        assert_eq!(slideroll("hint --effort 999 --json", pasted).output(), expected, "{pasted}");
    }
    let ran = slideroll("hint --size 2x5", ". . . . .\n2 4 2 4 2\n");
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "U\n"));
    slideroll("hint", "2 6\n0 0\n").assert_refused("6 is not a power of two");
}

#[test]
fn the_real_game_has_no_tile_of_1() {
    let board = "[[1,2,0,0],[0,0,0,0],[0,0,1,0],[4,0,0,0]]";
    slideroll("hint", board).assert_refused("--cells exponents");
    assert!(slideroll("hint --stream", board).output().starts_with("error: the board has a tile"));
    slideroll("selfplay --from [[1,2],[0,0]]", "").assert_refused("--cells exponents");
    let games = |from: &str| slideroll(&format!("selfplay --seed 1 --json --from {from}"), "");
    assert_eq!(games("[[1,3],[0,0]] --cells exponents").output(), games("[[2,8],[0,0]]").output());
    assert_eq!(slideroll("tiles", board).output(), "8\n");
}

#[test]
fn thinking_for_a_set_time_is_no_stop() {
    let board = "2 . . . / . 4 . . / . . . . / . . . 2";
    let hints = slideroll("hint --think 0.05 --json", &[board; 2].join("\n")).output();
    assert_eq!(hints.matches(r#""stopped":false"#).count(), 2);
    assert_eq!(slideroll("hint --think 0", ONE_WAY_OUT).output(), "U\n");
    assert_eq!(slideroll("hint --think 3600 --time-limit 0", board).code, 3);
}

#[test]
fn hint_values_each_legal_move() {
    let hint = slideroll("hint --json", "2 4 8\n4 8 16\n. . 2\n").json();
    let values = ["L", "U", "R", "D"].map(|letter| hint["values"][letter].as_f64());
    assert_eq!(values.map(|value| value.is_some()), [true, false, false, true]);
    assert_eq!(hint["move"], if values[3] > values[0] { "D" } else { "L" });
    assert!(hint["nodes"].as_u64() > Some(0) && hint["stopped"] == false);

    let over = r#"{"move":null,"values":{"L":null,"U":null,"R":null,"D":null},"nodes":0,"stopped":false,"source":"search","chance":null,"meaning":"order","goal":null,"board":[[2,4],[4,2]]}"#;
    assert_eq!(slideroll("hint --json", "[[2, 4], [4, 2]]").output(), format!("{over}\n"));
}

#[test]
fn more_effort_searches_more_nodes_but_never_past_it() {
    let nodes = |effort: u64| {
        let board = "2048 1024 512 256\n16 32 64 128\n4096 4 . 2\n2 . . .";
        slideroll(&format!("hint --json --odds 2:8,4:1 --effort {effort}"), board).json()["nodes"]
            .as_u64()
            .unwrap()
    };
    assert!(nodes(1000) <= 1100 && (10_000..=100_100).contains(&nodes(100_000)));
}

#[test]
fn a_hint_past_the_time_limit_is_still_a_move() {
    let ran = slideroll("hint --time-limit 0", &[ONE_WAY_OUT; 3].join("\n"));
    assert_eq!((ran.code, &*ran.stdout), (3, "U\nU\nU\n"));
    assert_eq!(
        ran.stderr,
        "slideroll: time limit reached: 3 hints took less than the full effort\n"
    );
}

#[test]
fn the_time_limit_holds_on_a_large_board() {
    let ran = slideroll("hint --time-limit 0 --json", &format!("64\n2 {}", "0 ".repeat(4095)));
    assert_eq!(
        (ran.code, &ran.json()["stopped"], &ran.json()["nodes"]),
        (3, &json!(true), &json!(0))
    );
}

#[test]
fn selfplay_gives_the_same_games_on_any_threads() {
    let games = |flags: &str| {
        slideroll(&format!("selfplay --size 3x3 --games 12 --effort 200 --json {flags}"), "")
            .output()
    };
    let lines = games("--seed 5 --threads 1");
    assert_eq!(games("--seed 5 --threads 7"), lines);
    assert_ne!(games("--seed 6"), lines);

    let mut total = 0;
    for game in lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let [score, tile, moves] =
            ["score", "best_tile", "moves"].map(|key| game[key].as_u64().unwrap());
        assert_eq!(game, json!({"score": score, "best_tile": tile, "moves": moves}));
        // Each move adds at most 4, and the best tile took at least this many points to make.
        assert!(4 * (moves + 2) > tile && score >= tile * u64::from(tile.ilog2() - 2));
        total += score;
    }
    let summary = slideroll("selfplay --size 3 --games 12 --effort 200 --seed 5", "").output();
    assert!(summary.starts_with(&format!("mean score {:.0}, ", total as f64 / 12.0)), "{summary}");
}

#[test]
fn selfplay_takes_any_shape_to_8x8() {
    let one_cell = slideroll("selfplay --size 1 --games 1 --seed 1 --json", "").json();
    assert_eq!((&one_cell["score"], &one_cell["moves"]), (&json!(0), &json!(0)));
    let ran = slideroll("selfplay --size 2x3 --games 1 --effort 0 --json", "");
    assert!(ran.json()["score"].as_u64() > Some(0) && ran.stderr.starts_with("slideroll: seed "));
    for size in ["9", "0x4", "4x9"] {
        slideroll(&format!("selfplay --size {size}"), "").assert_refused("the sides are 1 to 8");
    }
}
