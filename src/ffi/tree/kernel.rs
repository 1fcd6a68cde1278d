//! The intersection kernel, and what people do next with a sample of it.

use std::ffi::c_char;

use super::handle::{kdpp_tree, shared as shared_tree};
use crate::error::{Result, failure};
use crate::ffi::boundary::{creating, kdpp_status, returning, status};
use crate::ffi::convert::{array, optional_buffer, report, write_list};
use crate::ffi::kernel::{kdpp_kernel, shared};
use crate::ffi::options::{given, kdpp_options};
use crate::kernel::Kernel;
use crate::kernel::intersection::Intersection;
use crate::memory::Grow;
use crate::options::{OptionInfo, OptionType};
use crate::registry;
use crate::tree::Naming;

pub(super) const NEWICK_OPTIONS: &[OptionInfo] = &[OptionInfo::optional(
    "naming",
    OptionType::Text,
    "labels",
    "what to call the nodes: labels, or names (from names.dmp, where there are any)",
)];

fn on_tree(kernel: &dyn Kernel) -> Result<&Intersection> {
    let unsupported =
        || failure!(Unsupported, "this call needs an intersection kernel, not {}", kernel.name());
    kernel.downcast_ref().ok_or_else(unsupported)
}

/// Makes the kernel in which L(i, j) is the total weight of the common ancestors of two nodes.
/// Takes the options "branch_weights", "items", "taxon_rank", "clade", "normalize", "root_length",
/// "min_length" and "missing_length". It shares the tree; free it with kdpp_kernel_free.
/// KDPP_INVALID_ARGUMENT names a node whose length is needed but missing or negative. O(nodes).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_intersection(
    tree: *const kdpp_tree,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            registry::create("intersection", &given(options).with("tree", shared_tree(tree)?))
                .map(kdpp_kernel)
        })
    }
}

/// Gives the phylogenetic diversity of some items of an intersection kernel: the total weight of
/// the branches that join them to the root. Fails on an item that is out of range or repeated.
/// Linear in the subtree that they span.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_diversity(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(out, || on_tree(&*shared(kernel)?)?.diversity(array(items, count, "items")?))
    }
}

/// Writes the tree pruned to some items of an intersection kernel, as Newick. Every distance from
/// the root is kept. `size`, which may be NULL, gets the bytes needed, with the final NUL, even if
/// they do not fit. Takes the option "naming". Fails on no items, or on one that is out of range or
/// repeated. Near linear in the subtree that they span.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_newick(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    options: *const kdpp_options,
    text: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        report(size, 0);
        let options = given(options);
        options.check("writing Newick", NEWICK_OPTIONS)?;
        let naming =
            options.choice("naming", &[("labels", Naming::Labels), ("names", Naming::Names)])?;
        let newick = on_tree(&*shared(kernel)?)?
            .pruned_newick(array(items, count, "items")?, naming.unwrap_or_default())?;
        let mut bytes = newick.into_bytes();
        bytes.try_push(0)?;
        write_list(&bytes, text.cast(), capacity, size, "text")
    })
}

/// Writes, for every item of an intersection kernel, the nearest of the `count` chosen items and
/// the total weight of the branches between them. Either output may be NULL. Fails on no chosen
/// items, or on one that is out of range or repeated. O(nodes).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_representatives(
    kernel: *const kdpp_kernel,
    chosen: *const usize,
    count: usize,
    nearest: *mut usize,
    distance: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let kernel = shared(kernel)?;
        let found = on_tree(&*kernel)?.nearest(array(chosen, count, "chosen")?)?;
        let mut nearest =
            optional_buffer(nearest, capacity, found.len(), "nearest")?.into_iter().flatten();
        let mut distance =
            optional_buffer(distance, capacity, found.len(), "distance")?.into_iter().flatten();
        for found in found {
            nearest.next().into_iter().for_each(|nearest| *nearest = found.item);
            distance.next().into_iter().for_each(|distance| *distance = found.distance);
        }
        Ok(())
    })
}
