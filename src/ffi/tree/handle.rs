//! The tree handle.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::Arc;

use crate::error::Result;
use crate::ffi::boundary::{creating, free, getter, kdpp_status, returning};
use crate::ffi::convert::{
    array, borrowed, handle, optional_array, optional_labels, path as file, text,
};
use crate::ffi::options::{given, kdpp_options, set};
use crate::tree::{ReadOptions, Tree};

/// A rooted tree. It is immutable, and threads may share it. Nodes count from 0, in the order of
/// the tree's text or of the rows.
pub struct kdpp_tree(Arc<Tree>);

impl From<Tree> for kdpp_tree {
    fn from(tree: Tree) -> Self {
        Self(Arc::new(tree))
    }
}

pub(super) unsafe fn shared(tree: *const kdpp_tree) -> Result<Arc<Tree>> {
    // SAFETY: the contract.
    Ok(unsafe { handle(tree, "tree") }?.0.clone())
}

unsafe fn get<T>(tree: *const kdpp_tree, otherwise: T, read: impl FnOnce(&Tree) -> Option<T>) -> T {
    // SAFETY: the contract.
    getter(otherwise, || read(&unsafe { tree.as_ref() }?.0))
}

unsafe fn get_text(
    tree: *const kdpp_tree,
    read: impl FnOnce(&Tree) -> Option<&CStr>,
) -> *const c_char {
    // SAFETY: the contract.
    unsafe { get(tree, ptr::null(), |tree| Some(borrowed(read(tree)))) }
}

/// Reads a Newick, NEXUS, nodes.dmp or child-parent table file, plain or gzipped. Takes the options
/// "format", "index" and "names". Free the tree with kdpp_tree_free. KDPP_IO if the file cannot be
/// read, and KDPP_PARSE, with the line and column, if it is malformed. O(size of the file).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_read(
    path: *const c_char,
    options: *const kdpp_options,
    out: *mut *mut kdpp_tree,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            Ok(Tree::read(file(path)?, &ReadOptions::from_options(&given(options))?)?.into())
        })
    }
}

/// As kdpp_tree_read, from `size` bytes in memory. They need not outlive the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_parse(
    bytes: *const c_void,
    size: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_tree,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let contents = array(bytes.cast::<u8>(), size, "bytes")?;
            Ok(Tree::parse(contents, &ReadOptions::from_options(&given(options))?)?.into())
        })
    }
}

/// Builds a tree from each node's parent, in any order. The root's parent is negative or the root
/// itself. `length` (NaN: none) and `label` (NULL or empty: none) may be NULL. It takes no options
/// yet. Free the tree with kdpp_tree_free. KDPP_INVALID_ARGUMENT names the row of a cycle, a second
/// root or an unknown parent. O(nodes).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_from_parents(
    nodes: usize,
    parent: *const i64,
    length: *const f64,
    label: *const *const c_char,
    options: *const kdpp_options,
    out: *mut *mut kdpp_tree,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            given(options).check("a tree from parents", &[])?;
            Tree::check_size(nodes)?;
            let (parents, lengths) =
                (array(parent, nodes, "parent")?, optional_array(length, nodes, "length")?);
            Ok(Tree::from_parents(parents, lengths, optional_labels(label, nodes)?.as_deref())?
                .into())
        })
    }
}

/// Frees a tree, or nothing if it is NULL. Its kernels keep their own share of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_free(tree: *mut kdpp_tree) {
    // SAFETY: the contract.
    unsafe { free(tree) }
}

/// Sets a tree as an option; the options share it. Fails only on NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_set_tree(
    options: *mut kdpp_options,
    name: *const c_char,
    tree: *const kdpp_tree,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { set(options, name, || shared(tree)) }
}

/// The number of nodes; 0 for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_nodes(tree: *const kdpp_tree) -> usize {
    // SAFETY: the contract.
    unsafe { get(tree, 0, |tree| Some(tree.nodes())) }
}

/// The number of nodes without children; 0 for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_leaves(tree: *const kdpp_tree) -> usize {
    // SAFETY: the contract.
    unsafe { get(tree, 0, |tree| Some(tree.leaves())) }
}

/// A node's parent: -1 for the root or out of range, and 0 for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_parent(tree: *const kdpp_tree, node: usize) -> i64 {
    // SAFETY: the contract.
    unsafe { get(tree, 0, |tree| Some(tree.parent(node).map_or(-1, |parent| parent as i64))) }
}

/// The length of the branch above a node, as written: NaN if it has none or is out of range, and 0
/// for NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_length(tree: *const kdpp_tree, node: usize) -> f64 {
    // SAFETY: the contract.
    unsafe { get(tree, 0.0, |tree| Some(tree.length(node).unwrap_or(f64::NAN))) }
}

/// A node's label (in nodes.dmp, its tax id), which the tree owns; NULL if it has none. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_label(tree: *const kdpp_tree, node: usize) -> *const c_char {
    // SAFETY: the contract.
    unsafe { get_text(tree, |tree| tree.label(node)) }
}

/// A node's scientific name from names.dmp, which the tree owns; NULL if it has none. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_name(tree: *const kdpp_tree, node: usize) -> *const c_char {
    // SAFETY: the contract.
    unsafe { get_text(tree, |tree| tree.name(node)) }
}

/// A node's rank in nodes.dmp, such as "species", which the tree owns; NULL if it has none. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_rank(tree: *const kdpp_tree, node: usize) -> *const c_char {
    // SAFETY: the contract.
    unsafe { get_text(tree, |tree| tree.rank(node)) }
}

/// Finds the node with a label or, failing that, a name. KDPP_INVALID_ARGUMENT if no node or
/// several have it. O(nodes).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_tree_find(
    tree: *const kdpp_tree,
    label: *const c_char,
    node: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe { returning(node, || shared(tree)?.find(text(label, "label")?)) }
}
