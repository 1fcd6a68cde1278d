//! Methods that draw Latin hypercubes.

use super::method::MethodEntry;

pub(super) const METHODS: &[MethodEntry] = &[];
