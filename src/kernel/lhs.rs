//! The kernel of Latin hypercubes.

use super::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[];
