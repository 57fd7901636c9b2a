//! The library's errors as Python's.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, PyErrArguments};
use slideroll::tiles::BatchError;

pub fn batch_error(error: BatchError) -> PyErr {
    if error == BatchError::OutOfMemory { memory_error(error) } else { value_error(error) }
}

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn memory_error(cause: impl Display) -> PyErr {
    PyMemoryError::new_err(cause.to_string())
}

/// An `OSError` with its `errno` and `filename`. Python picks the subclass by the number.
pub fn os_error(path: &Path, cause: io::Error) -> PyErr {
    PyOSError::new_err(OsErrorArguments(path.to_owned(), cause))
}

/// They are made when the error is raised, since the thread that failed has no GIL.
struct OsErrorArguments(PathBuf, io::Error);

impl PyErrArguments for OsErrorArguments {
    fn arguments(self, py: Python<'_>) -> Py<PyAny> {
        let Self(path, cause) = self;
        // For an error that the library made itself, and so has no number.
        let name = match cause.kind() {
            ErrorKind::NotFound => "ENOENT",
            ErrorKind::PermissionDenied => "EACCES",
            ErrorKind::AlreadyExists => "EEXIST",
            ErrorKind::IsADirectory => "EISDIR",
            ErrorKind::NotADirectory => "ENOTDIR",
            ErrorKind::InvalidInput => "EINVAL",
            _ => "EIO",
        };
        let code = cause.raw_os_error();
        let errno = code.or_else(|| py.import("errno").ok()?.getattr(name).ok()?.extract().ok());
        // The fourth is `winerror`, from which Windows finds `errno`. Other systems ignore it.
        let arguments = (errno, cause.to_string(), path.into_os_string(), code);
        arguments.into_py_any(py).unwrap_or_else(|_| py.None())
    }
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
