//! Four rows of four cells in one `u64`, at four bits a cell.

pub(crate) mod tables;
pub(crate) mod word;
