//! The state of a batch as bytes. Users store these, so every version must always load.
//!
//! ```text
//! version, rows, columns                        a byte each
//! for each game: generator, score, steps        8, 8 and 4 bytes, the lowest first
//!                whether ended, whether truncated    a byte each
//!                idle steps in a row            a byte, from version 2
//! the exponents of every board
//! ```

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slideroll::tiles::{Batch, BatchGame};

use crate::errors::{batch_error, try_collect, value_error};

const VERSION: u8 = 2;
const HEADER_BYTES: usize = 3;
const GAME_BYTES: usize = 23;
const VERSION_1_GAME_BYTES: usize = 22;

pub fn save<'py>(
    py: Python<'py>,
    batch: &Batch,
    (rows, columns): (usize, usize),
) -> PyResult<Bound<'py, PyBytes>> {
    let count = batch.games().len();
    PyBytes::new_with(py, HEADER_BYTES + count * (GAME_BYTES + rows * columns), |bytes| {
        bytes[..HEADER_BYTES].copy_from_slice(&[VERSION, rows as u8, columns as u8]);
        let (records, exponents) = bytes[HEADER_BYTES..].split_at_mut(count * GAME_BYTES);
        for (record, game) in records.chunks_mut(GAME_BYTES).zip(batch.games()) {
            record[..8].copy_from_slice(&game.generator.to_le_bytes());
            record[8..16].copy_from_slice(&game.score.to_le_bytes());
            record[16..20].copy_from_slice(&game.steps.to_le_bytes());
            (record[20], record[21]) = (game.has_ended.into(), game.is_truncated.into());
            record[22] = game.idle_steps;
        }
        batch.write_exponents(exponents).map_err(batch_error)
    })
}

/// With `largest`, it refuses a board whose tiles could add up to a larger exponent.
pub fn load(
    batch: &mut Batch,
    (rows, columns): (usize, usize),
    bytes: &[u8],
    largest: Option<u32>,
) -> PyResult<()> {
    let (count, cells) = (batch.games().len(), rows * columns);
    let game_bytes = if bytes.starts_with(&[1]) { VERSION_1_GAME_BYTES } else { GAME_BYTES };
    if bytes.len() != HEADER_BYTES + count * (game_bytes + cells)
        || !(1..=VERSION).contains(&bytes[0])
        || bytes[1..HEADER_BYTES] != [rows as u8, columns as u8]
    {
        return Err(value_error("this is not the state of as many games of this shape"));
    }
    let (records, exponents) = bytes[HEADER_BYTES..].split_at(count * game_bytes);
    if let Some(largest) = largest
        && let Some(game) = exponents.chunks(cells).position(|board| can_pass(board, largest))
    {
        return Err(value_error(format_args!(
            "game {game} of this state could make an exponent past the observation space's \
             {largest}; give this environment the odds and start_boards of the state's own"
        )));
    }
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
    let games = try_collect(records.chunks(game_bytes).map(|record| {
        let mut game =
            BatchGame::from_parts(number(&record[..8]), number(&record[8..16]), record[20] != 0);
        (game.steps, game.is_truncated) = (number(&record[16..20]) as u32, record[21] != 0);
        game.idle_steps = record.get(22).copied().unwrap_or(0);
        game
    }))?;
    batch.replace(&try_collect(0..count)?, exponents, &games).map_err(batch_error)
}

fn can_pass(exponents: &[u8], largest: u32) -> bool {
    let tiles = exponents.iter().filter(|&&exponent| exponent > 0);
    let tiles = tiles.map(|&exponent| 1u128.checked_shl(exponent.into()).unwrap_or(u128::MAX));
    tiles.fold(0, u128::saturating_add).checked_ilog2() > Some(largest)
}
