//! Hints as rows of the arrays that the Python half allocates.

use numpy::PyReadwriteArray1;
use pyo3::prelude::*;
use slideroll::tiles::{Hint, Meaning, Source};

/// The facts of each board, and its values.
pub type AnswerArrays<'py> = (PyReadwriteArray1<'py, i64>, PyReadwriteArray1<'py, f64>);

/// The move or 0, the meaning, the goal or 0, whether the values are a table's, and whether the work
/// was stopped. Then the values, with NaN for a move that is not legal.
pub type Answer = ([i64; 5], [f64; 4]);

pub const NO_ANSWER: Answer = ([0; 5], [f64::NAN; 4]);
pub const MOVE: usize = 0;
pub const STOPPED: usize = 4;

pub fn answer(hint: &Hint) -> Answer {
    // As in `Meaning` of the Python half.
    let (meaning, goal) = match hint.meaning {
        Meaning::Chance { goal } => (2, goal as i64),
        Meaning::SafeChance { goal } => (3, goal as i64),
        Meaning::Survival => (4, 0),
        Meaning::Score => (1, 0),
        _ => (0, 0),
    };
    let best = hint.best.map_or(0, |best| best.index() as i64);
    let (from_table, stopped) = (hint.source == Source::Table, hint.stopped.is_some());
    let values = hint.values.map(|value| value.unwrap_or(f64::NAN));
    ([best, meaning, goal, from_table.into(), stopped.into()], values)
}

pub fn write_answers(
    (facts, values): &mut AnswerArrays<'_>,
    first: usize,
    answers: impl IntoIterator<Item = Answer>,
) -> PyResult<()> {
    let facts = facts.as_slice_mut()?.as_chunks_mut().0.iter_mut();
    let places = facts.zip(values.as_slice_mut()?.as_chunks_mut().0).skip(first);
    places.zip(answers).for_each(|((facts, values), answer)| (*facts, *values) = answer);
    Ok(())
}
