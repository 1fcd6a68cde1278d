//! The classical processes, given by their marginal kernels.

use super::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[];
