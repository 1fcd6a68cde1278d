//! The classical processes.

use std::sync::Arc;

use crate::ffi::boundary::{creating, kdpp_status};
use crate::ffi::convert::{array, optional_array};
use crate::ffi::graph::{kdpp_graph, kernel_on};
use crate::ffi::kernel::kdpp_kernel;
use crate::ffi::options::{given, kdpp_options};
use crate::kernel::classical::{Ascents, orthogonal_polynomial};

/// Makes the marginal kernel whose items are a graph's edges, and whose draws are its spanning trees
/// (a tree of each component), in proportion to the product of their weights. It takes no options,
/// and keeps a share of the graph; free it with kdpp_kernel_free. KDPP_TOO_LARGE if two weights
/// differ by a factor of more than 1e150. O(edges).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_spanning_tree(
    graph: *const kdpp_graph,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { creating(out, || kernel_on("spanning_tree", graph, given(options))) }
}

/// Makes the marginal kernel of ascents: item i is drawn when U(i) < U(i + 1), for n + 1
/// independent uniform numbers. It takes no options. Free it with kdpp_kernel_free. Fails if n is 0
/// or above 2^32 - 1. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_ascents(
    n: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            given(options).check("the ascents kernel", &[])?;
            Ok(kdpp_kernel(Arc::new(Ascents::new(n)?)))
        })
    }
}

/// Makes the marginal kernel whose draws are `rank` of the n points x, with probability in
/// proportion to the product of their weights and of their squared distances. `weight` may be NULL,
/// for all 1. It takes no options. Free it with kdpp_kernel_free. KDPP_INFEASIBLE if fewer than
/// `rank` distinct points have a positive weight. O(n × rank²).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_orthogonal_polynomial(
    n: usize,
    x: *const f64,
    weight: *const f64,
    rank: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = given(options);
            options.check("the orthogonal_polynomial kernel", &[])?;
            let (x, weight) = (array(x, n, "x")?, optional_array(weight, n, "weight")?);
            orthogonal_polynomial(x, weight, rank, &options.control()?).map(kdpp_kernel)
        })
    }
}
