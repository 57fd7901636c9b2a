//! Exact tables.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use engine::text::Options;
use engine::tiles::Board;
use engine::tiles::tablebase::{self, BuildError, FileError, Formation, ProbeError, TableBuilder};

use crate::arguments::{Grid, Odds, limits_of, nonzero, text};
use crate::status::{Error, Status, call, call_into, call_new, invalid, not_null};

/// The exact value of every move on a small board, or in an endgame formation.
pub struct Table(pub Arc<tablebase::Table>);

/// What a table is for.
#[repr(C)]
pub struct TableInfo {
    pub rows: usize,
    pub columns: usize,
    /// The face value whose chance the values are, or 0 if they are the score to come.
    pub goal: u64,
    /// The value of a new game, or NaN unless the formation is a whole board.
    pub start_value: f64,
}

/// A table's answer. Its sets of moves have bit 0 for left, up to bit 3 for down.
#[repr(C)]
pub struct Probe {
    /// The best allowed direction, or -1 if there is none.
    pub direction: i32,
    /// By direction: NaN for a move that is not legal, and 0 for one that the formation forbids.
    pub values: [f64; 4],
    /// The legal moves that the formation does not forbid.
    pub allowed_moves: u32,
    /// Those that reach the goal at once.
    pub winning_moves: u32,
}

pub fn numbers_of(best: Option<engine::Direction>, values: [Option<f64>; 4]) -> (i32, [f64; 4]) {
    (best.map_or(-1, |best| best.index() as i32), values.map(|value| value.unwrap_or(f64::NAN)))
}

pub fn builder(threads: usize, memory: usize) -> TableBuilder {
    let mut builder = TableBuilder::new();
    builder.threads(threads).limits(limits_of(memory));
    builder
}

pub fn build_error(error: BuildError) -> Error {
    match error {
        BuildError::TooLarge { .. } | BuildError::OutOfMemory { .. } => {
            Status::OutOfMemory.because(error)
        }
        BuildError::Cancelled => Status::Cancelled.because(error),
        _ => invalid(error),
    }
}

fn file_error(path: &str, cause: FileError) -> Error {
    Status::File.because(format_args!("{path}: {cause}"))
}

/// Solves a board such as "3x3", a name such as "L3t", or drawings such as "XXX./XXX./..../....", joined by
/// "+". `goal` is a face value, or 0 to play for the score. A 0 also stands for no largest sum or
/// that of the name, all cores, and the default cap in bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_table_build(
    formation: *const c_char,
    goal: u64,
    max_sum: u64,
    odds: Odds,
    threads: usize,
    memory: usize,
    table: Option<&mut MaybeUninit<*mut Table>>,
) -> Status {
    call_new(table, || {
        // SAFETY: the caller promises that the text is valid.
        let drawing = unsafe { text(formation, "formation") }?;
        let mut formation =
            drawing.parse::<Formation>().map_err(invalid)?.with_odds(odds.checked()?);
        if let Some(tile) = nonzero(goal) {
            formation = formation.with_goal(tile).map_err(invalid)?;
        }
        if let Some(sum) = nonzero(max_sum) {
            formation = formation.with_max_sum(sum);
        }
        builder(threads, memory)
            .build(&formation)
            .map(|table| Table(table.into()))
            .map_err(build_error)
    })
}

/// Opens a saved table, and reads only what probes need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_table_open(
    path: *const c_char,
    table: Option<&mut MaybeUninit<*mut Table>>,
) -> Status {
    call_new(table, || {
        // SAFETY: the caller promises that the text is valid.
        let path = unsafe { text(path, "path") }?;
        tablebase::Table::open(path)
            .map(|table| Table(table.into()))
            .map_err(|cause| file_error(path, cause))
    })
}

/// Writes the file whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_table_save(
    table: Option<&Table>,
    path: *const c_char,
) -> Status {
    call(|| {
        // SAFETY: the caller promises that the text is valid.
        let path = unsafe { text(path, "path") }?;
        not_null(table, "table")?.0.save(path).map_err(|cause| file_error(path, cause))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_table_info(
    table: Option<&Table>,
    result: Option<&mut MaybeUninit<TableInfo>>,
) -> Status {
    call_into(result, || {
        let Table(table) = not_null(table, "table")?;
        let (formation, start_value) = (table.formation(), table.start_value().unwrap_or(f64::NAN));
        let (rows, columns) = (formation.rows(), formation.columns());
        Ok(TableInfo { rows, columns, goal: formation.goal().unwrap_or(0), start_value })
    })
}

/// The exact values for a board in any symmetry. One that the build never reached is worked out within
/// 64 MiB; for other limits, give the table to a player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_table_probe(
    table: Option<&Table>,
    board: Grid,
    result: Option<&mut MaybeUninit<Probe>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the cells are valid.
        let board = unsafe { board.board() }?;
        probe(not_null(table, "table")?, &board)
    })
}

/// The same for a board as text, which may have `x` for each large tile, or `f` in a 4x4 code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_table_probe_text(
    table: Option<&Table>,
    board: *const c_char,
    result: Option<&mut MaybeUninit<Probe>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the text is valid.
        let (table, board) = (not_null(table, "table")?, unsafe { text(board, "board") }?);
        let input = Options::default().add_table(&table.0).read_positions(board.as_bytes());
        match &input.map_err(invalid)?.cases[..] {
            [board] => probe(table, board),
            boards => {
                Err(invalid(format_args!("expected one board, but there are {}", boards.len())))
            }
        }
    })
}

fn probe(Table(table): &Table, board: &Board) -> Result<Probe, Error> {
    let probe = table.probe_within(board, &limits_of(0)).map_err(|error| match error {
        ProbeError::File(_) => Status::File.because(error),
        ProbeError::OutOfMemory => Status::OutOfMemory.because(error),
        ProbeError::Stopped(_) => Status::Cancelled.because(error),
        _ => Status::NotInTable.because(error),
    })?;
    let (direction, values) = numbers_of(probe.best, probe.values);
    let [allowed_moves, winning_moves] =
        [probe.allowed, probe.winning].map(|moves| moves.to_bits().into());
    Ok(Probe { direction, values, allowed_moves, winning_moves })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_table_free(table: Option<Box<Table>>) {
    drop(table);
}
