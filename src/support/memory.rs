//! Taking memory that the system may refuse.
//!
//! A refused allocation aborts the process, unless it was asked for with `try_reserve`. Only the
//! large ones are, so each must leave room for the many small ones that follow it.

use std::fmt;

/// Enough for the small allocations of a search or a report, and for a thread's stack.
const HEADROOM: usize = 8 << 20;

/// Whether the system would give this much more, and the headroom too.
pub fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_given = probe.try_reserve_exact(bytes.saturating_add(HEADROOM)).is_ok();
    // Freeing so large a block whole would make glibc keep all smaller ones in its heap from then on.
    std::hint::black_box(&mut probe).shrink_to(1);
    is_given
}

/// Bytes, rounded up to a whole number of some unit.
#[derive(Debug)]
pub struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [("bytes", 0), ("KiB", 10), ("MiB", 20), ("GiB", 30), ("TiB", 40)];
        let (unit, bits) =
            units.into_iter().find(|(_, bits)| self.0 >> bits < 10_000).unwrap_or(("PiB", 50));
        write!(out, "{} {unit}", self.0.div_ceil(1 << bits))
    }
}
