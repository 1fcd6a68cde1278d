//! Kernels from C functions.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use crate::error::{Index, Result, ensure, failure};
use crate::ffi::boundary::{creating, kdpp_status};
use crate::ffi::kernel::kdpp_kernel;
use crate::ffi::options::{UserData, given, kdpp_options};
use crate::kernel::user::{Callback, CallbackParams};

/// Gives L(i, j), the same throughout the kernel's life. NaN reports a failure.
pub type kdpp_entry_fn = Option<unsafe extern "C" fn(i: usize, j: usize, user: *mut c_void) -> f64>;

/// Sets out[t] to L(i[t], j[t]) for each t below count. A non-zero return reports a failure.
pub type kdpp_batch_fn = Option<
    unsafe extern "C" fn(
        count: usize,
        i: *const usize,
        j: *const usize,
        out: *mut f64,
        user: *mut c_void,
    ) -> c_int,
>;

/// Releases user data. It is called once: when the last handle goes, or when creation fails.
pub type kdpp_release_fn = Option<unsafe extern "C" fn(user: *mut c_void)>;

/// User data that is released when this is dropped.
pub(super) struct Owned {
    pub user: UserData,
    pub release: kdpp_release_fn,
}

impl Owned {
    pub fn pointer(&self) -> *mut c_void {
        self.user.pointer()
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: the caller gave this function for this pointer, and a value drops once.
            unsafe { release(self.pointer()) };
        }
    }
}

/// The kernel of a batch function, which keeps its data alive.
pub(super) unsafe fn batched(
    n: usize,
    function: kdpp_batch_fn,
    data: Arc<Owned>,
    params: &CallbackParams,
) -> Result<Callback> {
    let function = function.ok_or_else(|| failure!(InvalidArgument, "the callback is NULL"))?;
    let batch = move |rows: &[usize], columns: &[usize], out: &mut [f64]| {
        let count = out.len();
        ensure!(rows.len() == count && columns.len() == count, Internal, "a batch is ragged");
        // SAFETY: the three arrays hold `count` elements, and `data` has not been released.
        let code = unsafe {
            function(count, rows.as_ptr(), columns.as_ptr(), out.as_mut_ptr(), data.pointer())
        };
        if code == 0 {
            return Ok(());
        }
        let unset = out.iter().position(|entry| entry.is_nan()).unwrap_or(0);
        Err(failure!(
            Callback,
            "the callback failed with code {code}, in a batch of {count} from entry ({}, {}) on",
            Index(rows[unset]),
            Index(columns[unset])
        ))
    };
    Callback::batched(n, batch, params)
}

/// Makes a kernel of n items from a function, without ever building the matrix of a large one.
/// Takes "form", "symmetric", "check" and "thread_safe". The kernel owns `user` from this call on,
/// even if it fails; `release` may be NULL. Free it with kdpp_kernel_free. KDPP_CALLBACK if the
/// function gives NaN; KDPP_INVALID_KERNEL if the items checked are not symmetric or not positive
/// semidefinite. Costs at most 256² entries, or n² for a full check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_callback(
    n: usize,
    entry: kdpp_entry_fn,
    user: *mut c_void,
    release: kdpp_release_fn,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    let data = Owned { user: UserData(user), release };
    // SAFETY: the contract; `data` is released only when the closure that calls `entry` is dropped.
    unsafe {
        creating(out, move || {
            let entry = entry.ok_or_else(|| failure!(InvalidArgument, "the callback is NULL"))?;
            let params = CallbackParams::from_options(&given(options))?;
            let kernel = Callback::new(n, move |i, j| entry(i, j, data.pointer()), &params)?;
            Ok(kdpp_kernel(Arc::new(kernel)))
        })
    }
}

/// Makes a kernel from a function that gives many entries a call, which suits vector code and
/// interpreters. Options, ownership, errors and cost are as for kdpp_kernel_callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_batch_callback(
    n: usize,
    entries: kdpp_batch_fn,
    user: *mut c_void,
    release: kdpp_release_fn,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    let data = Arc::new(Owned { user: UserData(user), release });
    // SAFETY: the contract.
    unsafe {
        creating(out, move || {
            let params = CallbackParams::from_options(&given(options))?;
            Ok(kdpp_kernel(Arc::new(batched(n, entries, data, &params)?)))
        })
    }
}
