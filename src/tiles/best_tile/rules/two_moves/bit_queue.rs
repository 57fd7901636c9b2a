//! Visits the set bits of some words, in no particular order.
//!
//! A loop over each word's few bits would mispredict its end. Instead a word gives one bit, and goes
//! to the back of the queue if it has more.

/// A `u8` wraps round a ring of this size by itself.
const RING: usize = 256;

pub(super) struct BitQueue {
    words: [u64; RING],
    labels: [u16; RING],
}

impl BitQueue {
    pub(super) const EMPTY: Self = Self { words: [0; RING], labels: [0; RING] };

    /// Takes fewer than `RING` words with a label each, so the place after the last is never one still
    /// to be read. Calls `visit` with the label and the position of every set bit.
    #[inline(always)]
    pub(super) fn for_each_bit(
        &mut self,
        words: impl Iterator<Item = (u64, u16)>,
        mut visit: impl FnMut(usize, usize),
    ) {
        let (mut next, mut end) = (0u8, words.fold(0, |end, word| self.push(end, word)));
        while next != end {
            let (word, label) = (self.words[usize::from(next)], self.labels[usize::from(next)]);
            next = next.wrapping_add(1);
            end = self.push(end, (word & (word - 1), label));
            // The top bit changes nothing, as the word is not 0. It shows the compiler the range.
            visit(label.into(), (word | 1 << 63).trailing_zeros() as usize);
        }
    }

    /// Adds a word unless it is 0, without a branch. Returns the new end.
    #[inline(always)]
    fn push(&mut self, end: u8, (word, label): (u64, u16)) -> u8 {
        (self.words[usize::from(end)], self.labels[usize::from(end)]) = (word, label);
        end.wrapping_add(u8::from(word != 0))
    }
}
