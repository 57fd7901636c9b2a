//! The state of a batch as bytes. Users store these, so version 1 must always load.
//!
//! ```text
//! version, rows, columns                        a byte each
//! for each game: generator, score, steps        8, 8 and 4 bytes, the lowest first
//!                whether ended, whether truncated    a byte each
//! the exponents of every board
//! ```

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slideroll::tiles::{Batch, BatchGame};

use crate::errors::{try_collect, value_error};
use crate::games::batch_error;

const VERSION: u8 = 1;
const GAME_BYTES: usize = 22;

fn header_and_length(batch: &Batch, (rows, columns): (usize, usize)) -> ([u8; 3], usize) {
    ([VERSION, rows as u8, columns as u8], 3 + batch.games().len() * (GAME_BYTES + rows * columns))
}

pub fn save<'py>(
    py: Python<'py>,
    batch: &Batch,
    shape: (usize, usize),
) -> PyResult<Bound<'py, PyBytes>> {
    let (header, length) = header_and_length(batch, shape);
    PyBytes::new_with(py, length, |bytes| {
        bytes[..3].copy_from_slice(&header);
        let (records, exponents) = bytes[3..].split_at_mut(batch.games().len() * GAME_BYTES);
        for (record, game) in records.chunks_mut(GAME_BYTES).zip(batch.games()) {
            record[..8].copy_from_slice(&game.generator.to_le_bytes());
            record[8..16].copy_from_slice(&game.score.to_le_bytes());
            record[16..20].copy_from_slice(&game.steps.to_le_bytes());
            (record[20], record[21]) = (game.has_ended.into(), game.is_truncated.into());
        }
        batch.write_exponents(exponents).map_err(batch_error)
    })
}

pub fn load(batch: &mut Batch, shape: (usize, usize), bytes: &[u8]) -> PyResult<()> {
    let ((header, length), count) = (header_and_length(batch, shape), batch.games().len());
    if bytes.len() != length || !bytes.starts_with(&header) {
        return Err(value_error("this is not the state of as many games of this shape"));
    }
    let (records, exponents) = bytes[3..].split_at(count * GAME_BYTES);
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
    let games = try_collect(records.chunks(GAME_BYTES).map(|record| {
        let mut game =
            BatchGame::from_parts(number(&record[..8]), number(&record[8..16]), record[20] != 0);
        (game.steps, game.is_truncated) = (number(&record[16..20]) as u32, record[21] != 0);
        game
    }))?;
    batch.replace(&try_collect(0..count)?, exponents, &games).map_err(batch_error)
}
