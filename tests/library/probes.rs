//! Random formations beside their naive twin. The fuzzers use this file too.

use slideroll::Direction;
use slideroll::reference::formation::{Memo, Rules, move_values};
use slideroll::tiles::tablebase::{Formation, Misfit, ProbeError, Table, TableBuilder};
use slideroll::tiles::{Board, SpawnOdds, Symmetry, TileBoard};

const ODDS: [&[(u64, f64)]; 4] =
    [&[(2, 0.9), (4, 0.1)], &[(2, 1.0)], &[(4, 1.0)], &[(2, 0.5), (4, 0.25), (8, 0.25)]];
const BOARDS: usize = 6;

/// Draws a formation and some boards for it from `below`, which gives a number below its argument.
/// Returns how many of the values that it compared were neither 0 nor 1.
pub fn assert_probes_agree(below: &mut dyn FnMut(usize) -> usize) -> usize {
    let (rows, columns, spawns) = (1 + below(4), 1 + below(4), ODDS[below(ODDS.len())]);
    let spawn = spawns[spawns.len() - 1].0;
    let goal = (below(3) > 0).then(|| spawn << (1 + below(3)));
    let max_sum = if below(3) == 0 { spawn + below(60) as u64 } else { u64::MAX };
    let (has_caps, has_goal_cells) = (below(2) == 0, goal.is_some() && below(3) == 0);

    // As many free cells as the twin can play out in a moment. Scattered locked cells allow few
    // moves, so they are mostly the first ones.
    let mut free: Vec<_> =
        (0..rows * columns).map(|cell| (cell / columns, cell % columns)).collect();
    let is_short = spawns.len() < 3 && !has_goal_cells && goal.is_some_and(|goal| goal <= 16);
    let (most_free, is_scattered, mut locked) =
        (if is_short { 7 } else { 5 } - below(2), below(3) == 0, Vec::new());
    while free.len() > most_free {
        locked.push(free.remove(if is_scattered { below(free.len()) } else { 0 }));
    }
    let goal_cells: Vec<_> =
        free.iter().copied().filter(|_| has_goal_cells && below(2) == 0).collect();
    let capped: Vec<_> = free.iter().filter(|_| has_caps && below(2) == 0).collect();
    let caps: Vec<_> = capped.into_iter().map(|&cell| (cell, spawn << below(3))).collect();
    let rules =
        Rules { locked: &locked, goal, goal_cells: &goal_cells, caps: &caps, max_sum, spawns };

    let mark = |cell: (usize, usize)| {
        let cap = caps.iter().find(|(capped, _)| *capped == cell).map(|(_, cap)| cap.to_string());
        match (locked.contains(&cell), goal_cells.contains(&cell)) {
            (true, _) => "X".into(),
            (_, true) => cap.unwrap_or_default() + "*",
            _ => cap.unwrap_or(".".into()),
        }
    };
    let line = |row| (0..columns).map(|column| mark((row, column))).collect::<Vec<_>>().join(" ");
    let drawing = (0..rows).map(line).collect::<Vec<_>>().join(" / ");
    let mut formation = drawing.parse::<Formation>().unwrap().with_max_sum(max_sum);
    assert_eq!(formation.to_string(), drawing);
    formation = formation.with_odds(SpawnOdds::from_weights(spawns).unwrap());
    formation = goal.map_or(formation.clone(), |goal| formation.with_goal(goal).unwrap());
    let table = TableBuilder::new().threads(1).build(&formation).unwrap();

    let (mut memo, mut telling) = (Memo::new(), 0);
    for _ in 0..BOARDS {
        let (mut tiles, top) = (vec![vec![0; columns]; rows], 2 + below(6));
        for (number, &(row, column)) in locked.iter().enumerate() {
            tiles[row][column] = 1 << (20 + number);
        }
        free.iter().for_each(|&(row, column)| tiles[row][column] = 1 << below(top) & !1);
        let board = Board::from_rows(&tiles).unwrap();

        // Each form that has the large tiles in the locked cells is a way to fit.
        let (mut expected, mut has_won) = (None::<[Option<f64>; 4]>, false);
        for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL) {
            let tiles = form.to_rows();
            let tile = |&(row, column): &(usize, usize)| tiles[row][column];
            if locked.iter().any(|cell| tile(cell) < 1 << 20) {
                continue;
            }
            let is_won = if goal_cells.is_empty() || goal_cells == free {
                free.iter().any(|cell| goal.is_some_and(|goal| tile(cell) >= goal))
            } else {
                goal_cells.iter().any(|cell| Some(tile(cell)) == goal)
            };
            has_won |= is_won;
            if !is_won
                && caps.iter().all(|(cell, cap)| tile(cell) <= *cap)
                && free.iter().map(tile).sum::<u64>().saturating_sub(spawn) <= max_sum
            {
                let values = move_values(&tiles, rules, &mut memo);
                for (best, direction) in
                    expected.get_or_insert_default().iter_mut().zip(Direction::ALL)
                {
                    let value = values[symmetry.map_direction(direction).index()];
                    *best = if value > *best { value } else { *best };
                }
            }
        }
        if let Some(expected) = expected.filter(|_| !has_won) {
            assert_forms_agree(&table, &board, expected);
            telling +=
                expected.iter().flatten().filter(|&&value| value != 0.0 && value != 1.0).count();
        } else {
            let is_told = match table.probe(&board) {
                Err(ProbeError::Misfit(Misfit::AlreadyWon)) => has_won,
                Err(ProbeError::Misfit(Misfit::PastCap { .. } | Misfit::PastSum { .. })) => {
                    !has_won
                }
                _ => false,
            };
            assert!(is_told, "{:?} for {board:?} in {formation:?}", table.probe(&board));
        }
    }
    telling
}

/// Probes a board as it stands, and turned, flipped and transposed.
pub fn assert_forms_agree(table: &Table, board: &Board, expected: [Option<f64>; 4]) {
    let columns: Vec<Vec<_>> =
        (0..board.columns()).map(|at| board.column(at).unwrap().collect()).collect();
    let transposed = (Board::from_rows(&columns).unwrap(), Symmetry::Transpose);
    for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL).chain([transposed]) {
        let probe = table.probe(&form).unwrap();
        for (direction, expected) in Direction::ALL.into_iter().zip(expected) {
            let value = probe.value(symmetry.map_direction(direction));
            let agrees =
                value.zip(expected).map_or(value == expected, |(a, b)| (a - b).abs() < 2e-5);
            assert!(
                agrees,
                "{value:?} is not {expected:?}: {direction} on {board:?}, {symmetry:?}, {table:?}"
            );
        }
        let highest = probe.allowed.iter().filter_map(|to| probe.value(to)).reduce(f64::max);
        assert_eq!(probe.best.and_then(|best| probe.value(best)), highest);
        assert!(probe.best.is_none_or(|best| probe.allowed.contains(best)));
    }
}
