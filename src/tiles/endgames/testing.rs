//! A tiny set of tables beside the reference, for the tests and the fuzzer.

use std::path::Path;

use super::folder::{Folder, Maker};
use super::set::{Entry, tiny};
use crate::reference::endings::Game;
use crate::reference::formation::Rules;
use crate::tiles::boards::tile::tile_with_exponent;
use crate::tiles::tablebase::{Table, TableBuilder};
use crate::tiles::{Limits, Symmetry};

/// Each table of the tiny set, with its game in the reference.
#[derive(Debug)]
pub struct TinyTables(Vec<(Table, Game<'static>)>);

fn naive(entry: &Entry) -> Game<'static> {
    let marks = || entry.drawing.split(' ').filter(|&mark| mark != "/").zip(0usize..);
    let cell = |place: usize| (place / 4, place % 4);
    let with = |wanted| {
        Vec::from_iter(marks().filter(|mark| mark.0 == wanted).map(|mark| cell(mark.1))).leak()
    };
    let cap = |mark| if mark == "c" { entry.low_cap } else { entry.goal / 2 };
    let caps = marks().filter(|mark| mark.0 != "X").map(|(mark, place)| (cell(place), cap(mark)));
    let rules = Rules {
        locked: with("X"),
        goal: Some(entry.goal),
        goal_cells: with("h*"),
        caps: Vec::from_iter(caps).leak(),
        max_sum: entry.max_sum,
        spawns: &[(2, 0.9), (4, 0.1)],
    };
    Game {
        rules,
        next: entry.next().iter().map(|next| naive(next)).collect(),
        misfit: entry.endings.and_then(|endings| endings.misfit),
        twins: entry.endings.and_then(|endings| endings.twins).map(|twins| twins.map(cell)),
        dead_ends: entry.endings.map_or([0.0; 5], |endings| endings.dead_ends),
        memo: Default::default(),
    }
}

impl TinyTables {
    /// Builds what the folder lacks.
    pub fn new(path: &Path) -> Self {
        let mut entries = Vec::new();
        tiny::BLOCKS[0].tables.iter().for_each(|entry| entry.list(&mut entries));
        let maker = Some(Maker { builder: TableBuilder::new(), announce: Box::new(drop) });
        let tables = Folder { path: path.into(), maker }.open_all(&entries).unwrap();
        Self(tables.into_iter().zip(entries.into_iter().map(naive)).collect())
    }

    /// Compares the moves of a board that ends in these exponents, of up to 3. Says in how many tables it has any.
    pub fn compare(&self, last_cells: [u8; 7]) -> usize {
        let mut cells = [0; 16];
        cells[9..].copy_from_slice(&last_cells);
        let rows = cells.chunks(4).map(|row| row.iter().copied().map(tile_with_exponent).collect());
        let rows = rows.collect();
        let has_moves = |(table, naive): &&(Table, Game<'_>)| {
            let probe = table.probe_form(cells, Symmetry::Identity, &Limits::default()).unwrap();
            for (direction, expected) in
                crate::Direction::ALL.into_iter().zip(naive.move_values(&rows))
            {
                let value = probe.value(direction).filter(|_| probe.allowed.contains(direction));
                // Three tables in a row may round a risk to 11 bits, and one a chance to 16.
                let is_close = |(a, b): (f64, f64)| (a - b).abs() <= 1e-3 * (1.0 - b) + 2e-5;
                let agrees = value.zip(expected).map_or(value == expected, is_close);
                assert!(agrees, "{table:?} {rows:?} {direction}: {value:?}, not {expected:?}");
            }
            probe.best.is_some()
        };
        self.0.iter().filter(has_moves).count()
    }
}
