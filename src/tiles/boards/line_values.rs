//! A function of a line, tabulated for each length when that length is first met.

use super::byte_rows::ByteRows;
use super::line_cache::LineCache;
use crate::support::once::BuiltOnce;
use crate::tiles::rows::bytes::whole_lines::{SHORT, SHORT_LARGEST, SHORT_SLOTS, short_slot};
use crate::tiles::rows::bytes::{MAX_SIDE, all_at_most, for_each_line, transposed};
use crate::tiles::rows::packed::boxed;

/// The value of each short line, at its [`short_slot`].
pub(crate) type ShortValues = [f32; SHORT_SLOTS];

type LineFunction = dyn Fn(&[u8]) -> f32 + Send + Sync;

pub(crate) struct LineValues {
    function: Box<LineFunction>,
    /// By length: every short line, and the other lines met lately.
    short: [BuiltOnce<ShortValues>; SHORT],
    others: [BuiltOnce<LineCache>; MAX_SIDE],
}

impl LineValues {
    pub(crate) fn new(function: impl Fn(&[u8]) -> f32 + Send + Sync + 'static) -> Self {
        let (short, others) =
            ([const { BuiltOnce::new() }; SHORT], [const { BuiltOnce::new() }; MAX_SIDE]);
        Self { function: Box::new(function), short, others }
    }

    #[cold]
    pub(crate) fn compute(&self, exponents: &[u8]) -> f32 {
        (self.function)(exponents)
    }

    #[inline(always)]
    pub(crate) fn short(&self, cells: usize) -> &ShortValues {
        self.short[cells - 1].get_or_init(|| self.tabulate(cells))
    }

    #[cold]
    fn tabulate(&self, cells: usize) -> Box<ShortValues> {
        let mut table = boxed(vec![0.0; SHORT_SLOTS]);
        for_each_line(cells, SHORT_LARGEST, |line| {
            table[short_slot(line)] = self.compute(&line.to_le_bytes()[..cells]);
        });
        table
    }

    /// The sum over the rows of a board of up to `ROWS` by `COLUMNS`, and `of_columns` over those.
    #[inline(always)]
    pub(crate) fn sum<const ROWS: usize, const COLUMNS: usize>(
        &self,
        of_columns: &Self,
        board: ByteRows<ROWS>,
    ) -> f32 {
        let is_small = all_at_most(&board.words, SHORT_LARGEST);
        let columns: [u64; COLUMNS] = transposed(board.words);
        self.sum_of(&board.words[..board.rows], board.columns, is_small)
            + of_columns.sum_of(&columns[..board.columns], board.rows, is_small)
    }

    #[inline(always)]
    fn sum_of(&self, lines: &[u64], cells: usize, is_small: bool) -> f32 {
        // Adding to -0 changes no float, so the first addition is compiled away.
        let mut sum = -0.0;
        if cells <= SHORT && is_small {
            let table = self.short(cells);
            for &line in lines {
                sum += table[short_slot(line)];
            }
        } else {
            let cache = self.others[cells - 1].get_or_init(|| Box::new(LineCache::new()));
            for &line in lines {
                sum += cache.get(line, cells, || self.compute(&line.to_le_bytes()[..cells]));
            }
        }
        sum
    }
}
