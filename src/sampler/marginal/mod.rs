//! Methods for marginal and non-symmetric kernels.

use super::method::MethodEntry;

pub(super) const METHODS: &[MethodEntry] = &[];
