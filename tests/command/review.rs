//! `review`. tests/browser has the page's own test.

use serde_json::{Value, json};
use slideroll::tiles::{Board, TileBoard};

use crate::run::{command, run, slideroll};

/// The first moves of one game in both formats: two 2s in the top left, left with a 2 at the top right, and down with a
/// 4 in the second cell.
const LEAGUE: &str = "replay_ $ìt";
const VERSE: &str = "4x4-1_00000g00O00l";

#[test]
fn both_replay_formats_give_the_same_game_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let league = LEAGUE.to_owned();
    let expected = slideroll("review --effort 1 --json", VERSE).json();
    assert_eq!(
        (&expected["moves"], &expected["score"], &expected["accuracy"]),
        (&json!(2), &json!(4), &json!(null))
    );
    assert_eq!([&expected["verdicts"][0]["move"], &expected["verdicts"][1]["move"]], ["L", "D"]);
    let utf_16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 6] = [
        league.clone().into(),
        league["replay_".len()..].into(),
        league.chars().map(|letter| letter as u8).collect(),
        utf_16(&league),
        format!("```\r\n{}\r\n{}\r\n```\r\n", &VERSE[..11], &VERSE[11..]).into(),
        format!("\u{feff}{VERSE} \n\n").into(),
    ];
    for form in forms {
        std::fs::write(folder.path().join("game"), &form).unwrap();
        assert_eq!(
            run(command("review game --effort 1 --json").current_dir(&folder), "").json(),
            expected,
            "{form:?}"
        );
    }
    let both = slideroll("review --effort 1", &format!("{league}\n{VERSE}")).output();
    assert!(
        both.contains("game 2: score 4 in 2 moves") && both.contains("2 games: mean score 4\n"),
        "{both}"
    );
}

#[test]
fn a_game_that_cannot_have_happened_is_refused_with_the_move() {
    let line = |board, letter, reward, column, tile| {
        format!(
            r#"{{"board":{board},"move":"{letter}","reward":{reward},"spawn":{{"row":1,"column":{column},"tile":{tile}}}}}"#
        )
    };
    let first = line("[[2,2],[0,0]]", "L", 4, 2, 2);
    for (text, cause) in [
        (line("[[2,2],[0,0]]", "U", 0, 2, 2), "game 1, move 1: moving up changes nothing"),
        (line("[[2,2],[0,0]]", "L", 4, 1, 2), "move 1: cell 1,1 is not empty"),
        (line("[[2,2],[0,0]]", "L", 4, 2, 8), "move 1: 8 cannot spawn"),
        (line("[[2,2],[0,0]]", "L", 8, 2, 2), "move 1: its reward is 4, not 8"),
        (format!("{first}\n{first}"), "move 2: its board is not what the move before has left"),
        (format!("{first}\n{}", &first[..30]), "line 2"),
        (VERSE[..VERSE.len() - 1].into(), "cut short"),
        ("4x4-1_000000".into(), "starting tiles"),
        ("hello".into(), "no recorded game"),
        (format!("[{first}]"), "each move is an object like"),
        (String::new(), "there is no game"),
    ] {
        slideroll("review", &text).assert_refused(cause);
    }
}

#[test]
fn our_player_makes_no_mistake_and_a_planted_blunder_comes_first() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str, input: &str| run(command(arguments).current_dir(&folder), input);
    here("selfplay --size 2x3 --games 1 --seed 1 --effort 300 --record g", "").output();
    let own = here("review g --effort 300 --json", "").json();
    assert_eq!((&own["worst"], &own["judged"]["search"]), (&json!([]), &own["moves"]));

    here("table 2x3 --goal 64 --save t", "").output();
    let judged = here("review g --table t --effort 300 --json", "").json();
    let verdicts = || {
        judged["verdicts"].as_array().unwrap().iter().filter(|verdict| verdict["source"] == "table")
    };
    let kept = |verdict: &Value, letter: &str| {
        Some(
            verdict["values"][letter].as_f64()?
                / verdict["values"][verdict["best"].as_str()?].as_f64()?,
        )
    };
    let accuracy: f64 = verdicts()
        .map(|verdict| kept(verdict, verdict["move"].as_str().unwrap()).unwrap())
        .product();
    assert!((judged["accuracy"].as_f64().unwrap() - accuracy).abs() < 1e-9 && accuracy < 1.0);

    // The game is cut off at a move that throws half of the chance away.
    let bad = |(index, verdict)| {
        Some((
            index,
            ["L", "U", "R", "D"]
                .into_iter()
                .find(|to| kept(verdict, to).is_some_and(|kept| kept < 0.5))?,
        ))
    };
    let (index, letter) = verdicts().enumerate().skip(10).find_map(bad).unwrap();
    let record = std::fs::read_to_string(folder.path().join("g")).unwrap();
    let mut lines: Vec<Value> =
        record.lines().take(index + 1).map(|line| line.parse().unwrap()).collect();
    let rows: Vec<Vec<u64>> = serde_json::from_value(lines[index]["board"].clone()).unwrap();
    let cell = Board::from_rows(&rows)
        .unwrap()
        .play([letter.parse().unwrap()])
        .empty_cells()
        .next()
        .unwrap();
    lines[index] = json!({"game": 1, "board": rows, "move": letter, "spawn": {"row": cell.row + 1, "column": cell.column + 1, "tile": 2}});
    let planted: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let judged = here("review --table t --json", &planted).json();
    assert_eq!(
        (&judged["worst"][0], &judged["verdicts"][index]["grade"]),
        (&json!(index + 1), &json!("blunder"))
    );
    let text = here("review --table t --html page.html", &planted).output();
    assert!(
        text.split("\n\n").nth(1).unwrap().starts_with(&format!("move {}: ", index + 1)),
        "{text}"
    );
    assert!(
        std::fs::read_to_string(folder.path().join("page.html"))
            .unwrap()
            .contains("\"grade\":\"blunder\"")
    );
    here("review g --html g", "").assert_refused("would overwrite");
    here("review g --table t --html t", "").assert_refused("would overwrite");
}
