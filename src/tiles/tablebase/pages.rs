//! The stored values: runs of afterstates in the order of their keys.
//!
//! An entry is the step from the key before it, and then the value as a little-endian whole number
//! of units. A step takes seven bits a byte, low bits first, with the top bit set if more follow.
//! The first entry's step is 0.
//!
//! ```text
//! keys 500, 503, 703     00 vv vv    03 vv vv    c8 01 vv vv
//! ```

/// A probe reads and checks one page, and opening a table reads 16 bytes for each.
const ENTRIES_PER_PAGE: usize = 1024;
const MORE_FOLLOW: u8 = 0x80;
const STEP_BITS: u32 = 7;
/// A step of 64 bits, and the widest value.
const MOST_ENTRY_BYTES: usize = 10 + size_of::<u32>();
pub(super) const MOST_PAGE_BYTES: usize = ENTRIES_PER_PAGE * MOST_ENTRY_BYTES;

/// How a value is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precision {
    /// 2 or 4.
    pub(super) bytes: usize,
    /// What the largest number stands for.
    pub(super) full_scale: f64,
}

impl Precision {
    fn most_units(self) -> f64 {
        f64::from(u32::MAX >> (u32::BITS as usize - 8 * self.bytes))
    }
}

pub(super) struct Page {
    pub(super) first_key: u64,
    pub(super) checksum: u32,
    pub(super) bytes: Box<[u8]>,
}

pub(super) struct PageWriter {
    value_bytes: usize,
    units_per_value: f64,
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
            value_bytes: precision.bytes,
            units_per_value: precision.most_units() / precision.full_scale,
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
        let units = (value * self.units_per_value + 0.5) as u32;
        debug_assert_eq!(u64::from(units) >> (8 * self.value_bytes), 0);
        self.open[length] = step as u8;
        // The next entry overwrites the bytes that this value does not need.
        self.open[length + 1..][..size_of::<u32>()].copy_from_slice(&units.to_le_bytes());
        (self.length, self.last_key) = (length + 1 + self.value_bytes, key);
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

/// The value whose key is `distance` past the page's first, if the page has it.
pub(super) fn find(mut page: &[u8], mut distance: u64, precision: Precision) -> Option<f64> {
    loop {
        let (mut step, mut shift) = (0, 0);
        loop {
            let &byte = page.split_off_first()?;
            step |= u64::from(byte & !MORE_FOLLOW).checked_shl(shift)?;
            shift += STEP_BITS;
            if byte < MORE_FOLLOW {
                break;
            }
        }
        distance = distance.checked_sub(step)?;
        let value = page.split_off(..precision.bytes)?;
        if distance == 0 {
            let units = value.iter().rfold(0, |units, &byte| units << 8 | u32::from(byte));
            return Some(f64::from(units) / precision.most_units() * precision.full_scale);
        }
    }
}
