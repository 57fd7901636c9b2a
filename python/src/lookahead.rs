//! The search over a caller's own values, which it asks for in batches.

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use slideroll::tiles::{BoardJob, Lookahead, LookaheadError, SpawnOdds, TileBoard};

use crate::boards::{AdviceArrays, BoardArray, Boards, answer, odds_of, write, write_answers};
use crate::errors::{caught, memory_error, try_collect, value_error};

/// Boards are added until their lines take this much, which is some tens of thousands of afterstates.
const BATCH_BYTES: usize = 16 << 20;

fn lookahead_error(error: LookaheadError) -> PyErr {
    if error == LookaheadError::OutOfMemory { memory_error(error) } else { value_error(error) }
}

struct Job<'a, 'py> {
    boards: Boards<'a>,
    value: Bound<'py, PyAny>,
    settings: (u8, f64, SpawnOdds),
    advice: AdviceArrays<'py>,
}

impl BoardJob for Job<'_, '_> {
    type Output = PyResult<()>;

    fn run<B: TileBoard>(self, _: B) -> PyResult<()> {
        let Self { boards, value, settings: (depth, cut_off, odds), mut advice } = self;
        let (py, mut lookahead, mut next) =
            (value.py(), Lookahead::<B>::new(depth, cut_off, odds), 0);
        while next < boards.count() {
            let first = next;
            let exponents = py.detach(|| {
                lookahead.clear();
                while next < boards.count() && lookahead.memory() < BATCH_BYTES {
                    lookahead.add(&boards.get(next)?).map_err(lookahead_error)?;
                    next += 1;
                }
                let ends = lookahead.afterstates();
                let mut exponents =
                    try_collect((0..ends.len() * boards.rows * boards.columns).map(|_| 0))?;
                ends.iter()
                    .zip(0..)
                    .try_for_each(|(end, place)| write(end, &mut exponents, place))?;
                PyResult::Ok(exponents)
            })?;
            let estimates: PyReadonlyArray1<'_, f64> =
                value.call1((PyArray1::from_vec(py, exponents),))?.extract()?;
            let found = lookahead.advice(estimates.as_slice()?).map_err(lookahead_error)?;
            write_answers(
                &mut advice,
                first,
                found.iter().map(|one| answer(one.best, one.values, false)),
            )?;
        }
        Ok(())
    }
}

/// `value` gets the exponents of many afterstates in one flat array.
#[pyfunction]
pub fn expectimax<'py>(
    array: BoardArray<'py>,
    value: Bound<'py, PyAny>,
    depth: u8,
    cut_off: f64,
    weights: Vec<(u64, f64)>,
    advice: AdviceArrays<'py>,
) -> PyResult<()> {
    let (boards, settings) = (Boards::of(&array)?, (depth, cut_off, odds_of(&weights)?));
    caught(|| boards.empty()?.with_fastest_kind(Job { boards, value, settings, advice }))
}
