//! The stored values: runs of afterstates in the order of their keys.
//!
//! An entry is the step from the key before it, and then the value's code, little-endian.
//! A step takes seven bits a byte, low bits first, with the top bit set if more follow.
//! The first entry's step is 0.
//!
//! ```text
//! keys 500, 503, 703     00 vv vv    03 vv vv    c8 01 vv vv
//! ```

/// A probe reads and checks one page, and opening a table reads 16 bytes for each.
const ENTRIES_PER_PAGE: usize = 1024;
/// A search passes over this many entries at once.
const ENTRIES_PER_SKIP: usize = 8;
const MORE_FOLLOW: u8 = 0x80;
const STEP_BITS: u32 = 7;
/// A step of 64 bits, and the widest value.
const MOST_ENTRY_BYTES: usize = 10 + size_of::<u32>();
pub(super) const MOST_PAGE_BYTES: usize = ENTRIES_PER_PAGE * MOST_ENTRY_BYTES;

/// The low bits of an `f32` that the code of a risk leaves out. It keeps 11 of the fraction, and 5 of the exponent.
const DROPPED_BITS: u32 = 12;
/// Above 2^-32, so that its exponent has a code.
const LEAST_RISK: f32 = 1e-9;

/// How a value is stored.
#[derive(Clone, Copy, Debug)]
pub(super) enum Precision {
    /// A whole number of units, in 2 or 4 bytes. The largest number stands for the full scale.
    Units { bytes: usize, full_scale: f64 },
    /// A chance, as what it lacks of 1, in two logarithmic bytes: how far that `f32` lies below 1.0.
    Risk,
}

impl Precision {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Units { bytes, .. } => bytes,
            Self::Risk => size_of::<u16>(),
        }
    }

    fn largest_code(self) -> f64 {
        f64::from(u32::MAX >> (u32::BITS as usize - 8 * self.bytes()))
    }

    #[inline(always)]
    fn code(self, value: f64) -> u32 {
        match self {
            Self::Units { full_scale, .. } => {
                (value * (self.largest_code() / full_scale) + 0.5) as u32
            }
            Self::Risk => {
                let risk = ((1.0 - value) as f32).clamp(LEAST_RISK, 1.0);
                (1f32.to_bits() - risk.to_bits() + (1 << DROPPED_BITS) / 2) >> DROPPED_BITS
            }
        }
    }

    pub(super) fn value(self, code: u32) -> f64 {
        match self {
            Self::Units { full_scale, .. } => f64::from(code) / self.largest_code() * full_scale,
            Self::Risk => 1.0 - f64::from(f32::from_bits(1f32.to_bits() - (code << DROPPED_BITS))),
        }
    }
}

pub(super) struct Page {
    pub(super) first_key: u64,
    pub(super) checksum: u32,
    pub(super) bytes: Box<[u8]>,
}

pub(super) struct PageWriter {
    precision: Precision,
    pages: Vec<Page>,
    open: Box<[u8; MOST_PAGE_BYTES]>,
    length: usize,
    entries: usize,
    first_key: u64,
    last_key: u64,
}

impl PageWriter {
    pub(super) fn new(precision: Precision) -> Self {
        Self {
            precision,
            pages: Vec::new(),
            open: Box::new([0; MOST_PAGE_BYTES]),
            length: 0,
            entries: 0,
            first_key: 0,
            last_key: 0,
        }
    }

    /// Keys must rise within a page.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, value: f64) {
        if self.entries == 0 {
            (self.first_key, self.last_key) = (key, key);
        }
        let (mut step, mut length) = (key - self.last_key, self.length);
        while step >= MORE_FOLLOW.into() {
            self.open[length] = step as u8 | MORE_FOLLOW;
            (step, length) = (step >> STEP_BITS, length + 1);
        }
        let (code, value_bytes) = (self.precision.code(value), self.precision.bytes());
        debug_assert_eq!(u64::from(code) >> (8 * value_bytes), 0);
        self.open[length] = step as u8;
        // The next entry overwrites the bytes that this value does not need.
        self.open[length + 1..][..size_of::<u32>()].copy_from_slice(&code.to_le_bytes());
        (self.length, self.last_key) = (length + 1 + value_bytes, key);
        self.entries += 1;
        if self.entries == ENTRIES_PER_PAGE {
            self.end_page();
        }
    }

    pub(super) fn end_page(&mut self) {
        let bytes = &self.open[..std::mem::take(&mut self.length)];
        if std::mem::take(&mut self.entries) > 0 {
            let checksum = crc32fast::hash(bytes);
            self.pages.push(Page { first_key: self.first_key, checksum, bytes: bytes.into() });
        }
    }

    pub(super) fn into_pages(self) -> Vec<Page> {
        debug_assert_eq!(self.entries, 0);
        self.pages
    }
}

/// Takes the first entry off a page: its step, and the bytes of its code.
#[inline(always)]
pub(super) fn take_entry<'a>(page: &mut &'a [u8], value_bytes: usize) -> Option<(u64, &'a [u8])> {
    let &byte = page.split_off_first()?;
    let (mut step, mut last, mut shift) = (u64::from(byte & !MORE_FOLLOW), byte, 0);
    while last >= MORE_FOLLOW {
        (last, shift) = (*page.split_off_first()?, shift + STEP_BITS);
        step |= u64::from(last & !MORE_FOLLOW).checked_shl(shift)?;
    }
    Some((step, page.split_off(..value_bytes)?))
}

pub(super) fn code(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |code, &byte| code << 8 | u32::from(byte))
}

/// The code whose key is `distance` past the page's first, if the page has it.
pub(super) fn find(mut page: &[u8], mut distance: u64, value_bytes: usize) -> Option<u32> {
    debug_assert!(matches!(value_bytes, 2 | 4));
    loop {
        let short =
            if value_bytes == 2 { short_entries::<3>(page) } else { short_entries::<5>(page) };
        if let Some((steps, rest)) = short.filter(|&(steps, _)| steps < distance) {
            (distance, page) = (distance - steps, rest);
            continue;
        }
        for _ in 0..ENTRIES_PER_SKIP {
            let (step, bytes) = take_entry(&mut page, value_bytes)?;
            distance = distance.checked_sub(step)?;
            if distance == 0 {
                return Some(code(bytes));
            }
        }
    }
}

/// The sum of the next few steps and the page after them, if each takes one byte, as nearly all do.
/// Their places are then known, so no read waits for the one before it.
#[inline(always)]
fn short_entries<const ENTRY_BYTES: usize>(page: &[u8]) -> Option<(u64, &[u8])> {
    let (entries, rest) = page.split_at_checked(ENTRIES_PER_SKIP * ENTRY_BYTES)?;
    let steps = || entries.as_chunks::<ENTRY_BYTES>().0.iter().map(|entry| entry[0]);
    let are_short = steps().fold(0, |all, step| all | step) < MORE_FOLLOW;
    are_short.then(|| (steps().map(u64::from).sum(), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Long steps fall at every place of a skip, and codes have bytes that look like steps.
    #[test]
    fn a_page_gives_the_code_of_each_key_that_it_has_and_no_other() {
        for precision in [Precision::Risk, Precision::Units { bytes: 4, full_scale: 1.0 }] {
            let (mut writer, mut codes) = (PageWriter::new(precision), Vec::new());
            for entry in 0..500 {
                let value = f64::from(entry) / 500.0;
                writer.push(codes.len() as u64, value);
                codes.push(Some(precision.code(value)));
                let gap = if entry % 29 == 28 { 120 + entry / 29 } else { entry % 3 };
                codes.extend((0..gap).map(|_| None));
            }
            writer.end_page();
            let page = &writer.into_pages()[0].bytes;
            for (key, &code) in (0..).zip(&codes) {
                assert_eq!(find(page, key, precision.bytes()), code, "{key}");
            }
        }
    }
}
