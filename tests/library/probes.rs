//! Random formations beside their naive twin. The fuzzers use this file too.

use slideroll::Direction;
use slideroll::reference::formation::{Memo, Rules, move_values_among};
use slideroll::reference::tiles::slide;
use slideroll::tiles::tablebase::{Formation, Misfit, ProbeError, Table, TableBuilder};
use slideroll::tiles::{Board, SpawnOdds, Symmetry, TileBoard};

const ODDS: [&[(u64, f64)]; 4] =
    [&[(2, 0.9), (4, 0.1)], &[(2, 1.0)], &[(4, 1.0)], &[(2, 0.5), (4, 0.25), (8, 0.25)]];
const BOARDS: usize = 6;
const LARGE: u64 = 1 << 20;

type Cells = Vec<(usize, usize)>;

struct Drawing {
    locked: Cells,
    free: Cells,
    goal_cells: Cells,
    caps: Vec<((usize, usize), u64)>,
}

impl Drawing {
    fn text(&self, rows: usize, columns: usize) -> String {
        let mark = |cell: (usize, usize)| {
            let cap = self.caps.iter().find(|cap| cap.0 == cell).map(|cap| cap.1.to_string());
            match (self.locked.contains(&cell), self.goal_cells.contains(&cell)) {
                (true, _) => "X".into(),
                (_, true) => cap.unwrap_or_default() + "*",
                _ => cap.unwrap_or(".".into()),
            }
        };
        let line =
            |row| (0..columns).map(|column| mark((row, column))).collect::<Vec<_>>().join(" ");
        (0..rows).map(line).collect::<Vec<_>>().join(" / ")
    }

    /// With different large tiles, and free ones from `tile`.
    fn board(&self, rows: usize, columns: usize, mut tile: impl FnMut() -> u64) -> Vec<Vec<u64>> {
        let mut tiles = vec![vec![0; columns]; rows];
        self.locked.iter().zip(0..).for_each(|(&(row, column), n)| tiles[row][column] = LARGE << n);
        self.free.iter().for_each(|&(row, column)| tiles[row][column] = tile());
        tiles
    }
}

/// The cells of a board that have large tiles, and the others.
fn partition(tiles: &[Vec<u64>]) -> (Cells, Cells) {
    let cells =
        (0..tiles.len()).flat_map(|row| (0..tiles[0].len()).map(move |column| (row, column)));
    cells.partition(|&(row, column)| tiles[row][column] >= LARGE)
}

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
    let moves_of_large_tiles = if below(2) == 0 { 1 + below(6) } else { 0 };
    let most_free = if is_short && moves_of_large_tiles == 0 { 7 } else { 5 } - below(2);
    let (is_scattered, mut locked) = (below(3) == 0, Vec::new());
    while free.len() > most_free {
        locked.push(free.remove(if is_scattered { below(free.len()) } else { 0 }));
    }
    // Further drawings are where moves take the large tiles, and sometimes all the images of those.
    let mut drawings = vec![Drawing { locked, free, goal_cells: Vec::new(), caps: Vec::new() }];
    let is_symmetric = moves_of_large_tiles > 0 && below(2) == 0;
    for _ in 0..moves_of_large_tiles {
        let before = drawings[below(drawings.len())].board(rows, columns, || 1 << below(3) & !1);
        let after = slide(&before, Direction::ALL[below(4)]).0;
        let forms = |tiles| Board::from_rows(tiles).unwrap().symmetric_forms().collect::<Vec<_>>();
        let mut boards = [forms(&before), forms(&after)];
        boards.iter_mut().filter(|_| !is_symmetric).for_each(|forms| forms.truncate(1));
        for (locked, free) in boards.iter().flatten().map(|board| partition(&board.to_rows())) {
            let is_known =
                |drawing: &Drawing| drawing.locked.iter().all(|cell| locked.contains(cell));
            if !drawings.iter().any(is_known) && drawings.len() < 24 {
                drawings.push(Drawing { locked, free, goal_cells: Vec::new(), caps: Vec::new() });
            }
        }
    }
    for Drawing { free, goal_cells, caps, .. } in drawings.iter_mut().filter(|_| !is_symmetric) {
        goal_cells.extend(free.iter().filter(|_| has_goal_cells && below(2) == 0));
        let capped: Vec<_> = free.iter().filter(|_| has_caps && below(2) == 0).collect();
        caps.extend(capped.into_iter().map(|&cell| (cell, spawn << below(3))));
    }
    let rules: Vec<_> = (drawings.iter())
        .map(|Drawing { locked, goal_cells, caps, .. }| Rules {
            locked,
            goal,
            goal_cells,
            caps,
            max_sum,
            spawns,
        })
        .collect();
    let is_anywhere =
        drawings.iter().all(|at| at.goal_cells.is_empty() || at.goal_cells == at.free);

    let drawing = drawings.iter().map(|at| at.text(rows, columns)).collect::<Vec<_>>().join(" + ");
    let mut formation = drawing.parse::<Formation>().unwrap().with_max_sum(max_sum);
    assert_eq!(formation.to_string(), drawing);
    formation = formation.with_odds(SpawnOdds::from_weights(spawns).unwrap());
    formation = goal.map_or(formation.clone(), |goal| formation.with_goal(goal).unwrap());
    let table = TableBuilder::new().threads(1).build(&formation).unwrap();

    let (mut memo, mut telling) = (Memo::new(), 0);
    for _ in 0..BOARDS {
        let (drawing, top) = (&drawings[below(drawings.len())], 2 + below(6));
        let tiles = drawing.board(rows, columns, || 1 << below(top) & !1);
        let board = Board::from_rows(&tiles).unwrap();

        // Each form that has the large tiles in the locked cells is a way to fit.
        let (mut expected, mut has_won) = (None::<[Option<f64>; 4]>, false);
        for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL) {
            let tiles = form.to_rows();
            let tile = |&(row, column): &(usize, usize)| tiles[row][column];
            let fits = |drawing: &&Drawing| drawing.locked.iter().all(|cell| tile(cell) >= LARGE);
            let Some(Drawing { free, goal_cells, caps, .. }) = drawings.iter().find(fits) else {
                continue;
            };
            let counting = if goal_cells.is_empty() { free } else { goal_cells };
            let wins = |tile| goal.is_some_and(|goal| tile == goal || is_anywhere && tile > goal);
            let is_won = counting.iter().map(tile).any(wins);
            has_won |= is_won;
            if !is_won
                && caps.iter().all(|(cell, cap)| tile(cell) <= *cap)
                && free.iter().map(tile).sum::<u64>().saturating_sub(spawn) <= max_sum
            {
                let values = move_values_among(&tiles, &rules, &mut memo);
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
    let within = if table.formation().goal().is_some() { 1e-8 } else { 2e-5 };
    assert_forms_agree_within(within, table, board, expected);
}

pub fn assert_forms_agree_within(
    within: f64,
    table: &Table,
    board: &Board,
    expected: [Option<f64>; 4],
) {
    let columns: Vec<Vec<_>> =
        (0..board.columns()).map(|at| board.column(at).unwrap().collect()).collect();
    let transposed = (Board::from_rows(&columns).unwrap(), Symmetry::Transpose);
    for (form, symmetry) in board.symmetric_forms().zip(Symmetry::ALL).chain([transposed]) {
        let probe = table.probe(&form).unwrap();
        for (direction, expected) in Direction::ALL.into_iter().zip(expected) {
            let value = probe.value(symmetry.map_direction(direction));
            let agrees =
                value.zip(expected).map_or(value == expected, |(a, b)| (a - b).abs() < within);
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
