//! The pseudo-inverse of a graph's Laplacian.

use super::{kdpp_graph, kernel_on};
use crate::ffi::boundary::{creating, kdpp_status};
use crate::ffi::kernel::kdpp_kernel;
use crate::ffi::options::{given, kdpp_options};

/// Makes the kernel whose items are a graph's vertices, and whose matrix is the Moore-Penrose
/// inverse of its Laplacian. That matrix is never formed. Takes the options "laplacian" and
/// "component". The kernel keeps a share of the graph; free it with kdpp_kernel_free.
/// KDPP_TOO_LARGE if two weights differ by a factor of more than 1e150. O(vertices + edges).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_laplacian_pinv(
    graph: *const kdpp_graph,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { creating(out, || kernel_on("laplacian_pinv", graph, given(options))) }
}
