//! The native half of the Python package.
//!
//! The Python half checks types and shapes, and allocates the results. This half checks the values
//! by passing them to the library, and holds no rule of its own.

mod answers;
mod batch;
mod boards;
mod dice;
mod errors;
mod games;
mod hints;
mod interrupt;
mod lookahead;
mod networks;
mod state;
mod tables;
mod tiles;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::{
        afterstates, all_spawns, canonical, spawn, symmetries, symmetry_moves, tuple_indices,
        usual_odds,
    };
    #[pymodule_export]
    use crate::dice::{dice_score, dice_steps, label_regions};
    #[pymodule_export]
    use crate::games::Games;
    #[pymodule_export]
    use crate::hints::{Endgames, Settings, hint, hints, review};
    #[pymodule_export]
    use crate::lookahead::expectimax;
    #[pymodule_export]
    use crate::networks::Network;
    #[pymodule_export]
    use crate::tables::Table;
    #[pymodule_export]
    use crate::tiles::{draw, solve};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
