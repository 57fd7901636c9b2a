//! The rolling die, its regions and its orientations.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use engine::Cell;
use engine::dice::{self, Die, GridError, Orientation, Regions, Walk, WalkError};

use crate::arguments::{Grid, check_length, direction_of, output, zeroed};
use crate::status::{Error, Result, Status, call_into, invalid};

/// The numbers of a die's sides.
#[repr(C)]
#[expect(dead_code, reason = "it only names the numbers in the header, since C may pass any")]
pub enum Face {
    Top = 0,
    North = 1,
    East = 2,
    South = 3,
    West = 4,
    Bottom = 5,
}

/// Where a die is, where it will go, and what it shows.
#[repr(C)]
pub struct Pose {
    /// From 0.
    pub row: usize,
    pub column: usize,
    /// A direction.
    pub heading: u32,
    /// By side: top, north, east, south, west, bottom.
    pub faces: [u8; 6],
}

/// The end of a walk.
#[repr(C)]
pub struct Finish {
    /// The score is score_high * 2^64 + score_low.
    pub score_high: u64,
    pub score_low: u64,
    /// The same in decimal, with a NUL at its end.
    pub score_text: [c_char; 40],
    /// A walk from here goes on where this one ended.
    pub pose: Pose,
}

fn pose_of(dice::Pose { cell, heading, die }: dice::Pose) -> Pose {
    Pose { row: cell.row, column: cell.column, heading: heading.index() as u32, faces: die.faces() }
}

fn grid_error(error: GridError) -> Error {
    if error == GridError::OutOfMemory {
        Status::OutOfMemory.because(error)
    } else {
        invalid(error)
    }
}

unsafe fn copy_of(grid: Grid) -> Result<dice::Grid> {
    // SAFETY: the caller promises that the cells are valid.
    let (cells, mut numbers) = (unsafe { grid.cells() }?, Vec::new());
    numbers.try_reserve_exact(cells.len()).map_err(|_| grid_error(GridError::OutOfMemory))?;
    numbers.extend_from_slice(cells);
    dice::Grid::from_vec(grid.rows, grid.columns, numbers).map_err(grid_error)
}

fn orientation_of(index: u32) -> Result<Orientation> {
    Orientation::from_index(index as usize)
        .ok_or_else(|| invalid(format_args!("an orientation is 0 to 23, not {index}")))
}

/// The puzzle's start: the top left cell, heading east, with 1 on top, 2 to the north and 3 to the east.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_dice_start() -> Pose {
    pose_of(dice::Pose::default())
}

/// The exact score of any number of rolls, on a grid of at least 2x2 and at most 2^28 cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_dice_score(
    grid: Grid,
    start: Pose,
    rolls: u64,
    result: Option<&mut MaybeUninit<Finish>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the cells are valid.
        let grid = unsafe { copy_of(grid) }?;
        let (cell, heading) = (Cell::new(start.row, start.column), direction_of(start.heading)?);
        let walk = Walk::new(&grid, dice::Pose { cell, heading, die: Die::new(start.faces) })
            .map_err(|error| match error {
                WalkError::OutOfMemory => Status::OutOfMemory.because(error),
                _ => invalid(error),
            })?;
        let (dice::Finish { score, pose, .. }, mut score_text) = (walk.after(rolls), [0; 40]);
        // A `u128` has at most 39 digits.
        score_text
            .iter_mut()
            .zip(score.to_string().bytes())
            .for_each(|(to, digit)| *to = digit as c_char);
        let (score_high, score_low) = ((score >> u64::BITS) as u64, score as u64);
        Ok(Finish { score_high, score_low, score_text, pose: pose_of(pose) })
    })
}

/// Labels the regions of equal numbers that touch by a side: from 0, in reading order of their first cells.
/// Each cell gets its label and its region's size, so `length` is the grid's. `count` gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_dice_regions(
    grid: Grid,
    labels: *mut u32,
    sizes: *mut u32,
    length: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    call_into(count, || {
        check_length("labels and sizes", length, grid.length)?;
        // SAFETY: the caller promises that all three are valid for the length, and apart.
        let (grid, labels, sizes) = unsafe {
            (copy_of(grid)?, output(labels, length, "labels")?, output(sizes, length, "sizes")?)
        };
        let regions = Regions::try_new(&grid).map_err(grid_error)?;
        let labels = zeroed(labels);
        regions.write_labels(labels).map_err(grid_error)?;
        for (size, &label) in sizes.iter_mut().zip(&*labels) {
            // A grid has at most 2^28 cells.
            size.write(regions.size(label as usize).unwrap_or(0) as u32);
        }
        Ok(regions.count())
    })
}

/// The orientation after a roll. They are numbered 0 to 23, where 0 is no rotation. The other numbers
/// may change between versions, so do not store them.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_orientation_roll(
    orientation: u32,
    direction: u32,
    result: Option<&mut MaybeUninit<u32>>,
) -> Status {
    call_into(result, || {
        Ok(orientation_of(orientation)?.roll(direction_of(direction)?).index() as u32)
    })
}

/// Which face is now at a side, by the side where it was in orientation 0.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_orientation_face(
    orientation: u32,
    side: u32,
    result: Option<&mut MaybeUninit<u32>>,
) -> Status {
    call_into(result, || {
        let side = dice::Face::ALL
            .get(side as usize)
            .ok_or_else(|| invalid(format_args!("a side is 0 to 5, not {side}")))?;
        Ok(orientation_of(orientation)?.face_at(*side) as u32)
    })
}
