//! The graph handle: making one, and its getters.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::Arc;

use crate::error::Result;
use crate::ffi::boundary::{creating, free, getter, kdpp_status, returning};
use crate::ffi::convert::{array, borrowed, handle, optional_array, optional_labels, path, text};
use crate::ffi::kernel::kdpp_kernel;
use crate::ffi::options::{given, kdpp_options, set};
use crate::graph::{EdgeOptions, Graph, ReadOptions};
use crate::options::Options;
use crate::registry;

/// An undirected graph with positive weights. It is immutable, and threads may share it.
pub struct kdpp_graph(pub(in crate::ffi) Arc<Graph>);

/// A share of a graph, so that a callback may free the handle in the middle of a call.
pub(super) unsafe fn shared(graph: *const kdpp_graph) -> Result<Arc<Graph>> {
    // SAFETY: the contract.
    Ok(unsafe { handle(graph, "graph") }?.0.clone())
}

/// The body of the constructor of the kernel `name` on a graph. `options` hold its other arguments.
pub(in crate::ffi) unsafe fn kernel_on(
    name: &str,
    graph: *const kdpp_graph,
    options: Options,
) -> Result<kdpp_kernel> {
    // SAFETY: the contract.
    registry::create(name, &options.with("graph", unsafe { shared(graph) }?)).map(kdpp_kernel)
}

unsafe fn property<T>(
    graph: *const kdpp_graph,
    otherwise: T,
    get: impl FnOnce(&Graph) -> Option<T>,
) -> T {
    // SAFETY: the contract.
    getter(otherwise, || get(&unsafe { graph.as_ref() }?.0))
}

/// Reads an edge list, Matrix Market or METIS file (.graph, .metis), plain or gzipped. Takes the
/// options "format", "header", "weight_column", "weight_is" and "repeats". Free the graph with
/// kdpp_graph_free. KDPP_IO if the file cannot be read; KDPP_PARSE, with the line, if it is
/// malformed or has a negative weight. O(size of the file).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_read(
    path: *const c_char,
    options: *const kdpp_options,
    out: *mut *mut kdpp_graph,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = ReadOptions::from_options(&given(options))?;
            Ok(kdpp_graph(Arc::new(Graph::read(self::path(path)?, &options)?)))
        })
    }
}

/// kdpp_graph_read on `size` bytes in memory, which are copied. METIS needs the option "format".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_parse(
    bytes: *const c_void,
    size: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_graph,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = ReadOptions::from_options(&given(options))?;
            let bytes = array(bytes.cast::<u8>(), size, "bytes")?;
            Ok(kdpp_graph(Arc::new(Graph::parse(bytes, &options)?)))
        })
    }
}

/// Makes a graph whose edge i joins from[i] and to[i]; `weight` may be NULL. Self-loops and edges
/// of weight 0 are dropped. Takes the options "weight_is" and "repeats". Free the graph with
/// kdpp_graph_free. Fails on an end out of range, and on a weight that is negative or not finite.
/// O(vertices + edges).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_from_edges(
    vertices: usize,
    edges: usize,
    from: *const usize,
    to: *const usize,
    weight: *const f64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_graph,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        kdpp_graph_from_labelled_edges(vertices, edges, from, to, weight, ptr::null(), options, out)
    }
}

/// kdpp_graph_from_edges with one label a vertex. The labels are copied; `label`, or any of its
/// elements, may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_from_labelled_edges(
    vertices: usize,
    edges: usize,
    from: *const usize,
    to: *const usize,
    weight: *const f64,
    label: *const *const c_char,
    options: *const kdpp_options,
    out: *mut *mut kdpp_graph,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = EdgeOptions::from_options(&given(options))?;
            let (from, to) = (array(from, edges, "from")?, array(to, edges, "to")?);
            let weights = optional_array(weight, edges, "weight")?;
            let mut graph = Graph::from_edges(vertices, from, to, weights, &options)?;
            if let Some(labels) = optional_labels(label, vertices)? {
                graph = graph.with_labels(&labels)?;
            }
            Ok(kdpp_graph(Arc::new(graph)))
        })
    }
}

/// kdpp_graph_from_edges for ends that are ids, which may have gaps. As in a file, the ids that occur
/// become the vertices, in ascending order, and their labels. Fails on a negative id. O(edges) if
/// the ids are dense, and otherwise O(edges + vertices × log vertices).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_from_ids(
    edges: usize,
    from: *const i32,
    to: *const i32,
    weight: *const f64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_graph,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = EdgeOptions::from_options(&given(options))?;
            let (from, to) = (array(from, edges, "from")?, array(to, edges, "to")?);
            let weights = optional_array(weight, edges, "weight")?;
            Ok(kdpp_graph(Arc::new(Graph::from_ids(from, to, weights, &options)?)))
        })
    }
}

/// Frees a graph, or nothing if it is NULL. Its kernels keep their own share of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_free(graph: *mut kdpp_graph) {
    // SAFETY: the contract.
    unsafe { free(graph) }
}

/// Sets a graph, of which the options keep a share. Fails only on NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_graph(
    options: *mut kdpp_options,
    name: *const c_char,
    graph: *const kdpp_graph,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || shared(graph)) }
}

/// The number of vertices; 0 for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_vertices(graph: *const kdpp_graph) -> usize {
    // SAFETY: the contract.
    unsafe { property(graph, 0, |graph| Some(graph.vertices())) }
}

/// The number of distinct, undirected edges, without self-loops; 0 for NULL. They are numbered by
/// first appearance. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_edges(graph: *const kdpp_graph) -> usize {
    // SAFETY: the contract.
    unsafe { property(graph, 0, |graph| Some(graph.edges())) }
}

/// The number of connected components, isolated vertices among them; 0 for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_components(graph: *const kdpp_graph) -> usize {
    // SAFETY: the contract.
    unsafe { property(graph, 0, |graph| Some(graph.components())) }
}

/// A vertex's component, numbered in order of their lowest vertices; 0 for NULL or out of range.
/// O(log components).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_component(graph: *const kdpp_graph, vertex: usize) -> usize {
    // SAFETY: the contract.
    unsafe { property(graph, 0, |graph| graph.component(vertex)) }
}

/// A vertex's label, which the graph owns: the id that its file used. NULL if it has none or is
/// out of range. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_label(
    graph: *const kdpp_graph,
    vertex: usize,
) -> *const c_char {
    // SAFETY: the contract.
    unsafe { property(graph, ptr::null(), |graph| Some(borrowed(graph.label(vertex)))) }
}

/// Finds the vertex with a label. KDPP_INVALID_ARGUMENT if none or several have it. O(vertices) at
/// first, and then O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_find(
    graph: *const kdpp_graph,
    label: *const c_char,
    vertex: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { returning(vertex, || shared(graph)?.find(text(label, "label")?)) }
}

/// The vertex that an edge first appeared from; 0 for NULL or out of range. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_edge_from(graph: *const kdpp_graph, edge: usize) -> usize {
    // SAFETY: the contract.
    unsafe { property(graph, 0, |graph| Some(graph.ends(edge)?[0])) }
}

/// An edge's other end; 0 for NULL or out of range. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_edge_to(graph: *const kdpp_graph, edge: usize) -> usize {
    // SAFETY: the contract.
    unsafe { property(graph, 0, |graph| Some(graph.ends(edge)?[1])) }
}

/// An edge's weight, as a strength and with its repeats merged; 0 for NULL or out of range. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_graph_edge_weight(graph: *const kdpp_graph, edge: usize) -> f64 {
    // SAFETY: the contract.
    unsafe { property(graph, 0.0, |graph| graph.weight(edge)) }
}
