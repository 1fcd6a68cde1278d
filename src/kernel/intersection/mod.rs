//! The intersection kernel of a tree.

use super::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[];
