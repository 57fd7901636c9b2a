//! What C passes, as the library's types.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;
use std::time::Duration;

use engine::tiles::{self, Board, SpawnOdds, TileBoard};

use crate::cancel::watched;
use crate::status::{Result, Status, invalid, not_null};

/// The numbers of the moves. For the die, north is up.
#[repr(C)]
#[expect(dead_code, reason = "it only names the numbers in the header, since C may pass any")]
pub enum Direction {
    Left = 0,
    Up = 1,
    Right = 2,
    Down = 3,
}

/// Cells in reading order. A board holds exponents: 0 if empty, 1 for a 2. Its sides are 1 to 64.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Grid {
    pub cells: *const u8,
    /// It must be rows times columns.
    pub length: usize,
    pub rows: usize,
    pub columns: usize,
}

/// The weight with which each exponent spawns, for up to eight of them. All zeros stand for the real
/// game's, where weights[1] is 9 and weights[2] is 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Odds {
    pub weights: [f64; 16],
}

/// What stops a search early. A zero sets no limit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Limits {
    pub seconds: f64,
    pub nodes: u64,
    /// Bytes for its caches, or 0 for the default. Too few cost only time.
    pub memory: usize,
}

#[inline(always)]
pub fn direction_of(number: u32) -> Result<engine::Direction> {
    engine::Direction::from_index(number as usize)
        .ok_or_else(|| invalid(format_args!("a direction is 0 to 3, not {number}")))
}

pub fn nonzero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

pub fn check_length(name: &str, length: usize, expected: usize) -> Result<()> {
    let cause = || format!("{name} must have the length {expected}, not {length}");
    if length == expected { Ok(()) } else { Err(Status::WrongLength.because(cause())) }
}

fn check_array<T>(start: *const T, length: usize, name: &str) -> Result<()> {
    not_null((!start.is_null()).then_some(()), name)?;
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(Status::WrongLength.because(format_args!("{name} cannot be {length} long")));
    }
    Ok(())
}

pub unsafe fn array<'a, T>(start: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    check_array(start, length, name)?;
    // SAFETY: it is not null or too long, and the header has the caller promise the rest.
    Ok(unsafe { slice::from_raw_parts(start, length) })
}

/// An array for results, which C may not have set.
pub unsafe fn output<'a, T>(
    start: *mut T,
    length: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    check_array(start, length, name)?;
    // SAFETY: as in `array`, and the header has the caller promise that nothing overlaps it.
    Ok(unsafe { slice::from_raw_parts_mut(start.cast(), length) })
}

/// Sets an output, so that the library may borrow it. A failed call writes nothing, so every check comes first.
pub fn zeroed<T: Copy + Default>(places: &mut [MaybeUninit<T>]) -> &mut [T] {
    places.fill(MaybeUninit::new(T::default()));
    // SAFETY: each place was just set, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { slice::from_raw_parts_mut(places.as_mut_ptr().cast(), places.len()) }
}

pub unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<&'a str> {
    check_array(start, 0, name)?;
    // SAFETY: it is not null, and the header has the caller promise a NUL at its end.
    let text = unsafe { CStr::from_ptr(start) };
    text.to_str().map_err(|_| invalid(format_args!("{name} is not UTF-8")))
}

impl Grid {
    pub unsafe fn cells(&self) -> Result<&[u8]> {
        check_length("cells", self.length, self.rows.saturating_mul(self.columns))?;
        // SAFETY: the caller promises that the pointer is valid for the length.
        unsafe { array(self.cells, self.length, "cells") }
    }

    pub unsafe fn board(&self) -> Result<Board> {
        // SAFETY: as in `cells`.
        Board::from_exponents(self.rows, self.columns, unsafe { self.cells() }?).map_err(invalid)
    }
}

impl Odds {
    pub fn checked(&self) -> Result<SpawnOdds> {
        let tiles = (0..).zip(self.weights).map(|(exponent, weight)| (1 << exponent, weight));
        match &tiles.filter(|&(_, weight)| weight != 0.0).collect::<Vec<_>>()[..] {
            [] => Ok(SpawnOdds::default()),
            tiles => SpawnOdds::from_weights(tiles)
                .map_err(|cause| invalid(format_args!("odds: {cause}"))),
        }
    }
}

impl Limits {
    pub fn checked(&self) -> Result<tiles::Limits> {
        if self.seconds.is_nan() || self.seconds < 0.0 {
            return Err(invalid(format_args!("seconds is {}, not 0 or more", self.seconds)));
        }
        let mut limits = limits_of(self.memory);
        // A limit too long for a `Duration` is none.
        limits.time = nonzero(self.seconds).and_then(|time| Duration::try_from_secs_f64(time).ok());
        limits.nodes = nonzero(self.nodes);
        Ok(limits)
    }
}

/// A cap in bytes, or 0 for the default, and the flag that this thread watches.
pub fn limits_of(memory: usize) -> tiles::Limits {
    let mut limits = tiles::Limits::default();
    (limits.memory, limits.cancel) = (nonzero(memory), watched());
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_is_set_before_it_is_borrowed() {
        let mut memory = [7_u32; 4];
        // SAFETY: the array is longer than that.
        let places = unsafe { output(memory.as_mut_ptr(), 3, "memory") }.ok().unwrap();
        assert_eq!(zeroed(places), [0; 3]);
        assert_eq!(memory, [0, 0, 0, 7]);
    }
}
