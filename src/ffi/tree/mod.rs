//! Trees and their kernel.

mod handle;
mod kernel;

use super::describe::Call;
use crate::tree::ReadOptions;

pub(super) const CALLS: &[Call] =
    &[("tree_read", ReadOptions::OPTIONS), ("kernel_newick", kernel::NEWICK_OPTIONS)];
