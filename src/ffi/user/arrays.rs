//! Kernels from arrays: a matrix, features and points.

use std::sync::Arc;

use crate::error::Result;
use crate::ffi::boundary::{creating, kdpp_status};
use crate::ffi::convert::array;
use crate::ffi::kernel::kdpp_kernel;
use crate::ffi::options::{given, kdpp_options};
use crate::kernel::user::{Dense, Features, Layout, MatrixParams, Points, PointsParams, Table};
use crate::memory;
use crate::options::Options;

/// The caller's array, kept under the promise of the option "borrow" or else copied. A copy that
/// is read `by_rows` gets each row in one piece.
unsafe fn table(
    values: *const f64,
    (rows, columns): (usize, usize),
    by_rows: bool,
    options: &Options,
) -> Result<Table> {
    let name = if by_rows { "rows" } else { "matrix" };
    // SAFETY: the contract. The slice outlives this call only if the caller has promised that it may.
    let values: &'static [f64] = unsafe { array(values, memory::area(rows, columns)?, name) }?;
    let lent = Table::shared(Arc::new(values), rows, columns, Layout::from_options(options)?)?;
    if options.flag("borrow")?.unwrap_or(false) {
        Ok(lent)
    } else if by_rows && lent.layout() == Layout::Column {
        Table::copy_of(lent.view())
    } else {
        lent.copied()
    }
}

/// Makes a kernel from an n × n matrix, which is copied unless "borrow" is set. Takes "form",
/// "symmetric", "check", "layout" and "borrow". Free it with kdpp_kernel_free.
/// KDPP_INVALID_ARGUMENT if an entry is not finite; KDPP_INVALID_KERNEL if the matrix is not
/// symmetric, or not positive semidefinite on the items checked. O(n²).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_dense(
    n: usize,
    matrix: *const f64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = given(options);
            options.check("the dense kernel", Dense::OPTIONS)?;
            let params = MatrixParams::from_options(&options)?;
            let table = params.control.run(|| table(matrix, (n, n), false, &options))?;
            Ok(kdpp_kernel(Arc::new(Dense::new(table, &params)?)))
        })
    }
}

/// Makes the kernel of the dot products of n rows of d features, which are copied unless "borrow"
/// is set. Takes "layout" and "borrow". Free it with kdpp_kernel_free. KDPP_INVALID_ARGUMENT if a
/// value is not finite. O(nd).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_features(
    n: usize,
    d: usize,
    rows: *const f64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = given(options);
            options.check("the features kernel", Features::OPTIONS)?;
            let control = options.control()?;
            let kernel = control.run(|| Features::new(table(rows, (n, d), true, &options)?))?;
            Ok(kdpp_kernel(Arc::new(kernel.with_control(control))))
        })
    }
}

/// Makes a kernel that falls with the distance between n points of d coordinates, which are copied
/// unless "borrow" is set. Takes "shape", "bandwidth", "layout" and "borrow". Free it with
/// kdpp_kernel_free. KDPP_INVALID_ARGUMENT if a value is not finite. O(nd).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_points(
    n: usize,
    d: usize,
    rows: *const f64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = given(options);
            options.check("the points kernel", Points::OPTIONS)?;
            let params = PointsParams::from_options(&options)?;
            let control = options.control()?;
            let kernel =
                control.run(|| Points::new(table(rows, (n, d), true, &options)?, &params))?;
            Ok(kdpp_kernel(Arc::new(kernel.with_control(control))))
        })
    }
}
