//! The kernel handle, and the calls that every kernel has.

use std::ffi::c_char;
use std::ptr;
use std::sync::Arc;

use super::boundary::{creating, free, getter, kdpp_status, returning, status};
use super::convert::{array, borrowed, buffer, handle, report, text, write_list};
use super::options::{given, kdpp_options};
use crate::error::Result;
use crate::infer::{self, BestOptions};
use crate::kernel::Kernel;
use crate::{memory, registry};

/// A matrix over items. It is immutable, and threads may share it.
pub struct kdpp_kernel(pub(super) Arc<dyn Kernel>);

/// A share of a kernel, so that a callback may free the handle in the middle of a call.
pub(super) unsafe fn shared(kernel: *const kdpp_kernel) -> Result<Arc<dyn Kernel>> {
    // SAFETY: the contract.
    Ok(unsafe { handle(kernel, "kernel") }?.0.clone())
}

/// Makes any kernel of the registry by name. The arguments of its own constructor are options too
/// ("tree", "matrix" and so on). Free it with kdpp_kernel_free. Fails on an unknown name or a
/// missing option, and otherwise fails and costs as that constructor does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_new(
    name: *const c_char,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || registry::create(text(name, "name")?, &given(options)).map(kdpp_kernel))
    }
}

/// Frees a kernel, or nothing if it is NULL. Its samplers keep their own share of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_free(kernel: *mut kdpp_kernel) {
    // SAFETY: the contract.
    unsafe { free(kernel) }
}

/// The number of items; 0 for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_size(kernel: *const kdpp_kernel) -> usize {
    // SAFETY: the contract.
    getter(0, || Some(unsafe { kernel.as_ref() }?.0.size()))
}

unsafe fn holding<'a>(kernel: *const kdpp_kernel, item: usize) -> Option<&'a dyn Kernel> {
    // SAFETY: the contract.
    Some(&*unsafe { kernel.as_ref() }?.0).filter(|kernel| item < kernel.size())
}

/// An item's node, vertex, edge or row in the input; 0 for NULL or out of range. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_source(kernel: *const kdpp_kernel, item: usize) -> usize {
    // SAFETY: the contract.
    getter(0, || Some(unsafe { holding(kernel, item) }?.source(item)))
}

/// An item's label, which the kernel owns; NULL if it has none or is out of range. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_label(
    kernel: *const kdpp_kernel,
    item: usize,
) -> *const c_char {
    // SAFETY: the contract.
    getter(ptr::null(), || Some(borrowed(unsafe { holding(kernel, item) }?.label(item))))
}

/// Finds the item with a label (or, in a taxonomy, a name). KDPP_INVALID_ARGUMENT if no item or
/// several have it. O(items) at first, and then O(1) for trees and graphs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_find(
    kernel: *const kdpp_kernel,
    label: *const c_char,
    item: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { returning(item, || shared(kernel)?.find(text(label, "label")?)) }
}

/// Gives what the kernel worked out for itself, by name: "rank", "bandwidth" and so on. `count`,
/// which may be NULL, gets the number of values even if they do not fit. An unknown name is
/// KDPP_INVALID_ARGUMENT, and the message lists the known ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_info(
    kernel: *const kdpp_kernel,
    name: *const c_char,
    out: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        report(count, 0);
        write_list(&shared(kernel)?.info(text(name, "name")?)?, out, capacity, count, "out")
    })
}

/// Writes the count × count matrix of some items, row-major, in the order given. Fails on an item
/// out of range or a short buffer. Costs count² entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_submatrix(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    out: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let (kernel, items) = (shared(kernel)?, array(items, count, "items")?);
        kernel.submatrix_into(items, buffer(out, capacity, memory::area(count, count)?, "out")?)
    })
}

/// kdpp_kernel_submatrix, column-major, for R, Julia and Fortran.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_submatrix_by_columns(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    out: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let (kernel, items) = (shared(kernel)?, array(items, count, "items")?);
        let out = buffer(out, capacity, memory::area(count, count)?, "out")?;
        kernel.submatrix_by_columns(items, out)
    })
}

/// Gives the log determinant of that matrix. A singular set has minus infinity, with KDPP_OK.
/// Fails on an item out of range. O(count³), and KDPP_TOO_LARGE past 16,384 items; on a tree, linear in
/// the subtree that they span, with no limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_log_det(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { returning(out, || shared(kernel)?.log_det(array(items, count, "items")?)) }
}

/// Writes a near-most-likely set of k items, in ascending order. Takes the options "quality",
/// "include", "exclude" and "threads". KDPP_INFEASIBLE if k is above the rank. O(items × k²) in
/// general; on a tree, O(nodes × log k + k × log² nodes).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_best(
    kernel: *const kdpp_kernel,
    k: usize,
    options: *const kdpp_options,
    items: *mut usize,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let (kernel, options) = (shared(kernel)?, BestOptions::from_options(&given(options))?);
        // A k above the number of items is infeasible, whatever the buffer.
        let out = buffer(items, capacity, k.min(kernel.size()), "items")?;
        out.copy_from_slice(&infer::best(&kernel, k, &options)?);
        Ok(())
    })
}
