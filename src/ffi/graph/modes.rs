//! The kernels made from a Laplacian's lowest eigenpairs.

use super::{kdpp_graph, kernel_on};
use crate::ffi::boundary::{creating, kdpp_status};
use crate::ffi::kernel::kdpp_kernel;
use crate::ffi::options::{given, kdpp_options};

/// Makes the kernel whose items are a graph's vertices, and whose matrix is
/// exp(-time × Laplacian). That matrix is never formed. Takes the options "laplacian", "component"
/// and "threads". The kernel keeps a share of the graph; free it with kdpp_kernel_free.
/// KDPP_INVALID_ARGUMENT if time is negative or not finite. O(vertices + edges): eigenvectors are
/// found when a later call needs them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_diffusion(
    graph: *const kdpp_graph,
    time: f64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { creating(out, || kernel_on("diffusion", graph, given(options).with("time", time))) }
}

/// Makes the kernel whose items are a graph's vertices, and whose matrix is the projection on the
/// rank lowest eigenvectors of its Laplacian. The rank is raised to the end of a repeated
/// eigenvalue; kdpp_kernel_info gives "rank", "eigenvalues" and "features" (the eigenvectors).
/// Takes the options "laplacian", "component" and "threads". The kernel keeps a share of the graph;
/// free it with kdpp_kernel_free. KDPP_INVALID_ARGUMENT if rank is above the number of vertices or
/// below the number of components; KDPP_TOO_LARGE past 5e8 vertices × rank, or past 2,000
/// eigenvectors of a component of more than 10,000 vertices. About O(vertices × rank²).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_low_frequency(
    graph: *const kdpp_graph,
    rank: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    let rank = i64::try_from(rank).unwrap_or(i64::MAX);
    // SAFETY: the contract.
    unsafe {
        creating(out, || kernel_on("low_frequency", graph, given(options).with("rank", rank)))
    }
}
