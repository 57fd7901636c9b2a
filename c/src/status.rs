//! The library's errors and panics as a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

/// How a call ended. Later versions may add statuses.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Ok = 0,
    NullPointer = 1,
    /// An array is not as long as the shape or the batch needs.
    WrongLength = 2,
    InvalidArgument = 3,
    /// Two tiles of 32768 would merge on a raw board.
    Overflow = 4,
    /// The board does not fit the table's formation.
    NotInTable = 5,
    /// A file cannot be read or written, or is no whole table or network.
    File = 6,
    /// The system or your cap refused the memory.
    OutOfMemory = 7,
    /// A bug in the library. Free the handles that the call had.
    Internal = 8,
    /// The flag that this thread watches was set.
    Cancelled = 9,
}

pub struct Error(Status, String);

pub type Result<T> = std::result::Result<T, Error>;

impl Status {
    #[cold]
    pub fn because(self, cause: impl Display) -> Error {
        Error(self, cause.to_string())
    }
}

pub fn invalid(cause: impl Display) -> Error {
    Status::InvalidArgument.because(cause)
}

#[inline(always)]
pub fn not_null<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Status::NullPointer.because(format_args!("{name} is null")))
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, or "" if none has. It is valid until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_last_error() -> *const c_char {
    // The message is gone while the thread ends.
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cold]
fn report(Error(status, cause): Error) -> Status {
    _ = MESSAGE.try_with(|message| message.replace(CString::new(cause).unwrap_or_default()));
    status
}

/// Runs the body of a function, so that no panic crosses into C.
#[inline(always)]
pub fn call(body: impl FnOnce() -> Result<()>) -> Status {
    let body = AssertUnwindSafe(|| body().map_or_else(report, |()| Status::Ok));
    catch_unwind(body).unwrap_or_else(|_| report(Status::Internal.because("slideroll has a bug")))
}

/// [`call`] for a function with one result.
#[inline(always)]
pub fn call_into<T>(
    result: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> Status {
    call(|| {
        not_null(result, "the place for the result")?.write(body()?);
        Ok(())
    })
}

/// [`call`] for a function that makes a handle.
pub fn call_new<T>(
    mut handle: Option<&mut MaybeUninit<*mut T>>,
    body: impl FnOnce() -> Result<T>,
) -> Status {
    if let Some(handle) = &mut handle {
        handle.write(ptr::null_mut());
    }
    call_into(handle, || Ok(Box::into_raw(Box::new(body()?))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(call(|| panic!("on purpose")), Status::Internal);
        assert_eq!(MESSAGE.take().to_str(), Ok("slideroll has a bug"));
    }
}
