//! Kernels that users bring: matrices, features, points and functions.

use super::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[];
