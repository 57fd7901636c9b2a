//! `train`, and playing with its network.

use serde_json::{Value, json};

use crate::run::{command, run};

#[test]
fn a_trained_network_gives_hints_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str, input: &str| run(command(arguments).current_dir(&folder), input);
    let file = |name| std::fs::read(folder.path().join(name)).unwrap();
    let train = "train --size 2x3 --tuples 01234 --games 2500 --seed 1";
    let lines = here(&format!("{train} --save a --json --svg curve.svg"), "").output();
    let reports: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        reports.iter().map(|report| &report["games"]).collect::<Vec<_>>(),
        [1000, 2000, 2500]
    );
    assert!(reports[2]["mean_score"].as_f64() > reports[0]["mean_score"].as_f64(), "{lines}");
    assert!(String::from_utf8(file("curve.svg")).unwrap().contains("<polyline points=\""));
    assert!(here(&format!("{train} --save b"), "").output().starts_with("2,500 games in "));
    assert!(file("a") == file("b"));
    here("train --from b --save b --games 10 --seed 1", "").output();
    assert!(file("a") != file("b"));

    let hint = here("hint --network a --depth 0 --json", "32 32 2\n4 . .").json();
    assert_eq!((&hint["meaning"], &hint["nodes"]), (&json!("score"), &json!(0)));
    let games =
        here("selfplay --network a --depth 1 --until 16 --games 5 --seed 1 --json", "").output();
    assert_eq!(games.matches("\"best_tile\":16,").count(), 5, "{games}");

    here("hint --network a", "2 2 / . .").assert_refused("is 2x2, but the network is for 2x3");
    here("selfplay --network a --record a", "").assert_refused("would overwrite");
    here("hint --network curve.svg", "2 2 / . .")
        .assert_refused("curve.svg: this is not a network");
    here("train --size 3x3 --save a.w", "").assert_refused("only 4x4");
    here("train --size 3x3 --tuples 09 --save c", "").assert_refused("off the board");
    here("train --from a --save c --svg a", "").assert_refused("two flags name this file");
    here("train --size 2x2 --save none/c", "").assert_refused("none/c");
}
