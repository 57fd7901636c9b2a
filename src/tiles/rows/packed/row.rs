//! One packed row, held in registers.

use std::hint::select_unpredictable;

use super::{CHUNK, Lanes, MAX_WORDS, RowTables, words_for};

/// A row of up to `CHUNKS` times eight cells. All loops here have constant bounds, so they unroll
/// and the unused words vanish: a row of 16 narrow cells compiles to one `u64`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row<const BITS: usize, const CHUNKS: usize>([u64; MAX_WORDS]);

const SHORT: usize = 2;
/// Sixteen cells. Once their gaps are closed, most lines of a 20x20 board fit.
pub(crate) type ShortRow<const BITS: usize> = Row<BITS, SHORT>;

/// Evaluates an expression with the constant `$chunks` fitted to a row of `$cells` cells.
macro_rules! with_chunks {
    ($cells:expr, $chunks:ident => $body:expr) => {
        with_chunks!($cells, $chunks => $body, 1 2 3 4 5 6 7 8)
    };
    ($cells:expr, $chunks:ident => $body:expr, $($count:literal)*) => {
        match usize::div_ceil($cells, $crate::tiles::rows::packed::CHUNK) {
            $($count => {
                const $chunks: usize = $count;
                $body
            })*
            _ => unreachable!("a row has 1 to 64 cells"),
        }
    };
}
pub(crate) use with_chunks;

impl<const BITS: usize, const CHUNKS: usize> Row<BITS, CHUNKS> {
    pub(crate) const WORDS: usize = words_for(BITS, CHUNKS * CHUNK);
    const CHUNK_BITS: usize = CHUNK * BITS;
    const CHUNKS_PER_WORD: usize = 64 / Self::CHUNK_BITS;

    #[inline(always)]
    fn from_fn(mut word: impl FnMut(usize) -> u64) -> Self {
        let mut row = Self::default();
        for index in 0..Self::WORDS {
            row.0[index] = word(index);
        }
        row
    }

    #[inline(always)]
    pub(crate) fn load(words: &[u64]) -> Self {
        Self::from_fn(|index| words[index])
    }

    #[inline(always)]
    pub(crate) fn store(self, words: &mut [u64]) {
        words[..Self::WORDS].copy_from_slice(self.words());
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64] {
        &self.0[..Self::WORDS]
    }

    #[inline(always)]
    pub(crate) fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self::from_fn(|index| change(self.0[index]))
    }

    #[inline(always)]
    pub(crate) fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self::from_fn(|index| combine(self.0[index], other.0[index]))
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    /// Cells up to the last occupied one.
    #[inline(always)]
    pub(crate) fn length(self) -> usize {
        let (mut last, mut before) = (self.0[0], 0);
        for index in 1..Self::WORDS {
            let further = self.0[index] != 0;
            last = select_unpredictable(further, self.0[index], last);
            before = select_unpredictable(further, index * 64, before);
        }
        (before + 64 - last.leading_zeros() as usize).div_ceil(BITS)
    }

    /// The same row in a shorter type, if it fits.
    #[inline(always)]
    pub(crate) fn shortened(self) -> Option<ShortRow<BITS>> {
        let beyond =
            self.words().iter().skip(ShortRow::<BITS>::WORDS).fold(0, |any, word| any | word);
        (CHUNKS > SHORT && beyond == 0).then(|| self.resized())
    }

    /// The same row in another type that it fits.
    #[inline(always)]
    pub(crate) fn resized<const OTHER: usize>(self) -> Row<BITS, OTHER> {
        Row::from_fn(|index| self.0[index])
    }

    /// Shifts toward cell 0 by fewer than 64 bits.
    #[inline(always)]
    fn bits_down(self, bits: usize) -> Self {
        Self::from_fn(|index| {
            let higher = if index + 1 < Self::WORDS { self.0[index + 1] } else { 0 };
            ((u128::from(higher) << 64 | u128::from(self.0[index])) >> (bits % 64)) as u64
        })
    }

    /// Moves every cell one place toward cell 0.
    #[inline(always)]
    pub(crate) fn successors(self) -> Self {
        self.bits_down(BITS)
    }

    /// The first `cells` cells, which hold all the tiles, read from their other end.
    #[inline(always)]
    pub(crate) fn mirrored(self, cells: usize) -> Self {
        let spare = Self::WORDS * 64 - cells * BITS;
        let mut row =
            Self::from_fn(|index| Lanes::<BITS>::reversed(self.0[Self::WORDS - 1 - index]));
        for words in [1, 2, 4] {
            if words < Self::WORDS {
                row = Self::from_fn(|index| {
                    let higher = row.0.get(index + words).copied().unwrap_or(0);
                    select_unpredictable(spare & (words * 64) != 0, higher, row.0[index])
                });
            }
        }
        row.bits_down(spare % 64)
    }

    /// One bit a cell, from a row of flags.
    #[inline(always)]
    pub(crate) fn gather(self) -> u64 {
        let mut bits = 0;
        for index in 0..Self::WORDS {
            bits |= Lanes::<BITS>::gather(self.0[index]) << (index * Lanes::<BITS>::PER_WORD);
        }
        bits
    }

    /// A bit for each cell that holds `value`.
    #[inline(always)]
    pub(crate) fn cells_holding(self, value: u8) -> u64 {
        self.map(|word| Lanes::<BITS>::holding(word, value)).gather()
    }

    /// Whether two neighbours in a gapless row are equal.
    #[inline(always)]
    pub(crate) fn has_pair(self) -> bool {
        debug_assert!(!self.has_gap());
        if Self::WORDS > 1 {
            return !self.repeats().is_zero();
        }
        // The mask of all cells up to the first that equals the next, empty or not. It is less than
        // the word only if a later cell has a tile, and in a gapless row those two have tiles then.
        let equal = Lanes::<BITS>::empty(self.0[0] ^ self.0[0] >> BITS);
        equal ^ equal.wrapping_sub(1) < self.0[0]
    }

    /// Whether a tile comes after an empty cell.
    #[inline(always)]
    pub(crate) fn has_gap(self) -> bool {
        let occupied = self.map(Lanes::<BITS>::occupied);
        !occupied.zip(occupied.successors(), |this, next| next & !this).is_zero()
    }

    /// Flags the tiles that equal the next cell.
    #[inline(always)]
    pub(crate) fn repeats(self) -> Self {
        self.zip(self.successors(), |word, next| {
            Lanes::<BITS>::occupied(word) & !Lanes::<BITS>::occupied(word ^ next)
        })
    }

    #[inline(always)]
    fn chunk(self, index: usize) -> u64 {
        let word = self.0[index / Self::CHUNKS_PER_WORD];
        word >> (index * Self::CHUNK_BITS % 64) & u64::MAX >> (64 - Self::CHUNK_BITS)
    }

    /// A chunk's table index, from a row of flags.
    #[inline(always)]
    fn pattern(self, index: usize) -> usize {
        let bits = Lanes::<BITS>::gather(self.0[index / Self::CHUNKS_PER_WORD]);
        usize::from((bits >> (index % Self::CHUNKS_PER_WORD * CHUNK)) as u8)
    }

    /// Puts a chunk of `bits` bits in front of the row.
    #[inline(always)]
    fn prepend(self, chunk: u64, bits: usize) -> Self {
        let mut row = Self::from_fn(|index| {
            let lower = if index > 0 { self.0[index - 1] } else { 0 };
            let shifted =
                ((u128::from(self.0[index]) << 64 | u128::from(lower)) << (bits % 64) >> 64) as u64;
            select_unpredictable(Self::CHUNK_BITS == 64 && bits == 64, lower, shifted)
        });
        row.0[0] |= chunk;
        row
    }

    /// Slides the tiles toward cell 0 without merging them.
    #[inline(always)]
    pub(crate) fn close_gaps(self, tables: &RowTables) -> Self {
        let occupied = self.map(Lanes::<BITS>::occupied);
        let mut row = Self::default();
        for index in (0..CHUNKS).rev() {
            let squeeze = &tables.gaps[occupied.pattern(index)];
            row = row.prepend(squeeze.apply::<BITS>(self.chunk(index)), squeeze.length);
        }
        row
    }

    /// Merges neighbouring pairs from cell 0 on. Returns the row, and flags on the first tile of
    /// each pair where it stood before. The row is meaningless if a pair of `MAX` merges.
    #[inline(always)]
    pub(crate) fn merge(self, tables: &RowTables) -> (Self, Self) {
        let repeats = self.repeats();
        let mut pairs = Self::default();
        let mut chunks = [(0, 0); CHUNKS];
        let mut first_taken = false;
        for (index, chunk) in chunks.iter_mut().enumerate() {
            let merge = &tables.chunk_merges[usize::from(first_taken)][repeats.pattern(index)];
            first_taken = merge.takes_next;
            let merged = self.chunk(index).wrapping_add(merge.increments) & merge.survivors;
            *chunk = (merge.squeeze.apply::<BITS>(merged), merge.squeeze.length);
            pairs.0[index / Self::CHUNKS_PER_WORD] |=
                merge.increments << (index * Self::CHUNK_BITS % 64 + BITS - 1);
        }
        let mut row = Self::default();
        for &(chunk, bits) in chunks.iter().rev() {
            row = row.prepend(chunk, bits);
        }
        (row, pairs)
    }

    /// Visits the value of each flagged cell.
    #[inline(always)]
    pub(crate) fn for_each_flagged(self, flags: Self, mut visit: impl FnMut(u8)) {
        for index in 0..Self::WORDS {
            Lanes::<BITS>::flagged(self.0[index], flags.0[index]).for_each(&mut visit);
        }
    }
}
