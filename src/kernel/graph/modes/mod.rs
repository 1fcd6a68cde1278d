//! The kernels made from a Laplacian's lowest eigenpairs.

use crate::kernel::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[];
