//! How far vertices are from each other.

use super::handle::shared;
use crate::ffi::boundary::{kdpp_status, returning, status};
use crate::ffi::convert::{array, buffer};
use crate::ffi::graph::kdpp_graph;
use crate::ffi::options::{control, kdpp_options};

/// Writes, for every vertex, the nearest of `count` chosen vertices (the lowest, in a tie) and its
/// distance: the sum of 1/weight along the way. A vertex that reaches none gets SIZE_MAX and
/// infinity. Either buffer may be NULL. `chosen` holds vertices, so pass a draw's items through
/// kdpp_kernel_source. The options may hold a progress callback. Fails on a vertex out of range.
/// O(edges × log edges).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_nearest(
    graph: *const kdpp_graph,
    chosen: *const usize,
    count: usize,
    options: *const kdpp_options,
    nearest: *mut usize,
    distance: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let (graph, control) = (shared(graph)?, control(options, &[])?);
        let needed = |declined: bool| if declined { 0 } else { graph.vertices() };
        let nearest = buffer(nearest, capacity, needed(nearest.is_null()), "nearest")?;
        let distance = buffer(distance, capacity, needed(distance.is_null()), "distance")?;
        let found = graph.nearest(array(chosen, count, "chosen")?, &control)?;
        for (out, found) in nearest.iter_mut().zip(&found) {
            *out = found.map_or(usize::MAX, |found| found.vertex);
        }
        for (out, found) in distance.iter_mut().zip(&found) {
            *out = found.map_or(f64::INFINITY, |found| found.distance);
        }
        Ok(())
    })
}

/// Gives the mean number of steps that a random walk takes from one vertex to another and back:
/// infinity if they are in different components. The options may hold a progress callback. Fails
/// on a vertex out of range. Costs one sparse solve, after a set-up that the graph keeps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_commute_time(
    graph: *const kdpp_graph,
    from: usize,
    to: usize,
    options: *const kdpp_options,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { returning(out, || shared(graph)?.commute_time(from, to, &control(options, &[])?)) }
}
