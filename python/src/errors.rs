//! The library's errors as Python's.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn memory_error(cause: impl Display) -> PyErr {
    PyMemoryError::new_err(cause.to_string())
}

/// Collects items, where refused memory raises instead of aborting.
pub fn try_collect<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut collected = Vec::new();
    collected.try_reserve_exact(items.len()).map_err(memory_error)?;
    collected.extend(items);
    Ok(collected)
}

/// PyO3 would raise a panic as a `BaseException`, which `except Exception` lets through.
pub fn caught<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(PyRuntimeError::new_err("slideroll failed inside its native code")))
}
