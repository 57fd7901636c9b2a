use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::RngExt;
use slideroll::Direction::{Down, Left, Right, Up};
use slideroll::reference::formation::{Memo, Rules, move_values};
use slideroll::text::Options;
use slideroll::tiles::tablebase::{
    BuildError, Formation, FormationError, Misfit, ProbeError, Table, TableBuilder,
};
use slideroll::tiles::{
    Board, FixedBoard, Limits, Meaning, MoveSet, Player, SmallBoard, Source, SpawnOdds, Stop,
    TileBoard,
};

use crate::probes::{assert_forms_agree, assert_probes_agree};
use crate::random::seeded;

pub fn formation(drawing: &str, goal: u64) -> Formation {
    let formation: Formation = drawing.parse().unwrap();
    if goal == 0 { formation } else { formation.with_goal(goal).unwrap() }
}

pub fn table(drawing: &str, goal: u64) -> Table {
    TableBuilder::new().build(&formation(drawing, goal)).unwrap()
}

pub fn board(drawing: &str) -> Board {
    drawing.parse().unwrap()
}

#[test]
fn probes_agree_with_the_reference_on_random_formations() {
    let telling = (0..300).map(|seed| {
        let mut rng = seeded(seed);
        assert_probes_agree(&mut |end| rng.random_range(0..end))
    });
    let telling: usize = telling.sum();
    assert!(telling > 300, "only {telling} values were neither 0 nor 1");
}

#[track_caller]
fn assert_start(table: &Table, expected: f64, within: f64) {
    assert!((table.start_value().unwrap() - expected).abs() < within, "{:?}", table.start_value());
}

#[test]
fn small_boards_have_their_published_values() {
    assert_start(&table("2x2", 32), 0.082_887_289, 1e-7);
    assert_start(&table("2x2", 0), 66.964_149, 1e-6);
    assert_start(&table("3x2", 0), 480.258_272, 1e-6);
    assert_start(&table("1x1", 0), 0.0, 1e-9);
    assert_eq!(table("X./..", 8).start_value(), None);
}

#[test]
#[ignore = "takes a minute, so only .ci/release runs it"]
fn large_tables_have_their_published_values() {
    let named = table("L3", 64);
    let read = Options::default().add_table(&named).read_positions(&b"011112221fff3fff"[..]);
    let probe = named.probe(&read.unwrap().cases[0]).unwrap();
    assert_eq!(
        (probe.best, format!("{:.5}", probe.value(Up).unwrap())),
        (Some(Up), "0.99994".into())
    );
    assert_start(&table("3x3", 256), 0.995_709_643, 2e-6);
    assert_start(&table("3x3", 512), 0.736_774_177, 2e-6);
    let whole = table("3x3", 0);
    assert_start(&whole, 5468.49, 0.005);
    assert_eq!((whole.states(), whole.afterstates()), (48_713_519, 31_431_374));
    let corner = TableBuilder::new()
        .build(&formation("XXX./XXX./..../....", 256).with_max_sum(352))
        .unwrap();
    let probe =
        corner.probe(&board("8192 4096 2048 4 / 256 512 1024 2 / . . . . / 2 . . .")).unwrap();
    assert_eq!(format!("{:.4}", probe.value(Right).unwrap()), "0.9938");
}

/// These have layers of several jobs, without and with symmetry.
#[test]
fn threads_change_no_byte() {
    let folder = tempfile::tempdir().unwrap();
    let locked = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)];
    for (drawing, goal, locked, crowded) in [
        (
            "XXX./XXX./..../....",
            32,
            &locked[..],
            "64 128 256 16 / 512 64 128 2 / 16 4 16 8 / 2 8 2 2",
        ),
        ("3x4", 16, &[], "8 2 4 2 / 2 4 8 4 / 8 2 . 2"),
    ] {
        let [alone, together] = [1, 3].map(|threads| {
            let path = folder.path().join(threads.to_string());
            TableBuilder::new()
                .threads(threads)
                .build(&formation(drawing, goal))
                .unwrap()
                .save(&path)
                .unwrap();
            std::fs::read(path).unwrap()
        });
        assert!(alone == together && alone.len() > 1 << 19);

        let spawns = &[(2, 0.9), (4, 0.1)];
        let rules = Rules {
            locked,
            goal: Some(goal),
            goal_cells: &[],
            caps: &[],
            max_sum: u64::MAX,
            spawns,
        };
        let expected = move_values(&board(crowded).to_rows(), rules, &mut Memo::new());
        assert_forms_agree(
            &Table::open(folder.path().join("3")).unwrap(),
            &board(crowded),
            expected,
        );
    }
}

#[test]
fn chances_are_fine_enough_to_rank_close_moves() {
    let probe = table("2x4", 512).probe(&board("2 8 8 16 / 2 . 32 64")).unwrap();
    assert_eq!(probe.best, Some(Down));
    for (direction, chance) in [(Down, 0.024_703_364), (Right, 0.024_700_516)] {
        assert!((probe.value(direction).unwrap() - chance).abs() < 2e-9, "{probe:?}");
    }
}

#[test]
fn a_name_brings_its_drawings_and_a_largest_sum() {
    let counts = Formation::names().map(|name| formation(name, 64).drawings().len());
    assert_eq!(counts.collect::<Vec<_>>(), [1, 3, 1, 10, 3, 1, 1, 1]);
    assert_eq!(formation("l3", 64), formation("XXX./XXX*/..*./....", 64).with_max_sum(96));
    assert_eq!(formation("L3", 0).with_max_sum(70).with_goal(64).unwrap().max_sum(), Some(70));
    assert_eq!([16, 256].map(|goal| formation("442", goal).max_sum()), [Some(48), Some(352)]);
    let free = formation("free8", 64);
    assert_eq!((free.drawings().len(), &*free.to_string()), (12_870, "free8"));
}

#[test]
fn large_tiles_that_may_be_anywhere_must_all_differ() {
    let table = table("free3", 16);
    let read = |text: &str| {
        Options::default()
            .add_table(&table)
            .read_positions(text.as_bytes())
            .unwrap()
            .cases
            .remove(0)
    };
    let code = table.probe(&read("ffff33fff0ffffff")).unwrap();
    assert_eq!(code, table.probe(&read("x x x x\n8 8 x x\nx _ x x\nx x x x")).unwrap());
    assert_eq!((code.best, code.value(Left)), (Some(Left), Some(1.0)));
    // The goal that a move makes may equal a large tile.
    assert_eq!(
        table.probe(&read("x x x x / 8 8 16 x / x . x x / x x x x")).unwrap().winning,
        code.winning
    );
    assert_eq!(
        table.misfit(&read("64 x x x / 8 8 x x / x . x x / x x x 64")),
        Some(Misfit::LockedPair)
    );
}

#[test]
fn a_probe_tells_forbidden_and_winning_moves_on_every_kind_of_board() {
    let (table, drawing) = (table("X../...", 16), "64 8 8 / 2 . .");
    let probe = table.probe(&board(drawing)).unwrap();
    let moves = |moves: &[_]| moves.iter().copied().collect::<MoveSet>();
    assert_eq!((probe.winning, probe.allowed), (moves(&[Left]), moves(&[Left, Down])));
    assert_eq!(
        (probe.best, probe.values[..3].to_vec()),
        (Some(Left), vec![Some(1.0), None, Some(0.0)])
    );
    assert_eq!(table.probe(&drawing.parse::<SmallBoard<2, 3>>().unwrap()).unwrap(), probe);
    assert_eq!(table.probe(&drawing.parse::<FixedBoard<2, 3>>().unwrap()).unwrap(), probe);
    assert_eq!(table.probe(&board("64 2 4 / 2 4 2")).unwrap().best, None);
    assert_eq!(table.probe(&board("64 . . / . . 2")).unwrap().best, Some(Left));
    assert_eq!(table.probe(&board("64 . . / . . 2")).unwrap().allowed, moves(&[Left, Up]));
}

#[test]
fn the_search_moves_where_a_table_gives_no_chance() {
    let table = Arc::new(table("XX./...", 16));
    let mut player = Player::new();
    player.table(table.clone());
    // Only down is legal, and it shifts a locked tile.
    let stuck = board("128 64 2 / . . .");
    assert_eq!(table.probe(&stuck).unwrap().values, [None, None, None, Some(0.0)]);
    assert_eq!(table.probe(&stuck).unwrap().best, None);
    for board in [stuck, board("8 4 2 / . . 2")] {
        assert_eq!(player.best_move(&board).unwrap(), Player::new().best_move(&board).unwrap());
    }

    let hint = player.best_move(&board("128 64 2 / 8 8 4")).unwrap();
    assert_eq!((hint.source, hint.meaning), (Source::Table, Meaning::Chance { goal: 16 }));
    assert_eq!((hint.best, hint.chance()), (Some(Left), Some(1.0)));
    let other_odds = player.odds(SpawnOdds::from_weights(&[(2, 1.0)]).unwrap());
    assert_eq!(other_odds.best_move(&board("128 64 2 / 8 8 4")).unwrap().source, Source::Search);
}

#[test]
fn a_board_that_fits_in_two_ways_gets_the_better() {
    let table = table("XX*/XX./...", 32);
    let board = board("512 256 16 / 128 1024 16 / 8 4 8");
    assert_forms_agree(
        &table,
        &board,
        [None, Some(1.0), None, table.probe(&board).unwrap().value(Down)],
    );
}

#[test]
fn a_board_that_the_build_never_reached_obeys_every_limit() {
    let (table, far) = (Arc::new(table("2x3", 0)), board("2048 . . / . . 2"));
    let exact = table.probe(&far).unwrap();
    let with = |set: fn(&mut Limits)| {
        let mut limits = Limits::default();
        set(&mut limits);
        limits
    };
    for (limits, stop) in [
        (with(|limits| limits.time = Some(Duration::ZERO)), Stop::TimeLimit),
        (with(|limits| limits.nodes = Some(1000)), Stop::NodeLimit),
        (with(|limits| limits.cancel = Some(Arc::new(true.into()))), Stop::Cancelled),
        (with(|limits| limits.memory = Some(10_000)), Stop::OutOfMemory),
    ] {
        match table.probe_within(&far, &limits) {
            Err(ProbeError::OutOfMemory) => assert_eq!(stop, Stop::OutOfMemory),
            other => assert!(matches!(other, Err(ProbeError::Stopped(why)) if why == stop)),
        }
        table.probe_within(&board("2 . . / . . 2"), &limits).unwrap();
        let hint = Player::new().table(table.clone()).limits(limits).best_move(&far).unwrap();
        assert_eq!((hint.stopped, hint.source), (Some(stop), Source::Search));
        assert!(far.legal_moves().contains(hint.best.unwrap()));
    }
    assert_eq!(Player::new().table(table).best_move(&far).unwrap().values, exact.values);
}

#[test]
fn a_board_that_does_not_fit_is_told_why() {
    let limited =
        TableBuilder::new().build(&formation("X X . / . . 8", 32).with_max_sum(24)).unwrap();
    for (drawing, why) in [
        ("64 32 / 2 2", Misfit::Shape),
        ("64 32 1 / . . .", Misfit::TileOfOne),
        ("64 16 2 / . . .", Misfit::LockedTooSmall { least: 32 }),
        ("64 . 128 / . . .", Misfit::LockedTooSmall { least: 32 }),
        (". . . / 2 64 64", Misfit::LockedPair),
        ("128 64 32 / . . .", Misfit::AlreadyWon),
        ("128 64 . / . . 16", Misfit::PastCap { tile: 16 }),
        ("128 64 16 / 8 4 2", Misfit::PastSum { sum: 30 }),
    ] {
        let probe = limited.probe(&board(drawing));
        assert!(
            matches!(probe, Err(ProbeError::Misfit(misfit)) if misfit == why),
            "{drawing}: {probe:?}"
        );
    }
    // Transposed, this board has the 16 outside the goal cell, and would fit.
    let probe = table("X*/..", 16).probe(&board("4096 16 / 2 ."));
    assert!(matches!(probe, Err(ProbeError::Misfit(Misfit::AlreadyWon))), "{probe:?}");
    // No game of three free cells makes two 16s, and they would go on to merge with the 32.
    let probe = table("X./..", 0).probe(&board("32 2 / 16 16"));
    assert!(matches!(probe, Err(ProbeError::Misfit(Misfit::LockedTooSmall { .. }))), "{probe:?}");
}

#[test]
fn a_formation_that_makes_no_sense_is_refused() {
    use FormationError::*;
    for (drawing, error) in [
        ("5x4", Shape { rows: 5, columns: 4 }),
        ("4X5", Shape { rows: 4, columns: 5 }),
        ("", Shape { rows: 0, columns: 0 }),
        ("XX./..", Ragged),
        ("L4", Character('L')),
        ("XX/.. + X./..", UnlikeDrawings),
        ("X./.. + X../...", UnlikeDrawings),
        ("X./.. + x_/_*", RepeatedDrawing),
        ("X 6 / . .", Tile(6)),
    ] {
        assert_eq!(drawing.parse::<Formation>(), Err(error), "{drawing}");
    }
    let huge = SpawnOdds::from_weights(&[(16_384, 1.0)]).unwrap();
    for (formation, error) in [
        (formation("XX", 8), NoFreeCell),
        (formation("X*", 0), NoGoal),
        (formation("2x2", 4), Spawn(4)),
        (formation("2 . .", 8), Spawn(4)),
        (formation("2x2", 8).with_max_sum(0), Spawn(4)),
        (formation("2x3", 0).with_odds(huge), TilesTooLarge),
    ] {
        assert_eq!(TableBuilder::new().build(&formation).unwrap_err(), error.into());
    }
}

#[test]
fn a_table_that_cannot_fit_says_what_would_do_and_keeps_to_that() {
    for (drawing, goal) in [("4x4", 0), ("4x4", 2048), ("3x4", 512)] {
        let error = TableBuilder::new().build(&formation(drawing, goal)).unwrap_err();
        assert!(
            matches!(error, BuildError::TooLarge { needed, limit } if needed > 10 * limit),
            "{error}"
        );
    }
    for (drawing, goal) in [("XXX./XXX./..../....", 32), ("2x4", 0), ("3x3", 32)] {
        let (formation, mut builder) = (formation(drawing, goal), TableBuilder::new());
        let refused = builder.threads(1).memory_limit(1 << 20).build(&formation);
        let Err(BuildError::TooLarge { needed, .. }) = refused else { panic!("{refused:?}") };
        builder.memory_limit(needed as usize);
        let used = allocation_counter::measure(|| _ = builder.build(&formation).unwrap()).bytes_max;
        // Asking the system for room takes 8 MiB more for a moment, and touches none of it.
        assert!(used <= needed + (9 << 20), "{drawing}: {used} of {needed}");
    }
}

#[test]
fn a_table_that_needs_half_of_the_limit_is_never_refused() {
    let large = SpawnOdds::from_weights(&[(256, 9.0), (512, 1.0)]).unwrap();
    let far_apart = SpawnOdds::from_weights(&[(2, 9.0), (64, 1.0)]).unwrap();
    for formation in [
        formation("3x3", 2048).with_odds(large),
        formation("2x3", 0).with_odds(far_apart),
        formation("4x4", 0).with_max_sum(16),
        formation("X.../..../..../....", 0).with_max_sum(12),
        formation(".X.X/X.X./.X.X/X.X.", 0),
        formation("XXX./XXX./..../....", 32),
        formation("free4", 32),
    ] {
        let mut builder = TableBuilder::new();
        builder.threads(1).memory_limit(256 << 20);
        let used = allocation_counter::measure(|| _ = builder.build(&formation).unwrap()).bytes_max;
        // Asking the system for room takes 8 MiB for a moment.
        builder.memory_limit(2 * (used as usize - (8 << 20))).build(&formation).unwrap();
    }
}

#[test]
fn a_small_sum_on_a_large_board_agrees_with_the_twin() {
    for (drawing, locked, start) in [
        ("4x4", &[][..], "4 . . . / . 2 . . / . . . . / . . . 2"),
        ("X.../..../..../....", &[(0, 0)], "64 4 . . / . 2 . . / . . . . / . . . 2"),
        (".X../..../..../....", &[(0, 1)], "4 64 . . / . 2 . . / . . . . / . . . 2"),
    ] {
        let table = TableBuilder::new().build(&formation(drawing, 0).with_max_sum(14)).unwrap();
        let spawns = &[(2, 0.9), (4, 0.1)];
        let rules = Rules { locked, goal: None, goal_cells: &[], caps: &[], max_sum: 14, spawns };
        let expected = move_values(&board(start).to_rows(), rules, &mut Memo::new());
        assert_forms_agree(&table, &board(start), expected);
    }
}

#[test]
fn a_build_obeys_limits_on_time_and_nodes() {
    let (mut by_time, mut by_nodes) = (Limits::default(), Limits::default());
    (by_time.time, by_nodes.nodes) = (Some(Duration::ZERO), Some(1000));
    for (limits, stop) in [(by_time, Stop::TimeLimit), (by_nodes, Stop::NodeLimit)] {
        let built = TableBuilder::new().limits(limits).build(&formation("2x3", 0));
        assert_eq!(built.unwrap_err(), BuildError::Stopped(stop));
    }
}

#[test]
fn progress_is_reported_and_can_cancel() {
    let (flag, reports) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let mut builder = TableBuilder::new();
    builder.cancel_flag(flag.clone()).on_progress({
        let reports = reports.clone();
        move |progress| {
            reports.lock().unwrap().push(progress.done);
            flag.store(true, Relaxed);
        }
    });
    assert_eq!(builder.build(&formation("3x3", 0)).unwrap_err(), BuildError::Cancelled);
    assert!(matches!(reports.lock().unwrap()[..], [done] if done < 0.01));
}

#[test]
fn a_formation_made_cell_by_cell_equals_its_drawing() {
    let cell = slideroll::Cell::new;
    let made = Formation::new(2, 3).unwrap().with_locked(cell(0, 0)).unwrap();
    let made = made.with_cap(cell(1, 2), 4).unwrap().with_goal_cell(cell(0, 1)).unwrap();
    assert_eq!(made, "X * . / . . 4".parse().unwrap());
}
