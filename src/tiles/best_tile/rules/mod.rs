//! Why a child can be left out. Each file states a claim, proves it, shows it on one board, and
//! tests it against the reference. The table, which leaves out repeated nodes, has its proof too.

pub(super) mod idle;
pub(super) mod one_move;
pub(super) mod quota;
#[cfg(test)]
pub(super) mod testing;
pub(super) mod twins;
pub(super) mod two_moves;
