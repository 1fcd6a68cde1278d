//! The one boundary that turns errors and panics into status codes.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{ptr, thread};

use crate::error::{Error, ErrorKind, Result, failure};
use crate::memory;
use crate::work::THREAD_NAME;

/// What a call that can fail returns. Values never change; later releases may add more.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum kdpp_status {
    /// Success.
    KDPP_OK = 0,
    /// NULL, out of range, not finite, a bad option, or a short buffer.
    KDPP_INVALID_ARGUMENT = 1,
    /// The kernel is not symmetric, or has a negative minor beyond rounding.
    KDPP_INVALID_KERNEL = 2,
    /// No set of that size has positive probability.
    KDPP_INFEASIBLE = 3,
    /// A file could not be read.
    KDPP_IO = 4,
    /// A file's contents are malformed.
    KDPP_PARSE = 5,
    /// The user's callback or plugin reported a failure.
    KDPP_CALLBACK = 6,
    /// The progress callback asked to stop.
    KDPP_CANCELLED = 7,
    /// Past a stated limit, or the memory is not there.
    KDPP_TOO_LARGE = 8,
    /// This kernel or method cannot do that; the message says what can.
    KDPP_UNSUPPORTED = 9,
    /// A bug in the library.
    KDPP_INTERNAL = 10,
}

impl From<ErrorKind> for kdpp_status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::InvalidArgument => Self::KDPP_INVALID_ARGUMENT,
            ErrorKind::InvalidKernel => Self::KDPP_INVALID_KERNEL,
            ErrorKind::Infeasible => Self::KDPP_INFEASIBLE,
            ErrorKind::Io => Self::KDPP_IO,
            ErrorKind::Parse => Self::KDPP_PARSE,
            ErrorKind::Callback => Self::KDPP_CALLBACK,
            ErrorKind::Cancelled => Self::KDPP_CANCELLED,
            ErrorKind::TooLarge => Self::KDPP_TOO_LARGE,
            ErrorKind::Unsupported => Self::KDPP_UNSUPPORTED,
            ErrorKind::Internal => Self::KDPP_INTERNAL,
        }
    }
}

thread_local! {
    /// The last message, with positions counted from 0 and from 1.
    static LAST_ERROR: RefCell<[CString; 2]> = RefCell::default();
    /// Whether the last failure left no memory for a message.
    static STARVED: Cell<bool> = const { Cell::new(false) };
    static INSIDE_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the library's own panics off the host's terminal, and leaves all others alone.
fn silence_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !INSIDE_CALL.get() && thread::current().name() != Some(THREAD_NAME) {
                previous(info);
            }
        }));
    });
}

fn catch<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_inside = INSIDE_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    INSIDE_CALL.set(was_inside);
    outcome.unwrap_or_else(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(payload.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        Err(failure!(Internal, "a bug in kdpp, please report it: {cause}"))
    })
}

/// Text for C, which cannot hold a NUL.
pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

fn record(error: &Error) -> kdpp_status {
    STARVED.set(false);
    // The storage is gone if the host calls in while the thread exits; the status still stands.
    let _ = LAST_ERROR
        .try_with(|last| last.replace([0, 1].map(|origin| c_string(&error.message(origin)))));
    error.kind().into()
}

/// Runs the body of a call that can fail.
pub(super) fn status(call: impl FnOnce() -> Result<()>) -> kdpp_status {
    if memory::headroom().is_none() {
        STARVED.set(true);
        return kdpp_status::KDPP_TOO_LARGE;
    }
    silence_panics();
    catch(call).map_or_else(|error| record(&error), |()| kdpp_status::KDPP_OK)
}

/// Runs the body of a getter, which gives `otherwise` for a NULL handle or an index out of range.
pub(super) fn getter<T>(otherwise: T, call: impl FnOnce() -> Option<T>) -> T {
    catch(|| Ok(call())).ok().flatten().unwrap_or(otherwise)
}

/// Runs the body of a call whose output is one value.
pub(super) unsafe fn returning<T>(out: *mut T, call: impl FnOnce() -> Result<T>) -> kdpp_status {
    status(move || {
        if out.is_null() {
            return Err(failure!(InvalidArgument, "the output argument is NULL"));
        }
        let value = call()?;
        // SAFETY: `out` is not NULL, so by the contract it is writable.
        unsafe { out.write(value) };
        Ok(())
    })
}

/// Runs the body of a call that makes a handle, which is NULL after a failure.
pub(super) unsafe fn creating<H>(
    out: *mut *mut H,
    call: impl FnOnce() -> Result<H>,
) -> kdpp_status {
    // SAFETY: by the contract `out` is NULL or writable.
    unsafe {
        if !out.is_null() {
            out.write(ptr::null_mut());
        }
        returning(out, || Ok(Box::into_raw(Box::new(call()?))))
    }
}

/// Frees a handle that [`creating`] made, or nothing if it is NULL.
pub(super) unsafe fn free<H>(handle: *mut H) {
    // SAFETY: by the contract a handle that is not NULL came from a `Box` and is freed once.
    getter((), || (!handle.is_null()).then(|| drop(unsafe { Box::from_raw(handle) })));
}

fn last_error(origin: usize) -> *const c_char {
    if STARVED.get() {
        return c"there is not enough memory to start the call".as_ptr();
    }
    LAST_ERROR.try_with(|last| last.borrow()[origin].as_ptr()).unwrap_or(c"".as_ptr())
}

/// What went wrong in this thread's last failing call, where, and what to do, in UTF-8. It is
/// empty before any failure. The library owns it, until this thread's next failing call. O(1).
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_last_error() -> *const c_char {
    last_error(0)
}

/// The same message with items, rows and columns counted from 1, for R, Julia and Fortran. O(1).
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_last_error_from_one() -> *const c_char {
    last_error(1)
}

/// The library's version, as "major.minor.patch". The string is static. O(1).
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Says that a new buffer is about to be filled. On Linux this asks for huge pages, which can make
/// a call with a result of many megabytes several times faster. It never changes the contents. O(1).
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_advise_filling(buffer: *mut c_void, bytes: usize) {
    if !buffer.is_null() {
        memory::advise_filling(buffer as usize, bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(status(|| panic!("the cause")), kdpp_status::KDPP_INTERNAL);
        assert!(LAST_ERROR.with_borrow(|last| last[0].to_string_lossy().contains("the cause")));
    }
}
