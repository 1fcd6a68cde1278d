//! The exact method for the intersection kernel.

use super::method::MethodEntry;

pub(super) const METHODS: &[MethodEntry] = &[];
