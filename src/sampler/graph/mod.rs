//! Methods for the kernels of a graph.

pub(super) mod modes;

use super::method::MethodEntry;

pub(super) const METHODS: &[MethodEntry] = &[];
