use super::{Row, RowTables, with_chunks};
use crate::bits::ones;

/// Slides the tiles of each row of `cells` cells toward cell 0, without merging them.
#[inline]
pub(crate) fn close_gaps<const BITS: usize>(rows: &mut [u64], cells: usize) {
    with_chunks!(cells, CHUNKS => close_gaps_in::<BITS, CHUNKS>(rows));
}

#[inline(never)]
fn close_gaps_in<const BITS: usize, const CHUNKS: usize>(rows: &mut [u64]) {
    let (tables, stride) = (RowTables::get::<BITS>(), Row::<BITS, CHUNKS>::WORDS);
    // Many rows have no gap. Listing the others first spares an unpredictable branch.
    let with_gaps = rows.chunks_exact(stride).rfold(0, |with_gaps, row| {
        with_gaps << 1 | u64::from(Row::<BITS, CHUNKS>::load(row).has_gap())
    });
    for index in ones(with_gaps) {
        let words = &mut rows[index * stride..];
        let row = Row::<BITS, CHUNKS>::load(words);
        match row.shortened() {
            Some(short) => short.close_gaps(tables).store(words),
            None => row.close_gaps(tables).store(words),
        }
    }
}
