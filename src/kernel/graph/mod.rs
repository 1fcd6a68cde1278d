//! Kernels on the vertices of a graph.

pub mod modes;

use super::Builtin;

pub(crate) const KERNELS: &[Builtin] = &[];
