use std::process::Command;

use crate::run::{example, run};

fn output(name: &str, arguments: &[&str], input: &str) -> String {
    run(Command::new(example(name)).args(arguments), input).output()
}

#[test]
fn solve_small_gives_the_published_counts() {
    assert_eq!(
        output("solve_small", &["2", "2"], ""),
        "110 states, 67 afterstates, expected score 66.964149\n"
    );
    assert_eq!(
        output("solve_small", &["3", "2"], ""),
        "21752 states, 14883 afterstates, expected score 480.258272\n"
    );
}

#[test]
fn expectimax_reaches_2048() {
    assert!(output("expectimax", &["1"], "").ends_with("reached 2048 in 1 of 1 games\n"));
}

#[test]
fn copying_die_trades_numbers_and_skips_commands_off_the_grid() {
    // The 7 is picked up, comes to the top two rolls on, and is put down on the way back.
    assert_eq!(
        output("copying_die", &[], "1 4 0 0 7\n0 7 0 0\n3 1 1 1 1 2 2\n"),
        "0\n0\n7\n0\n0\n"
    );
}

#[test]
fn die_maze_finds_the_fewest_rolls() {
    assert_eq!(output("die_maze", &["6"], "S.G"), "2\n");
    assert_eq!(output("die_maze", &["1"], "S.G"), "impossible\n");
    assert_eq!(output("die_maze", &["2"], "S.\n.G"), "2\n");
}

#[test]
fn the_learner_learns_and_its_network_searches() {
    let report = output("learner", &["2000", "5"], "");
    let mean = |line: &str| line.split("mean score ").nth(1)?.split(',').next()?.parse().ok();
    let means: Vec<u64> = report.lines().filter_map(mean).collect();
    // Random play scores about 1100.
    assert!(
        means.len() == 3 && means[0] > 5000 && means[0] < means[1] && means[1] < means[2],
        "{report}"
    );
}

#[test]
fn tune_reports_new_weights_each_generation() {
    let report = output("tune", &["2", "1", "0"], "");
    let weights: Vec<_> = report.lines().filter_map(|line| line.split_once('[')).collect();
    assert!(weights.len() == 2 && weights[0].1 != weights[1].1, "{report}");
    assert_eq!(report.matches(" reached 32768 in ").count(), 2, "{report}");
}
