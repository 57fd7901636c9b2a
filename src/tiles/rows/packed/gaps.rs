use super::{Row, RowTables, with_chunks};
use crate::support::bits::ones;

/// Slides the tiles of some rows of `cells` cells toward cell 0, without merging them. `chosen` has
/// a bit for each of those rows.
#[inline]
pub(crate) fn close_gaps<const BITS: usize>(rows: &mut [u64], cells: usize, chosen: u64) {
    with_chunks!(cells, CHUNKS => close_gaps_in::<BITS, CHUNKS>(rows, chosen));
}

#[inline(never)]
fn close_gaps_in<const BITS: usize, const CHUNKS: usize>(rows: &mut [u64], chosen: u64) {
    let (tables, stride) = (RowTables::get::<BITS>(), Row::<BITS, CHUNKS>::WORDS);
    for index in ones(chosen) {
        let words = &mut rows[index * stride..];
        let row = Row::<BITS, CHUNKS>::load(words);
        match row.shortened() {
            Some(short) => short.close_gaps(tables).store(words),
            None => row.close_gaps(tables).store(words),
        }
    }
}
