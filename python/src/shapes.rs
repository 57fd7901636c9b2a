//! From a shape known at run time to the fastest kind of board for it.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// Evaluates an expression with `$kind` naming a type of board that holds any tile from 2 up. Each
/// fixed shape adds a copy of the code to the package, so only those that people play have one.
macro_rules! with_board_type {
    ($shape:expr, $kind:ident => $body:expr) => {
        with_board_type!($shape, $kind => $body, 3 4 5 6)
    };
    ($shape:expr, $kind:ident => $body:expr, $($side:literal)*) => {
        match $shape {
            $(($side, $side) => {
                type $kind = slideroll::tiles::FixedBoard<$side, $side>;
                $body
            })*
            _ => {
                type $kind = slideroll::tiles::Board;
                $body
            }
        }
    };
}
pub(crate) use with_board_type;

pub fn value_error(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
