//! Methods for any symmetric kernel.

use super::method::MethodEntry;

pub(super) const METHODS: &[MethodEntry] = &[];
