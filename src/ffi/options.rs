//! The options handle.

use std::ffi::{c_char, c_int, c_void};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::boundary::{c_string, free, kdpp_status, status};
use super::convert::{array, text};
use crate::error::{Result, failure};
use crate::memory;
use crate::options::{Matrix, OptionInfo, Options, Value};
use crate::work::Control;

/// Named options for any call. NULL means the defaults. The call that takes them copies them, and
/// refuses an unknown name, a wrong type, a value out of range and an option that cannot apply.
pub struct kdpp_options(Options);

/// Hears from long work, on the calling thread, about ten times a second. `total` is 0 when it is
/// unknown. A non-zero return cancels the call, with KDPP_CANCELLED.
pub type kdpp_progress_fn = Option<
    unsafe extern "C" fn(stage: *const c_char, done: u64, total: u64, user: *mut c_void) -> c_int,
>;

/// A user's pointer, which the library only ever hands back.
#[derive(Clone, Copy)]
pub(super) struct UserData(pub *mut c_void);

// SAFETY: the library never reads through it, and the header says which threads callbacks run on.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

impl UserData {
    /// A method, so that a closure captures the wrapper and not the bare pointer.
    pub fn pointer(self) -> *mut c_void {
        self.0
    }
}

/// A copy of a call's options, so that a callback may change or free the original.
pub(super) unsafe fn given(options: *const kdpp_options) -> Options {
    // SAFETY: the contract.
    unsafe { options.as_ref() }.map(|options| options.0.clone()).unwrap_or_default()
}

/// The threads and the progress callback of a call that takes no other options.
pub(super) unsafe fn control(
    options: *const kdpp_options,
    known: &[OptionInfo],
) -> Result<Control> {
    // SAFETY: the contract.
    let options = unsafe { given(options) };
    options.check("this call", known)?;
    options.control()
}

unsafe fn writable<'a>(options: *mut kdpp_options) -> Result<&'a mut Options> {
    // SAFETY: the contract.
    let options = unsafe { options.as_mut() };
    Ok(&mut options.ok_or_else(|| failure!(InvalidArgument, "options is NULL"))?.0)
}

/// The body of every setter.
pub(super) unsafe fn set<V: Into<Value>>(
    options: *mut kdpp_options,
    name: *const c_char,
    value: impl FnOnce() -> Result<V>,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        writable(options)?.set(text(name, "name")?, value()?);
        Ok(())
    })
}

/// Makes an empty set of options. Free it with kdpp_options_free. NULL if no memory is left. O(1).
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_options_new() -> *mut kdpp_options {
    let made = || Box::into_raw(Box::new(kdpp_options(Options::new())));
    memory::headroom().map(drop).map_or(std::ptr::null_mut(), |()| made())
}

/// Frees options, or nothing if they are NULL. What was made with them lives on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_free(options: *mut kdpp_options) {
    // SAFETY: the contract.
    unsafe { free(options) }
}

/// Sets an integer or a flag, replacing any earlier value. Fails only on NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_int(
    options: *mut kdpp_options,
    name: *const c_char,
    value: i64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || Ok(value)) }
}

/// Sets a real, replacing any earlier value. Fails only on NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_real(
    options: *mut kdpp_options,
    name: *const c_char,
    value: f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || Ok(value)) }
}

/// Sets text, which is copied. Fails on NULL, or if it is not UTF-8. O(length).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_text(
    options: *mut kdpp_options,
    name: *const c_char,
    value: *const c_char,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || memory::copied_text(text(value, "value")?)) }
}

/// Sets a list of reals, which is copied. Fails on NULL, or without the memory. O(count).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_reals(
    options: *mut kdpp_options,
    name: *const c_char,
    values: *const f64,
    count: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || memory::copied(array(values, count, "values")?)) }
}

/// Sets a list of items, which is copied. Fails on NULL, or without the memory. O(count).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_items(
    options: *mut kdpp_options,
    name: *const c_char,
    items: *const usize,
    count: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || memory::copied(array(items, count, "items")?)) }
}

/// Sets a matrix, which is copied. It is row-major unless the option "layout" says otherwise.
/// Fails on NULL, or without the memory. O(rows × columns).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_matrix(
    options: *mut kdpp_options,
    name: *const c_char,
    values: *const f64,
    rows: usize,
    columns: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        set(options, name, || {
            let values = memory::copied(array(values, memory::area(rows, columns)?, "values")?)?;
            Ok(Matrix { values: Arc::new(values), rows, columns })
        })
    }
}

/// Sets the progress callback, or removes it if `callback` is NULL. A kernel or sampler keeps the
/// callback that it was made with, so `user` must outlive it. Fails only on NULL options. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_progress(
    options: *mut kdpp_options,
    callback: kdpp_progress_fn,
    user: *mut c_void,
) -> kdpp_status {
    let user = UserData(user);
    let progress = || {
        callback.map(|callback| {
            Arc::new(move |stage: &str, done, total| {
                // SAFETY: the user vouches for the callback and its data, and the string outlives the call.
                match unsafe { callback(c_string(stage).as_ptr(), done, total, user.pointer()) } {
                    0 => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            }) as _
        })
    };
    // SAFETY: the contract.
    status(|| unsafe { writable(options) }.map(|options| options.progress = progress()))
}
