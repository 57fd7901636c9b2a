//! Taking memory that the system may refuse.
//!
//! A refused allocation aborts the process, unless it was asked for with `try_reserve`. Only the
//! large ones are, so each must leave room for the many small ones that follow it.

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
