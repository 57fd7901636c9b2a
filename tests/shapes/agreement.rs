//! Everything that a board can do, beside the same on plain rows. The fuzzers use this file too.

use slideroll::tiles::{Board, FixedBoard, SpawnOdds, Symmetry, TileBoard, Tuple};
use slideroll::{Cell, Direction, reference};

use super::any_board::AnyBoard;

pub type Rows = Vec<Vec<u64>>;

/// Sixteenths are exact in floating point, so the plain draw below can use whole numbers.
const SPAWNS: [(u64, u8); 4] = [(2, 9), (4, 4), (8, 2), (32_768, 1)];

/// What one position gives. `T` is a board, or its rows.
#[derive(Debug, PartialEq)]
pub struct Results<T> {
    slides: Vec<(T, u64, bool)>,
    legal_moves: Vec<Direction>,
    empty_cells: Vec<Cell>,
    largest_sum_and_empty: (u64, u64, usize),
    spawns: Vec<(T, Cell, u64, f64)>,
    spawn: Option<T>,
    forms: Vec<T>,
    canonical: (T, Symmetry),
    with_last_cell_changed: Vec<T>,
    exponents: Option<Vec<u8>>,
    tuple_index: Option<usize>,
}

/// The first spawns only, since a large board has thousands.
const MOST_SPAWNS: usize = 300;
const CHANGED_TO: [u64; 3] = [0, 2, 32_768];

fn tuple_cells(rows: usize, columns: usize, random: u64) -> Vec<Cell> {
    let cell = |byte: u8| Cell::new(usize::from(byte / 16) % rows, usize::from(byte) % columns);
    random.to_le_bytes()[..1 + random as usize % 6].iter().copied().map(cell).collect()
}

fn tuple_bits(random: u64) -> u32 {
    [4, 4, 5, 2][(random >> 62) as usize]
}

pub fn on_board<B: TileBoard>(rows: &Rows, random: u64) -> Option<Results<Rows>> {
    results(&B::from_rows(rows).ok()?, rows, random)
}

/// `None` if the board cannot hold the tiles of a move.
fn results(board: &dyn AnyBoard, rows: &Rows, random: u64) -> Option<Results<Rows>> {
    let odds =
        SpawnOdds::from_weights(&SPAWNS.map(|(tile, weight)| (tile, weight.into()))).unwrap();
    let slides = board.slides()?;
    for (direction, slide) in Direction::ALL.into_iter().zip(&slides) {
        assert_eq!(&board.slide(direction), slide);
    }
    let forms = board.symmetric_forms();
    let one_by_one = Symmetry::ALL.iter().filter_map(|&symmetry| board.transformed(symmetry));
    assert!(one_by_one.eq(forms.iter().cloned()));
    assert_eq!(board.general(), Board::from_rows(rows).unwrap());

    let (height, width) = (rows.len(), rows[0].len());
    let mut exponents = vec![99; height * width];
    let has_exponents = board.write_and_read_exponents(&mut exponents);
    let tuple = Tuple::new(&tuple_cells(height, width, random), tuple_bits(random)).unwrap();
    let changed = |tile| board.with_tile(Cell::new(height - 1, width - 1), tile);
    Some(Results {
        slides,
        legal_moves: board.legal_moves().iter().collect(),
        empty_cells: board.empty_cells(),
        largest_sum_and_empty: board.largest_sum_and_empty(),
        spawns: board.spawns(odds, MOST_SPAWNS),
        spawn: board.spawn_with(odds, random),
        forms,
        canonical: board.canonical(),
        with_last_cell_changed: CHANGED_TO.into_iter().map(changed).collect(),
        exponents: has_exponents.then_some(exponents),
        tuple_index: board.tuple_index(&tuple),
    })
}

pub fn on_plain_rows(rows: &Rows, random: u64) -> Results<Rows> {
    let (height, width) = (rows.len(), rows[0].len());
    let cells = || (0..height * width).map(|index| Cell::new(index / width, index % width));
    let tile = |cell: Cell| rows[cell.row][cell.column];
    let exponent = |cell| (tile(cell) != 1).then(|| tile(cell).max(1).ilog2() as u8);
    let with = |cell: Cell, tile: u64| {
        let mut rows = rows.clone();
        rows[cell.row][cell.column] = tile;
        rows
    };

    let slides = Direction::ALL.map(|direction| {
        let (after, reward) = reference::tiles::slide(rows, direction);
        let moved = after != *rows;
        (after, reward, moved)
    });
    let empty: Vec<Cell> = cells().filter(|&cell| tile(cell) == 0).collect();
    let share = 1.0 / empty.len() as f64;
    let spawns = empty.iter().flat_map(|&cell| {
        SPAWNS
            .map(|(tile, weight)| (with(cell, tile), cell, tile, f64::from(weight) / 16.0 * share))
    });
    // The random number counts through the empty cells, and in each from the largest tile down.
    let sixteenths: Vec<u64> =
        SPAWNS.iter().rev().flat_map(|&(tile, weight)| vec![tile; weight.into()]).collect();
    let drawn = ((u128::from(random) * 16 * empty.len() as u128) >> 64) as usize;

    let form = |symmetry: &Symmetry| {
        let mut form = rows.clone();
        for cell in cells() {
            let image = symmetry.map_cell(cell, height, width)?;
            form[image.row][image.column] = tile(cell);
        }
        Some(form)
    };
    let forms: Vec<Rows> = Symmetry::ALL.iter().filter_map(form).collect();
    let backward = |rows: &Rows| rows.concat().into_iter().rev().collect::<Vec<_>>();
    let canonical = forms.iter().cloned().zip(Symmetry::ALL).min_by_key(|(form, _)| backward(form));

    let base = 1 << tuple_bits(random);
    Results {
        legal_moves: Direction::ALL.into_iter().filter(|to| slides[to.index()].2).collect(),
        slides: slides.into(),
        largest_sum_and_empty: (
            cells().map(tile).max().unwrap(),
            cells().map(tile).sum(),
            empty.len(),
        ),
        spawns: spawns.take(MOST_SPAWNS).collect(),
        spawn: empty.get(drawn / 16).map(|&cell| with(cell, sixteenths[drawn % 16])),
        empty_cells: empty,
        forms,
        canonical: canonical.unwrap(),
        with_last_cell_changed: CHANGED_TO
            .map(|to| with(Cell::new(height - 1, width - 1), to))
            .into(),
        exponents: cells().map(exponent).collect(),
        tuple_index: (tuple_cells(height, width, random).into_iter())
            .try_rfold(0, |index, cell| {
                Some(index * base + usize::from(exponent(cell)?).min(base - 1))
            }),
    }
}

type OnBoard = fn(&Rows, u64) -> Option<Results<Rows>>;

/// For each number of rows, the columns of one shape. So each length of line, which picks the kernel,
/// comes once as a row and once as a column. The squares have the symmetries that transpose.
const SPREAD: [usize; 8] = [7, 3, 6, 4, 5, 2, 1, 8];

/// Each shape takes seconds to compile, so a plain `cargo test` has only the spread.
const ALL_SHAPES: bool = cfg!(fuzzing) || option_env!("ALL_SHAPES").is_some();

const fn fixed<const R: usize, const C: usize>() -> Option<OnBoard> {
    if ALL_SHAPES || SPREAD[R - 1] == C { Some(on_board::<FixedBoard<R, C>>) } else { None }
}

const fn fixed_with_rows<const R: usize>() -> [Option<OnBoard>; 8] {
    [
        fixed::<R, 1>(),
        fixed::<R, 2>(),
        fixed::<R, 3>(),
        fixed::<R, 4>(),
        fixed::<R, 5>(),
        fixed::<R, 6>(),
        fixed::<R, 7>(),
        fixed::<R, 8>(),
    ]
}

const FIXED: [[Option<OnBoard>; 8]; 8] = [
    fixed_with_rows::<1>(),
    fixed_with_rows::<2>(),
    fixed_with_rows::<3>(),
    fixed_with_rows::<4>(),
    fixed_with_rows::<5>(),
    fixed_with_rows::<6>(),
    fixed_with_rows::<7>(),
    fixed_with_rows::<8>(),
];

/// Checks the general board, and the fixed one if its shape is compiled.
pub fn assert_boards_agree(rows: &Rows, random: u64) {
    let expected = Some(on_plain_rows(rows, random));
    assert_eq!(on_board::<Board>(rows, random), expected, "general board {rows:?}");
    if let Some(on_fixed) = FIXED.get(rows.len() - 1).and_then(|by| *by.get(rows[0].len() - 1)?) {
        let expected = expected.filter(|_| !rows.concat().contains(&1));
        assert_eq!(on_fixed(rows, random), expected, "fixed board {rows:?}");
    }
}
