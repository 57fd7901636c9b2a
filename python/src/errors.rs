use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pub fn value_error(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
