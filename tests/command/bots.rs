//! `hint` and `selfplay` for bots and study: streams, odds, starts, records and endgame tables.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use slideroll::tiles::{Board, Game, SpawnOdds, TileBoard};
use slideroll::{Cell, Direction};

use crate::run::{command, run, slideroll};

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Plays the recorded moves of one game.
fn replayed<'a>(moves: impl IntoIterator<Item = &'a Value>, odds: SpawnOdds) -> Game<Board> {
    let mut game = None;
    for line in moves {
        let rows: Vec<Vec<u64>> = serde_json::from_value(line["board"].clone()).unwrap();
        let board = Board::from_rows(&rows).unwrap();
        let game = game.get_or_insert(Game::resume(board.clone(), 0, odds));
        assert_eq!(game.board(), &board);
        let [row, column, tile] =
            ["row", "column", "tile"].map(|key| line["spawn"][key].as_u64().unwrap());
        let direction: Direction = line["move"].as_str().unwrap().parse().unwrap();
        let turn = game.replay(direction, Cell::new(row as usize - 1, column as usize - 1), tile);
        assert_eq!(line["reward"], turn.unwrap().reward);
    }
    game.unwrap()
}

#[test]
fn a_stream_answers_each_line_before_the_next_is_written() {
    let mut command = command("hint --stream");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    for (line, answer) in [
        ("2 4 / . .", "D"),
        ("2 6 / . .", "6 is not a power of two"),
        ("", "error: "),
        (&"2 ".repeat(1 << 20), "error: line 4 has 1 MiB or more"),
        ("[[[2, 4]], [[4, 2]]]", "error: expected one board, but there are 2"),
        ("[[2, 4], [4, 2]]\r", "over"),
    ] {
        writeln!(input, "{line}").unwrap();
        let got = answers.next().unwrap().unwrap();
        assert!(got.contains(answer), "{got}");
    }
    drop(input);
    assert!(answers.next().is_none() && child.wait().unwrap().success());
}

#[test]
fn a_stream_gives_the_usual_objects_and_one_for_an_error() {
    let boards = ["2 2 8 / . 4 . / . . .", "4 2 . . / . 8 . . / . . . . / . . . 2"];
    let usual = objects(&slideroll("hint --json", &boards.join("\n")).output());
    let streamed = objects(&slideroll("hint --json --stream", &boards.join("\nhello\n")).output());
    assert_eq!(usual, [streamed[0].clone(), streamed[2].clone()]);
    assert!(streamed.len() == 3 && streamed[1]["error"].is_string());
}

#[test]
fn the_odds_decide_the_hint() {
    // The spawn lands beside the 2 after left, and beside the 4 after right.
    let board = "2 . 4 / 8 16 32 / 64 128 256";
    assert_eq!(slideroll("hint --odds 4:1 --effort 0", board).output(), "L\n");
    assert_eq!(slideroll("hint --odds 2:1 --effort 0", board).output(), "R\n");
    slideroll("hint --odds 3:1", board).assert_refused("3 cannot spawn");
}

#[test]
fn recorded_games_replay_to_their_scores() {
    let folder = tempfile::tempdir().unwrap();
    let play = |flags: &str, from: &str| {
        let mut command =
            command(&format!("selfplay --games 3 --seed 4 --effort 50 --json {flags}"));
        run(command.args(["--from", from]).current_dir(&folder), "")
    };
    let start = "64 32 / . 2";
    let games = objects(&play("--odds 2:1,8:1 --record moves", start).output());
    let moves = objects(&std::fs::read_to_string(folder.path().join("moves")).unwrap());
    assert_eq!(moves[0]["board"], json!([[64, 32], [0, 2]]));
    assert!(moves.is_sorted_by_key(|line| line["game"].as_u64()));
    for (number, summary) in (1..).zip(&games) {
        let own = || moves.iter().filter(|line| line["game"] == number);
        let game = replayed(own(), SpawnOdds::from_weights(&[(2, 1.0), (8, 1.0)]).unwrap());
        let best_tile = game.board().largest_tile();
        assert_eq!(
            *summary,
            json!({"score": game.score(), "best_tile": best_tile, "moves": own().count()})
        );
        assert!(game.is_over());
    }

    std::fs::write(folder.path().join("start"), start).unwrap();
    assert_eq!(objects(&play("--odds 2:1,8:1", "start").output()), games);
    play("--record start", "start").assert_refused("would overwrite");
    play("--record no/such", start).assert_refused("no/such: ");
    play("", "strat").assert_refused("--from: no file has that name");
    play("", &["2 2"; 9].join("/")).assert_refused("--from: the sides are 1 to 8");
    let from_empty = play("", ". . / . .").output();
    assert_eq!(
        from_empty,
        slideroll("selfplay --games 3 --seed 4 --effort 50 --json --size 2", "").output()
    );
}

#[test]
fn the_first_form_of_a_record_still_replays() {
    let game = replayed(&objects(include_str!("recorded-1.jsonl")), SpawnOdds::default());
    assert_eq!((game.board().to_rows(), game.score()), (vec![vec![2, 4], vec![4, 8]], 12));
}

#[test]
fn endgames_are_not_built_for_a_game_that_they_do_not_serve() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, board) in [
        ("hint --json", "2 4 / . .\n2 4 / . ."),
        ("hint --json --odds 2:1", "2 . . . / . . . . / . . . . / . . . ."),
        ("selfplay --size 2 --seed 1", ""),
    ] {
        let ran =
            run(command(arguments).args(["--endgames", "tables"]).current_dir(&folder), board);
        assert_eq!((ran.code, ran.stderr.matches("serve only 4x4").count()), (0, 1), "{ran:?}");
        assert!(board.is_empty() || ran.stdout.contains(r#""source":"search","chance":null"#));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "builds 2.2 GB, so only .ci/release runs it"]
fn large_tables_are_built_once_by_two_processes_and_then_played() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str, input: &str| {
        run(command(arguments).args(["--endgames", "tables"]).current_dir(&folder), input)
    };
    let hint = || {
        here(
            "hint --json",
            "8192 4096 2048 4 / 256 512 1024 8 / 4 2 8 4 / 4 4 16 .\n8192 4096 2048 4 / 1024 512 256 8 / 4 2 8 4 / 4 4 16 .",
        )
    };
    let [first, second] = std::thread::scope(|scope| {
        [scope.spawn(hint), scope.spawn(hint)].map(|thread| thread.join().unwrap())
    });
    assert!(
        first.stderr.contains("MiB of endgame tables in tables") && first.stdout == second.stdout
    );
    let hints = objects(&hint().output());
    assert_eq!((&hints[0]["source"], &hints[1]["source"]), (&json!("search"), &json!("table")));
    assert!((0.98..0.995).contains(&hints[1]["chance"].as_f64().unwrap()), "{hints:?}");

    let games = objects(&here("selfplay --games 20 --seed 1 --effort 10000 --json", "").output());
    assert!(games.iter().map(|game| game["score"].as_u64().unwrap()).sum::<u64>() > 20 * 250_000);
}
